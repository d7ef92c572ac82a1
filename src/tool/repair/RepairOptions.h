#pragma once

#include "mirfix/Check.h"

namespace mirfix {

struct RepairOptions {
  CheckOptions Rules;
  bool SafeOnly = false;
  bool AssumeStale = false;
  bool ExpandCopies = false;
  bool LowerVirtual = false;
};

} // namespace mirfix
