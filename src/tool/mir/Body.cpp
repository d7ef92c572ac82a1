// Blocks, lists and instructions. It goes on after a bad line, so that one run
// shows them all.

#include "mir/Reading.h"

using namespace llvm;

namespace mirfix {
namespace {

constexpr size_t MaxProblems = 20;

static_assert(MachineInstr::NoUSWrap == 1 << 20, "see Statement::FlagBits");

/// MIR has no octal numbers.
bool readLanes(StringRef Text, LaneBitmask::Type &Lanes) {
  unsigned Radix = Text.consume_front_insensitive("0x") ? 16 : 10;
  return !Text.getAsInteger(Radix, Lanes);
}

class BodyReader {
public:
  explicit BodyReader(Reading &R) : R(R) {}

  void read() {
    StatementScanner Scanner(R.Text);
    for (Statement Next; Scanner.next(Next);) {
      readStatement(Next);
      if (R.Result.Problems.size() >= MaxProblems)
        return;
    }
    closeBlock();
    if (!R.Result.Problems.empty())
      return;
    for (auto [Id, Mention] : R.UndefinedBlocks)
      R.fail(Mention, "the function has no block bb.{}", Id);
    sort(R.Result.Problems, [](const TextProblem &A, const TextProblem &B) {
      return A.Where.begin() < B.Where.begin();
    });
    if (R.Result.Problems.size() > MaxProblems)
      R.Result.Problems.resize(MaxProblems);
    if (R.Result.Problems.empty())
      for (MachineBasicBlock *Block : WithoutSuccessorList)
        guessSuccessors(*Block);
  }

private:
  void readStatement(const Statement &Next) {
    if (Next.Kind == Statement::Invalid)
      R.Result.Problems.push_back(Next.Problem);
    else if (Next.Kind == Statement::Label)
      return openBlock(Next);
    else if (!MBB)
      R.fail(Next.Text, "expected a label, such as 'bb.0:', before this");
    else if (Next.Kind == Statement::Instruction)
      readInstruction(Next);
    else if (Next.Kind == Statement::Successors ||
             Next.Kind == Statement::LiveIns)
      readList(Next);
    else if (Next.Kind == Statement::BundleEnd &&
             !std::exchange(OpenBundle, {}).data())
      R.fail(Next.Text, "this '}}' closes no bundle");

    if (Next.OpensBundle && OpenBundle.data())
      R.fail(Next.Text, "a bundle cannot start inside another; close the one "
                        "before with '}}'");
    if (Next.OpensBundle) {
      OpenBundle = Next.Text;
      BundleHasMember = Next.Kind == Statement::Instruction;
    }
  }

  void closeBlock() {
    if (OpenBundle.data())
      R.fail(OpenBundle, "this bundle is never closed; add '}}'");
    OpenBundle = {};
    // A log leaves the list out only if it is empty.
    if (MBB && !HasSuccessorList && !R.IsLog)
      WithoutSuccessorList.push_back(MBB);
  }

  void openBlock(const Statement &Label) {
    closeBlock();
    MBB = R.block(Label.BlockId, Label.Text);
    if (!R.UndefinedBlocks.erase(std::min(Label.BlockId, ~0U - 2))) {
      R.fail(Label.Text, "a second block has the number {}", Label.BlockId);
      MBB = R.MF.CreateMachineBasicBlock();
    }
    R.MF.push_back(MBB);
    R.Result.Origin.BlockIds.push_back(Label.BlockId);
    HasSuccessorList = false;
    for (StringRef Item : Label.Items) {
      StringRef Attribute = takeName(Item);
      if (Attribute == "landing-pad")
        MBB->setIsEHPad();
      else if (Attribute == "ehfunclet-entry")
        MBB->setIsEHFuncletEntry();
      else if (Attribute == "inlineasm-br-indirect-target")
        MBB->setIsInlineAsmBrIndirectTarget();
      else if (Attribute.ends_with("address-taken"))
        MBB->setMachineBlockAddressTaken();
      if (R.File.KeepsAll && Attribute == "ir-block-address-taken")
        MBB->setAddressTakenIRBlock(R.takeIRBlock(Item));
    }
  }

  bool readList(const Statement &List) {
    if (!MBB->empty())
      return R.fail(List.Text,
                    "this list must come before the block's instructions");
    HasSuccessorList |= List.Kind == Statement::Successors;
    return all_of(List.Items, [&](StringRef Item) {
      return List.Kind == Statement::Successors ? readSuccessor(Item)
                                                : readLiveIn(Item);
    });
  }

  bool readSuccessor(StringRef Item) {
    StringRef Rest = Item;
    unsigned Id = 0;
    if (!Rest.consume_front("%bb.") || Rest.consumeInteger(10, Id) ||
        Rest.contains("%bb."))
      return R.fail(Item, "expected one block, such as '%bb.1'");
    MBB->addSuccessorWithoutProb(R.block(Id, Item));
    return true;
  }

