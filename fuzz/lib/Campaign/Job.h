// One libFuzzer process of a campaign, restarted after each crash.

#ifndef WEIR_FUZZ_JOB_H
#define WEIR_FUZZ_JOB_H

#include "Campaign/Campaign.h"

namespace weir::fuzz {

struct Progress {
  uint64_t programs = 0, edges = 0, features = 0, mebibytes = 0;
};

class Job {
public:
  Job(const CampaignOptions &options, std::string name, unsigned number,
      size_t maxLength)
      : options(options), name(std::move(name)),
        seed(options.seed ? options.seed + number : 0), maxLength(maxLength) {}

  /// Reads the progress, files a crash, and starts the process if `secondsLeft`
  /// allows.
  llvm::Error advance(double secondsLeft);
  /// Asks the process to end.
  void interrupt();
  bool isRunning() const { return bool(child); }
  Progress getProgress() const;

private:
  llvm::Error start(double seconds);
  llvm::Error finish(int status);
  void readLog();
  std::string getPath(StringRef extension) const;

  const CampaignOptions &options;
  std::string name;
  unsigned seed;
  size_t maxLength, logOffset = 0;
  std::unique_ptr<Child> child;
  bool isInterrupted = false;
  uint64_t earlierPrograms = 0;
  Progress current;
};

} // namespace weir::fuzz

#endif // WEIR_FUZZ_JOB_H
