// Reading .mir fixtures and reports, and asking LLVM's verifier.

#pragma once

#include "Shell.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

#include <fmt/format.h>

#include <filesystem>
#include <set>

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

/// The values of all lines of the form "# Key: value".
inline Words headerValues(llvm::StringRef Text, const std::string &Key) {
  Words Values;
  for (llvm::StringRef Line : llvm::split(Text, '\n'))
    if (Line.consume_front("# " + Key + ": "))
      Values.push_back(Line.str());
  return Values;
}

inline std::string headerValue(llvm::StringRef Text, const std::string &Key) {
  return llvm::join(headerValues(Text, Key), " ");
}

/// The .mir files in a folder of the project.
inline std::set<std::filesystem::path> mirFilesIn(const std::string &Folder) {
  std::set<std::filesystem::path> Files;
  for (const auto &Entry :
       std::filesystem::directory_iterator(projectPath(Folder)))
    if (Entry.path().extension() == ".mir")
      Files.insert(Entry.path());
  return Files;
}

/// A finding of the JSON report.
struct Reported {
  std::string Rule, Severity, Register, Repair;
  int64_t Line;

  std::string brief() const { return Rule + " " + Register; }
};

/// Throws unless the one file of the report could be checked.
inline std::vector<Reported> findingsOf(const Run &Checked) {
  if (Checked.Status != 0 && Checked.Status != 1)
    throw std::runtime_error("not checked:\n" + Checked.Out + Checked.Err);
  llvm::json::Value Report = Checked.json();
  const llvm::json::Object &File =
      *Report.getAsObject()->getArray("files")->front().getAsObject();
  std::vector<Reported> Findings;
  for (const llvm::json::Value &Each : *File.getArray("findings")) {
    const llvm::json::Object &Finding = *Each.getAsObject();
    auto Text = [&](llvm::StringRef Key) {
      return Finding.getString(Key).value_or("").str();
    };
    Findings.push_back({Text("rule"), Text("severity"), Text("register"),
                        Text("repair"), Finding.getInteger("line").value()});
  }
  return Findings;
}

inline std::string llcTarget(const std::string &Triple) {
  return Triple == "bfin" ? "-march=bfin" : "-mtriple=" + Triple;
}

/// What llc has against \p Text, or nothing.
inline std::string verifierComplaints(Words Target, const std::string &Text) {
  llvm::append_range(Target, Words{"-x", "mir", "-run-pass=machineverifier"});
  Run Verified = runLLC(Target, Text);
  if (Verified.Status == 0)
    return {};
  return fmt::format("exit {}: {}", Verified.Status,
                     Verified.Err.substr(0, Verified.Err.find("PLEASE")));
}

/// A file for one target, which mirfix reads from standard input.
struct Input {
  std::string Triple, Text;

  Run repair(Words Flags = {}) const {
    llvm::append_range(Flags, Words{"--mtriple=" + Triple, "-"});
    return runMirfix(Flags, Text);
  }

  /// The rule and register of each finding.
  Words findings(const Words &Flags = {}) const {
    Words Arguments = {"check", "--format=json", "--mtriple=" + Triple, "-"};
    llvm::append_range(Arguments, Flags);
    Words Found;
    for (const Reported &Each : findingsOf(runMirfix(Arguments, Text)))
      Found.push_back(Each.brief());
    return Found;
  }

  std::string complaints() const {
    return verifierComplaints({llcTarget(Triple)}, Text);
  }
};

} // namespace mirfix::test::mir
