// What the fuzz targets share. scripts/fuzz runs them.

#pragma once

#include "llc/Targets.h"
#include "locate/SourceMap.h"

#include <cstdlib>

namespace mirfix::test {

inline void require(bool Holds) {
  if (!Holds)
    std::abort();
}

inline void requireInside(StringRef Piece, StringRef Whole) {
  require(!Piece.data() ||
          (Whole.begin() <= Piece.begin() && Piece.end() <= Whole.end()));
}

/// Every piece that the scanners give must be one that a report can point at.
inline void scanEverything(const Source &File, const Documents &Docs) {
  auto Locate = [&](StringRef Piece) {
    requireInside(Piece, File.text());
    require(!Piece.data() || File.locate(Piece).Line != 0);
  };
  if (Docs.Problem)
    return Locate(Docs.Problem->Where);
  for (const FunctionDocument &Document : Docs.Functions) {
    FunctionText Function = scanFunction(Document.Text, Docs.IsLog);
    Locate(Function.Name);
    if (Function.Problem)
      Locate(Function.Problem->Where);
    StatementScanner Scanner(Function);
    for (Statement Next; Scanner.next(Next);) {
      Locate(Next.Kind == Statement::Invalid ? Next.Problem.Where : Next.Text);
      for (StringRef Item : Next.Items)
        requireInside(Item, Document.Text);
    }
  }
}

/// None for attributes and options, since LLVM itself aborts on some of them,
/// which workers contain.
inline std::optional<TargetSpec> targetFor(StringRef Input) {
  if (Input.contains("target-") || Input.contains("RUN:"))
    return std::nullopt;
  TargetSpec Target;
  Target.Triple = Input.contains("$noreg")  ? "thumbv7-none-eabihf"
                  : Input.contains("$rets") ? "bfin"
                                            : "hexagon";
  return Target;
}

// The targets. Each takes one input.
void fuzzScanner(StringRef Input);
void fuzzProjection(StringRef Input);
void fuzzLog(StringRef Input);
void fuzzBaseline(StringRef Input);
void fuzzPatcher(StringRef Input);
void fuzzRepair(StringRef Input);
void fuzzValues(StringRef Input);
void fuzzDatabase(StringRef Input);
void fuzzCuts(StringRef Input);

} // namespace mirfix::test
