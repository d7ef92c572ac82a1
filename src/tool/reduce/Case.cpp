#include "reduce/Case.h"

#include "source/Lines.h"
#include "support/Format.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace mirfix {

std::string optionLines(StringRef Option) {
  if (!Option.consume_front("-mattr="))
    return formatted("# {}\n", Option);
  std::string Lines;
  for (StringRef Feature : split(Option, ','))
    Lines += formatted("# -mattr={}\n", Feature);
  return Lines;
}

std::string makeCase(ArrayRef<std::string> Options, StringRef Code) {
  std::string Case = join(map_range(Options, optionLines), "");
  for (Code = withoutBOM(Code); !Code.empty();) {
    StringRef Line = takeLine(Code).rtrim(), Content = Line.ltrim();
    // The name of the file would be that of a temporary one.
    if (!Content.empty() && Content[0] != '#' && Content[0] != ';' &&
        !Content.starts_with("source_filename "))
      Case += Line.str() + '\n';
  }
  return Case;
}

std::vector<std::string> optionsOf(StringRef Case) {
  std::vector<std::string> Options;
  SmallVector<StringRef> Features;
  while (Case.consume_front("# ")) {
    StringRef Option = takeLine(Case);
    if (Option.consume_front("-mattr="))
      Features.push_back(Option);
    else
      Options.push_back(Option.str());
  }
  if (!Features.empty())
    Options.push_back("-mattr=" + join(Features, ","));
  return Options;
}

StringRef codeOf(StringRef Case) {
  while (Case.starts_with("# "))
    takeLine(Case);
  return Case;
}

const Statement *BlockText::find(Statement::Kind Kind) const {
  auto Found = std::ranges::find(Statements, Kind, &Statement::Is);
  return Found == Statements.end() ? nullptr : &*Found;
}

StringRef linesOf(StringRef Case, const Statement &Line) {
  return between(lineAround(Case, Line.Text.begin()).begin(),
                 lineAround(Case, Line.Text.end()).end());
}

std::vector<FunctionOutline> functionsOf(StringRef MIR) {
  std::vector<FunctionOutline> Result;
  for (const FunctionDocument &Document : scanDocuments(MIR).Functions) {
    FunctionOutline Own{Document.Text, scanMirFunction(Document.Text), {}};
    StatementScanner Scanner(Own.Parts);
    for (Statement Next; Scanner.next(Next);) {
      StringRef Line = linesOf(MIR, Next);
      if (Next.Is == Statement::Label) {
        Own.Blocks.push_back({Next, {}, Line});
      } else if (!Own.Blocks.empty()) {
        BlockText &Last = Own.Blocks.back();
        Last.Statements.push_back(Next);
        Last.Text = between(Last.Text.begin(), Line.end());
      }
    }
    Result.push_back(std::move(Own));
  }
  return Result;
}

Cut substituting(StringRef Text, StringRef Range, StringRef Pattern,
                 function_ref<std::string(StringRef)> Replace) {
  Cut Patches;
  Regex Matcher(Pattern);
  for (SmallVector<StringRef> Groups;
       !Range.empty() && Matcher.match(Range, &Groups);
       Range = between(Groups[1].end(), Range.end()))
    Patches.push_back(
        replacing(Text, Groups[1], Replace ? Replace(Groups[1]) : ""));
  return Patches;
}

void addEach(std::vector<Cut> &Cuts, const Cut &Patches) {
  for (const Patch &Each : Patches)
    Cuts.push_back({Each});
}

} // namespace mirfix
