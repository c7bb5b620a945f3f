#include "Compiler/Process.h"

#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"

#include <csignal>
#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

namespace weir::fuzz {

static llvm::Error explainErrno() {
  return llvm::createStringError("cannot start a process: " +
                                 llvm::sys::StrError());
}

static uint64_t getFileSizeLimit() {
  rlimit limit = {RLIM_INFINITY, RLIM_INFINITY};
  getrlimit(RLIMIT_FSIZE, &limit);
  return limit.rlim_cur;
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
  errno = EFBIG; // A short write sets none.
  if (input.size() > getFileSizeLimit() ||
      pwrite(child->streams[0], input.data(), input.size(), 0) !=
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
  maxBytes = std::min(maxBytes, getFileSizeLimit());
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

std::optional<int> Child::wait(double seconds) {
  // libFuzzer owns the alarm, with which LLVM would wait. Without a descriptor,
  // as on an old kernel, `poll` only sleeps.
  pollfd process = {static_cast<int>(syscall(SYS_pidfd_open, id, 0)), POLLIN};
  for (double deadline = getTime() + seconds; !poll() && getTime() < deadline;)
    ::poll(&process, 1, /*timeout=*/5);
  close(process.fd);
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

int getReportedSignal(int exitCode) {
  // A shell reports a signal as 128 + N, and a Python launcher as -N.
  return std::min(exitCode - 128, 256 - exitCode);
}

static int getSignal(int status) {
  return WIFSIGNALED(status) ? WTERMSIG(status)
                             : getReportedSignal(WEXITSTATUS(status));
}

bool wasToldToEnd(int status) {
  return llvm::is_contained({SIGINT, SIGTERM}, getSignal(status));
}

static llvm::Expected<Ending> runOnce(function_ref<int()> body, StringRef input,
                                      double seconds, uint64_t maxBytes,
                                      bool mayRetry) {
  llvm::Expected<std::unique_ptr<Child>> started =
      Child::start(body, input, maxBytes);
  if (!started)
    return started.takeError();
  Child &child = **started;
  std::optional<int> status = child.wait(seconds);
  if (status && wasToldToEnd(*status) && mayRetry)
    return runOnce(body, input, seconds, maxBytes, /*mayRetry=*/false);
  Ending ending{Ending::TimedOut, 0, child.readOutput(), child.readErrors()};
  size_t written = std::max(ending.output.size(), ending.errors.size());
  // A wrapper may have written files of its own, and hides what stopped it.
  if (uint64_t limit = getFileSizeLimit();
      limit < maxBytes &&
      (written >= limit ||
       (status && *status &&
        (getSignal(*status) == SIGXFSZ ||
         StringRef(ending.errors).contains(strsignal(SIGXFSZ)) ||
         StringRef(ending.errors).contains(strerror(EFBIG))))))
    return llvm::createStringError(formatv(
        "a process cannot write its output: files are limited to {0} bytes; "
        "see ulimit -f",
        limit));
  if (status.value_or(0) && StringRef(ending.errors).contains(strerror(ENOSPC)))
    return llvm::createStringError(
        "a process cannot write its output: the disk is full");
  if (written >= maxBytes) {
    ending.kind = Ending::Flooded;
  } else if (status) {
    ending.kind = WIFEXITED(*status) ? Ending::Exited : Ending::Crashed;
    ending.code = WIFEXITED(*status) ? WEXITSTATUS(*status) : WTERMSIG(*status);
  }
  return ending;
}

llvm::Expected<Ending> runChild(function_ref<int()> body, StringRef input,
                                double seconds, size_t otherInputBytes) {
  return runOnce(body, input, seconds,
                 (16 << 20) + 64 * (input.size() + otherInputBytes),
                 /*mayRetry=*/true);
}

llvm::Error Scratch::create() {
  if (std::error_code error =
          llvm::sys::fs::createUniqueDirectory("weir-fuzz", path)) {
    path.clear();
    return llvm::createStringError("cannot make a temporary folder: " +
                                   error.message());
  }
  return llvm::errorCodeToError(llvm::sys::fs::make_absolute(path));
}

Scratch::~Scratch() {
  if (!path.empty())
    llvm::sys::fs::remove_directories(path);
}

uint64_t Scratch::countBytes() const {
  uint64_t bytes = 0;
  std::error_code error;
  for (llvm::sys::fs::directory_iterator entry(path, error), end;
       !error && entry != end; entry.increment(error))
    if (auto status = entry->status())
      bytes += status->getSize();
  return bytes;
}

void Scratch::holdTemporaryFiles() const {
  setenv("TMPDIR", std::string(path).c_str(), /*replace=*/1);
}

void Scratch::enter() const {
  holdTemporaryFiles();
  llvm::sys::fs::set_current_path(path);
}

double getTime() {
  return std::chrono::duration<double>(
             std::chrono::system_clock::now().time_since_epoch())
      .count();
}

} // namespace weir::fuzz
