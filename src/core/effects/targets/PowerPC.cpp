#include "effects/Conventions.h"

namespace mirfix {
namespace {

struct PowerPC : Conventions {
  /// No dump says whether a function uses the TOC pointer.
  MCRegister perhapsReserved(const MachineFunction &MF) const override {
    return registerNamed(MF, "R2");
  }
};

} // namespace

const Conventions &powerPCConventions() {
  static const PowerPC Instance;
  return Instance;
}

} // namespace mirfix
