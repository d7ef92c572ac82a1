// The three forms of `mirfix live`.

#include "live/LiveSets.h"
#include "report/Json.h"
#include "report/Reports.h"
#include "support/Format.h"

#include "llvm/ADT/StringExtras.h"

using llvm::json::OStream;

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
  constexpr size_t LongestRow = 1000;
  std::string Result;
  for (char C : printable(Text.take_front(LongestRow))) {
    if (C == '"' || C == '\\')
      Result += '\\';
    Result += C == '&' ? "&amp;" : std::string(1, C);
  }
  return Text.size() > LongestRow ? Result + "..." : Result;
}

/// Graphviz refuses a string of 16 kB, so a long block loses its middle.
std::string labelOf(const LiveBlock &Block) {
  constexpr size_t MostOfEachEnd = 7500;
  std::vector<Row> Rows = rowsOf(Block);
  std::string Head, Tail;
  auto First = Rows.begin(), Last = Rows.end();
  auto Line = [](const Row &Each) { return dotText(Each.Text) + "\\l"; };
  while (First != Last && Head.size() + Line(*First).size() <= MostOfEachEnd)
    Head += Line(*First++);
  while (First != Last && Tail.size() + Line(Last[-1]).size() <= MostOfEachEnd)
    Tail.insert(0, Line(*--Last));
  if (First != Last)
    Head += formatted("... {} left out; --format=text has all\\l",
                      counted(Last - First, "line"));
  return Head + Tail;
}

void writeBlock(OStream &Out, const LiveBlock &Block) {
  Out.attribute("block", Block.Id);
  Out.attribute("line", Block.Line);
  Out.attribute("successors", llvm::json::Array(Block.Successors));
  writeTexts(Out, "declared", Block.Declared);
  writeTexts(Out, "live_in", Block.LiveIn);
  writeTexts(Out, "live_out", Block.LiveOut);
  writeTexts(Out, "missing", Block.Missing);
  writeTexts(Out, "unneeded", Block.Unneeded);
  writeTexts(Out, "findings", Block.Findings);
  Out.attributeArray("instructions", [&] {
    for (const LiveStep &Step : Block.Steps)
      Out.object([&] {
        Out.attribute("line", Step.Line);
        Out.attribute("text", validText(Step.Text));
        writeTexts(Out, "live_before", Step.LiveBefore);
        writeTexts(Out, "live_after", Step.LiveAfter);
        writeTexts(Out, "events", Step.Events);
      });
  });
}

} // namespace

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

void writeLiveJson(raw_ostream &Stream, const LiveReport &Sets) {
  OStream Out(Stream, 2);
  Out.object([&] {
    Out.attribute("version", 1);
    writeFileStatus(Out, Sets.File);
    Out.attributeArray("functions", [&] {
      for (const LiveFunction &Function : Sets.Functions)
        Out.object([&] {
          Out.attribute("name", validText(Function.Name));
          Out.attribute("line", Function.Line);
          if (!Function.Pass.empty())
            Out.attribute("pass", validText(Function.Pass));
          Out.attributeArray("blocks", [&] {
            for (const LiveBlock &Block : Function.Blocks)
              Out.object([&] { writeBlock(Out, Block); });
          });
        });
    });
  });
  Stream << '\n';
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

} // namespace mirfix
