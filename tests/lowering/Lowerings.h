// Giving a generated file to mirfix and to LLVM's verifier.

#pragma once

#include "Shell.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

#include <fmt/format.h>

namespace mirfix::test::mir {

inline Words piecesOf(llvm::StringRef Text, llvm::StringRef Separator) {
  Words Pieces;
  for (llvm::StringRef Piece : llvm::split(Text, Separator))
    Pieces.push_back(Piece.trim().str());
  return Pieces;
}

inline Words linesOf(llvm::StringRef Text) { return piecesOf(Text, "\n"); }

inline Words wordsOf(llvm::StringRef Text) {
  Words Result = piecesOf(Text, " ");
  std::erase(Result, "");
  return Result;
}

inline std::string llcTarget(const std::string &Triple) {
  return Triple == "bfin" ? "-march=bfin" : "-mtriple=" + Triple;
}

/// A file for one target, which mirfix reads from standard input.
struct Input {
  std::string Triple, Text;

  Run repair(Words Flags = {}) const {
    llvm::append_range(Flags, Words{"--mtriple=" + Triple, "-"});
    return runMirfix(Flags, Text);
  }

  Run check() const {
    return runMirfix({"check", "--mtriple=" + Triple, "-"}, Text);
  }

  /// What llc has against it, or nothing.
  std::string complaints() const {
    Run Verified = runLLC(
        {llcTarget(Triple), "-x", "mir", "-run-pass=machineverifier"}, Text);
    if (Verified.Status == 0)
      return {};
    return fmt::format("exit {}: {}", Verified.Status,
                       Verified.Err.substr(0, Verified.Err.find("PLEASE")));
  }
};

} // namespace mirfix::test::mir
