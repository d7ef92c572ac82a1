#include "locate/Describer.h"

#include "ir/DebugInfo.h"

#include "llvm/Support/xxhash.h"

namespace mirfix {

/// Without flags, and without the numbers that passes hand out.
static std::string operandsOf(const Statement &Instr) {
  SmallVector<StringRef> Words;
  for (StringRef Operand : Instr.Items) {
    StringRef Rest = Operand;
    bool IsImplicit = Operand.starts_with("implicit");
    while (takeOperandFlag(Rest) != OperandFlag::NoFlag)
      Operand = Rest;
    if (Operand.starts_with("%") && !Operand.starts_with("%subreg."))
      Operand = Operand.take_until(llvm::isDigit).rtrim('.');
    if (!IsImplicit)
      Words.push_back(Operand.split("(tied-def").first.rtrim());
  }
  return llvm::join(Words, " ").substr(0, LongestOperands);
}

static std::vector<uint64_t> hashesOf(const FunctionText &Function) {
  std::vector<uint64_t> Hashes;
  StatementScanner Scanner(Function);
  for (Statement Next; Scanner.next(Next);)
    if (Next.Kind == Statement::Instruction)
      Hashes.push_back(
          llvm::xxh3_64bits(instructionText(Next.Opcode, operandsOf(Next))));
  return Hashes;
}

const std::string &Describer::operandsAt(unsigned Instr) const {
  auto [Known, IsNew] = Operands.try_emplace(Instr);
  return IsNew ? Known->second = operandsOf(Map.instruction(Instr))
               : Known->second;
}

Location Describer::locate(StringRef Range) const {
  size_t Offset = Range.begin() - Function.text().begin();
  size_t Begin = Function.originalOffset(Offset);
  size_t End = Function.originalOffset(Offset + Range.size());
  return File.locate(Function.original().slice(Begin, End));
}

/// Code that a pass adds often has no line, but the read that suffers has.
Location Describer::sourceOf(const Finding &Found) const {
  for (Site Where :
       llvm::concat<const Site>(ArrayRef(Found.Where), Found.Reads)) {
    if (Where.Instr == Site::None)
      continue;
    StringRef Operand = Map.instruction(Where.Instr).DebugLocation;
    if (Operand.empty())
      continue;
    Location Place = File.index<DebugInfo>().locate(Operand);
    if (Place.Path.empty())
      Place = File.index<DebugInfo>().locateByComment(
          File.line(locate(Where).Line));
    if (Place.Line)
      return Place;
  }
  return {};
}

Diagnostic Describer::describe(const Finding &Found,
                               const Describer *Earlier) const {
  Diagnostic Result;
  Result.Rule = Found.Rule;
  Result.Level = Found.Level;
  Result.Function = Name;
  Result.Block = Map.block(Found.Where.Block).Id;
  Result.Register = Found.Register;
  Result.Message = Found.Message;
  Result.Where = locate(Found.Where);
  Result.Source = sourceOf(Found);
  for (const Note &Each : Found.Notes)
    Result.Notes.push_back(
        {(Each.InEarlierDump ? Earlier : this)->locate(Each.Where),
         Each.Message});

  Result.Run = {Found.Run};
  Result.Trust = Found.Fix.Trust;
  Result.RepairSummary = Found.Fix.Summary;
  if (Function.text().begin() == Function.original().begin() &&
      !Map.function().Header.empty())
    for (Patch &Each : patchesFor(Map, Found.Fix.Edits))
      Result.Fix.push_back({locate(Function.text().substr(Each.Begin, 0)),
                            locate(Function.text().substr(Each.End, 0)),
                            std::move(Each.Text)});

  Result.Key = Identity::of(Found);
  if (Site Anchor = anchorOf(Found); Anchor.Instr != Site::None)
    Result.Operands = operandsAt(Anchor.Instr);
  for (Site Read : ArrayRef(Found.Reads).take_front(MaxReads))
    if (Read.Instr != Site::None)
      Result.Reads.push_back(instructionText(Map.instruction(Read.Instr).Opcode,
                                             operandsAt(Read.Instr)));
  Result.IsKnownByReads =
      !Result.Reads.empty() &&
      (Found.Where.Instr == Site::None || Found.Where.Operand == Site::None ||
       Found.Where.Instr == Found.Reads[0].Instr);
  if (!std::exchange(GaveCode, true))
    Result.Code = hashesOf(Map.function());
  return Result;
}

} // namespace mirfix
