// The three forms of `mirfix live`.

#include "live/Live.h"
#include "report/Json.h"
#include "report/Reports.h"
#include "support/Format.h"

#include "llvm/ADT/StringExtras.h"

namespace mirfix {
namespace {

std::string listOf(const Names &Registers) {
  return Registers.empty() ? "-" : llvm::join(Registers, ", ");
}

std::string titleOf(const LiveFunction &Function) {
  return Function.Pass.empty() ? Function.Name
                               : Function.Name + " after " + Function.Pass;
}

struct Row {
  std::string Text;
  bool IsFault = false;
};

/// What text and dot both say of a block.
std::vector<Row> rowsOf(const LiveBlock &Block) {
  std::vector<Row> Rows{{"declared: " + listOf(Block.Declared)},
                        {"live-in:  " + listOf(Block.LiveIn)}};
  if (!Block.Missing.empty())
    Rows.push_back({"  + not declared: " + listOf(Block.Missing), true});
  if (!Block.Unneeded.empty())
    Rows.push_back({"  - not needed:   " + listOf(Block.Unneeded)});
  for (const LiveStep &Step : Block.Steps) {
    Rows.push_back({formatted("{:6} | {}", Step.Line, Step.Text)});
    Rows.push_back(
        {formatted("       |   {}live: {}",
                   Step.Events.empty() ? "" : listOf(Step.Events) + "; ",
                   listOf(Step.LiveAfter))});
  }
  Rows.push_back({"live-out: " + listOf(Block.LiveOut)});
  for (const std::string &Found : Block.Findings)
    Rows.push_back({"! " + Found, true});
  return Rows;
}

std::string dotText(StringRef Text) {
  constexpr size_t MaxRowLength = 1000;
  std::string Result;
  for (char C : printable(Text.take_front(MaxRowLength))) {
    if (C == '"' || C == '\\')
      Result += '\\';
    Result += C == '&' ? "&amp;" : std::string(1, C);
  }
  return Text.size() > MaxRowLength ? Result + "..." : Result;
}

/// Graphviz refuses a string of 16 kB, so a long block loses its middle.
std::string labelOf(const LiveBlock &Block) {
  constexpr size_t MaxPerEnd = 7500;
  std::vector<Row> Rows = rowsOf(Block);
  std::string Head, Tail;
  auto First = Rows.begin(), Last = Rows.end();
  auto Line = [](const Row &Each) { return dotText(Each.Text) + "\\l"; };
  while (First != Last && Head.size() + Line(*First).size() <= MaxPerEnd)
    Head += Line(*First++);
  while (First != Last && Tail.size() + Line(Last[-1]).size() <= MaxPerEnd)
    Tail.insert(0, Line(*--Last));
  if (First != Last)
    Head += formatted("... {} left out; --format=text has all\\l",
                      counted(Last - First, "line"));
  return Head + Tail;
}

void writeBlock(JsonWriter &Out, const LiveBlock &Block) {
  Out.attribute("block", Block.Id);
  Out.attribute("line", Block.Line);
  Out.attribute("successors", llvm::json::Array(Block.Successors));
  Out.texts("declared", Block.Declared);
  Out.texts("live_in", Block.LiveIn);
  Out.texts("live_out", Block.LiveOut);
  Out.texts("missing", Block.Missing);
  Out.texts("unneeded", Block.Unneeded);
  Out.texts("findings", Block.Findings);
  Out.objects("instructions", Block.Steps, [](auto &Out, const LiveStep &Step) {
    Out.attribute("line", Step.Line);
    Out.text("text", Step.Text);
    Out.texts("live_before", Step.LiveBefore);
    Out.texts("live_after", Step.LiveAfter);
    Out.texts("events", Step.Events);
  });
}

void writeFunction(JsonWriter &Out, const LiveFunction &Function) {
  Out.text("name", Function.Name);
  Out.attribute("line", Function.Line);
  if (!Function.Pass.empty())
    Out.text("pass", Function.Pass);
  Out.objects("blocks", Function.Blocks, writeBlock);
}

void writeLiveText(raw_ostream &Out, const LiveReport &Sets) {
  for (const LiveFunction &Function : Sets.Functions) {
    Out.changeColor(raw_ostream::SAVEDCOLOR, /*Bold=*/true)
        << "function " << printable(titleOf(Function));
    Out.resetColor() << " (line " << Function.Line << ")\n";
    for (const LiveBlock &Block : Function.Blocks) {
      Out << "  bb." << Block.Id;
      for (auto [Index, Succ] : llvm::enumerate(Block.Successors))
        Out << (Index ? ", bb." : " -> bb.") << Succ;
      Out << '\n';
      for (const Row &Each : rowsOf(Block)) {
        if (Each.IsFault)
          Out.changeColor(raw_ostream::RED, /*Bold=*/true);
        Out << "    " << printable(Each.Text);
        (Each.IsFault ? Out.resetColor() : Out) << '\n';
      }
    }
  }
  for (const Remark &Note : Sets.File.Notes)
    Out << "note: " << Note.Message << '\n';
}

void writeLiveDot(raw_ostream &Out, const LiveReport &Sets) {
  Out << "digraph liveness {\n"
         "  graph [fontname=\"Helvetica\"];\n"
         "  node [shape=box, fontname=\"Courier\", fontsize=11, "
         "margin=0.15];\n";
  for (const auto &[Index, Function] : llvm::enumerate(Sets.Functions)) {
    Out << formatted(
        "  subgraph cluster_{} {{\n    label=\"{}\";\n    color=gray;\n", Index,
        dotText(titleOf(Function)));
    for (const LiveBlock &Block : Function.Blocks) {
      Out << formatted("    f{0}_{1} [label=\"bb.{1}\\l", Index, Block.Id)
          << labelOf(Block);
      Out << (Block.OnFaultyPath ? "\", color=red3, penwidth=2, style=filled, "
                                   "fillcolor=mistyrose];\n"
                                 : "\"];\n");
      for (unsigned Succ : Block.Successors)
        Out << formatted("    f{0}_{1} -> f{0}_{2}{3};\n", Index, Block.Id,
                         Succ,
                         llvm::is_contained(Block.FaultySuccessors, Succ)
                             ? " [color=red3, penwidth=2.5]"
                             : "");
    }
    Out << "  }\n";
  }
  Out << "}\n";
}

} // namespace

void writeLiveSets(raw_ostream &Stream, const LiveReport &Sets,
                   StringRef Format) {
  if (Format != "json")
    return Format == "dot" ? writeLiveDot(Stream, Sets)
                           : writeLiveText(Stream, Sets);
  JsonWriter Out(Stream);
  Out.attribute("version", 1);
  writeFileStatus(Out, Sets.File);
  Out.objects("functions", Sets.Functions, writeFunction);
}

} // namespace mirfix
