// Cuts of the options, the keys and the IR section.

#include "ir/IRExcerpt.h"
#include "reduce/Cuts.h"
#include "support/Format.h"

#include "llvm/ADT/StringMap.h"

using namespace llvm;

namespace mirfix {

/// The functions that have a body in the IR, by the name that MIR gives them.
static StringMap<IREntity> definitionsOf(const Outline &Case) {
  StringMap<IREntity> Definitions;
  for (const IREntity &Each : Case.Entities)
    if (!Each.Header.empty())
      Definitions[Each.Name.substr(1).trim('"')] = Each;
  return Definitions;
}

/// With the marker lines around it.
static StringRef wholeDocument(StringRef Case, StringRef Content) {
  const char *Begin = Content.begin();
  if (Begin != Case.begin() && lineAround(Case, Begin - 1).starts_with("---"))
    Begin = lineAround(Case, Begin - 1).begin();
  StringRef Rest = between(Content.end(), Case.end());
  if (Rest.starts_with("..."))
    takeLine(Rest);
  return between(Begin, Rest.begin());
}

/// Each line of \p Keys, with the lines that are indented below it.
static void addSubtrees(CutList &Cuts, StringRef Keys) {
  auto Indent = [](StringRef Line) { return Line.find_first_not_of(' '); };
  while (!Keys.empty()) {
    StringRef Line = takeLine(Keys), Rest = Keys;
    // Those that continue a `{ ... }` are cut as fields.
    while (!Rest.empty() && Indent(Rest) > Indent(Line))
      takeLine(Rest);
    Cuts.push_back({{between(Line.begin(), Rest.begin())}});
    if (Line.contains('{'))
      Keys = Rest;
  }
}

void cutOptions(const Outline &Case, CutList &Cuts) {
  for (StringRef Rest = Case.Text; Rest.starts_with("# ");) {
    StringRef Line = takeLine(Rest);
    // Without these, llc would compile for its host.
    if (!Line.starts_with("# -mtriple=") && !Line.starts_with("# -march="))
      Cuts.push_back({{between(Line.begin(), Rest.begin())}});
  }
}

void cutFunctions(const Outline &Case, CutList &Cuts) {
  StringMap<IREntity> Definitions = definitionsOf(Case);
  for (const FunctionOutline &Function : Case.Functions) {
    Cuts.push_back({{wholeDocument(Case.Text, Function.Document)}});
    if (IREntity IR = Definitions.lookup(Function.Name.trim("'\""));
        !IR.Text.empty())
      Cuts.back().push_back(
          {IR.Text, formatted("  declare void {}()\n", IR.Name)});
  }
}

void cutKeys(const Outline &Case, CutList &Cuts) {
  for (const FunctionOutline &Function : Case.Functions)
    for (const HeaderEntry &Each : Function.Header)
      if (Each.Key != "name" && Each.Key != "body")
        addSubtrees(Cuts, Each.Text);
}

void cutFields(const Outline &Case, CutList &Cuts) {
  for (const FunctionOutline &Function : Case.Functions)
    for (const HeaderEntry &Each : Function.Header)
      if (Each.Key != "body")
        cutEach(Cuts, Each.Text,
                "(,[ \n]+[a-zA-Z-]+: +('[^']*'|[^][, \n]+|\\[[^]]*\\]))");
}

void cutIRNames(const Outline &Case, CutList &Cuts) {
  for (const FunctionOutline &Function : Case.Functions) {
    for (StringRef Pattern :
         {"( (from|into|on) (%ir\\.|@|`[^`\n]*`)[^,)\n]*)",
          "(, ![a-z.]+ ![0-9]+)", "( \\(%ir-block\\.[^,)\n]*\\))",
          "(%ir-block\\.[^,)\n]*, )", "bb\\.[0-9]+(\\.[-a-zA-Z0-9_.$]+)",
          "%stack\\.[0-9]+(\\.[-a-zA-Z0-9_.$]+)"})
      cutEach(Cuts, Function.Body, Pattern);
    // A call, which has a register mask, may as well go to a bare symbol.
    cutEach(Cuts, Function.Body, " (@)[^\n]*, [cC][a-zA-Z]*[_(]", "&");
  }
}

void moveAttributesToOptions(const Outline &Case, CutList &Cuts) {
  for (const Splice &Removal :
       substituting(Case.IR, "( \"target-(cpu|features)\"=\"[^\"\n]+\")")) {
    auto [Key, Value] = Removal.Range.split('=');
    std::string Option = formatted(
        "-{}={}", Key.contains("cpu") ? "mcpu" : "mattr", Value.trim('"'));
    Cuts.push_back(
        {Removal, {codeOf(Case.Text).take_front(0), optionLines(Option)}});
  }
}

void cutIRSection(const Outline &Case, CutList &Cuts) {
  if (!Case.IR.empty())
    Cuts.push_back({{wholeDocument(Case.Text, Case.IR)}});
}

void cutIRBodies(const Outline &Case, CutList &Cuts) {
  for (const IREntity &Each : Case.Entities)
    if (std::string Stub = Each.Header.str() + "{ unreachable }\n";
        !Each.Header.empty() && Each.Text != Stub)
      Cuts.push_back({{Each.Text, Stub}});
}

void cutUnusedIR(const Outline &Case, CutList &Cuts) {
  StringMap<IREntity> Definitions = definitionsOf(Case);
  std::vector<StringRef> Used(Case.Functions.size());
  for (auto [Name, Function] : zip(Used, Case.Functions))
    Name = Definitions.lookup(Function.Name.trim("'\"")).Name;
  if (StringRef IR = Case.IR; !IR.empty())
    Cuts.push_back(
        {{IR, sliceIR(IR, Used, between(IR.end(), Case.Text.end()))}});
}

void cutIRDetails(const Outline &Case, CutList &Cuts) {
  for (const IREntity &Each : Case.Entities) {
    StringRef Line = Each.Header.empty() ? Each.Text : Each.Header;
    if (Each.Header.empty() && !Each.Name.starts_with("!"))
      Cuts.push_back({{Line}});
    if (Each.Name.starts_with("#")) {
      cutEach(Cuts, Line.split('{').second,
              "( [a-z\"](\"[^\"]*\"|\\([^)]*\\)|[^ ])*)");
    } else if (Each.Name.starts_with("@") && Line.contains('(')) {
      StringRef Front = between(Line.begin(), Each.Name.begin());
      StringRef Back = between(Each.Name.end(), Line.end());
      cutEach(Cuts, Front, "^ *de[a-z]+( .*) $", " void");
      cutEach(Cuts, Front, "( [a-z_]+) ");
      cutEach(Cuts, Back, "^\\((.+)\\)");
      cutEach(Cuts, Back.substr(Back.rfind(')')),
              "( (#[0-9]+|(align |![a-z]+ !)[0-9]+|personality ptr [^ "
              "]+|[a-z_]+))");
    }
  }
}

} // namespace mirfix
