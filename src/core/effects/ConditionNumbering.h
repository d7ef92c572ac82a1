// Takes a function's instructions in order, and gives each its condition.

#pragma once

#include "effects/Conventions.h"

namespace mirfix {

class ConditionNumbering {
public:
  explicit ConditionNumbering(const Conventions &Target) : Target(Target) {}

  void startBlock() { Open.clear(); }
  Condition next(const MachineInstr &MI);

private:
  struct Test {
    Register Reg;
    unsigned Code;
    bool OfNewValue; ///< Of what its own packet writes.
    unsigned Number;
  };

  Condition conditionOf(const MachineInstr &MI);
  void endPacket(const MachineInstr &Last);

  const Conventions &Target;
  SmallVector<Test, 8> Open;
  unsigned Count = 0;
};

} // namespace mirfix
