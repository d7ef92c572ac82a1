#include "system/Workers.h"

#include "support/Format.h"
#include "system/Archive.h"
#include "system/Programs.h"
#include "system/Signals.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/ErrorHandling.h"

#include <chrono>
#include <fcntl.h>
#include <list>
#include <poll.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

namespace mirfix {
namespace {

using Clock = std::chrono::steady_clock;

/// Shared with the parent, so that it survives the worker's death.
struct LastWords {
  char Activity[1024];
  char FatalError[1024];
  bool Returned;
};

struct Worker {
  size_t Index;
  pid_t Process;
  int Pipe;
  LastWords *Words;
  std::string Received;
  Clock::time_point Start = Clock::now();
  bool IsLate = false;
};

LastWords *OwnWords = nullptr;
int OwnPipe = -1;

template <size_t N> void store(char (&Field)[N], StringRef Text) {
  Text = Text.take_front(N - 1);
  *llvm::copy(Text, Field) = '\0';
}

void onFatalError(void *, const char *Reason, bool) {
  store(OwnWords->FatalError, StringRef(Reason).trim());
  _exit(1);
}

[[noreturn]] void work(llvm::function_ref<std::string()> Task, LastWords *Words,
                       int Pipe) {
  HeldSignals::release();
  OwnWords = Words;
  OwnPipe = Pipe;
  llvm::remove_fatal_error_handler();
  llvm::install_fatal_error_handler(onFatalError);
  // A host's handlers, such as a test runner's, must not speak for the worker.
  for (int Signal : {SIGSEGV, SIGABRT, SIGILL, SIGBUS, SIGFPE})
    std::signal(Signal, SIG_DFL);

  returnEarly(Task());
}

Expected<Worker> start(size_t Index, llvm::function_ref<std::string()> Task) {
  void *Shared = mmap(nullptr, sizeof(LastWords), PROT_READ | PROT_WRITE,
                      MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  int Ends[2];
  if (Shared == MAP_FAILED || pipe2(Ends, O_CLOEXEC) != 0)
    return llvm::errorCodeToError(llvm::errnoAsErrorCode());
  auto *Words = static_cast<LastWords *>(Shared);
  pid_t Parent = getpid(), Process = fork();
  std::error_code Code = llvm::errnoAsErrorCode();
  if (Process == 0) {
    dieWith(Parent);
    close(Ends[0]);
    close(OwnPipe);
    work(Task, Words, Ends[1]);
  }
  close(Ends[1]);
  if (Process < 0) {
    close(Ends[0]);
    return llvm::errorCodeToError(Code);
  }
  return Worker{Index, Process, Ends[0], Words, {}};
}

std::string lastMessage(StringRef Received) {
  StringRef Last;
  while (Received.size() >= sizeof(size_t)) {
    size_t Size = 0;
    unpack(Received, Size);
    if (Size > Received.size())
      break;
    Last = Received.take_front(Size);
    Received = Received.drop_front(Size);
  }
  return Last.str();
}

std::string describeFailure(const Worker &Ended, int Status, unsigned Seconds) {
  const LastWords &Words = *Ended.Words;
  std::string Text = "stopped";
  if (Words.FatalError[0])
    Text = formatted("stopped with LLVM's error '{}'", Words.FatalError);
  else if (Ended.IsLate)
    Text = "did not finish in " + counted(Seconds, "second");
  else if (WIFSIGNALED(Status))
    Text = formatted("crashed ({})", strsignal(WTERMSIG(Status)));
  if (Words.Activity[0])
    Text += formatted(" while {}", Words.Activity);
  return Text;
}

WorkerResult finish(const Worker &Ended, unsigned Seconds) {
  int Status = 0;
  close(Ended.Pipe);
  waitpid(Ended.Process, &Status, 0);
  WorkerResult Result{lastMessage(Ended.Received), {}};
  if (!Ended.Words->Returned)
    Result.Failure = describeFailure(Ended, Status, Seconds);
  munmap(Ended.Words, sizeof(LastWords));
  return Result;
}

/// Returns false once the worker has closed its pipe.
bool receive(Worker &From) {
  char Chunk[65536];
  ssize_t Size = read(From.Pipe, Chunk, sizeof(Chunk));
  if (Size > 0)
    From.Received.append(Chunk, Size);
  return Size > 0 || (Size < 0 && errno == EINTR);
}

} // namespace

void runWorkers(size_t Count, WorkerLimits Limits,
                llvm::function_ref<std::string(size_t)> Task,
                llvm::function_ref<void(size_t, WorkerResult)> Done) {
  std::list<Worker> Running;
  for (size_t Next = 0; Next < Count || !Running.empty();) {
    for (; Next < Count && Running.size() < Limits.Jobs; ++Next) {
      auto Started = start(Next, [&] { return Task(Next); });
      if (Started) {
        Running.push_back(std::move(*Started));
        continue;
      }
      std::string Reason = toString(Started.takeError());
      if (!Running.empty())
        break; // Out of processes or descriptors: wait for one to end.
      Done(Next, {{}, "could not start: " + Reason});
    }

    std::vector<pollfd> Pipes;
    Pipes.reserve(Running.size());
    bool IsEnding = HeldSignals::isOneWaiting();
    if (IsEnding)
      Next = Count;
    for (Worker &Each : Running) {
      Each.IsLate = Limits.Seconds && Clock::now() - Each.Start >
                                          std::chrono::seconds(Limits.Seconds);
      if (Each.IsLate || IsEnding)
        kill(Each.Process, SIGKILL);
      Pipes.push_back({Each.Pipe, POLLIN, 0});
    }
    poll(Pipes.data(), Pipes.size(), /*timeout=*/Pipes.empty() ? 0 : 100);

    auto Each = Running.begin();
    for (const pollfd &Pipe : Pipes) {
      if (!Pipe.revents || receive(*Each)) {
        ++Each;
        continue;
      }
      Done(Each->Index, finish(*Each, Limits.Seconds));
      Each = Running.erase(Each);
    }
  }
}

WorkerResult runWorker(llvm::function_ref<std::string()> Task,
                       unsigned Seconds) {
  WorkerResult Only;
  runWorkers(
      1, {1, Seconds}, [&](size_t) { return Task(); },
      [&](size_t, WorkerResult Result) { Only = std::move(Result); });
  return Only;
}

bool isInsideTask() { return OwnWords; }

void setActivity(const llvm::Twine &Activity) {
  llvm::SmallString<128> Buffer;
  if (OwnWords)
    store(OwnWords->Activity, Activity.toStringRef(Buffer));
}

void checkpoint(StringRef Value) {
  if (OwnPipe < 0)
    return;
  llvm::raw_fd_ostream(OwnPipe, /*shouldClose=*/false)
      << packed(Value.size()) << Value;
}

void returnEarly(StringRef Value) {
  checkpoint(Value);
  OwnWords->Returned = true;
  _exit(0);
}

} // namespace mirfix
