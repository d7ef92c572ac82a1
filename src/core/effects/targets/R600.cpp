#include "effects/Conventions.h"

namespace mirfix {
namespace {

struct R600 : Conventions {
  bool hasParallelBundles() const override { return true; }
};

} // namespace

const Conventions &r600Conventions() {
  static const R600 Instance;
  return Instance;
}

} // namespace mirfix
