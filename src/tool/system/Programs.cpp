#include "system/Programs.h"

#include "support/Format.h"
#include "system/Signals.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

namespace mirfix {

[[noreturn]] static void become(ArrayRef<std::string> Words, int Pipe,
                                int Parent) {
  setpgid(0, 0);
  dieWith(Parent);
  HeldSignals::release();
  dup2(Pipe, STDOUT_FILENO);
  dup2(Pipe, STDERR_FILENO);
  dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
  std::vector<char *> Arguments;
  for (const std::string &Word : Words)
    Arguments.push_back(const_cast<char *>(Word.c_str()));
  Arguments.push_back(nullptr);
  execvp(Arguments[0], Arguments.data());
  llvm::errs() << formatted("error: cannot run '{}': {}\n", Words[0],
                            llvm::errnoAsErrorCode().message());
  _exit(127);
}

/// Waits briefly for output. Returns false once the pipe is closed.
static bool collect(int Pipe, std::string &Printed) {
  pollfd Waiting{Pipe, POLLIN, 0};
  if (poll(&Waiting, 1, /*timeout=*/100) <= 0)
    return true;
  char Chunk[65536];
  ssize_t Size = read(Pipe, Chunk, sizeof(Chunk));
  Printed.append(Chunk, std::max<ssize_t>(Size, 0));
  return Size > 0;
}

ProgramResult runProgram(ArrayRef<std::string> Words, unsigned Seconds,
                         llvm::function_ref<bool()> GoesOn) {
  using Clock = std::chrono::steady_clock;
  ProgramResult Result;
  int Ends[2] = {-1, -1}, Parent = getpid();
  pid_t Process = pipe2(Ends, O_CLOEXEC) ? -1 : fork();
  if (Process == 0)
    become(Words, Ends[1], Parent);
  if (Process < 0)
    Result.Trouble = llvm::errnoAsErrorCode().message();
  close(Ends[1]);
  if (Process > 0) {
    setpgid(Process, Process);
    auto Due = Clock::now() + std::chrono::seconds(Seconds);
    while (!Result.WasStopped && collect(Ends[0], Result.Printed))
      Result.WasStopped =
          (Seconds && Clock::now() > Due) || (GoesOn && !GoesOn());
    if (Result.WasStopped)
      kill(-Process, SIGKILL);
    int Status = 0;
    waitpid(Process, &Status, 0);
    if (WIFEXITED(Status))
      Result.Status = WEXITSTATUS(Status);
    else
      Result.Trouble = Result.WasStopped ? "it did not finish in time"
                                         : strsignal(WTERMSIG(Status));
  }
  close(Ends[0]);
  return Result;
}

std::string reasonIn(const ProgramResult &Run) {
  for (StringRef Line : llvm::split(Run.Printed, '\n'))
    if (Line.contains_insensitive("error"))
      return Line.trim().str();
  if (!Run.Trouble.empty())
    return Run.Trouble;
  StringRef First = StringRef(Run.Printed).split('\n').first.trim();
  return First.empty() ? formatted("exit status {}", Run.Status) : First.str();
}

void dieWith(int Parent) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != Parent)
    _exit(1);
}

std::string ownProgram() {
  return llvm::sys::fs::getMainExecutable("mirfix", nullptr);
}

} // namespace mirfix
