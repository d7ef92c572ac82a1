// Edits, as the smallest changes to the user's own text.

#include "locate/SourceMap.h"
#include "rules/Edits.h"

#include <set>

namespace mirfix {
namespace {

class Patcher {
public:
  explicit Patcher(const SourceMap &Map)
      : Map(Map), Document(Map.document()),
        LineEnd(lineAround(Document, Document.begin()).ends_with("\r\n")
                    ? "\r\n"
                    : "\n") {}

  std::vector<Patch> patch(ArrayRef<Edit> Edits) {
    std::map<unsigned, SmallVector<const Edit *, 2>> LiveInsByBlock;
    std::map<unsigned, SmallVector<unsigned, 2>> RemovedByInstr;
    for (const Edit &Each : Edits)
      if (Each.Action == Edit::AddLiveIn || Each.Action == Edit::ReplaceLiveIn)
        LiveInsByBlock[Each.Where.Block].push_back(&Each);
      else if (Each.Action == Edit::AddFlag || Each.Action == Edit::RemoveFlag)
        Reflagged.insert(Each.Where.Instr);
      else if (Each.Action == Edit::RemoveOperand)
        RemovedByInstr[Each.Where.Instr].push_back(Each.Where.Operand);
    // First, so that a new list comes before a new instruction.
    for (const auto &[Block, Changes] : LiveInsByBlock)
      changeLiveIns(Map.block(Block), Changes);
    for (const auto &[Instr, Operands] : RemovedByInstr)
      removeOperands(Map.instruction(Instr), Operands);
    for (const Edit &Each : Edits)
      apply(Each);

    llvm::stable_sort(Patches, [](const Patch &A, const Patch &B) {
      return std::pair(A.Begin, A.End) < std::pair(B.Begin, B.End);
    });
    std::vector<Patch> Kept;
    for (Patch &Each : Patches)
      if (Kept.empty() || Kept.back().End <= Each.Begin)
        Kept.push_back(std::move(Each));
    return Kept;
  }

private:
  void replace(StringRef Old, std::string New) {
    size_t Begin = Old.begin() - Document.begin();
    Patches.push_back({Begin, Begin + Old.size(), std::move(New)});
  }
  void insert(const char *At, std::string New) {
    replace(between(At, At), std::move(New));
  }

  std::string indentOf(StringRef Piece) const {
    return lineAround(Document, Piece.begin()).take_while(isBlank).str();
  }

  std::string indentInside(const SourceMap::Block &Block) const {
    return Block.FirstInside.data() ? indentOf(Block.FirstInside)
                                    : indentOf(Block.Label) + "  ";
  }

  void insertLineAfter(StringRef Piece, const std::string &Line) {
    StringRef Host = lineAround(Document, Piece.end() - 1);
    insert(Host.end(), Host.ends_with("\n") ? Line + LineEnd : LineEnd + Line);
  }

  void insertLineBefore(StringRef Piece, const std::string &Line) {
    StringRef Host = lineAround(Document, Piece.begin());
    if (skipTrivia(Host).begin() == Piece.begin())
      insert(Host.begin(), indentOf(Piece) + Line + LineEnd);
    else
      insert(Piece.begin(), Line + LineEnd + indentOf(Piece));
  }

  /// Removes items of a comma-separated list, and one comma with each.
  void removeItems(ArrayRef<StringRef> Items, const std::set<size_t> &Removed) {
    size_t Tail = Items.size();
    while (Removed.contains(Tail - 1))
      --Tail;
    for (size_t Index : Removed)
      if (Index < Tail)
        replace(between(Items[Index].begin(), Items[Index + 1].begin()), "");
    if (Tail != Items.size())
      replace(between(Tail ? Items[Tail - 1].end() : Items[0].begin(),
                      Items.back().end()),
              "");
  }

