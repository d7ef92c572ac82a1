#include "effects/Conventions.h"

namespace mirfix {
namespace {

struct Blackfin : Conventions {
  bool hasParallelBundles() const override { return true; }
};

} // namespace

const Conventions &blackfinConventions() {
  static const Blackfin Own;
  return Own;
}

} // namespace mirfix
