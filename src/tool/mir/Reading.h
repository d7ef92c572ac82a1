// What the parts of the loader share while they read one function.

#pragma once

#include "effects/Provenance.h"
#include "llc/Targets.h"
#include "log/CalleeSaved.h"
#include "support/Compat.h"
#include "support/Format.h"
#include "syntax/Statements.h"

#include "llvm/AsmParser/SlotMapping.h"
#include "llvm/CodeGen/MIRParser/MIParser.h"
#include "llvm/CodeGen/MachineJumpTableInfo.h"
#include "llvm/IR/Module.h"

namespace mirfix {

struct LoadedFunction {
  std::string Name;
  StringRef NameText;
  /// Null if there are problems. It must not outlive its loader.
  std::unique_ptr<MachineFunction> MF;
  Provenance Origin;
  bool DeclaresArguments = true; ///< It has a 'liveins:' key, or is from a log.
  std::vector<TextProblem> Problems;
  std::optional<TextProblem> Note; ///< It was read, but may not be whole.
};

/// What is slow to make, and so is kept for later files of the same target.
struct SharedTarget {
  std::unique_ptr<llvm::TargetMachine> TM;
  /// The same for all subtargets.
  std::unique_ptr<llvm::PerTargetMIParsingState> Names;
};

struct FileState {
  const Documents *Docs = nullptr;
  TargetSpec Spec;
  llvm::LLVMContext Context;
  SharedTarget *Shared = nullptr;
  llvm::TargetMachine *TM = nullptr;
  std::optional<compat::FunctionMaker> Functions;
  std::unique_ptr<llvm::Module> Module;
  /// Stand-ins for functions of a log that have since had a dump.
  llvm::Module Replaced{"", Context};
  llvm::Function *Unnamed = nullptr; ///< For a document with the name ''.
  llvm::SlotMapping Slots;
  llvm::SourceMgr Buffers;
  llvm::StringMap<llvm::LLT> Types;
  llvm::StringMap<std::vector<uint32_t>> LogMasks;
  /// By the start of a function's first dump with a prologue.
  std::map<const char *, CalleeSavedFacts> Prologues;
  llvm::SmallPtrSet<const llvm::Function *, 16> Prepared;
  std::string TargetHint; ///< For a name that the target does not know.
  bool KeepsAll = false;  ///< See Loader::keepAll.
};

class Reading {
public:
  static constexpr unsigned MaxNumber = 1U << 30;
  /// Keeps a wild index from claiming all memory.
  static constexpr unsigned MaxEntries = 1U << 20;

  Reading(FileState &File, MachineFunction &MF, const FunctionText &Text,
          LoadedFunction &Result)
      : File(File), MF(MF), Text(Text), Result(Result) {}
  ~Reading();

  /// Records a problem, and returns false.
  template <typename... Ts>
  bool fail(StringRef Where, fmt::format_string<Ts...> Format, Ts &&...Values) {
    Result.Problems.push_back(
        {Where, formatted(Format, std::forward<Ts>(Values)...)});
    return false;
  }

  /// The block with this number, made on first mention.
  MachineBasicBlock *block(unsigned Id, StringRef Mention);
  llvm::VRegInfo &virtualRegister(unsigned Id);
  bool readRegisterName(StringRef &Rest, llvm::Register &Reg);
  bool setClass(llvm::VRegInfo &Info, StringRef Name, StringRef Where);

  // Operands.cpp
  bool readOperand(StringRef Operand, bool IsDef, MachineOperand &Into);

  /// Each gets the frame index that it had in the compiler, so that two dumps
  /// agree on it.
  void createObjects(std::vector<StackObject> Objects);

  /// The frame index for each id of a stack object.
  llvm::DenseMap<unsigned, int> &slots(bool IsFixed) {
    return IsFixed ? Parser.FixedStackObjectSlots : Parser.StackObjectSlots;
  }

  // Memory.cpp
  void readMemoryOperands(StringRef Rest, MachineInstr &MI);

  // Symbols.cpp. A pointer is null for what cannot be read.
  llvm::GlobalValue *takeGlobal(StringRef &Rest);
  const char *takeSymbol(StringRef &Rest);
  llvm::MCSymbol *mcSymbol(StringRef Operand);
  llvm::BasicBlock *takeIRBlock(StringRef &Rest);
  llvm::Constant *parseConstant(StringRef Written);
  void addConstant(unsigned Id, StringRef Written, bool IsIR,
                   llvm::Align Alignment);
  void createJumpTables(llvm::MachineJumpTableInfo::JTEntryKind Kind);

  // LogMasks.cpp
  const uint32_t *readLogMask(StringRef Operand);

  FileState &File;
  MachineFunction &MF;
  const llvm::TargetInstrInfo &TII = *MF.getSubtarget().getInstrInfo();
  const llvm::TargetRegisterInfo &TRI = *MF.getSubtarget().getRegisterInfo();
  const FunctionText &Text;
  LoadedFunction &Result;
  llvm::PerFunctionMIParsingState Parser{MF, File.Buffers, File.Slots,
                                         *File.Shared->Names};
  bool IsLog = File.Docs->IsLog;

  /// Where each block was first mentioned, until its label is seen.
  llvm::DenseMap<unsigned, StringRef> UndefinedBlocks;
  /// By jump table: the numbers of its blocks.
  std::map<unsigned, std::vector<unsigned>> JumpTables;
};

/// Of the header, it reads the keys that liveness depends on.
void readHeaderAndBody(Reading &R, StringRef LastInSSA);
void readBody(Reading &R);

/// Of " + 4" or " - 4". Otherwise zero.
int64_t readOffset(StringRef Text);

/// Why a target hook or an analysis could not take the instruction, or nothing.
std::string checkShape(const MachineInstr &MI, const llvm::TargetInstrInfo &TII,
                       bool IsLog);

} // namespace mirfix