  void addList(const SourceMap::Block &Block, const std::string &List) {
    // An instruction may share the label's line.
    StringRef Line = lineAround(Document, Block.Label.begin());
    if (Block.LastOfHead.data() == Block.Label.data() &&
        Block.FirstInside.data() && Block.FirstInside.begin() < Line.end())
      insertLineBefore(Block.FirstInside, List);
    else
      insertLineAfter(Block.LastOfHead, indentInside(Block) + List);
  }

  void changeLiveIns(const SourceMap::Block &Block,
                     ArrayRef<const Edit *> Changes) {
    SmallVector<StringRef> Added;
    for (const Edit *Each : Changes)
      if (Each->Action == Edit::AddLiveIn)
        Added.push_back(Each->Text);
    llvm::sort(Added, [](StringRef A, StringRef B) {
      return A.compare_numeric(B) < 0;
    });
    if (Block.LiveIns.empty())
      return addList(Block, "liveins: " + llvm::join(Added, ", "));
    size_t First = 0;
    for (const SourceMap::LiveInList &List : Block.LiveIns) {
      std::set<size_t> Removed;
      for (const Edit *Each : Changes) {
        size_t Index = Each->Where.Operand - First;
        if (Each->Action == Edit::AddLiveIn || Index >= List.Entries.size())
          continue;
        if (!Each->Reg)
          Removed.insert(Index);
        else
          replace(List.Entries[Index], Each->Text);
      }
      First += List.Entries.size();
      changeList(List, Removed,
                 &List == &Block.LiveIns.back() ? llvm::join(Added, ", ") : "");
    }
  }

  void changeList(const SourceMap::LiveInList &List,
                  const std::set<size_t> &Removed, const std::string &Added) {
    bool KeepsNone = Removed.size() == List.Entries.size();
    StringRef Line = lineAround(Document, List.Text.begin());
    if (KeepsNone && !Removed.empty() && Added.empty() &&
        Line.trim() == List.Text)
      return replace(Line, "");
    removeItems(List.Entries, Removed);
    if (!Added.empty())
      insert(List.Text.end(), (!KeepsNone             ? ", "
                               : List.Entries.empty() ? " "
                                                      : "") +
                                  Added);
  }

  /// MIR needs no blank before a virtual register, as in "COPY%0".
  static std::string spaceBefore(StringRef Place) {
    return isIdentifierChar(Place.begin()[-1]) ? " " : "";
  }

  /// The flag's place in the operand, or where it belongs. OperandFlag is in
  /// the order in which LLVM writes flags.
  static StringRef findFlag(StringRef Operand, Edit::FlagKind Kind) {
    StringRef Word = edits::spelling(Kind);
    OperandFlag Wanted = operandFlag(Word);
    StringRef Place;
    for (StringRef Rest = Operand;;) {
      const char *Begin = Rest.begin();
      OperandFlag Flag = takeOperandFlag(Rest);
      if (Flag == Wanted)
        return between(
            Begin,
            skipBlanks(between(Begin + Word.size(), Operand.end())).begin());
      if (Flag > Wanted && !Place.data())
        Place = between(Begin, Begin);
      if (Flag == OperandFlag::NoFlag)
        return Place;
    }
  }

  /// All at once, or two could each take the comma between them.
  void removeOperands(const Statement &Instr, ArrayRef<unsigned> Operands) {
    SmallVector<StringRef, 16> Written = Instr.Items;
    llvm::sort(Written,
               [](StringRef A, StringRef B) { return A.begin() < B.begin(); });
    ArrayRef<StringRef> Items = ArrayRef(Written).drop_front(Instr.NumDefs);
    std::set<size_t> Removed;
    for (unsigned Operand : Operands)
      Removed.insert(llvm::count_if(Items, [&](StringRef Item) {
        return Item.begin() < Instr.Items[Operand].begin();
      }));
    // No comma may follow the opcode.
    StringRef After = skipTrivia(between(Instr.Text.end(), Document.end()));
    if (Removed.size() == Items.size() && After.starts_with(","))
      return replace(
          between(Items[0].begin(), skipBlanks(After.drop_front()).begin()),
          "");
    removeItems(Items, Removed);
  }

