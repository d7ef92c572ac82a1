#include "cli/Invocation.h"

#include <csignal>
#include <cstdio>
#include <cstdlib>

int main(int Count, char **Words) {
  // A file-size limit is a failed write, like a full disk.
  std::signal(SIGXFSZ, SIG_IGN);
  // A caller that ignores this would hide how a worker has ended.
  std::signal(SIGCHLD, SIG_DFL);
  auto Parsed = mirfix::parseArguments({Words + 1, Words + Count});
  auto *Asked = std::get_if<mirfix::Invocation>(&Parsed);
  int Status = Asked ? mirfix::run(std::move(*Asked))
                     : *std::get_if<mirfix::ExitCode>(&Parsed);
  // Destroying LLVM's thousands of options is a good part of a short run.
  std::fflush(stdout);
  std::_Exit(Status);
}
