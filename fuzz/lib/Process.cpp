#include "Process.h"

#include "llvm/Support/Errno.h"

#include <csignal>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>

namespace weir::fuzz {

static llvm::Error explainErrno() {
  return llvm::createStringError("cannot start a process: " +
                                 llvm::sys::StrError());
}

/// Has the kernel kill our group once the other end of a pipe is closed. A
/// parent-death signal would not reach what a wrapper script has started.
static void dieWithPipe(int readEnd) {
  fcntl(readEnd, F_SETFD, 0);
  fcntl(readEnd, F_SETOWN, -getpid());
  fcntl(readEnd, F_SETSIG, SIGKILL);
  fcntl(readEnd, F_SETFL, O_ASYNC);
}

llvm::Expected<std::unique_ptr<Child>>
Child::start(function_ref<int()> body, StringRef input, uint64_t maxBytes) {
  std::unique_ptr<Child> child(new Child);
  for (int &stream : child->streams)
    if ((stream = memfd_create("weir", MFD_CLOEXEC)) < 0)
      return explainErrno();
  if (pwrite(child->streams[0], input.data(), input.size(), 0) !=
      std::ssize(input))
    return explainErrno();
  std::array<int, 2> ends;
  if (pipe2(ends.data(), O_CLOEXEC))
    return explainErrno();
  child->lifeline = ends[1];
  llvm::outs().flush();
  int id = fork();
  if (id)
    close(ends[0]);
  if (id < 0)
    return explainErrno();
  // Both sides do this, since either may run first.
  setpgid(id, id);
  child->id = id;
  if (id)
    return child;

  dieWithPipe(ends[0]);
  close(ends[1]);
  for (int number : {SIGINT, SIGTERM, SIGXFSZ, SIGABRT, SIGSEGV})
    std::signal(number, SIG_DFL);
  const rlimit noCore = {0, 0}, size = {maxBytes, maxBytes};
  setrlimit(RLIMIT_CORE, &noCore);
  setrlimit(RLIMIT_FSIZE, &size);
  for (auto [number, stream] : llvm::enumerate(child->streams))
    dup2(stream, static_cast<int>(number));
  int code = body();
  llvm::outs().flush();
  _exit(code);
}

Child::~Child() {
  signal(SIGKILL);
  if (id && !status)
    llvm::sys::RetryAfterSignal(-1, waitpid, id, nullptr, 0);
  for (int stream : streams)
    close(stream);
  close(lifeline);
}

std::optional<int> Child::poll() {
  if (int ended = 0; !status && waitpid(id, &ended, WNOHANG) == id)
    status = ended;
  return status;
}

void Child::signal(int number) const {
  if (id)
    kill(-id, number);
}

static std::string readStream(int stream, size_t from) {
  std::string text;
  std::array<char, 1 << 14> chunk;
  for (ssize_t count;
       (count = pread(stream, chunk.data(), chunk.size(),
                      static_cast<off_t>(from + text.size()))) > 0;)
    text.append(chunk.data(), count);
  return text;
}

std::string Child::readOutput() const { return readStream(streams[1], 0); }
std::string Child::readErrors(size_t from) const {
  return readStream(streams[2], from);
}

int execute(ArrayRef<std::string> words) {
  std::vector<char *> arguments;
  for (const std::string &word : words)
    arguments.push_back(const_cast<char *>(word.c_str()));
  arguments.push_back(nullptr);
  execv(arguments[0], arguments.data());
  int problem = errno;
  llvm::errs() << "cannot run " << words[0] << ": ";
  if (problem == ENOEXEC)
    llvm::errs() << "it is not a binary for this machine, and has no #! line\n";
  else if (problem == ENOENT && !access(arguments[0], F_OK))
    llvm::errs() << "its interpreter is missing, or its #! line ends in CRLF\n";
  else
    llvm::errs() << llvm::sys::StrError(problem) << '\n';
  return 127;
}

llvm::Expected<Ending> runChild(function_ref<int()> body, StringRef input,
                                double seconds) {
  uint64_t maxBytes = (16 << 20) + 64 * input.size();
  llvm::Expected<std::unique_ptr<Child>> started =
      Child::start(body, input, maxBytes);
  if (!started)
    return started.takeError();
  Child &child = **started;
  // libFuzzer owns the alarm, with which LLVM would wait.
  for (double deadline = getTime() + seconds;
       !child.poll() && getTime() < deadline;)
    std::this_thread::sleep_for(std::chrono::microseconds(500));
  std::optional<int> status = child.poll();
  Ending ending{Ending::TimedOut, 0, child.readOutput(), child.readErrors()};
  if (std::max(ending.output.size(), ending.errors.size()) >= maxBytes) {
    ending.kind = Ending::Flooded;
  } else if (status) {
    ending.kind = WIFEXITED(*status) ? Ending::Exited : Ending::Crashed;
    ending.code = WIFEXITED(*status) ? WEXITSTATUS(*status) : WTERMSIG(*status);
  }
  return ending;
}

double getTime() {
  return std::chrono::duration<double>(
             std::chrono::system_clock::now().time_since_epoch())
      .count();
}

} // namespace weir::fuzz
