// Files and programs, for tests that use mirfix as its users do.

#pragma once

#include <string>
#include <vector>

namespace mirfix::test {

using Words = std::vector<std::string>;

/// A folder that is removed at the end of the test.
class TestFolder {
public:
  TestFolder();
  TestFolder(const TestFolder &) = delete;
  ~TestFolder();

  std::string path(const std::string &Name) const {
    return Folder + "/" + Name;
  }
  /// Returns the file's path.
  std::string write(const std::string &Name, const std::string &Text) const;

private:
  std::string Folder;
};

struct Run {
  int Status;
  std::string Out, Err;
};

/// The first word is a path, or a name to look for in PATH.
Run run(const Words &Command, const std::string &Input = "");
Run runMirfix(Words Arguments, const std::string &Input = "");
/// LLVM's own llc, with the Blackfin module loaded.
Run runLLC(Words Arguments, const std::string &Input = "");

/// A file of the project, such as "mir-samples".
std::string projectPath(const std::string &Name);

/// A whole .mir file for a function @f. \p Body is not indented, and \p Keys
/// are further lines of its header.
std::string mirFile(const std::string &Body, const std::string &IR = "",
                    const std::string &Keys = "");

/// The first occurrence only. Throws if there is none.
std::string replaced(std::string Text, const std::string &Old,
                     const std::string &New);

} // namespace mirfix::test
