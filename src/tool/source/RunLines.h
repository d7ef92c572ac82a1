// What a lit test says about how it is run, in MIR or in IR.

#pragma once

#include "support/LLVM.h"

#include "llvm/ADT/StringMap.h"

namespace mirfix {

struct RunLine {
  StringRef Where;
  std::string Command; ///< With its continuation lines and definitions.
};

class RunLineScanner {
public:
  /// Takes any line of the file, in order.
  void scan(StringRef Line);

  std::vector<RunLine> Lines;
  bool IsExpectedToFail = false; ///< It has an XFAIL line.

private:
  void expand(StringRef Text, unsigned &Budget, std::string &Into) const;

  llvm::StringMap<std::string> Definitions; ///< By name, such as "%{llc}".
  std::string *Continued = nullptr;         ///< What ended in a backslash.
  bool HasEnded = false;
};

std::vector<std::string> commandsOf(ArrayRef<RunLine> Lines);
/// The commands of the RUN lines of a whole file.
std::vector<std::string> runCommandsOf(StringRef Text);

} // namespace mirfix
