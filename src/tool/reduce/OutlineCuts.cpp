// Cuts of the options, the keys and the IR section.

#include "ir/IRSlice.h"
#include "reduce/Case.h"
#include "reduce/Cuts.h"
#include "source/Lines.h"
#include "support/Format.h"

#include "llvm/ADT/StringSet.h"

using namespace llvm;

namespace mirfix {
namespace {

StringRef bareName(const IREntity &Entity) {
  return Entity.Name.substr(1).trim('"');
}

StringRef bareName(const FunctionOutline &Function) {
  return Function.Parts.Name.trim("'\"");
}

/// With the marker lines around it.
StringRef wholeDocument(StringRef Case, StringRef Content) {
  const char *Begin = Content.begin();
  if (Begin != Case.begin() && lineAround(Case, Begin - 1).starts_with("---"))
    Begin = lineAround(Case, Begin - 1).begin();
  StringRef Rest = between(Content.end(), Case.end());
  if (Rest.starts_with("..."))
    takeLine(Rest);
  return between(Begin, Rest.begin());
}

/// Each line of \p Keys, with the lines that are indented below it.
void addSubtrees(std::vector<Cut> &Cuts, StringRef Case, StringRef Keys) {
  auto Indent = [](StringRef Line) { return Line.find_first_not_of(' '); };
  while (!Keys.empty()) {
    StringRef Line = takeLine(Keys), Rest = Keys;
    // Those that continue a `{ ... }` are cut as fields.
    while (!Rest.empty() && Indent(Rest) > Indent(Line))
      takeLine(Rest);
    Cuts.push_back({replacing(Case, between(Line.begin(), Rest.begin()))});
    if (Line.contains('{'))
      Keys = Rest;
  }
}

} // namespace

std::vector<Cut> cutOptions(StringRef Case) {
  std::vector<Cut> Cuts;
  for (StringRef Rest = Case; Rest.starts_with("# ");) {
    StringRef Line = takeLine(Rest);
    // Without these, llc would compile for its host.
    if (!Line.starts_with("# -mtriple=") && !Line.starts_with("# -march="))
      Cuts.push_back({replacing(Case, lineAround(Case, Line.begin()))});
  }
  return Cuts;
}

std::vector<Cut> cutFunctions(StringRef Case) {
  StringMap<StringRef> Definitions;
  for (const IREntity &Each : entitiesOf(scanDocuments(Case).IR))
    if (!Each.Header.empty())
      Definitions[bareName(Each)] = Each.Text;
  std::vector<Cut> Cuts;
  for (const FunctionOutline &Function : functionsOf(Case)) {
    Cuts.push_back({replacing(Case, wholeDocument(Case, Function.Document))});
    if (StringRef Text = Definitions.lookup(bareName(Function)); !Text.empty())
      Cuts.back().push_back(replacing(
          Case, Text,
          formatted("  declare void {}()\n", entitiesOf(Text)[0].Name)));
  }
  return Cuts;
}

std::vector<Cut> cutKeys(StringRef Case) {
  std::vector<Cut> Cuts;
  for (const FunctionOutline &Function : functionsOf(Case))
    for (const HeaderEntry &Each : Function.Parts.Header)
      if (Each.Key != "name" && Each.Key != "body")
        addSubtrees(Cuts, Case, Each.Text);
  return Cuts;
}

std::vector<Cut> cutFields(StringRef Case) {
  std::vector<Cut> Cuts;
  for (const FunctionOutline &Function : functionsOf(Case))
    for (const HeaderEntry &Each : Function.Parts.Header)
      if (Each.Key != "body")
        addEach(Cuts, substituting(Case, Each.Text,
                                   "(,[ \n]+[a-zA-Z-]+: +('[^']*'|[^][, \n]+|"
                                   "\\[[^]]*\\]))"));
  return Cuts;
}

std::vector<Cut> cutIRNames(StringRef Case) {
  std::vector<Cut> Cuts;
  for (const FunctionOutline &Function : functionsOf(Case)) {
    StringRef Body = Function.Parts.Body;
    for (StringRef Pattern :
         {"( (from|into|on) (%ir\\.|@|`[^`\n]*`)[^,)\n]*)",
          "(, ![a-z.]+ ![0-9]+)", "( \\(%ir-block\\.[^,)\n]*\\))",
          "(%ir-block\\.[^,)\n]*, )", "bb\\.[0-9]+(\\.[-a-zA-Z0-9_.$]+)",
          "%stack\\.[0-9]+(\\.[-a-zA-Z0-9_.$]+)"})
      addEach(Cuts, substituting(Case, Body, Pattern));
    // A call, which has a register mask, may as well go to a bare symbol.
    addEach(Cuts, substituting(Case, Body, " (@)[^\n]*, [cC][a-zA-Z]*[_(]",
                               [](StringRef) { return "&"; }));
  }
  return Cuts;
}

std::vector<Cut> moveAttributesToOptions(StringRef Case) {
  std::vector<Cut> Cuts;
  for (const Patch &Removal :
       substituting(Case, scanDocuments(Case).IR,
                    "( \"target-(cpu|features)\"=\"[^\"\n]+\")")) {
    auto [Key, Value] = Case.slice(Removal.Begin, Removal.End).split('=');
    std::string Option = formatted(
        "-{}={}", Key.contains("cpu") ? "mcpu" : "mattr", Value.trim('"'));
    Cuts.push_back({Removal, replacing(Case, codeOf(Case).take_front(0),
                                       optionLines(Option))});
  }
  return Cuts;
}

std::vector<Cut> cutIRSection(StringRef Case) {
  StringRef IR = scanDocuments(Case).IR;
  if (IR.empty())
    return {};
  return {{replacing(Case, wholeDocument(Case, IR))}};
}

std::vector<Cut> cutIRBodies(StringRef Case) {
  std::vector<Cut> Cuts;
  for (const IREntity &Each : entitiesOf(scanDocuments(Case).IR)) {
    if (Each.Header.empty())
      continue;
    std::string Stub = Each.Header.str() + "{ unreachable }\n";
    if (Each.Text != Stub)
      Cuts.push_back({replacing(Case, Each.Text, Stub)});
  }
  return Cuts;
}

std::vector<Cut> cutUnusedIR(StringRef Case) {
  StringRef IR = scanDocuments(Case).IR;
  if (IR.empty())
    return {};
  StringSet<> HasCode;
  for (const FunctionOutline &Function : functionsOf(Case))
    HasCode.insert(bareName(Function));
  std::vector<StringRef> Defined;
  for (const IREntity &Each : entitiesOf(IR))
    if (!Each.Header.empty() && HasCode.contains(bareName(Each)))
      Defined.push_back(Each.Name);
  return {{replacing(Case, IR,
                     sliceIR(IR, Defined, between(IR.end(), Case.end())))}};
}

std::vector<Cut> cutIRDetails(StringRef Case) {
  std::vector<Cut> Cuts;
  for (const IREntity &Each : entitiesOf(scanDocuments(Case).IR)) {
    StringRef Line = Each.Header.empty() ? Each.Text : Each.Header;
    if (Each.Name.starts_with("!"))
      continue;
    if (Each.Header.empty())
      Cuts.push_back({replacing(Case, Line)});
    if (Each.Name.starts_with("#")) {
      addEach(Cuts, substituting(Case, Line.split('{').second,
                                 "( [a-z\"](\"[^\"]*\"|\\([^)]*\\)|[^ ])*)"));
    } else if (Each.Name.starts_with("@") && Line.contains('(')) {
      StringRef Front = between(Line.begin(), Each.Name.begin());
      StringRef Back = between(Each.Name.end(), Line.end());
      addEach(Cuts, substituting(Case, Front, "^ *de[a-z]+( .*) $",
                                 [](StringRef) { return " void"; }));
      addEach(Cuts, substituting(Case, Front, "( [a-z_]+) "));
      addEach(Cuts, substituting(Case, Back, "^\\((.+)\\)"));
      addEach(Cuts, substituting(Case, Back.substr(Back.rfind(')')),
                                 "( (#[0-9]+|(align |![a-z]+ !)[0-9]+|"
                                 "personality ptr [^ ]+|[a-z_]+))"));
    }
  }
  return Cuts;
}

} // namespace mirfix
