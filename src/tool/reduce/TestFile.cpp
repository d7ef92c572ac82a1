// From a reduced case to a lit test in LLVM's style.

#include "blame/Explain.h"
#include "reduce/Case.h"
#include "reduce/Trial.h"
#include "report/Reports.h"
#include "support/Format.h"
#include "system/Output.h"

#include "llvm/FileCheck/FileCheck.h"
#include "llvm/Support/SourceMgr.h"

using namespace llvm;

namespace mirfix {
namespace {

using Lines = std::vector<std::string>;

/// A pass that is fixed may order a list in its own way.
std::string patternOfList(const Statement &New, const Statement *Old) {
  auto Name = [](StringRef Item) { return Item.split('(').first; };
  for (StringRef Item : New.Items)
    if (!Old || !is_contained(map_range(Old->Items, Name), Name(Item)))
      return formatted("{}:{{{{.*}}}} {}{{{{[,(]|$}}}}",
                       New.Text.split(':').first, Name(Item));
  return New.Text.str() + "{{$}}";
}

/// What tells the repaired block from the faulty one.
void addChecks(Lines &Checks, const BlockText &Faulty,
               const BlockText &Repaired) {
  Lines OfBlock{"CHECK: " + Repaired.Label.Text.str()};
  size_t Needed = 0;
  for (const StatementText &New : Repaired.Statements) {
    bool IsList =
        New.Kind == Statement::Successors || New.Kind == Statement::LiveIns;
    if (std::ranges::count(Faulty.Statements, New.Text, &Statement::Text)) {
      if (New.Kind == Statement::Successors &&
          Repaired.find(Statement::LiveIns))
        OfBlock.emplace_back("CHECK-NEXT: successors:");
      continue;
    }
    if (IsList) {
      OfBlock.push_back("CHECK-NEXT: " +
                        patternOfList(New, Faulty.find(New.Kind)));
    } else {
      if (!Needed)
        OfBlock.resize(1);
      // FileCheck would find a line that only lost its start or its end.
      OfBlock.push_back(
          Faulty.Text.contains(New.Text)
              ? formatted("CHECK: {{{{^ *}}}}{}{{{{$}}}}", New.Lines.trim())
              : "CHECK: " + New.Text.str());
    }
    Needed = OfBlock.size();
  }
  append_range(Checks, ArrayRef(OfBlock).take_front(Needed));
}

bool passes(ArrayRef<std::string> Checks, StringRef Output) {
  SourceMgr Buffers;
  Buffers.setDiagHandler([](const SMDiagnostic &, void *) {});
  FileCheck Checker{FileCheckRequest()};
  auto Add = [&](StringRef Text) {
    SmallString<0> Canonical;
    auto Copy = MemoryBuffer::getMemBufferCopy(
        Checker.CanonicalizeFile(*MemoryBuffer::getMemBuffer(Text), Canonical));
    StringRef Kept = Copy->getBuffer();
    Buffers.AddNewSourceBuffer(std::move(Copy), {});
    return Kept;
  };
  return !Checker.readCheckFile(Buffers, Add(join(Checks, "\n"))) &&
         Checker.checkInput(Buffers, Add(Output));
}

/// None if no lines are found that tell the repaired output from today's.
Lines checksFor(const Evidence &Seen) {
  std::vector<FunctionOutline> Faulty = Outline(Seen.Output).Functions,
                               Repaired = Outline(Seen.Repaired).Functions;
  for (auto [Old, New] : zip(Faulty, Repaired)) {
    if (Seen.Found.Where.Line >
        1 + between(Seen.Output.data(), Old.Document.end()).count('\n'))
      continue;
    Lines Checks{"CHECK-LABEL: name: " + New.Name.str()};
    for (auto [OldBlock, NewBlock] : zip(Old.Blocks, New.Blocks))
      addChecks(Checks, OldBlock, NewBlock);
    if (passes(Checks, Seen.Repaired) && !passes(Checks, Seen.Output))
      return Checks;
    break;
  }
  return {};
}

/// For lit, whose substitutions start with '%'.
std::string literal(StringRef Words) { return join(split(Words, '%'), "%%"); }

Lines runLines(ArrayRef<std::string> Options, const Trial &Plan,
               const Evidence &Seen, bool HasChecks) {
  LlcOptions Read = readLlcOptions(Options).withoutStart();
  CheckOptions Rules = Plan.Goal.Rules;
  Rules.Strict |= Seen.Found.Level != Severity::Error;
  std::string Check = "mirfix check" +
                      literal(mirfixArguments(Read.Target, Read.Others, Rules));
  auto Llc = [&](const std::string &Last) {
    return literal(formatted("llc {}{}",
                             join(map_range(Options, shellWord), " "),
                             Last.empty() ? "" : " " + shellWord(Last))) +
           (Plan.Kind == CaseKind::IR ? " < %s" : " %s");
  };
  std::string After = Llc(Plan.passOption()) + " -o - | ";
  if (Plan.Kind == CaseKind::Faulty)
    return {Check + " %s"};
  if (Plan.Goal.isCrash())
    return {Llc(Plan.passOption()) + " -o /dev/null"};
  if (HasChecks)
    return {After + "FileCheck %s"};
  if (Plan.Kind == CaseKind::PassInput)
    return {After + Check + " --before %s -"};
  if (!Seen.HasBefore)
    return {After + Check + " -"};
  return {Llc(Plan.Goal.Pass.StopBefore) + " -o %t.mir",
          After + Check + " --before %t.mir -"};
}

} // namespace

Expected<std::string> makeTest(StringRef Case, const Trial &Plan) {
  Expected<Evidence> Seen = Plan.run(Case);
  if (!Seen)
    return failure("the reduced test does not hold: {}",
                   toString(Seen.takeError()));
  Lines Checks = checksFor(*Seen);
  StringRef Mark = Plan.Kind == CaseKind::IR ? ";" : "#";
  auto Comments = [&](ArrayRef<std::string> Texts, StringRef Prefix = "") {
    std::string Result;
    for (const std::string &Text : Texts)
      Result += formatted("{} {}{}\n", Mark, Prefix, printable(Text));
    return Result;
  };

  const Diagnostic &Found = Seen->Found;
  std::string Place =
      Plan.Goal.isCrash() ? "In " + Plan.Goal.Pass.Name
      : Plan.Kind == CaseKind::Faulty
          ? formatted("In bb.{}", Found.Block)
          : formatted("After {}, in bb.{}", Plan.Goal.Pass.Name, Found.Block);
  std::string Rest =
      "\n" +
      Comments(formatted("{}: {} [{}]", Place, Found.Message, Found.Rule)) +
      (Checks.empty() ? "" : "\n") + Comments(Checks) + "\n" +
      codeOf(Case).str();
  // lit would obey a name or a string that looks like one of its lines.
  if (Regex("(RUN|XFAIL|REQUIRES|UNSUPPORTED|DEFINE):").match(Rest))
    Rest = Comments(std::string("END.")) + Rest;
  return Comments(runLines(optionsOf(Case), Plan, *Seen, !Checks.empty()),
                  "RUN: ") +
         Rest;
}

} // namespace mirfix
