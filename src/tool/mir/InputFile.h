// A file's text, its functions and their loader, kept together.

#pragma once

#include "mir/Loader.h"
#include "report/Report.h"

namespace mirfix {

struct InputFile {
  /// Returns null, and adds a problem, if no function can be loaded.
  static std::unique_ptr<InputFile> open(Expected<Source> Text, StringRef Path,
                                         const TargetSpec &Flags,
                                         std::vector<Remark> &Problems);
  static std::unique_ptr<InputFile>
  open(StringRef Path, const TargetSpec &Flags, std::vector<Remark> &Problems) {
    return open(Source::read(Path), Path, Flags, Problems);
  }

  /// Loads a function and counts it as checked, or says in the report why it is
  /// skipped and returns nothing.
  std::optional<LoadedFunction> load(const FunctionDocument &Document,
                                     FileReport &Report,
                                     bool TakeUntracked = false);

  /// Says what a log cannot tell.
  void noteLimits(FileReport &Report) const;

  /// The bytes that were read. Text differs where a log has margins or colours.
  StringRef asSaved() const { return (Saved ? *Saved : Text).text(); }

  Source Text;
  std::optional<Source> Saved;
  Documents Docs;
  std::unique_ptr<Loader> Functions;
  llvm::StringMap<StringRef> Seen;
};

} // namespace mirfix
