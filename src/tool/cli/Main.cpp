#include "cli/Invocation.h"

#include <csignal>
#include <malloc.h>

int main(int Count, char **Words) {
  // A file-size limit is a failed write, like a full disk.
  std::signal(SIGXFSZ, SIG_IGN);
  // A caller that ignores this would hide how a worker has ended.
  std::signal(SIGCHLD, SIG_DFL);
#ifdef __GLIBC__
  // Otherwise each function's pages go back to the kernel, and fault again.
  mallopt(M_TRIM_THRESHOLD, 64 << 20);
  mallopt(M_MMAP_THRESHOLD, 4 << 20);
#endif
  mirfix::Invocation Asked;
  auto Early = mirfix::parseArguments({Words + 1, Words + Count}, Asked);
  int Status = Early ? *Early : mirfix::run(std::move(Asked));
  // Destroying LLVM's thousands of options is a good part of a short run.
  std::fflush(stdout);
  std::_Exit(Status);
}
