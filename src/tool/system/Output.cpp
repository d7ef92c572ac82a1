#include "system/Output.h"

#include "support/Format.h"
#include "system/Paths.h"
#include "system/Signals.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Process.h"

#include <filesystem>
#include <unistd.h>

namespace fs = llvm::sys::fs;

namespace mirfix {

static std::error_code writeAll(llvm::raw_fd_ostream &Stream, StringRef Text) {
  Stream << Text;
  Stream.flush();
  std::error_code Code = Stream.error();
  Stream.clear_error();
  return Code;
}

/// Such as /dev/fd/3, which is /proc/PID/fd/3.
static bool isDescriptor(const std::filesystem::path &Path) {
  std::string Folder = resolvedPath(Path.parent_path().string(), ".");
  return Folder.starts_with("/proc/") && Folder.ends_with("/fd");
}

/// Where a chain of links ends, whether or not a file is there. A descriptor
/// ends it too: whoever opened that file goes on writing to it.
static std::filesystem::path followLinks(std::filesystem::path Path,
                                         std::error_code &Code) {
  constexpr unsigned MaxLinks = 40;
  std::error_code Ignored;
  for (unsigned Count = 0;
       is_symlink(Path, Ignored) && !isDescriptor(Path) && !Code; ++Count) {
    Path = Path.parent_path() / read_symlink(Path, Code);
    if (Count == MaxLinks)
      Code = make_error_code(std::errc::too_many_symbolic_link_levels);
  }
  return Path;
}

/// Only root may give a file away, but anyone may choose among their groups.
static std::error_code inherit(int Descriptor, const fs::file_status &Old) {
  if (fs::changeFileOwnership(Descriptor, Old.getUser(), Old.getGroup()))
    std::ignore = fs::changeFileOwnership(Descriptor, -1, Old.getGroup());
  return fs::setPermissions(Descriptor, Old.permissions());
}

static std::error_code replace(const std::filesystem::path &Real,
                               StringRef Text, const fs::file_status &Old) {
  std::error_code Code, Ignored;
  if (fs::exists(Old))
    Code = fs::access(Real.string(), fs::AccessMode::Write);
  if (Code)
    return Code;
  HeldSignals UntilRenamed;
  // LLVM's TempFile would also replace each '%' in the names of the folders.
  auto Name = std::filesystem::path(Real).replace_filename(formatted(
      ".mirfix-{}-{}.tmp", getpid(), llvm::sys::Process::GetRandomNumber()));
  int Descriptor = -1;
  Code = fs::openFileForWrite(Name.string(), Descriptor, fs::CD_CreateNew);
  if (Code)
    return Code;
  llvm::raw_fd_ostream Stream(Descriptor, /*shouldClose=*/false);
  Code = writeAll(Stream, Text);
  if (!Code && fs::exists(Old))
    Code = inherit(Descriptor, Old);
  if (std::error_code Closing = fs::closeFile(Descriptor); !Code)
    Code = Closing;
  if (!Code)
    Code = fs::rename(Name.string(), Real.string());
  if (Code)
    std::filesystem::remove(Name, Ignored);
  return Code;
}

static std::error_code writeTo(StringRef Path, StringRef Text) {
  auto Write = [&](raw_ostream &Out) { Out << Text; };
  if (Path == "-")
    return writeStream(STDOUT_FILENO, Write);
  std::error_code Code;
  std::filesystem::path Real = followLinks(Path.str(), Code);
  if (Code)
    return Code;
  // Opening it anew would give it an offset of its own, and fails on a socket.
  if (int Number = 0; isDescriptor(Real) &&
                      isWithin(resolvedPath(Real.parent_path().string(), "."),
                               resolvedPath("/proc/self", ".")) &&
                      llvm::to_integer(Real.filename().string(), Number, 10) &&
                      Number >= 0)
    return writeStream(Number, Write);
  fs::file_status Old;
  bool IsSpecial = !fs::status(Path, Old) && !fs::is_regular_file(Old);
  if (!IsSpecial && !isDescriptor(Real))
    return replace(Real, Text, Old);
  llvm::raw_fd_ostream Stream(Path, Code, fs::OF_Append);
  return Code ? Code : writeAll(Stream, Text);
}

bool namesDescriptor(StringRef Path) {
  std::error_code Ignored;
  return isDescriptor(followLinks(Path.str(), Ignored));
}

Error writeOutput(StringRef Path, StringRef Text) {
  if (std::error_code Code = writeTo(Path, Text))
    return failure("cannot write {}: {}",
                   Path == "-" ? "standard output" : Path, Code.message());
  return Error::success();
}

std::error_code writeStream(int Descriptor,
                            llvm::function_ref<void(raw_ostream &)> Write) {
  llvm::raw_fd_ostream Stream(Descriptor, /*shouldClose=*/false);
  Stream.SetBufferSize(size_t(1) << 16);
  Write(Stream);
  return writeAll(Stream, "");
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
