// Instructions are chosen freely. Then whatever they need at the entry or after
// a call is defined there, and the flags and lists are computed.

#include "Generator.h"

#include "Shell.h"
#include "Sketch.h"

#include "llvm/ADT/STLExtras.h"

#include <fmt/format.h>
#include <map>

namespace mirfix::test {
namespace {

using namespace sketch;

class Generator {
public:
  Generator(const Machine &Target, Registers Kind, Dice &Random)
      : Target(Target), Kind(Kind), Random(Random),
        Blocks(2 + Random.below(6)) {}

  std::string make() {
    for (unsigned Index = 0; Index != Blocks.size(); ++Index)
      fill(Index);
    solve();
    for (Block &Each : Blocks)
      defineAfterCalls(Each);
    solve();
    defineAtEntry();
    if (Kind == Registers::SSA && Target.AllocatesCondition)
      defineConditionInEachBlock();
    solve();
    for (Block &Each : Blocks)
      setFlags(Each);
    return print();
  }

private:
  bool isVirtual(unsigned Reg) const {
    return Kind != Registers::Physical && Reg != Condition;
  }
  unsigned bits(unsigned Reg) const {
    return Reg < FirstPair || Reg == Condition || isVirtual(Reg)
               ? 1U << Reg
               : 3U << 2 * (Reg - FirstPair);
  }
  unsigned clobbered() const {
    return Kind == Registers::Physical ? Volatile : 1U << Condition;
  }

  Instr instantiate(const std::string &Form, unsigned To = 0) {
    Instr New;
    for (size_t At = 0; At != Form.size(); ++At) {
      if (Form[At] == '<' || Form[At] == '>') {
        char Class = Form[++At];
        unsigned Reg = Class == 'c'   ? Condition
                       : Class == 'h' ? Random.below(8)
                                      : FirstPair + Random.below(4);
        New.Operands.push_back({Reg, Form[At - 1] == '>'});
        New.Form += "{}";
      } else if (Form[At] == '&') {
        New.Operands.push_back({New.Operands[0].Reg, false});
        New.Form += "{}";
      } else if (Form[At] == '@' && Form[At + 1] != 'g') {
        New.Form += fmt::format("%bb.{}", To);
      } else {
        New.Form += Form[At];
      }
    }
    return New;
  }

  /// A write of one half, in the form that LLVM gives it.
  Instr writeHalfOfPair() {
    Instr New = instantiate(Target.SetHalf);
    unsigned Half = New.Operands[0].Reg, Pair = FirstPair + Half / 2;
    if (Kind == Registers::Virtual) {
      New.Operands[0] = {Pair, true, Half % 2 ? Target.High : Target.Low};
      New.Operands[0].Undef = Random.chance(50);
    } else if (Kind == Registers::Physical) {
      if (Random.chance(50)) {
        New.Form += ", implicit {}";
        New.Operands.push_back({Pair, false});
      }
      New.Form += ", implicit-def {}";
      New.Operands.push_back({Pair, true});
    }
    return New;
  }

  Step makeStep() {
    unsigned Roll = Random.below(100);
    bool Predicates = !Target.Predicated.empty();
    if (Roll < 8) {
      Step Call{instantiate(Target.Call)};
      Call[0].IsCall = true;
      return Call;
    }
    if (Roll < 20)
      return {instantiate(Random.chance(70) ? Target.SetHalf
                                            : Target.SetCondition)};
    if (Roll < 30)
      return {writeHalfOfPair()};
    if (Roll < 36)
      return {instantiate(Random.chance(50) ? ">h = COPY <h"
                                            : ">p = IMPLICIT_DEF")};
    if (Roll < 46 && Predicates)
      return {instantiate(Random.pick(Target.Predicated))};
    if (Roll < 60 && Kind == Registers::Physical &&
        (Target.HasPackets || !Target.GroupHead.empty()))
      return makeBundle();
    return {instantiate(Random.pick(Target.Plain))};
  }

  Step makeBundle() {
    Step Members;
    unsigned Written = 0;
    while (Members.size() != 2) {
      Instr Next = instantiate(
          Random.pick(Target.HasPackets ? Target.Plain : Target.Predicated));
      unsigned Writes = 0;
      bool Fits = true;
      for (Operand &Op : Next.Operands) {
        Op.Internal = !Op.IsDef && (bits(Op.Reg) & ~Written) == 0;
        Fits &= Op.Internal || (bits(Op.Reg) & Written) == 0;
        Writes |= Op.IsDef ? bits(Op.Reg) : 0;
      }
      if (Fits) {
        Members.push_back(Next);
        Written |= Writes;
      }
    }
    return Members;
  }

