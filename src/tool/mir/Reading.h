// What the parts of the loader share while they read one function.

#pragma once

#include "log/CalleeSaved.h"
#include "mir/Loader.h"
#include "support/Compat.h"
#include "support/Format.h"
#include "syntax/FrameText.h"
#include "syntax/Statements.h"

#include "llvm/AsmParser/SlotMapping.h"
#include "llvm/CodeGen/MIRParser/MIParser.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetRegisterInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Target/TargetMachine.h"

namespace mirfix {

/// What is slow to make, and so is kept for later files of the same target.
struct SharedTarget {
  std::unique_ptr<llvm::TargetMachine> TM;
  /// The same for all subtargets.
  std::unique_ptr<llvm::PerTargetMIParsingState> Names;
};

struct Loader::State {
  const Documents *Docs = nullptr;
  TargetSpec Spec;
  llvm::LLVMContext Context;
  SharedTarget *Shared = nullptr;
  llvm::TargetMachine *TM = nullptr;
  std::optional<compat::FunctionMaker> Functions;
  std::unique_ptr<llvm::Module> Module;
  llvm::SlotMapping Slots;
  llvm::SourceMgr Buffers;
  llvm::StringMap<llvm::LLT> Types;
  llvm::StringMap<std::vector<uint32_t>> LogMasks;
  /// By the start of a function's first dump with a prologue.
  std::map<const char *, CalleeSavedFacts> Prologues;
  llvm::SmallPtrSet<const llvm::Function *, 16> Prepared;
  std::string TargetHint; ///< For a name that the target does not know.
};

class Reading {
public:
  Reading(Loader::State &File, llvm::MachineFunction &MF,
          const FunctionText &Text, LoadedFunction &Result);
  ~Reading();

  /// Records a problem, and returns false.
  template <typename... Ts>
  bool fail(StringRef Where, fmt::format_string<Ts...> Format, Ts &&...Values) {
    Result.Problems.push_back(
        {Where, formatted(Format, std::forward<Ts>(Values)...)});
    return false;
  }

  /// The block with this number, made on first mention.
  llvm::MachineBasicBlock *block(unsigned Id, StringRef Mention);
  llvm::VRegInfo &virtualRegister(unsigned Id);
  bool readRegisterName(StringRef &Rest, llvm::Register &Reg);
  bool setClass(llvm::VRegInfo &Info, StringRef Name, StringRef Where);

  // Operands.cpp
  bool readOperand(StringRef Operand, bool IsDef, llvm::MachineOperand &Into);

  // Frame.cpp
  void createObjects(std::vector<StackObject> Objects);
  void readMemoryOperands(StringRef Operands, llvm::MachineInstr &MI);

  /// The frame index for each id of a stack object.
  llvm::DenseMap<unsigned, int> &slots(bool IsFixed) {
    return IsFixed ? Parser.FixedStackObjectSlots : Parser.StackObjectSlots;
  }

  // LogMasks.cpp
  const uint32_t *readLogMask(StringRef Operand);

  Loader::State &File;
  llvm::MachineFunction &MF;
  const llvm::TargetInstrInfo &TII;
  const llvm::TargetRegisterInfo &TRI;
  const FunctionText &Text;
  LoadedFunction &Result;
  llvm::PerFunctionMIParsingState Parser;
  bool IsLog;

  /// Where each block was first mentioned, until its label is seen.
  llvm::DenseMap<unsigned, StringRef> UndefinedBlocks;
  /// By jump table: the numbers of its blocks.
  std::map<unsigned, std::vector<unsigned>> JumpTables;
};

/// The keys of a function's document that liveness depends on.
class Header {
public:
  explicit Header(Reading &R);
  ~Header();

  bool readBeforeBody();
  bool readAfterBody();

private:
  struct Fields;
  Reading &R;
  std::unique_ptr<Fields> Impl;
};

void readBody(Reading &R);

/// Why a target hook or an analysis could not take the instruction, or nothing.
std::string checkShape(const llvm::MachineInstr &MI,
                       const llvm::TargetInstrInfo &TII, bool IsLog);

} // namespace mirfix