  bool readLiveIn(StringRef Item) {
    StringRef Rest = Item;
    Register Reg;
    if (!R.readRegisterName(Rest, Reg))
      return false;
    LaneBitmask::Type Lanes = LaneBitmask::getAll().getAsInteger();
    Rest = skipTrivia(Rest);
    if (!Reg || (!Rest.empty() && (!Rest.consume_front(":") ||
                                   !readLanes(skipTrivia(Rest), Lanes))))
      return R.fail(Item, "expected a register, with or without a lane mask");
    MBB->addLiveIn(Reg, LaneBitmask(Lanes));
    return true;
  }

  void readInstruction(const Statement &Text) {
    unsigned Opcode = 0;
    if (R.Parser.Target.parseInstrName(Text.Opcode, Opcode)) {
      R.fail(Text.Opcode, "unknown opcode '{}' {}", Text.Opcode,
             R.File.TargetHint);
      return;
    }
    Operands.assign(Text.Items.size(), MachineOperand::CreateImm(0));
    for (auto [Index, Item] : enumerate(Text.Items))
      if (!R.readOperand(Item, Index < Text.NumDefs, Operands[Index]))
        return;

    dropAbsentDefs(R.TII.get(Opcode));

    // The descriptor's implicit operands are not added: one that llc did not
    // print would be a false read or clobber.
    MachineInstr *MI = R.MF.CreateMachineInstr(R.TII.get(Opcode), DebugLoc(),
                                               /*NoImplicit=*/true);
    // A log prints the flags of inline assembly as part of its text.
    if (R.IsLog && MI->isInlineAsm() && Operands.size() == 1)
      Operands.push_back(MachineOperand::CreateImm(0));
    for (const MachineOperand &MO : Operands)
      MI->addOperand(R.MF, MO);
    MI->setFlags(Text.FlagBits &
                 (R.File.KeepsAll
                      ? ~0U
                      : MachineInstr::FrameSetup | MachineInstr::FrameDestroy));
    if (R.File.KeepsAll) {
      MI->setPreInstrSymbol(R.MF, R.mcSymbol(Text.PreSymbol));
      MI->setPostInstrSymbol(R.MF, R.mcSymbol(Text.PostSymbol));
    }
    R.readMemoryOperands(Text.Memory, *MI);
    bool Joins = OpenBundle.data() && !MBB->empty() &&
                 std::exchange(BundleHasMember, true);
    MBB->push_back(MI);
    if (Joins)
      MI->bundleWithPred();
    if (MI->isInlineAsm())
      R.MF.setHasInlineAsm(true);
    if (std::string Wrong = checkShape(*MI, R.TII, R.IsLog); !Wrong.empty())
      R.fail(Text.Text, "{}", Wrong);
  }

  /// Undoes what mendCode adds for MIParser. A pass may have put operands after
  /// such a def, and those keep their numbers.
  void dropAbsentDefs(const MCInstrDesc &Desc) {
    auto IsAbsent = [&](const MachineOperand &MO) {
      return MO.isReg() && MO.isDef() && MO.isImplicit() && MO.isUndef() &&
             is_contained(Desc.implicit_defs(), MO.getReg().id());
    };
    // A pass that believed in a live def may have ended the old value here.
    for (const MachineOperand &Def : make_filter_range(Operands, IsAbsent))
      for (MachineOperand &Use : Operands)
        if (!Def.isDead() && Use.isReg() && Use.isUse() &&
            Use.getReg() == Def.getReg())
          Use.setIsKill(false);
    while (!Operands.empty() && IsAbsent(Operands.back()))
      Operands.pop_back();
    std::replace_if(Operands.begin(), Operands.end(), IsAbsent,
                    MachineOperand::CreateReg(Register(), /*isDef=*/false,
                                              /*isImp=*/true));
  }

  /// As LLVM does, and through jump tables too.
  void guessSuccessors(MachineBasicBlock &Block) {
    auto Add = [&](MachineBasicBlock *Succ) {
      if (Succ && !Block.isSuccessor(Succ))
        Block.addSuccessorWithoutProb(Succ);
    };
    bool IsIndirect = !Block.empty() && Block.back().isIndirectBranch();
    for (const MachineInstr &MI : Block.instrs()) {
      for (const MachineOperand &MO : MI.operands()) {
        if (MO.isMBB() && !MI.isPHI())
          Add(MO.getMBB());
        if (MO.isJTI() && IsIndirect)
          for (unsigned Id : R.JumpTables[MO.getIndex()])
            Add(R.Parser.MBBSlots.lookup(Id));
      }
    }
    if (Block.empty() || !Block.back().isBarrier())
      Add(Block.getNextNode());
  }

  Reading &R;
  MachineBasicBlock *MBB = nullptr;
  bool HasSuccessorList = false;
  std::vector<MachineBasicBlock *> WithoutSuccessorList;
  StringRef OpenBundle;
  bool BundleHasMember = false;
  SmallVector<MachineOperand, 16> Operands;
};

} // namespace

void readBody(Reading &R) { BodyReader(R).read(); }

} // namespace mirfix
