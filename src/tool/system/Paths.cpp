#include "system/Paths.h"

#include "support/Format.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <filesystem>

namespace fs = std::filesystem;

namespace mirfix {

std::string relativePath(StringRef Path, StringRef Base) {
  std::error_code Code;
  fs::path Relative = fs::proximate(fs::absolute(Path.str(), Code),
                                    fs::absolute(Base.str(), Code), Code);
  return Code ? Path.str() : Relative.generic_string();
}

std::string resolvedPath(StringRef Path, StringRef Base) {
  std::error_code Code;
  fs::path Whole = fs::absolute(fs::path(Base.str()) / Path.str(), Code);
  fs::path Resolved = fs::weakly_canonical(Whole, Code);
  return (Code ? Whole : Resolved).string();
}

bool isWithin(StringRef Path, StringRef Folder) {
  return Path.consume_front(Folder.rtrim('/')) &&
         (Path.empty() || Path[0] == '/');
}

std::string shortPath(StringRef Path, StringRef Folder) {
  if (Path != Folder && isWithin(Path, Folder))
    Path = Path.drop_front(Folder.size()).ltrim('/');
  return Path.str();
}

static Expected<std::vector<std::string>>
filesBelow(StringRef Folder, ArrayRef<StringRef> Extensions) {
  std::vector<std::string> Files;
  std::error_code Code, Ignored;
  for (fs::recursive_directory_iterator Entry(Folder.str(), Code), End;
       !Code && Entry != End; Entry.increment(Code))
    if (llvm::is_contained(Extensions, Entry->path().extension().string()) &&
        !Entry->is_directory(Ignored))
      Files.push_back(Entry->path().string());
  if (Code)
    return failure("cannot read the folder: {}", Code.message());
  if (Files.empty())
    return failure("there is no {} file in this folder",
                   llvm::join(Extensions, " or "));
  llvm::sort(Files);
  return Files;
}

std::vector<InputPath> expandPaths(ArrayRef<std::string> Paths,
                                   ArrayRef<StringRef> Extensions,
                                   bool ResolveLinks) {
  auto KeyOf = [&](StringRef Path) {
    return ResolveLinks && Path != "-"
               ? resolvedPath(Path, ".")
               : llvm::sys::path::remove_leading_dotslash(Path).str();
  };
  llvm::StringSet<> Named, Seen;
  for (const std::string &Path : Paths)
    Named.insert(KeyOf(Path));

  std::vector<InputPath> Result;
  std::error_code Ignored;
  auto Add = [&](const std::string &Path) {
    std::string Key = KeyOf(Path);
    if (!Seen.insert(Key).second)
      return;
    if (!Named.contains(Key) && fs::is_other(Path, Ignored))
      Result.push_back(
          {Path, true, "left out: it is not a regular file", true});
    else
      Result.push_back({Path, !Named.contains(Key)});
  };
  for (const std::string &Path : Paths) {
    if (Path == "-" || !fs::is_directory(Path, Ignored))
      Add(Path);
    else if (auto Files = filesBelow(Path, Extensions))
      llvm::for_each(*Files, Add);
    else
      Result.push_back({Path, false, toString(Files.takeError())});
  }
  return Result;
}

Error Scratch::create(StringRef Parent) {
  llvm::SmallString<128> Made;
  if (std::error_code Code = llvm::sys::fs::createUniqueDirectory(
          Parent.empty() ? "mirfix" : Parent + "/job", Made))
    return failure("cannot make a temporary folder ({}); set TMPDIR",
                   Code.message());
  Path = resolvedPath(Made, ".");
  return Error::success();
}

Scratch::~Scratch() {
  if (!Path.empty())
    std::ignore = llvm::sys::fs::remove_directories(Path);
}

} // namespace mirfix
