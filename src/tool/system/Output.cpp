#include "system/Output.h"

#include "support/Format.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Process.h"

#include <filesystem>
#include <unistd.h>

namespace fs = llvm::sys::fs;

namespace mirfix {
namespace {

std::error_code writeAll(llvm::raw_fd_ostream &Stream, StringRef Text) {
  Stream << Text;
  Stream.flush();
  std::error_code Code = Stream.error();
  Stream.clear_error();
  return Code;
}

std::error_code writeDirectly(StringRef Path, StringRef Text) {
  std::error_code Code;
  llvm::raw_fd_ostream Stream(Path, Code);
  return Code ? Code : writeAll(Stream, Text);
}

std::error_code replace(StringRef Path, StringRef Text,
                        const fs::file_status &Old) {
  // Follow a link, and keep a file's permissions, as an editor would.
  llvm::SmallString<256> Real(Path);
  std::error_code Ignored;
  if (auto Target = std::filesystem::read_symlink(Path.str(), Ignored);
      !Target.empty())
    Real = (std::filesystem::path(Path.str()).parent_path() / Target).string();
  if (fs::exists(Old)) {
    if (std::error_code Code = fs::access(Path, fs::AccessMode::Write))
      return Code;
    if (std::error_code Code = fs::real_path(Path, Real))
      return Code;
  }
  // LLVM's TempFile would also replace each '%' in the names of the folders.
  auto Name =
      std::filesystem::path(Real.c_str())
          .replace_filename(formatted(".mirfix-{}-{}.tmp", getpid(),
                                      llvm::sys::Process::GetRandomNumber()));
  int Descriptor = -1;
  if (std::error_code Code =
          fs::openFileForWrite(Name.string(), Descriptor, fs::CD_CreateNew))
    return Code;
  llvm::raw_fd_ostream Stream(Descriptor, /*shouldClose=*/false);
  std::error_code Code = writeAll(Stream, Text);
  if (!Code && fs::exists(Old))
    Code = fs::setPermissions(Descriptor, Old.permissions());
  if (std::error_code Closing = fs::closeFile(Descriptor); !Code)
    Code = Closing;
  if (!Code)
    Code = fs::rename(Name.string(), Real);
  if (Code)
    std::filesystem::remove(Name, Ignored);
  return Code;
}

} // namespace

Error writeOutput(StringRef Path, StringRef Text) {
  if (Path == "/dev/stdout")
    Path = "-";
  fs::file_status Old;
  bool IsStream =
      Path == "-" || (!fs::status(Path, Old) && !fs::is_regular_file(Old));
  if (std::error_code Code =
          IsStream ? writeDirectly(Path, Text) : replace(Path, Text, Old))
    return failure("cannot write {}: {}",
                   Path == "-" ? "standard output" : Path, Code.message());
  return Error::success();
}

std::string shellWord(StringRef Word) {
  auto IsPlain = [](char C) {
    return llvm::isAlnum(C) || StringRef("_-+=,./:@").contains(C);
  };
  if (!Word.empty() && llvm::all_of(Word, IsPlain))
    return Word.str();
  return formatted("'{}'", llvm::join(llvm::split(Word, '\''), "'\\''"));
}

} // namespace mirfix
