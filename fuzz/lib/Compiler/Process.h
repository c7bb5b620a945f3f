// Child processes that cannot take us down with them, or outlive us.

#ifndef WEIR_FUZZ_PROCESS_H
#define WEIR_FUZZ_PROCESS_H

#include "Support/MLIR.h"

namespace weir::fuzz {

/// A process in a group of its own, whose output goes to memory. It is killed,
/// with all that it has started, when this object goes or this process dies.
class Child {
public:
  /// Runs `body` in a copy of this process, with `input` as standard input.
  /// It is stopped if it writes a file of more than `maxBytes`.
  static llvm::Expected<std::unique_ptr<Child>>
  start(function_ref<int()> body, StringRef input = "",
        uint64_t maxBytes = ~uint64_t{0});
  Child(const Child &) = delete;
  ~Child();

  /// Its status, as `waitpid` gives it, once it has ended.
  std::optional<int> poll();
  /// The same, but waits for up to `seconds`.
  std::optional<int> wait(double seconds);
  void signal(int number) const;
  std::string readOutput() const;
  std::string readErrors(size_t from = 0) const;

private:
  Child() = default;

  int id = 0;
  std::array<int, 3> streams = {-1, -1, -1};
  /// The end of a pipe whose closing kills the group.
  int lifeline = -1;
  std::optional<int> status;
};

/// A body for a child, which becomes the program that `words` names. If that
/// cannot start, says why and gives 127.
int execute(ArrayRef<std::string> words);

struct Ending {
  enum Kind : uint8_t { Exited, Crashed, TimedOut, Flooded } kind;
  /// The exit code, or the signal.
  int code;
  std::string output, errors;
};

/// Runs `body` in a child, to its end or until it is cut off. It may write an
/// amount that grows with its input. It is an error if our own limit on the
/// size of files stops the child. One that is told to end gets a second try,
/// since a batch system tells all processes of a job.
llvm::Expected<Ending> runChild(function_ref<int()> body, StringRef input,
                                double seconds, size_t otherInputBytes = 0);

/// Whether `status` is that of a process that SIGINT or SIGTERM has ended.
bool wasToldToEnd(int status);

/// A temporary folder, which goes with this object.
class Scratch {
public:
  Scratch() = default;
  Scratch(const Scratch &) = delete;
  ~Scratch();

  llvm::Error create();
  uint64_t countBytes() const;
  /// Those of this process, from now on.
  void holdTemporaryFiles() const;
  /// Makes it the working folder of this process too.
  void enter() const;
  std::string operator/(const Twine &name) const {
    return (path + "/" + name).str();
  }

private:
  SmallString<0> path;
};

/// Seconds since 1970.
double getTime();

/// The signal that ended the child of a wrapper. Not positive if there is none.
int getReportedSignal(int exitCode);

} // namespace weir::fuzz

#endif // WEIR_FUZZ_PROCESS_H
