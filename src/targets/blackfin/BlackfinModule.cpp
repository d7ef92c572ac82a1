// Registers the target when `llc -load` opens bfin.so. Only the module has this
// file: a linker drops a static constructor that sits unreferenced in an
// archive.

#include "mirfix/targets/Blackfin.h"

[[gnu::constructor]] static void registerOnLoad() {
  mirfix::registerBlackfinTarget();
}
