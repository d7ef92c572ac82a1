#include "reduce/Case.h"

#include "support/Format.h"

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

const StatementText *BlockText::find(Statement::StatementKind Kind) const {
  auto Found = std::ranges::find(Statements, Kind, &Statement::Kind);
  return Found == Statements.end() ? nullptr : &*Found;
}

Outline::Outline(StringRef Text) : Text(Text) {
  Documents Docs = scanDocuments(Text);
  IR = Docs.IR;
  Entities = entitiesOf(IR);
  for (const FunctionDocument &Document : Docs.Functions) {
    Functions.push_back({scanMirFunction(Document.Text), Document.Text, {}});
    std::vector<BlockText> &Blocks = Functions.back().Blocks;
    StatementScanner Scanner(Functions.back());
    for (StatementText Next; Scanner.next(Next);) {
      Next.Lines = between(lineAround(Text, Next.Text.begin()).begin(),
                           lineAround(Text, Next.Text.end()).end());
      if (Next.Kind == Statement::Label) {
        Blocks.push_back({Next, {}, Next.Lines});
      } else if (!Blocks.empty()) {
        Statements.push_back(Next);
        Blocks.back().Statements.push_back(Next);
        Blocks.back().Text =
            between(Blocks.back().Text.begin(), Next.Lines.end());
      }
    }
  }
}

Cut substituting(StringRef Range, StringRef Pattern, StringRef New) {
  Cut Splices;
  Regex Matcher(Pattern);
  for (SmallVector<StringRef> Groups;
       !Range.empty() && Matcher.match(Range, &Groups);
       Range = between(Groups[1].end(), Range.end()))
    Splices.push_back({Groups[1], New.str()});
  return Splices;
}

void cutEach(CutList &Cuts, StringRef Range, StringRef Pattern, StringRef New) {
  for (const Splice &Each : substituting(Range, Pattern, New))
    Cuts.push_back({Each});
}

} // namespace mirfix
