// Gives findings their lines and columns.

#pragma once

#include "mirfix/text/Patcher.h"

namespace mirfix {

class Describer {
public:
  /// \p Function is a document of \p File, perhaps edited; places are given in
  /// the original.
  Describer(const Source &File, const PatchedText &Function, StringRef Name,
            bool IsLog)
      : File(File), Function(Function), Name(Name),
        Map(Function.text(), IsLog) {}

  const SourceMap &map() const { return Map; }
  Location locate(StringRef Range) const;
  Location locate(Site Where) const { return locate(Map.range(Where)); }

  /// \p Earlier places the notes that point into the earlier dump.
  Diagnostic describe(const Finding &Found,
                      const Describer *Earlier = nullptr) const;

private:
  const Source &File;
  const PatchedText &Function;
  std::string Name;
  SourceMap Map;
};

} // namespace mirfix
