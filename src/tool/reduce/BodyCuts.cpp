// Cuts of blocks, instructions and operands.

#include "reduce/Cuts.h"
#include "support/Format.h"

#include "llvm/ADT/SetVector.h"

using namespace llvm;

namespace mirfix {

/// With the comma that parts it from a neighbour. A list goes with its last.
static Splice withoutItem(const StatementText &Line, size_t Index) {
  ArrayRef<StringRef> Items = Line.Items;
  if (Index + 1 != Items.size())
    return {between(Items[Index].begin(), Items[Index + 1].begin())};
  if (Index != Line.NumDefs)
    return {between(Items[Index - 1].end(), Items[Index].end())};
  return {Line.Kind == Statement::Instruction
              ? between(Line.Opcode.end(), Items[Index].end())
              : Line.Lines};
}

static std::optional<unsigned> blockNamedBy(StringRef Item) {
  unsigned Id = 0;
  if (!Item.consume_front("%bb.") || Item.consumeInteger(10, Id))
    return std::nullopt;
  return Id;
}

/// Removes what leads from \p From to the block \p To, or the converse in a
/// PHI.
static void addUnlinking(Cut &Splices, const BlockText &From,
                         const BlockText &To, bool InPHIs) {
  for (const StatementText &Line : From.Statements)
    for (auto [Index, Item] : enumerate(Line.Items)) {
      bool IsPHI = Line.Opcode.ends_with("PHI");
      if (blockNamedBy(Item) != To.Label.BlockId || IsPHI != InPHIs)
        continue;
      if (IsPHI && Index >= 2)
        Splices.push_back({between(Line.Items[Index - 2].end(), Item.end())});
      else if (Line.Kind == Statement::Successors)
        Splices.push_back(withoutItem(Line, Index));
      else
        Splices.push_back({Line.Lines});
    }
}

static void addRenaming(Cut &Splices, const FunctionOutline &Function,
                        const std::map<unsigned, unsigned> &NewIds) {
  for (const Splice &Each :
       substituting(Function.Document, "[ %]bb\\.([0-9]+)"))
    if (unsigned Id = 0; to_integer(Each.Range, Id, 10) &&
                         NewIds.contains(Id) && NewIds.at(Id) != Id)
      Splices.push_back({Each.Range, utostr(NewIds.at(Id))});
}

/// Those it names, and the next in the layout.
static SmallSetVector<unsigned, 8> targetsOf(const FunctionOutline &Function,
                                             const BlockText &Block) {
  SmallSetVector<unsigned, 8> Targets;
  for (const Statement &Line : Block.Statements)
    for (StringRef Item : Line.Items)
      if (auto Id = blockNamedBy(Item); Id && !Line.Opcode.ends_with("PHI"))
        Targets.insert(*Id);
  if (&Block != &Function.Blocks.back())
    Targets.insert(std::next(&Block)->Label.BlockId);
  return Targets;
}

/// The registers that an instruction writes and that may be read, without
/// flags.
static SmallVector<StringRef> resultsOf(const Statement &Instr) {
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
static bool mayBeOptional(const Statement &Instr, size_t Index) {
  auto IsRegister = [](StringRef Item) {
    while (takeOperandFlag(Item) != OperandFlag::NoFlag) {
    }
    return Item.starts_with("$") ||
           (Item.consume_front("%") && !Item.empty() && isDigit(Item[0]));
  };
  StringRef Operand = Instr.Items[Index];
  if (Instr.Opcode.starts_with("INLINEASM"))
    return Operand.starts_with("!");
  return all_of(drop_begin(Instr.Items, Index), IsRegister) ||
         Operand.starts_with("implicit");
}

static Splice addingLiveIns(const BlockText &Block,
                            SmallVector<StringRef> Names) {
  if (const Statement *List = Block.find(Statement::LiveIns)) {
    erase_if(Names,
             [&](StringRef Name) { return is_contained(List->Items, Name); });
    Names.insert(Names.begin(), List->Items.begin(), List->Items.end());
    return {List->Text, "liveins: " + join(Names, ", ")};
  }
  const StatementText *Above = Block.find(Statement::Successors);
  return {(Above ? *Above : Block.Label).Lines.take_back(0),
          formatted("    liveins: {}\n", join(Names, ", "))};
}

void cutBlocks(const Outline &Case, CutList &Cuts) {
  for (const FunctionOutline &Function : Case.Functions)
    for (const BlockText &Block : Function.Blocks) {
      Cuts.push_back({{Block.Text}});
      for (const BlockText &Other : Function.Blocks)
        for (bool InPHIs : {false, true})
          addUnlinking(Cuts.back(), Other, Block, InPHIs);
    }
}

/// What went to the block goes straight to one that follows it.
void bypassBlocks(const Outline &Case, CutList &Cuts) {
  for (const FunctionOutline &Function : Case.Functions)
    for (const BlockText &Block : Function.Blocks)
      for (unsigned Target : targetsOf(Function, Block)) {
        Cuts.push_back({{Block.Text}});
        addRenaming(Cuts.back(), Function, {{Block.Label.BlockId, Target}});
      }
}

/// A block's instructions join those of the block above it.
void mergeBlocks(const Outline &Case, CutList &Cuts) {
  for (const FunctionOutline &Function : Case.Functions)
    for (size_t Index = 1; Index < Function.Blocks.size(); ++Index) {
      const BlockText &Block = Function.Blocks[Index];
      Cuts.push_back({{Block.Label.Lines}});
      for (const StatementText *List :
           {Function.Blocks[Index - 1].find(Statement::Successors),
            Block.find(Statement::Successors), Block.find(Statement::LiveIns)})
        if (List)
          Cuts.back().push_back({List->Lines});
      for (const BlockText &Other : Function.Blocks)
        addUnlinking(Cuts.back(), Other, Block, /*InPHIs=*/false);
    }
}

void cutEdges(const Outline &Case, CutList &Cuts) {
  for (const FunctionOutline &Function : Case.Functions)
    for (const BlockText &From : Function.Blocks) {
      auto Targets = targetsOf(Function, From);
      for (const BlockText &To : Function.Blocks)
        if (Targets.contains(To.Label.BlockId)) {
          addUnlinking(Cuts.emplace_back(), From, To, /*InPHIs=*/false);
          addUnlinking(Cuts.back(), To, From, /*InPHIs=*/true);
        }
    }
}

void renumberBlocks(const Outline &Case, CutList &Cuts) {
  for (const FunctionOutline &Function : Case.Functions) {
    std::map<unsigned, unsigned> NewIds;
    for (const BlockText &Block : Function.Blocks)
      NewIds.emplace(Block.Label.BlockId, NewIds.size());
    addRenaming(Cuts.emplace_back(), Function, NewIds);
  }
}

/// Debug and CFI instructions, and all that follows an instruction's operands.
void cutAnnotations(const Outline &Case, CutList &Cuts) {
  for (const StatementText &Line : Case.Statements) {
    StringRef Tail = between(Line.Text.end(), Line.Lines.end()).rtrim("\n {");
    if (Line.Kind == Statement::Annotation)
      Cuts.push_back({{Line.Lines}});
    else if (!Tail.empty())
      Cuts.push_back({{Tail}});
    if (!Line.Memory.empty() && !Line.DebugLocation.empty() &&
        Line.DebugLocation.begin() > Line.Text.end())
      Cuts.push_back({{between(Line.Text.end(), Line.DebugLocation.end())}});
  }
}

/// Instructions, whole bundles and whole lists.
void cutStatements(const Outline &Case, CutList &Cuts) {
  const char *Bundle = Case.Text.begin();
  for (const StatementText &Line : Case.Statements) {
    if (Line.OpensBundle)
      Bundle = Line.Lines.begin();
    else if (Line.Kind == Statement::BundleEnd)
      Cuts.push_back({{between(Bundle, Line.Lines.end())}});
    else
      Cuts.push_back({{Line.Lines}});
  }
}

/// The results of an instruction come from the function's caller instead.
void cutProducers(const Outline &Case, CutList &Cuts) {
  for (const FunctionOutline &Function : Case.Functions)
    for (const BlockText &Block : Function.Blocks)
      for (const StatementText &Line : Block.Statements) {
        SmallVector<StringRef> Results = resultsOf(Line);
        if (Results.empty() || Line.OpensBundle)
          continue;
        if (Results[0].starts_with("%")) {
          Cuts.push_back(
              {{Line.Lines.trim(), Line.Items[0].str() + " = IMPLICIT_DEF"}});
          continue;
        }
        Cuts.push_back({{Line.Lines}});
        for (const BlockText &Above :
             ArrayRef(Function.Blocks.data(), &Block + 1))
          Cuts.back().push_back(addingLiveIns(Above, Results));
      }
}

/// A register goes from all lists at once, since one list depends on another.
void cutLiveIns(const Outline &Case, CutList &Cuts) {
  std::map<StringRef, Cut> ByRegister;
  for (const StatementText &Line : Case.Statements)
    if (Line.Kind == Statement::LiveIns)
      for (auto [Index, Item] : enumerate(Line.Items))
        ByRegister[Item].push_back(withoutItem(Line, Index));
  append_range(Cuts, make_second_range(ByRegister));
}

/// The entries of lists too.
void cutOperands(const Outline &Case, CutList &Cuts) {
  for (const StatementText &Line : Case.Statements)
    for (size_t Index = Line.NumDefs; Index < Line.Items.size(); ++Index)
      if (Line.Kind != Statement::Instruction || mayBeOptional(Line, Index))
        Cuts.push_back({withoutItem(Line, Index)});
}

void cutFlags(const Outline &Case, CutList &Cuts) {
  for (const FunctionOutline &Function : Case.Functions)
    for (StringRef Pattern :
         {" (renamable )", " ((killed|dead) )", "(\\(0x[0-9a-f]+\\))",
          "bb\\.[^ \n]*( \\([^\n]*\\)):"})
      cutEach(Cuts, Function.Body, Pattern);
  for (const Statement &Line : Case.Statements)
    if (Line.Kind == Statement::Instruction && !Line.Flags.empty())
      Cuts.push_back({{Line.Flags}});
}

} // namespace mirfix