  void fill(unsigned Index) {
    Block &Own = Blocks[Index];
    for (unsigned Count = Random.below(6); Count; --Count)
      Own.Steps.push_back(makeStep());
    if (Index + 1 == Blocks.size())
      return Own.Steps.push_back({instantiate(Target.Return)});
    unsigned Other = 1 + Random.below(Blocks.size() - 1);
    if (Other != Index + 1 && Random.chance(65)) {
      Own.Steps.push_back({instantiate(Target.Branch, Other)});
      Own.Succs.push_back(Other);
    }
    if (Random.chance(30))
      Own.Steps.push_back({instantiate(Target.Jump, Index + 1)});
    Own.Succs.push_back(Index + 1);
  }

  static bool reads(const Operand &Op) {
    return Op.IsDef ? !Op.SubReg.empty() && !Op.Undef : !Op.Internal;
  }

  unsigned stepBack(const Step &Members, unsigned Live) const {
    unsigned Read = 0;
    for (const Instr &Each : Members) {
      Live &= Each.IsCall ? ~clobbered() : ~0U;
      for (const Operand &Op : Each.Operands) {
        Live &= Op.IsDef ? ~bits(Op.Reg) : ~0U;
        Read |= reads(Op) ? bits(Op.Reg) : 0;
      }
    }
    return Live | Read;
  }

  unsigned liveOut(const Block &Own) const {
    unsigned Live = 0;
    for (unsigned Succ : Own.Succs)
      Live |= Blocks[Succ].LiveIn;
    return Live;
  }

  void solve() {
    for (Block &Each : Blocks)
      Each.LiveIn = 0;
    for (size_t Round = 0; Round <= Blocks.size(); ++Round)
      for (Block &Each : llvm::reverse(Blocks)) {
        Each.LiveIn = liveOut(Each);
        for (const Step &Members : llvm::reverse(Each.Steps))
          Each.LiveIn = stepBack(Members, Each.LiveIn);
      }
  }

  std::vector<Step> definitions(unsigned Missing) {
    std::vector<Step> Result;
    for (unsigned Reg = 0; Reg != NumRegisters; ++Reg) {
      if (!(Missing >> Reg & 1))
        continue;
      bool IsReal = Reg == Condition || (Reg < FirstPair && Random.chance(60));
      Instr New = instantiate(!IsReal            ? ">h = IMPLICIT_DEF"
                              : Reg == Condition ? Target.SetCondition
                                                 : Target.SetHalf);
      New.Operands[0].Reg = Reg;
      Result.push_back({New});
    }
    return Result;
  }

  void defineAfterCalls(Block &Own) {
    unsigned Live = liveOut(Own);
    for (size_t Index = Own.Steps.size(); Index--;) {
      if (Own.Steps[Index][0].IsCall) {
        std::vector<Step> Defs = definitions(Live & clobbered());
        Own.Steps.insert(Own.Steps.begin() + Index + 1, Defs.begin(),
                         Defs.end());
      }
      Live = stepBack(Own.Steps[Index], Live);
    }
  }

  void defineAtEntry() {
    unsigned Arguments = Kind == Registers::Physical ? Random.below(16) : 0;
    std::vector<Step> Defs = definitions(Blocks[0].LiveIn & ~Arguments);
    Blocks[0].Steps.insert(Blocks[0].Steps.begin(), Defs.begin(), Defs.end());
  }

  /// While there are PHIs, no list may name an allocatable register.
  void defineConditionInEachBlock() {
    for (Block &Each : llvm::drop_begin(Blocks))
      if (Each.LiveIn & bits(Condition))
        Each.Steps.insert(Each.Steps.begin(),
                          {instantiate(Target.SetCondition)});
  }

  void setFlags(Block &Own) {
    unsigned Live = liveOut(Own);
    for (Step &Members : llvm::reverse(Own.Steps)) {
      unsigned Redefined = 0;
      for (const Instr &Each : Members)
        for (const Operand &Op : Each.Operands)
          Redefined |= Op.IsDef ? bits(Op.Reg) : 0;
      for (Instr &Each : Members)
        for (Operand &Op : Each.Operands) {
          bool IsLast = (bits(Op.Reg) & Live &
                         (Op.IsDef || Op.Internal ? ~0U : ~Redefined)) == 0;
          bool MayEnd =
              Members.size() == 1 || (!Op.IsDef && &Each == &Members.back());
          Op.Ends = IsLast && MayEnd && Op.SubReg.empty() && Random.chance(75);
        }
      Live = stepBack(Members, Live);
    }
  }

  std::string name(unsigned Reg) const {
    if (isVirtual(Reg))
      return fmt::format("%{}", Kind == Registers::SSA ? Version.at(Reg) : Reg);
    return Reg == Condition  ? Target.Condition
           : Reg < FirstPair ? Target.Halves[Reg]
                             : Target.Pairs[Reg - FirstPair];
  }
  std::string classOf(unsigned Reg) const {
    return !isVirtual(Reg)
               ? ""
               : ":" + (Reg < FirstPair ? Target.HalfClass : Target.PairClass);
  }

