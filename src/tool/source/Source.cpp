#include "source/Source.h"

#include "source/Lines.h"
#include "support/Format.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/SmallVectorMemoryBuffer.h"

namespace fs = llvm::sys::fs;

namespace mirfix {
namespace {

using Bytes = std::unique_ptr<llvm::MemoryBuffer>;

constexpr size_t LongestWholeLine = 1024;

Error tooLarge() {
  return failure("the input is larger than the limit of 1 GiB; split it, or "
                 "dump fewer functions");
}

Expected<Bytes> readOpenFile(fs::file_t File) {
  if (fs::file_status Status;
      !fs::status(File, Status) && fs::is_regular_file(Status)) {
    if (Status.getSize() > MaxInputSize)
      return tooLarge();
    return errorOrToExpected(
        llvm::MemoryBuffer::getOpenFile(File, "", Status.getSize()));
  }
  // LLVM's own reader of streams has no limit.
  constexpr size_t Chunk = size_t(1) << 16;
  SmallVector<char, 0> Data;
  while (Data.size() <= MaxInputSize) {
    size_t Size = Data.size();
    Data.resize_for_overwrite(Size + Chunk);
    Expected<size_t> Got = fs::readNativeFile(File, {&Data[Size], Chunk});
    if (!Got)
      return Got.takeError();
    Data.truncate(Size + *Got);
    if (*Got == 0)
      return std::make_unique<llvm::SmallVectorMemoryBuffer>(std::move(Data));
  }
  return tooLarge();
}

Expected<Bytes> readPath(StringRef Path) {
  if (Path != "-" && fs::is_directory(Path))
    return failure("it is a folder, which only 'mirfix check' takes");
  if (Path == "-")
    return readOpenFile(fs::getStdinHandle());
  Expected<fs::file_t> File = fs::openNativeFileForRead(Path);
  if (!File)
    return File.takeError();
  Expected<Bytes> Read = readOpenFile(*File);
  std::ignore = fs::closeFile(*File);
  return Read;
}

} // namespace

Expected<Source> Source::read(StringRef Path) {
  Expected<Bytes> Read = readPath(Path);
  if (!Read)
    return failure("cannot read it: {}", toString(Read.takeError()));
  return Source(Path, std::move(*Read));
}

Source::Source(StringRef Path, StringRef Text)
    : Source(Path, llvm::MemoryBuffer::getMemBufferCopy(Text)) {}

ArrayRef<uint32_t> Source::lineStarts() const {
  if (LineStarts.empty()) {
    LineStarts.push_back(text().size() - withoutBOM(text()).size());
    for (size_t At = 0; (At = text().find('\n', At)) != StringRef::npos;)
      LineStarts.push_back(++At);
  }
  return LineStarts;
}

StringRef Source::line(unsigned Number) const {
  ArrayRef<uint32_t> Starts = lineStarts();
  if (!Number || Number > Starts.size())
    return {};
  StringRef Line = text().slice(Starts[Number - 1], Number == Starts.size()
                                                        ? StringRef::npos
                                                        : Starts[Number] - 1);
  Line.consume_back("\r");
  return Line;
}

/// A very long line may have as many findings as words, so it gets an index.
unsigned Source::continuationsIn(StringRef Range) const {
  auto Continues = [](char C) { return (C & 0xC0) == 0x80; };
  if (Range.size() <= LongestWholeLine)
    return llvm::count_if(Range, Continues);
  if (!Continuations) {
    Continuations.emplace();
    for (auto [Offset, C] : llvm::enumerate(text()))
      if (Continues(C))
        Continuations->push_back(Offset);
  }
  return llvm::lower_bound(*Continuations, Range.end() - text().begin()) -
         llvm::lower_bound(*Continuations, Range.begin() - text().begin());
}

Location Source::locate(StringRef Range) const {
  if (!Range.data())
    return {Path};
  ArrayRef<uint32_t> Starts = lineStarts();
  size_t Offset =
      std::max<size_t>(Range.begin() - text().begin(), Starts.front());
  unsigned Number = llvm::upper_bound(Starts, Offset) - Starts.begin();
  unsigned Before = Offset - Starts[Number - 1];
  StringRef Line = line(Number), Kept = Line;
  // One byte more than is shown tells that the line goes on.
  if (Line.size() > LongestWholeLine)
    Kept = Line.slice(Before - std::min<size_t>(Before, ShownBefore),
                      Before + ShownAfter + 1);
  return {Path,
          Number,
          Before + 1,
          unsigned(Range.size()),
          Kept.str(),
          unsigned(Kept.begin() - Line.begin()),
          unsigned(Line.end() - Kept.end()),
          continuationsIn(Line.take_front(Before)),
          continuationsIn(Line.substr(Before, Range.size()))};
}

} // namespace mirfix
