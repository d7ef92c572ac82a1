#include "mirfix/support/Output.h"

#include "mirfix/support/Format.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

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
  if (fs::exists(Old)) {
    if (std::error_code Code = fs::access(Path, fs::AccessMode::Write))
      return Code;
    if (std::error_code Code = fs::real_path(Path, Real))
      return Code;
  }
  auto Temporary = fs::TempFile::create(Real + ".%%%%%%.tmp");
  if (!Temporary)
    return errorToErrorCode(Temporary.takeError());
  llvm::raw_fd_ostream Stream(Temporary->FD, /*shouldClose=*/false);
  std::error_code Code = writeAll(Stream, Text);
  if (!Code && fs::exists(Old))
    Code = fs::setPermissions(Temporary->FD, Old.permissions());
  if (!Code)
    return errorToErrorCode(Temporary->keep(Real));
  consumeError(Temporary->discard());
  return Code;
}

} // namespace

Error writeOutput(StringRef Path, StringRef Text) {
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