  std::string print(const Instr &Each) {
    std::vector<std::string> Texts(Each.Operands.size());
    for (bool Defs : {false, true})
      for (auto [Index, Op] : llvm::enumerate(Each.Operands)) {
        if (Op.IsDef != Defs)
          continue;
        if (Defs)
          Version[Op.Reg] = NextVersion++;
        Texts[Index] = fmt::format(
            "{}{}{}{}{}{}", Op.Internal ? "internal " : "",
            !Op.Ends ? ""
            : Defs   ? "dead "
                     : "killed ",
            Op.Undef ? "undef " : "", name(Op.Reg),
            Op.SubReg.empty() ? "" : "." + Op.SubReg, classOf(Op.Reg));
      }
    std::string Line = Each.Form;
    for (const std::string &Text : Texts)
      Line = replaced(Line, "{}", Text);
    return Line;
  }

  std::string print(const Step &Members) {
    if (Members.size() == 1)
      return "  " + print(Members[0]) + "\n";
    bool IsGroup = !Target.HasPackets;
    std::string Header = IsGroup ? " implicit-def dead $itstate," : "";
    std::string Body = IsGroup ? "    " + Target.GroupHead + "\n" : "";
    for (const Instr &Each : Members) {
      for (const Operand &Op : Each.Operands)
        if (!Op.Internal)
          Header += fmt::format(" {} {},",
                                Op.IsDef  ? "implicit-def"
                                : Op.Ends ? "implicit killed"
                                          : "implicit",
                                name(Op.Reg));
      Body += "    " + print(Each) +
              (IsGroup ? ", implicit internal $itstate\n" : "\n");
    }
    Header.pop_back();
    return "  BUNDLE" + Header + " {\n" + Body + "  }\n";
  }

  std::vector<std::string> physical(unsigned Live) {
    std::vector<std::string> Names;
    for (unsigned Reg = NumRegisters; Reg--;)
      if (!isVirtual(Reg) && (bits(Reg) & ~Live) == 0 &&
          (Reg < FirstPair || Reg == Condition || Random.chance(50))) {
        Names.push_back(name(Reg));
        Live &= ~bits(Reg);
      }
    return Names;
  }

  /// In SSA form, a register with more than one def gets a PHI where it is
  /// live.
  bool needsPHI(unsigned Index, unsigned Reg) const {
    unsigned Defs = 0;
    for (const Block &Each : Blocks)
      for (const Step &Members : Each.Steps)
        for (const Operand &Op : Members[0].Operands)
          Defs += Op.IsDef && Op.Reg == Reg;
    return Kind == Registers::SSA && isVirtual(Reg) &&
           Blocks[Index].LiveIn >> Reg & 1 && Defs > 1;
  }

  std::string print() {
    std::vector<std::string> Code(Blocks.size());
    std::vector<std::map<unsigned, unsigned>> AtTop, AtEnd;
    for (auto [Index, Own] : llvm::enumerate(Blocks)) {
      for (unsigned Reg = 0; Reg != NumRegisters; ++Reg)
        if (needsPHI(Index, Reg))
          Version[Reg] = NextVersion++;
      AtTop.push_back(Version);
      for (const Step &Members : Own.Steps)
        Code[Index] += print(Members);
      AtEnd.push_back(Version);
    }

    std::string Body,
        Keys = Kind == Registers::SSA ? "isSSA: true\n" : "isSSA: false\n";
    for (auto [Index, Own] : llvm::enumerate(Blocks)) {
      Body += fmt::format("bb.{}:\n", Index);
      if (!Own.Succs.empty())
        Body += fmt::format("  successors: %bb.{}\n",
                            fmt::join(Own.Succs, ", %bb."));
      std::vector<std::string> Listed = physical(Own.LiveIn);
      if (!Listed.empty())
        Body += fmt::format("  liveins: {}\n", fmt::join(Listed, ", "));
      if (!Listed.empty() && Index == 0)
        Keys += fmt::format("liveins:\n  - {{ reg: '{}' }}\n",
                            fmt::join(Listed, "' }\n  - { reg: '"));
      for (unsigned Reg = 0; Reg != NumRegisters; ++Reg) {
        if (!needsPHI(Index, Reg))
          continue;
        Body += fmt::format("  %{}{} = PHI", AtTop[Index][Reg], classOf(Reg));
        for (auto [Pred, Other] : llvm::enumerate(Blocks))
          if (llvm::is_contained(Other.Succs, Index))
            Body += fmt::format(" %{}{}, %bb.{},", AtEnd[Pred][Reg],
                                classOf(Reg), Pred);
        Body.back() = '\n';
      }
      Body += Code[Index];
    }
    return mirFile(Body, "declare void @g()\ndefine void @f() { unreachable }",
                   Keys);
  }

  const Machine &Target;
  Registers Kind;
  Dice &Random;
  std::vector<Block> Blocks;
  std::map<unsigned, unsigned> Version;
  unsigned NextVersion = 0;
};

} // namespace

std::string makeFunction(const Machine &Target, Registers Kind, Dice &Random) {
  return Generator(Target, Kind, Random).make();
}

} // namespace mirfix::test
