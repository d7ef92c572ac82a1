// What LLVM itself says of a function: its stock parser, its verifier and its
// scavenger, with none of mirfix's loader in between.

#pragma once

#include "repair/FileJob.h"

#include "llvm/CodeGen/MachineModuleInfo.h"
#include "llvm/IR/Module.h"
#include "llvm/Target/TargetMachine.h"

#include <map>
#include <set>

namespace mirfix::test {

class StockFunction {
public:
  /// Reads the function @f of the text.
  StockFunction(const std::string &Triple, const std::string &Text);

  /// Null if LLVM cannot parse the text.
  llvm::MachineFunction *function() const { return MF; }

  std::set<std::string> complaints() const;
  std::set<std::string> livenessComplaints() const;

  /// For each physical read, the real instructions whose result may reach it.
  /// Instructions are numbered without IMPLICIT_DEFs and bundle headers.
  std::map<std::pair<unsigned, unsigned>, std::set<int>> reachingDefs() const;

private:
  llvm::LLVMContext Context;
  std::unique_ptr<llvm::Module> Module;
  std::unique_ptr<llvm::MachineModuleInfo> MMI;
  llvm::MachineFunction *MF = nullptr;
};

struct ScavengerVerdict {
  size_t Positions = 0;
  std::vector<std::string> Offered; ///< Free for it, and needed for mirfix.
  std::vector<std::string>
      Unexplained; ///< Held by it, for no documented reason.
};

/// Steps LLVM's RegScavenger backward through every block, beside mirfix's
/// sets.
ScavengerVerdict askScavenger(llvm::MachineFunction &MF);

/// mirfix's repair, in process.
FileResult repair(const std::string &Triple, const std::string &Text,
                  CheckOptions Rules = {});

size_t countErrors(const FileReport &Report);

/// From the environment, for long runs.
unsigned setting(const char *Name, unsigned Default);

} // namespace mirfix::test
