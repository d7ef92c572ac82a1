#include "blame/Dump.h"

#include "ir/IRExcerpt.h"
#include "mir/Readable.h"
#include "support/Compat.h"

#include "llvm/CodeGen/TargetFrameLowering.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/IR/Module.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

namespace mirfix {

static std::string slice(StringRef IR, const Function &F, StringRef Code) {
  std::string Name;
  raw_string_ostream Stream(Name);
  F.printAsOperand(Stream, /*PrintType=*/false);
  return sliceIR(IR, {Name}, Code);
}

/// ARM keeps a frame pointer under FastISel, which -run-pass does not turn on.
/// A frame whose address is taken has one too.
static void keepFramePointer(const MachineFunction &MF, std::string &Code) {
  const TargetMachine &TM = MF.getTarget();
  const Triple &TT = TM.getTargetTriple();
  constexpr StringLiteral Key = "\n  isFrameAddressTaken: ";
  constexpr StringLiteral No = "false";
  if (size_t At = Code.find((Key + No).str());
      At != std::string::npos && (TT.isARM() || TT.isThumb()) &&
      TM.Options.EnableFastISel &&
      MF.getFunction().getFnAttribute("frame-pointer").getValueAsString() !=
          "all" &&
      MF.getSubtarget().getFrameLowering()->hasFP(MF))
    Code.replace(At + Key.size(), No.size(), "true");
}

std::string printCode(const MachineFunction &MF, const MachineModuleInfo &MMI) {
  std::string Code;
  raw_string_ostream Stream(Code);
  compat::printMIR(Stream, MMI, MF);
  keepFramePointer(MF, Code);
  return mendCode(Code, MF.getTarget());
}

std::string withIR(const Function &F, const std::string &Code) {
  std::string IR;
  raw_string_ostream Stream(IR);
  printMIR(Stream, *F.getParent());
  return declareStandIns(slice(IR, F, Code) + Code);
}

std::string printIR(const Function &F) {
  std::string IR;
  raw_string_ostream(IR) << *F.getParent();
  return slice(IR, F, "");
}

} // namespace mirfix
