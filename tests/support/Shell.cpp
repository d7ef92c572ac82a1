#include "Shell.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Program.h"

#include <filesystem>
#include <fstream>
#include <sstream>

namespace mirfix::test {

TestFolder::TestFolder() {
  llvm::SmallString<64> Path;
  if (llvm::sys::fs::createUniqueDirectory("mirfix-test", Path))
    throw std::runtime_error("cannot make a scratch folder");
  Folder = Path.str();
}

TestFolder::~TestFolder() {
  std::error_code Ignored;
  std::filesystem::remove_all(Folder, Ignored);
}

std::string TestFolder::write(const std::string &Name,
                              const std::string &Text) const {
  std::filesystem::create_directories(
      std::filesystem::path(path(Name)).parent_path());
  std::ofstream(path(Name), std::ios::binary) << Text;
  return path(Name);
}

static std::string readFile(const std::string &Path) {
  std::ifstream File(Path, std::ios::binary);
  if (!File)
    throw std::runtime_error("cannot read " + Path);
  std::ostringstream Text;
  Text << File.rdbuf();
  return Text.str();
}

Run run(const Words &Command, const std::string &Input) {
  constexpr unsigned MostSeconds = 300;
  auto Program = llvm::sys::findProgramByName(Command.front());
  if (!Program)
    throw std::runtime_error("cannot find " + Command.front());
  TestFolder Folder;
  std::string In = Folder.write("in", Input), Out = Folder.path("out"),
              Err = Folder.path("err");
  int Status = llvm::sys::ExecuteAndWait(
      *Program, std::vector<llvm::StringRef>(Command.begin(), Command.end()),
      std::nullopt, {In, Out, Err}, MostSeconds);
  return {Status, readFile(Out), readFile(Err)};
}

Run runMirfix(Words Arguments, const std::string &Input) {
  Arguments.insert(Arguments.begin(), MIRFIX_PROGRAM);
  return run(Arguments, Input);
}

Run runLLC(Words Arguments, const std::string &Input) {
  Arguments.insert(Arguments.begin(),
                   {MIRFIX_LLC, "-load", MIRFIX_BLACKFIN_MODULE});
  return run(Arguments, Input);
}

std::string projectPath(const std::string &Name) {
  return MIRFIX_SOURCE_DIR "/" + Name;
}

std::string mirFile(const std::string &Body, const std::string &IR,
                    const std::string &Keys) {
  auto Indented = [](llvm::StringRef Text) {
    return "  " + llvm::join(llvm::split(Text.trim('\n'), '\n'), "\n  ") + "\n";
  };
  return (IR.empty() ? "" : "--- |\n" + Indented(IR) + "...\n") +
         "---\nname: f\ntracksRegLiveness: true\n" + Keys + "body: |\n" +
         Indented(Body) + "...\n";
}

std::string replaced(std::string Text, const std::string &Old,
                     const std::string &New) {
  size_t At = Text.find(Old);
  if (At == std::string::npos)
    throw std::runtime_error("no '" + Old + "' in:\n" + Text);
  return Text.replace(At, Old.size(), New);
}

} // namespace mirfix::test