  void addOperand(const Edit &Change) {
    const Statement &Instr = Map.instruction(Change.Where.Instr);
    bool HasOperands = Instr.Items.size() > Instr.NumDefs;
    // A second operand for a bare opcode waits for the first.
    if (!HasOperands && !GivenFirstOperand.insert(Change.Where.Instr).second)
      return;
    const char *End = Instr.Text.end();
    StringRef After = skipTrivia(between(End, Document.end()));
    if (StringRef Comment = between(End, After.begin()).rtrim();
        !Comment.empty())
      End = Comment.end();
    bool BeforeTrailer =
        !HasOperands && !After.empty() && llvm::isLower(After[0]);
    insert(End, (HasOperands ? ", " : " ") + Change.Text +
                    (BeforeTrailer ? "," : ""));
  }

  /// Each new instruction gets the old one's flags and debug location.
  void replaceInstruction(const Edit &Change) {
    Statement Old = Map.instruction(Change.Where.Instr);

    std::string Text;
    for (StringRef Line : Change.Instrs) {
      Statement New;
      StatementScanner(Map.function(), Line).next(New);
      Text += between(Line.begin(), New.Flags.begin()).str() + Old.Flags.str() +
              between(New.Flags.begin(), Line.end()).str();
      bool HasOperands = New.Items.size() > New.NumDefs;
      if (Line.begin() != Change.Instrs.back().data()) {
        if (!Old.DebugLocation.empty())
          Text += (HasOperands ? ", " : " ") + Old.DebugLocation.str();
        Text += LineEnd + indentOf(Old.Text);
      } else if (StringRef After =
                     skipTrivia(between(Old.Text.end(), Document.end()));
                 !HasOperands && After.starts_with(",")) {
        Old.Text = between(Old.Text.begin(), After.begin() + 1);
      }
    }
    replace(Old.Text, Text);
  }

  void setProperty(const Edit &Change) {
    const FunctionText &Function = Map.function();
    StringRef Value = llvm::toStringRef(Change.Value);
    if (const HeaderEntry *Entry =
            Function.find(edits::spelling(Change.Property))) {
      if (Entry->Value != Value)
        replace(Entry->Value, Value.str());
    } else if (Change.Value) {
      insertLineAfter(Function.Name,
                      indentOf(Function.find("name")->Key) + Change.Text);
    }
  }

  void apply(const Edit &Change) {
    Site Where = Change.Where;
    switch (Change.Action) {
    case Edit::AddFlag:
    case Edit::RemoveFlag: {
      StringRef Flag = findFlag(Map.range(Where), Change.Flag);
      if (Flag.empty() == (Change.Action == Edit::AddFlag))
        replace(Flag,
                Flag.empty() ? spaceBefore(Flag) + Change.Text + " " : "");
      return;
    }
    case Edit::AddOperand:
      return addOperand(Change);
    case Edit::InsertInstr:
      if (Where.Instr != Site::None)
        return insertLineBefore(Map.range(Where), Change.Text);
      return insertLineAfter(Map.block(Where.Block).Last,
                             indentInside(Map.block(Where.Block)) +
                                 Change.Text);
    case Edit::ReplaceInstr:
      // The new text was made from flags that are about to change.
      if (!Reflagged.contains(Where.Instr))
        replaceInstruction(Change);
      return;
    case Edit::SetProperty:
      return setProperty(Change);
    case Edit::RemoveOperand:
    case Edit::AddLiveIn:
    case Edit::ReplaceLiveIn:
      return;
    }
  }

  const SourceMap &Map;
  StringRef Document;
  const char *LineEnd;
  std::vector<Patch> Patches;
  std::set<unsigned> Reflagged, GivenFirstOperand;
};

} // namespace

std::vector<Patch> patchesFor(const SourceMap &Map, std::vector<Edit> Edits) {
  llvm::sort(Edits);
  Edits.erase(llvm::unique(Edits), Edits.end());
  return Patcher(Map).patch(Edits);
}

} // namespace mirfix
