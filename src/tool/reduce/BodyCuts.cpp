// Cuts of blocks, instructions and operands.

#include "reduce/Case.h"
#include "reduce/Cuts.h"
#include "source/Lines.h"
#include "support/Format.h"

#include "llvm/ADT/StringExtras.h"

#include <map>

using namespace llvm;

namespace mirfix {
namespace {

using BlockVisitor = function_ref<void(const FunctionOutline &, size_t Index,
                                       std::vector<Cut> &)>;
using StatementVisitor =
    function_ref<void(const Statement &, std::vector<Cut> &)>;

std::vector<Cut> forBlocks(StringRef Case, BlockVisitor Visit) {
  std::vector<Cut> Cuts;
  for (const FunctionOutline &Function : functionsOf(Case))
    for (size_t Index = 0; Index != Function.Blocks.size(); ++Index)
      Visit(Function, Index, Cuts);
  return Cuts;
}

std::vector<Cut> forStatements(StringRef Case, StatementVisitor Visit) {
  return forBlocks(Case, [&](const auto &Function, size_t Index, auto &Cuts) {
    for (const Statement &Each : Function.Blocks[Index].Statements)
      Visit(Each, Cuts);
  });
}

Patch withoutLine(StringRef Case, const Statement &Line) {
  return replacing(Case, linesOf(Case, Line));
}

/// With the comma that parts it from a neighbour. A list goes with its last.
Patch withoutItem(StringRef Case, const Statement &Line, size_t Index) {
  ArrayRef<StringRef> Items = Line.Items;
  if (Index + 1 != Items.size())
    return replacing(Case,
                     between(Items[Index].begin(), Items[Index + 1].begin()));
  if (Index != Line.NumDefs)
    return replacing(Case, between(Items[Index - 1].end(), Items[Index].end()));
  return Line.Is == Statement::Instruction
             ? replacing(Case, between(Line.Opcode.end(), Items[Index].end()))
             : withoutLine(Case, Line);
}

std::optional<unsigned> blockNamedBy(StringRef Item) {
  unsigned Id = 0;
  if (!Item.consume_front("%bb.") || Item.consumeInteger(10, Id))
    return std::nullopt;
  return Id;
}

/// Removes what leads from \p From to the block \p To, or the converse in a
/// PHI.
void addUnlinking(Cut &Patches, StringRef Case, const BlockText &From,
                  unsigned To, bool InPHIs) {
  for (const Statement &Line : From.Statements) {
    for (auto [Index, Item] : enumerate(Line.Items)) {
      bool IsPHI = Line.Opcode.ends_with("PHI");
      if (blockNamedBy(Item) != To || IsPHI != InPHIs)
        continue;
      if (IsPHI && Index >= 2)
        Patches.push_back(
            replacing(Case, between(Line.Items[Index - 2].end(), Item.end())));
      else if (Line.Is == Statement::Successors)
        Patches.push_back(withoutItem(Case, Line, Index));
      else
        Patches.push_back(withoutLine(Case, Line));
    }
  }
}

Cut renamingBlocks(StringRef Case, const FunctionOutline &Function,
                   const std::map<unsigned, unsigned> &NewIds) {
  return substituting(Case, Function.Document, "[ %]bb\\.([0-9]+)",
                      [&](StringRef Digits) {
                        unsigned Id = 0;
                        std::ignore = Digits.getAsInteger(10, Id);
                        auto New = NewIds.find(Id);
                        return utostr(New == NewIds.end() ? Id : New->second);
                      });
}

/// Those it names, and the next in the layout.
SmallVector<unsigned> targetsOf(const FunctionOutline &Function, size_t Index) {
  SmallVector<unsigned> Targets;
  for (const Statement &Line : Function.Blocks[Index].Statements)
    for (StringRef Item : Line.Items)
      if (auto Id = blockNamedBy(Item);
          Id && !Line.Opcode.ends_with("PHI") && !is_contained(Targets, *Id))
        Targets.push_back(*Id);
  if (Index + 1 != Function.Blocks.size())
    if (unsigned Next = Function.Blocks[Index + 1].Label.BlockId;
        !is_contained(Targets, Next))
      Targets.push_back(Next);
  return Targets;
}

/// The registers that an instruction writes and that may be read, without
/// flags.
SmallVector<StringRef> resultsOf(const Statement &Instr) {
  SmallVector<StringRef> Results;
  for (auto [Index, Item] : enumerate(Instr.Items)) {
    StringRef Name = Item;
    bool IsDef = Index < Instr.NumDefs, IsDead = false;
    for (OperandFlag Flag;
         (Flag = takeOperandFlag(Name)) != OperandFlag::NoFlag;) {
      IsDef |= Flag == OperandFlag::Def || Flag == OperandFlag::ImplicitDef;
      IsDead |= Flag == OperandFlag::Dead;
    }
    if (IsDef && !IsDead && Name != "$noreg")
      Results.push_back(Name);
  }
  return Results;
}

/// LLVM's verifier counts operands, but would take the next one for a missing
/// one, unless only registers follow. It lets inline assembly lose any.
bool mayBeOptional(const Statement &Instr, size_t Index) {
  auto IsRegister = [](StringRef Item) {
    while (takeOperandFlag(Item) != OperandFlag::NoFlag) {
    }
    return Item.starts_with("$") ||
           (Item.consume_front("%") && !Item.empty() && isDigit(Item[0]));
  };
  StringRef Own = Instr.Items[Index];
  if (Instr.Opcode.starts_with("INLINEASM"))
    return Own.starts_with("!");
  return all_of(drop_begin(Instr.Items, Index), IsRegister) ||
         Own.starts_with("implicit");
}

Patch addingLiveIns(StringRef Case, const BlockText &Block,
                    SmallVector<StringRef> Names) {
  if (const Statement *List = Block.find(Statement::LiveIns)) {
    erase_if(Names,
             [&](StringRef Name) { return is_contained(List->Items, Name); });
    Names.insert(Names.begin(), List->Items.begin(), List->Items.end());
    return replacing(Case, List->Text, "liveins: " + join(Names, ", "));
  }
  const Statement *Above = Block.find(Statement::Successors);
  StringRef Line = linesOf(Case, Above ? *Above : Block.Label);
  return replacing(Case, Line.take_back(0),
                   formatted("    liveins: {}\n", join(Names, ", ")));
}

} // namespace

std::vector<Cut> cutBlocks(StringRef Case) {
  return forBlocks(Case, [&](const auto &Function, size_t Index, auto &Cuts) {
    const BlockText &Block = Function.Blocks[Index];
    Cuts.push_back({replacing(Case, Block.Text)});
    for (const BlockText &Other : Function.Blocks)
      for (bool InPHIs : {false, true})
        addUnlinking(Cuts.back(), Case, Other, Block.Label.BlockId, InPHIs);
  });
}

/// What went to the block goes straight to one that follows it.
std::vector<Cut> bypassBlocks(StringRef Case) {
  return forBlocks(Case, [&](const auto &Function, size_t Index, auto &Cuts) {
    const BlockText &Block = Function.Blocks[Index];
    for (unsigned Target : targetsOf(Function, Index)) {
      Cuts.push_back({replacing(Case, Block.Text)});
      for (Patch &Each :
           renamingBlocks(Case, Function, {{Block.Label.BlockId, Target}}))
        if (Each.Text != Case.slice(Each.Begin, Each.End))
          Cuts.back().push_back(std::move(Each));
    }
  });
}

/// A block's instructions join those of the block above it.
std::vector<Cut> mergeBlocks(StringRef Case) {
  return forBlocks(Case, [&](const auto &Function, size_t Index, auto &Cuts) {
    if (!Index)
      return;
    const BlockText &Block = Function.Blocks[Index];
    Cuts.push_back({withoutLine(Case, Block.Label)});
    for (const BlockText *Each : {&Function.Blocks[Index - 1], &Block})
      if (const Statement *List = Each->find(Statement::Successors))
        Cuts.back().push_back(withoutLine(Case, *List));
    if (const Statement *List = Block.find(Statement::LiveIns))
      Cuts.back().push_back(withoutLine(Case, *List));
    for (const BlockText &Other : Function.Blocks)
      addUnlinking(Cuts.back(), Case, Other, Block.Label.BlockId, false);
  });
}

std::vector<Cut> cutEdges(StringRef Case) {
  return forBlocks(Case, [&](const auto &Function, size_t Index, auto &Cuts) {
    const BlockText &From = Function.Blocks[Index];
    SmallVector<unsigned> Targets = targetsOf(Function, Index);
    for (const BlockText &To : Function.Blocks) {
      if (!is_contained(Targets, To.Label.BlockId))
        continue;
      addUnlinking(Cuts.emplace_back(), Case, From, To.Label.BlockId, false);
      addUnlinking(Cuts.back(), Case, To, From.Label.BlockId, true);
    }
  });
}

std::vector<Cut> renumberBlocks(StringRef Case) {
  std::vector<Cut> Cuts;
  for (const FunctionOutline &Function : functionsOf(Case)) {
    std::map<unsigned, unsigned> NewIds;
    for (const BlockText &Block : Function.Blocks)
      NewIds.emplace(Block.Label.BlockId, NewIds.size());
    Cuts.push_back(renamingBlocks(Case, Function, NewIds));
  }
  return Cuts;
}

/// Debug and CFI instructions, and all that follows an instruction's operands.
std::vector<Cut> cutAnnotations(StringRef Case) {
  return forStatements(Case, [&](const Statement &Line, auto &Cuts) {
    StringRef Tail =
        between(Line.Text.end(), linesOf(Case, Line).end()).rtrim("\n {");
    if (Line.Is == Statement::Annotation)
      Cuts.push_back({withoutLine(Case, Line)});
    else if (!Tail.empty())
      Cuts.push_back({replacing(Case, Tail)});
    if (!Line.Memory.empty() && !Line.DebugLocation.empty() &&
        Line.DebugLocation.begin() > Line.Text.end())
      Cuts.push_back({replacing(
          Case, between(Line.Text.end(), Line.DebugLocation.end()))});
  });
}

/// Instructions, whole bundles and whole lists.
std::vector<Cut> cutStatements(StringRef Case) {
  Patch Header{0, 0, {}};
  return forStatements(Case, [&](const Statement &Line, auto &Cuts) {
    Patch Own = withoutLine(Case, Line);
    if (Line.OpensBundle)
      Header = Own;
    else if (Line.Is == Statement::BundleEnd)
      Cuts.push_back({{Header.Begin, Own.End, {}}});
    else
      Cuts.push_back({Own});
  });
}

/// The results of an instruction come from the function's caller instead.
std::vector<Cut> cutProducers(StringRef Case) {
  return forBlocks(Case, [&](const auto &Function, size_t Index, auto &Cuts) {
    for (const Statement &Line : Function.Blocks[Index].Statements) {
      SmallVector<StringRef> Results = resultsOf(Line);
      if (Results.empty() || Line.OpensBundle)
        continue;
      if (Results[0].starts_with("%")) {
        Cuts.push_back({replacing(Case, linesOf(Case, Line).trim(),
                                  Line.Items[0].str() + " = IMPLICIT_DEF")});
        continue;
      }
      Cuts.push_back({withoutLine(Case, Line)});
      for (const BlockText &Block :
           ArrayRef(Function.Blocks).take_front(Index + 1))
        Cuts.back().push_back(addingLiveIns(Case, Block, Results));
    }
  });
}

/// A register goes from all lists at once, since one list depends on another.
std::vector<Cut> cutLiveIns(StringRef Case) {
  std::map<StringRef, Cut> ByRegister;
  forStatements(Case, [&](const Statement &Line, auto &) {
    if (Line.Is == Statement::LiveIns)
      for (auto [Index, Item] : enumerate(Line.Items))
        ByRegister[Item].push_back(withoutItem(Case, Line, Index));
  });
  auto Cuts = make_second_range(ByRegister);
  return {Cuts.begin(), Cuts.end()};
}

/// The entries of lists too.
std::vector<Cut> cutOperands(StringRef Case) {
  return forStatements(Case, [&](const Statement &Line, auto &Cuts) {
    for (size_t Index = Line.NumDefs; Index < Line.Items.size(); ++Index)
      if (Line.Is != Statement::Instruction || mayBeOptional(Line, Index))
        Cuts.push_back({withoutItem(Case, Line, Index)});
  });
}

std::vector<Cut> cutFlags(StringRef Case) {
  std::vector<Cut> Cuts;
  for (const FunctionOutline &Function : functionsOf(Case))
    for (StringRef Pattern :
         {" (renamable )", " ((killed|dead) )", "(\\(0x[0-9a-f]+\\))",
          "bb\\.[^ \n]*( \\([^\n]*\\)):"})
      addEach(Cuts, substituting(Case, Function.Parts.Body, Pattern));
  append_range(Cuts, forStatements(Case, [&](const Statement &Line, auto &Own) {
                 if (Line.Is == Statement::Instruction && !Line.Flags.empty())
                   Own.push_back({replacing(Case, Line.Flags)});
               }));
  return Cuts;
}

} // namespace mirfix
