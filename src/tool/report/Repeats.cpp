// One cause, such as an opcode of another release, is told once.

#include "report/Reports.h"
#include "support/Format.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"

namespace mirfix {

/// Two of a kind are as short to tell as one with a count.
constexpr size_t MinToFold = 3;

static std::string describeRepeats(ArrayRef<const Location *> Places) {
  llvm::StringSet<> Files;
  for (const Location *Each : Places)
    Files.insert(Each->Path);
  std::string Text = formatted(" ({} times", Places.size());
  if (Files.size() > 1)
    Text += formatted(" in {} files", Files.size());
  Text += "; next at";
  for (const Location *Each : Places.slice(1, MinToFold - 1))
    Text += formatted("{} {}:{}", Each == Places[1] ? "" : " and", Each->Path,
                      Each->Line);
  return Text + ")";
}

std::vector<Remark> distinctProblems(ArrayRef<FileReport> Files) {
  llvm::StringMap<std::vector<const Location *>> Places;
  for (const FileReport &File : Files)
    for (const Remark &Each : File.Problems)
      if (Each.Where.Line)
        Places[Each.Message].push_back(&Each.Where);

  std::vector<Remark> Result;
  for (const FileReport &File : Files)
    for (const Remark &Each : File.Problems) {
      const std::vector<const Location *> &Same = Places[Each.Message];
      if (!Each.Where.Line || Same.size() < MinToFold)
        Result.push_back(Each);
      else if (Same[0] == &Each.Where)
        Result.push_back({Each.Where, Each.Message + describeRepeats(Same)});
    }
  return Result;
}

std::vector<Remark> notesOf(const FileReport &File) {
  auto ReasonOf = [](const Skip &Each) {
    return Each.Unreadable ? "it cannot be read" : StringRef(Each.Reason);
  };
  llvm::StringMap<size_t> Counts;
  for (const Skip &Each : File.Skipped)
    ++Counts[ReasonOf(Each)];

  std::vector<Remark> Notes;
  for (const Skip &Each : File.Skipped) {
    size_t &Count = Counts[ReasonOf(Each)];
    if (!Count)
      continue;
    std::string More =
        Count < MinToFold
            ? ""
            : formatted(" and {} more like it", std::exchange(Count, 0) - 1);
    Notes.push_back({Each.Where, formatted("skipped '{}'{}: {}", Each.Function,
                                           More, ReasonOf(Each))});
  }
  llvm::append_range(Notes, File.Unchecked);
  llvm::append_range(Notes, File.Notes);
  return Notes;
}

} // namespace mirfix
