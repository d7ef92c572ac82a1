#include "system/Paths.h"

#include "support/Format.h"

#include "llvm/ADT/StringExtras.h"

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

Expected<std::vector<std::string>> filesBelow(StringRef Folder,
                                              ArrayRef<StringRef> Extensions) {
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

} // namespace mirfix
