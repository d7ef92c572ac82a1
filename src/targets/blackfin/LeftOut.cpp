// Stands in for the target with a release of LLVM that it is not written for.

#include "mirfix/targets/Blackfin.h"

void mirfix::registerBlackfinTarget() {}
