// Runs a libFuzzer target for a while, and keeps what it finds in a folder.

#ifndef WEIR_FUZZ_CAMPAIGN_H
#define WEIR_FUZZ_CAMPAIGN_H

#include "Targets/Targets.h"

namespace weir::fuzz {

struct CampaignOptions {
  std::string folder;
  Subject subject;
  /// The libFuzzer executable of the target.
  std::string executable;
  /// Folders of programs to start from. They are only read.
  std::vector<std::string> seedFolders;
  unsigned seconds, jobs, seed;
  /// For each finding.
  unsigned reduceSeconds;
  /// How many source programs are tested at once.
  unsigned batchSize = 1;
  /// Whether a source program that gives right numbers passes unchecked.
  bool needsSymptom = false;
  /// How long a libFuzzer process lives, at least.
  unsigned renewSeconds = 600;

  std::string getCorpus() const {
    return formatv("{0}/corpus/{1}", folder, subject.target->name);
  }
};

struct CampaignResult {
  uint64_t programs = 0;
  double start = 0, seconds = 0;
  /// Of source programs: how many were tested, and how many of those the
  /// checker decided, the passes changed, and had a failure.
  uint64_t tested = 0, decided = 0, changed = 0, failed = 0;
  /// The folders that no other run has reported, or will.
  std::vector<std::string> newFindings;
  /// Not empty if the tool was tested on no program, and then says why.
  std::string whyUntested;
};

/// As libFuzzer names it.
std::string nameInCorpus(StringRef text);

/// Starts the campaign, or resumes it from its corpus. Any number of processes
/// may share the folder. SIGINT and SIGTERM end it early, and cleanly.
llvm::Expected<CampaignResult> runCampaign(const CampaignOptions &options);

} // namespace weir::fuzz

#endif // WEIR_FUZZ_CAMPAIGN_H
