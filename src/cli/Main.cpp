#include "mirfix/cli/Invocation.h"

#include <csignal>

int main(int Count, char **Words) {
  // A file-size limit is a failed write, like a full disk.
  std::signal(SIGXFSZ, SIG_IGN);
  auto Parsed = mirfix::parseArguments({Words + 1, Words + Count});
  if (auto *Asked = std::get_if<mirfix::Invocation>(&Parsed))
    return mirfix::run(std::move(*Asked));
  return *std::get_if<mirfix::ExitCode>(&Parsed);
}
