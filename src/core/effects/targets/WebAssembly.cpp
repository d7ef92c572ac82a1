#include "effects/Conventions.h"

namespace mirfix {
namespace {

struct WebAssembly : Conventions {
  /// It only keeps the ARGUMENT instructions in order.
  MCRegister perhapsReserved(const MachineFunction &MF) const override {
    return registerNamed(MF, "ARGUMENTS");
  }
};

} // namespace

const Conventions &webAssemblyConventions() {
  static const WebAssembly Instance;
  return Instance;
}

} // namespace mirfix
