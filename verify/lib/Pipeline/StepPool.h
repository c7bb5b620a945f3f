// Checks several steps at once, and gives their results in order.
//
// Dumps are parsed here, once each. A step is then checked in a forked process,
// which shares that IR for free. A crash or a hang so costs only its own step,
// and its memory goes back at once.

#ifndef WEIR_PIPELINE_STEPPOOL_H
#define WEIR_PIPELINE_STEPPOOL_H

#include "Pipeline/StepCheck.h"

#include <deque>

namespace weir {

class StepPool {
public:
  using Receiver = std::function<void(const PassStep &, StepResult &)>;

  /// With no `jobs`, steps are checked in this process. A step that takes more
  /// than `secondsPerStep` is ended, unless that is zero.
  StepPool(MLIRContext &context, StepOptions options, unsigned jobs,
           unsigned secondsPerStep, Receiver onResult)
      : context(context), options(std::move(options)), jobs(jobs),
        secondsPerStep(secondsPerStep), onResult(std::move(onResult)) {}
  StepPool(const StepPool &) = delete;

  /// The checker gives up by itself, with a reason, well before it is ended.
  static unsigned addGrace(double timeoutSeconds) {
    constexpr double kGrace = 2, kLongest = 1e6;
    return static_cast<unsigned>(std::min(timeoutSeconds + kGrace, kLongest));
  }

  /// Waits while all jobs are busy.
  void add(PassStep step);
  /// Waits for all steps.
  void finish();

private:
  struct Job {
    PassStep step;
    std::optional<StepResult> result;
    pid_t process = 0;
    /// A file without a name, to which the process writes its result.
    int output = -1;
  };

  void start(Job &job);
  void collect(Job &job, int status) const;
  /// Takes the results that are there, until at most `running` jobs are left.
  void drain(size_t running);

  MLIRContext &context;
  const StepOptions options;
  const unsigned jobs, secondsPerStep;
  Receiver onResult;
  std::deque<Job> queue;
  unsigned count = 0;
};

} // namespace weir

#endif // WEIR_PIPELINE_STEPPOOL_H
