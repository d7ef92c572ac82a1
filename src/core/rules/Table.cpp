#include "rules/Rule.h"

namespace mirfix {

// To add a rule, define it in a file of this folder and name it here.
#define MIRFIX_RULES(X)                                                        \
  X(EarlyKill)                                                                 \
  X(FalseDead)                                                                 \
  X(MissingLiveIn)                                                             \
  X(MissingInternal)                                                           \
  X(MissingUndef)                                                              \
  X(MissingImplicitDef)                                                        \
  X(MissingDef)                                                                \
  X(PartialDef)                                                                \
  X(UndefinedLane)                                                             \
  X(ClobberedValue)                                                            \
  X(UndefinedExtension)                                                        \
  X(ChangedProducer)                                                           \
  X(DroppedOperand)                                                            \
  X(UnknownValue)                                                              \
  X(UnloweredSubreg)                                                           \
  X(MalformedSubreg)                                                           \
  X(MissingSuccessor)                                                          \
  X(BrokenSSA)                                                                 \
  X(MisplacedFlag)                                                             \
  X(InvalidLiveIn)                                                             \
  X(PartlyClobbered)                                                           \
  X(BundleFlags)                                                               \
  X(StaleLiveIn)                                                               \
  X(PredicatedDef)                                                             \
  X(ThisReturn)

#define MIRFIX_DECLARE(Name) extern const Rule Name;
MIRFIX_RULES(MIRFIX_DECLARE) // NOLINT(readability-redundant-declaration)

ArrayRef<const Rule *> allRules() {
#define MIRFIX_ADDRESS(Name) &(Name),
  static const Rule *const Table[] = {MIRFIX_RULES(MIRFIX_ADDRESS)};
  return Table;
}

const Rule *findRule(StringRef Name) {
  const auto *Found = llvm::find_if(
      allRules(), [&](const Rule *Each) { return Each->Name == Name; });
  return Found == allRules().end() ? nullptr : *Found;
}

bool isEnabled(const Rule &Asked, const CheckOptions &Options) {
  return !llvm::is_contained(Options.DisabledRules, Asked.Name) &&
         (Asked.Level != Severity::Pedantic || Options.Pedantic);
}

} // namespace mirfix
