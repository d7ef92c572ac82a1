#include "blame/Dump.h"

#include "ir/IRExcerpt.h"
#include "support/Compat.h"

#include "llvm/IR/Module.h"

using namespace llvm;

namespace mirfix {

static std::string slice(StringRef IR, const Function &F, StringRef Code) {
  std::string Name;
  raw_string_ostream Stream(Name);
  F.printAsOperand(Stream, /*PrintType=*/false);
  return sliceIR(IR, {Name}, Code);
}

std::string printCode(const MachineFunction &MF, const MachineModuleInfo &MMI) {
  std::string Code;
  raw_string_ostream Stream(Code);
  compat::printMIR(Stream, MMI, MF);
  return Code;
}

std::string withIR(const Function &F, const std::string &Code) {
  std::string IR;
  raw_string_ostream Stream(IR);
  printMIR(Stream, *F.getParent());
  return slice(IR, F, Code) + Code;
}

std::string printIR(const Function &F) {
  std::string IR;
  raw_string_ostream(IR) << *F.getParent();
  return slice(IR, F, "");
}

} // namespace mirfix
