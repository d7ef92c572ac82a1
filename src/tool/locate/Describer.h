// Gives findings their lines and columns.

#pragma once

#include "locate/SourceMap.h"
#include "report/Report.h"

namespace mirfix {

class Describer {
public:
  /// \p Text is a document of \p File, perhaps edited; places are given in
  /// the original.
  Describer(const Source &File, PatchedText Text, StringRef Name, bool IsLog)
      : File(File), Function(std::move(Text)), Name(Name),
        Map(Function.text(), IsLog) {}

  Describer(const Describer &) = delete;

  const SourceMap &map() const { return Map; }
  Location locate(StringRef Range) const;
  Location locate(Site Where) const { return locate(Map.range(Where)); }

  /// \p Earlier places the notes that point into the earlier dump.
  Diagnostic describe(const Finding &Found,
                      const Describer *Earlier = nullptr) const;

private:
  Location sourceOf(const Finding &Found) const;
  const std::string &operandsAt(unsigned Instr) const;

  const Source &File;
  PatchedText Function;
  std::string Name;
  SourceMap Map;
  mutable std::map<unsigned, std::string> Operands;
  mutable bool GaveCode = false;
};

} // namespace mirfix
