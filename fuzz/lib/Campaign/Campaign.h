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
};

struct CampaignResult {
  uint64_t programs = 0;
  double start = 0, seconds = 0;
  /// The folders that were not there at the start.
  std::vector<std::string> newFindings;
  /// Not empty if the tool was tested on no program, and then says why.
  std::string whyUntested;
};

/// Starts the campaign, or resumes it from its corpus. Any number of processes
/// may share the folder. SIGINT and SIGTERM end it early, and cleanly.
llvm::Expected<CampaignResult> runCampaign(const CampaignOptions &options);

} // namespace weir::fuzz

#endif // WEIR_FUZZ_CAMPAIGN_H
