#include "Pipeline/StepPool.h"

#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Signals.h"

#include <csignal>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>

namespace weir {

void StepPool::start(Job &job) {
  job.output = memfd_create("step", MFD_CLOEXEC);
  job.process = job.output < 0 ? -1 : fork();
  if (job.process < 0) {
    job.result = makeUnknownStep("no process could be started for it: " +
                                 llvm::errnoAsErrorCode().message());
    close(job.output);
  }
  if (job.process != 0)
    return;
  // The handlers would remove the files of the parent.
  llvm::sys::unregisterHandlers();
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  alarm(secondsPerStep);
  llvm::raw_fd_ostream output(job.output, /*shouldClose=*/false);
  auto start = std::chrono::steady_clock::now();
  StepResult result = checkStep(job.step, count, options);
  result.seconds =
      std::chrono::duration<double>(std::chrono::steady_clock::now() - start)
          .count();
  output << toJSON(result);
  output.flush();
  _exit(0);
}

void StepPool::collect(Job &job, int status) const {
  auto text = llvm::MemoryBuffer::getOpenFileSlice(
      job.output, "step", lseek(job.output, 0, SEEK_END), 0);
  close(job.output);
  if (text && status == 0)
    job.result = llvm::expectedToOptional(
        llvm::json::parse<StepResult>((*text)->getBuffer()));
  if (job.result)
    return;
  int signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
  job.result = signal == SIGALRM ? makeUnknownStep("time ran out")
               : signal
                   ? makeUnknownStep(Twine("its check ended by a signal: ") +
                                     strsignal(signal))
                   : makeUnknownStep("its check gave no result");
}

void StepPool::drain(size_t running) {
  while (true) {
    size_t busy = 0;
    for (Job &job : queue) {
      if (int status = 0;
          !job.result && waitpid(job.process, &status, WNOHANG) != 0)
        collect(job, status);
      busy += !job.result;
    }
    for (; !queue.empty() && queue.front().result; queue.pop_front())
      onResult(queue.front().step, *queue.front().result);
    if (busy <= running)
      return;
    // To wait for any child would take the compiler's status too.
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
}

void StepPool::add(PassStep step) {
  ++count;
  Job job{std::move(step)};
  if (job.step.status == PassStep::OutOfScope) {
    job.result = {.reason = job.step.reason};
  } else if (job.step.status == PassStep::Lost) {
    job.result = makeUnknownStep(job.step.reason);
  } else if (std::optional<std::string> error =
                 parseStep(context, job.step, options)) {
    job.result = makeUnknownStep(*error);
  } else if (jobs == 0) {
    job.result = checkStep(job.step, count, options);
  } else {
    drain(jobs - 1);
    start(job);
  }
  // Dumps are freed once no later step needs them.
  job.step.before = job.step.after = {};
  queue.push_back(std::move(job));
  drain(jobs);
}

void StepPool::finish() { drain(0); }

} // namespace weir
