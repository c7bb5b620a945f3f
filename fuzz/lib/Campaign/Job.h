// One fuzzing process of a campaign, restarted after each crash.
// libFuzzer, ASan and the allocator all keep memory, so a process is also
// renewed now and then.

#ifndef WEIR_FUZZ_JOB_H
#define WEIR_FUZZ_JOB_H

#include "Campaign/Campaign.h"

namespace weir::fuzz {

/// How the lines start with which a libFuzzer target tells its job what a tool
/// did with each program. The last two go on with the refusal's message.
constexpr StringLiteral kTestedLine = "weir-fuzz: tested",
                        kRefusedLine = "weir-fuzz: refused: ",
                        kWrongCallLine = "weir-fuzz: wrong call: ";
/// What may follow kTestedLine, for a source program.
constexpr StringLiteral kDecidedWord = " decided", kChangedWord = " changed",
                        kFailedWord = " failed";

/// What a tool did with the programs that it got.
struct Answers {
  uint64_t tested = 0, refused = 0, decided = 0, changed = 0, failed = 0;
  std::string firstRefusal;
  /// When the last one came.
  double time = 0;
  /// Whether it has had all of the corpus and the seeds.
  bool coverCorpus = false;
};

struct Progress {
  uint64_t programs = 0, edges = 0, features = 0, mebibytes = 0;
};

class Job {
public:
  Job(const CampaignOptions &options, std::string name, unsigned number,
      size_t maxLength, const Scratch &scratch, Answers &answers)
      : options(options), scratch(scratch), answers(answers),
        name(std::move(name)), seed(options.seed ? options.seed + number : 0),
        maxLength(maxLength), takesSeeds(number == 0) {}

  /// Reads the progress, files a crash, and starts the process if `secondsLeft`
  /// allows.
  llvm::Error advance(double secondsLeft);
  /// Asks the process to end, and kills it if it has been asked for too long.
  void interrupt();
  bool isRunning() const { return bool(child); }
  Progress getProgress() const;

private:
  llvm::Error start(double seconds);
  int runLibFuzzer(double seconds) const;
  llvm::Error finish(int status);
  void readLog();
  std::string getPath(StringRef extension) const;

  const CampaignOptions &options;
  const Scratch &scratch;
  Answers &answers;
  std::string name;
  unsigned seed;
  size_t maxLength, logOffset = 0;
  bool takesSeeds;
  std::unique_ptr<Child> child;
  std::optional<double> interruptedAt;
  /// When the process started, and how long the last one took for the corpus.
  double startedAt = 0, secondsToLoad = 0;
  uint64_t earlierPrograms = 0;
  Progress current;
};

} // namespace weir::fuzz

#endif // WEIR_FUZZ_JOB_H
