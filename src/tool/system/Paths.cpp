#include "system/Paths.h"

#include "support/Format.h"

#include <filesystem>

namespace fs = std::filesystem;

namespace mirfix {

std::string relativePath(StringRef Path, StringRef Base) {
  std::error_code Code;
  fs::path Relative = fs::proximate(fs::absolute(Path.str(), Code),
                                    fs::absolute(Base.str(), Code), Code);
  return Code ? Path.str() : Relative.generic_string();
}

Expected<std::vector<std::string>> mirFilesBelow(StringRef Folder) {
  std::vector<std::string> Files;
  std::error_code Code, Ignored;
  for (fs::recursive_directory_iterator Entry(Folder.str(), Code), End;
       !Code && Entry != End; Entry.increment(Code))
    if (Entry->path().extension() == ".mir" && !Entry->is_directory(Ignored))
      Files.push_back(Entry->path().string());
  if (Code)
    return failure("cannot read the folder: {}", Code.message());
  if (Files.empty())
    return failure("there is no .mir file in this folder");
  llvm::sort(Files);
  return Files;
}

} // namespace mirfix
