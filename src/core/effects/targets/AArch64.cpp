#include "effects/Conventions.h"

namespace mirfix {
namespace {

struct AArch64 : Conventions {
  MCRegister thisReturnRegister(const MachineFunction &MF) const override {
    return registerNamed(MF, "X0");
  }
};

} // namespace

const Conventions &aarch64Conventions() {
  static const AArch64 Own;
  return Own;
}

} // namespace mirfix
