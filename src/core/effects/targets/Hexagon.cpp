#include "effects/Conventions.h"

namespace mirfix {
namespace {

struct Hexagon : Conventions {
  bool hasParallelBundles() const override { return true; }
};

} // namespace

const Conventions &hexagonConventions() {
  static const Hexagon Own;
  return Own;
}

} // namespace mirfix
