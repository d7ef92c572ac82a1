// Puts off the signals that end a program, so that it can tidy up first.

#pragma once

#include <csignal>
#include <utility>

namespace mirfix {

/// A signal that comes meanwhile takes effect when this is destroyed.
class HeldSignals {
public:
  HeldSignals() : Outer(std::exchange(Innermost, this)) {
    mask(SIG_BLOCK, &Before);
  }
  HeldSignals(const HeldSignals &) = delete;
  ~HeldSignals() {
    Innermost = Outer;
    sigprocmask(SIG_SETMASK, &Before, nullptr);
  }

  /// For a new process, which has nothing to tidy.
  static void release() {
    Innermost = nullptr;
    mask(SIG_UNBLOCK, nullptr);
  }

  /// One that the caller of mirfix has blocked or ignores does not count.
  static bool isOneWaiting() {
    if (!Innermost)
      return false;
    sigset_t Waiting;
    sigpending(&Waiting);
    for (int Signal : Ending)
      if (struct sigaction Action; sigismember(&Waiting, Signal) &&
                                   !sigismember(&Innermost->Before, Signal) &&
                                   !sigaction(Signal, nullptr, &Action) &&
                                   Action.sa_handler != SIG_IGN)
        return true;
    return false;
  }

private:
  static constexpr int Ending[] = {SIGHUP,  SIGINT,  SIGQUIT,
                                   SIGTERM, SIGALRM, SIGXCPU};

  static void mask(int How, sigset_t *Old) {
    sigset_t Set;
    sigemptyset(&Set);
    for (int Signal : Ending)
      sigaddset(&Set, Signal);
    sigprocmask(How, &Set, Old);
  }

  static inline const HeldSignals *Innermost = nullptr;
  const HeldSignals *Outer;
  sigset_t Before;
};

} // namespace mirfix
