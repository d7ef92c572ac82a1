#include "system/Archive.h"
#include "report/Report.h"

#include <catch2/catch.hpp>

using namespace mirfix;

namespace {

FileReport someReport() {
  FileReport Report;
  Report.Path = "a.mir";
  Report.Problems.push_back({{"a.mir", 3}, "a problem"});
  Report.Findings.emplace_back().Reads = {"COPY $r0", ""};
  return Report;
}

template <typename T> bool isRead(StringRef Bytes) {
  return expectedToOptional(unpacked<T>(Bytes)).has_value();
}

} // namespace

TEST_CASE("an archive gives back what was packed") {
  std::string Bytes = packed(someReport());
  FileReport Read = cantFail(unpacked<FileReport>(Bytes));
  CHECK(Read.Problems.at(0).Message == "a problem");
  CHECK(packed(Read) == Bytes);
}

TEST_CASE("an archive that is cut short or damaged is an error") {
  std::string Bytes = packed(someReport());
  for (size_t Size = 0; Size != Bytes.size(); ++Size) {
    StringRef Front = StringRef(Bytes).take_front(Size);
    CHECK(!isRead<FileReport>(Front));
    // Past the hash, the bounds hold too.
    if (FileReport Read; Size + sizeof(uint64_t) < Bytes.size())
      CHECK(!unpack(Front, Read));
    std::string Damaged = Bytes;
    Damaged[Size] ^= 1;
    CHECK(!isRead<FileReport>(Damaged));
  }
}

TEST_CASE("a foreign archive is an error") {
  CHECK(!isRead<FileReport>("{\"version\": 3, \"entries\": []}"));
  CHECK(!isRead<std::vector<std::string>>(packed(~size_t(0))));
  CHECK(!isRead<std::string>(packed(someReport())));
}
