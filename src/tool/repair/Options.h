// What to check in a file, and what to make of it.

#pragma once

#include "llc/Targets.h"
#include "mirfix/Check.h"

namespace mirfix {

struct FileOptions {
  enum Product { Nothing, RepairedText, ChangedText, Diff };

  CheckOptions Rules;
  TargetSpec Target;
  std::string Before; ///< The path of the dump from before the pass.
  Product Makes = Nothing;

  bool SafeOnly = false;
  bool AssumeStale = false;
  bool ExpandCopies = false;
  bool LowerVirtual = false;
  bool InferLiveness = false;
  bool VerifiesOutput = false;     ///< Read the result as llc does.
  bool SparesFailingTests = false; ///< They need their fault.

  bool repairs() const { return Makes != Nothing; }
};

} // namespace mirfix
