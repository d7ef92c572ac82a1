#include "system/Workers.h"

#include "support/Format.h"
#include "system/Programs.h"
#include "system/Signals.h"

#include "llvm/ADT/SmallString.h"

#include <chrono>
#include <list>
#include <poll.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

namespace mirfix {
namespace {

using Clock = std::chrono::steady_clock;
using IndexedTask = llvm::function_ref<std::string(size_t)>;

/// Shared with the parent, so that it survives the worker's death.
struct SharedStatus {
  char Activity[1024];
  char FatalError[1024];
};

/// Comes before each value that a worker sends.
struct Envelope {
  size_t Size;
  size_t IsResult; ///< Otherwise it is a checkpoint.
};

SharedStatus *ThisStatus = nullptr;
int ParentSocket = -1;

template <size_t N> void store(char (&Field)[N], StringRef Text) {
  Text = Text.take_front(N - 1);
  *llvm::copy(Text, Field) = '\0';
}

void onFatalError(void *, const char *Reason, bool) {
  store(ThisStatus->FatalError, StringRef(Reason).trim());
  _exit(1);
}

/// Does the tasks that the parent names, until that kills it.
[[noreturn]] void serve(IndexedTask Task, SharedStatus *Shared, int Socket) {
  close(std::exchange(ParentSocket, Socket));
  ThisStatus = Shared;
  HeldSignals::release();
  llvm::remove_fatal_error_handler();
  llvm::install_fatal_error_handler(onFatalError);
  // A host's handlers, such as a test runner's, must not speak for the worker.
  for (int Signal : {SIGSEGV, SIGABRT, SIGILL, SIGBUS, SIGFPE})
    std::signal(Signal, SIG_DFL);
  for (size_t Index; read(Socket, &Index, sizeof(Index)) > 0;) {
    setActivity("");
    detail::sendToParent(Task(Index), /*IsResult=*/true);
  }
  _exit(1);
}

/// The parent's side of a process.
class Worker {
public:
  Worker() = default;
  Worker(const Worker &) = delete;
  ~Worker() {
    stop();
    close(Socket);
    if (Shared != MAP_FAILED)
      munmap(Shared, sizeof(SharedStatus));
  }

  std::error_code start(IndexedTask Task) {
    Shared = static_cast<SharedStatus *>(
        mmap(nullptr, sizeof(SharedStatus), PROT_READ | PROT_WRITE,
             MAP_SHARED | MAP_ANONYMOUS, -1, 0));
    int Ends[2], Parent = getpid();
    if (Shared == MAP_FAILED ||
        socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, Ends))
      return llvm::errnoAsErrorCode();
    Socket = Ends[0];
    Process = fork();
    std::error_code Code = llvm::errnoAsErrorCode();
    if (Process == 0) {
      dieWith(Parent);
      close(Socket);
      serve(Task, Shared, Ends[1]);
    }
    close(Ends[1]);
    return Process < 0 ? Code : std::error_code();
  }

  void assign(size_t Task) {
    Index = Task;
    ++NumTasks;
    Since = Clock::now();
    send(Socket, &Index, sizeof(Index), MSG_NOSIGNAL);
  }

  /// Gives the result once the task is over.
  std::optional<WorkerResult<std::string>> advance(bool IsReadable,
                                                   unsigned Seconds) {
    char Chunk[65536];
    ssize_t Size = IsReadable ? read(Socket, Chunk, sizeof(Chunk)) : 0;
    Received.append(Chunk, std::max<ssize_t>(Size, 0));
    if (takeValues())
      return WorkerResult<std::string>{std::exchange(Last, {}), {}};
    if (IsReadable && Size <= 0)
      return failed(describeDeath(stop()));
    if (Seconds && Clock::now() - Since > std::chrono::seconds(Seconds))
      return failed("did not finish in " + counted(Seconds, "second"));
    return std::nullopt;
  }

  int Socket = -1;
  size_t Index = 0;
  unsigned NumTasks = 0;

private:
  /// Returns whether the result has come.
  bool takeValues() {
    Envelope Head{};
    for (StringRef Rest = Received;
         unpack(Rest, Head) && Head.Size <= Rest.size(); Rest = Received) {
      Last = Rest.take_front(Head.Size);
      Received.erase(0, sizeof(Head) + Head.Size);
      if (Head.IsResult)
        return true;
    }
    return false;
  }

  /// Returns the status that the process ended with.
  int stop() {
    int Status = 0;
    if (Process > 0) {
      kill(Process, SIGKILL);
      waitpid(std::exchange(Process, -1), &Status, 0);
    }
    return Status;
  }

  std::string describeDeath(int Status) const {
    if (Shared->FatalError[0])
      return formatted("stopped with LLVM's error '{}'", Shared->FatalError);
    return WIFSIGNALED(Status)
               ? formatted("crashed ({})", strsignal(WTERMSIG(Status)))
               : "stopped";
  }

  WorkerResult<std::string> failed(std::string How) {
    stop();
    if (Shared->Activity[0])
      How += formatted(" while {}", Shared->Activity);
    return {std::move(Last), std::move(How)};
  }

  pid_t Process = -1;
  SharedStatus *Shared = static_cast<SharedStatus *>(MAP_FAILED);
  Clock::time_point Since;
  std::string Received, Last;
};

} // namespace

void detail::runWorkers(
    size_t Count, WorkerLimits Limits, IndexedTask Task,
    llvm::function_ref<void(size_t, WorkerResult<StringRef>)> Done) {
  std::list<Worker> Running;
  for (size_t Next = 0;
       (Next < Count || !Running.empty()) && !HeldSignals::isOneWaiting();) {
    for (; Next < Count && Running.size() < Limits.Jobs; ++Next) {
      std::error_code Code = Running.emplace_back().start(Task);
      if (!Code) {
        Running.back().assign(Next);
        continue;
      }
      Running.pop_back();
      if (!Running.empty())
        break; // Out of processes or descriptors: wait for one to end.
      Done(Next, {{}, "could not start: " + Code.message()});
    }

    std::vector<pollfd> Sockets;
    Sockets.reserve(Running.size());
    for (const Worker &Each : Running)
      Sockets.push_back({Each.Socket, POLLIN, 0});
    poll(Sockets.data(), Sockets.size(), /*timeout=*/Sockets.empty() ? 0 : 100);

    auto Each = Running.begin();
    for (const pollfd &Socket : Sockets) {
      auto Current = Each++;
      auto Result = Current->advance(Socket.revents, Limits.Seconds);
      if (!Result)
        continue;
      size_t Index = Current->Index;
      if (Next < Count && Result->Failure.empty() &&
          Current->NumTasks < Limits.TasksPerWorker)
        Current->assign(Next++);
      else
        Running.erase(Current);
      Done(Index, {Result->Value, Result->Failure});
    }
  }
}

void setActivity(const llvm::Twine &Activity) {
  llvm::SmallString<128> Buffer;
  if (ThisStatus)
    store(ThisStatus->Activity, Activity.toStringRef(Buffer));
}

void detail::sendToParent(StringRef Packed, bool IsResult) {
  Envelope Head{Packed.size(), IsResult};
  if (ThisStatus)
    llvm::raw_fd_ostream(ParentSocket, /*shouldClose=*/false)
            .write(reinterpret_cast<const char *>(&Head), sizeof(Head))
        << Packed;
}

} // namespace mirfix
