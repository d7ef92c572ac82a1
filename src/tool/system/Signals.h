// Puts off the signals that end a program, so that it can tidy up first.

#pragma once

#include <csignal>

namespace mirfix {

/// A signal that comes meanwhile takes effect when this is destroyed.
class HeldSignals {
public:
  HeldSignals() { mask(SIG_BLOCK, &Before); }
  HeldSignals(const HeldSignals &) = delete;
  ~HeldSignals() { sigprocmask(SIG_SETMASK, &Before, nullptr); }

  /// For a new process, which has nothing to tidy.
  static void release() { mask(SIG_UNBLOCK, nullptr); }

  static bool isOneWaiting() {
    sigset_t Waiting;
    sigpending(&Waiting);
    for (int Signal : Ending)
      if (struct sigaction Action; sigismember(&Waiting, Signal) &&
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

  sigset_t Before;
};

} // namespace mirfix
