// Runs a libFuzzer target for a while, and keeps what it finds in a folder.

#ifndef WEIR_FUZZ_CAMPAIGN_H
#define WEIR_FUZZ_CAMPAIGN_H

#include "Targets.h"

namespace weir::fuzz {

struct CampaignOptions {
  std::string directory;
  const Target *target;
  /// The libFuzzer executable of the target.
  std::string executable;
  /// Folders of programs to start from. They are only read.
  std::vector<std::string> seedDirectories;
  unsigned seconds, jobs, seed;
};

struct CampaignResult {
  uint64_t programs = 0;
  double seconds = 0;
  std::vector<std::string> newFindings;
};

/// Starts the campaign, or resumes it from its corpus.
llvm::Expected<CampaignResult> runCampaign(const CampaignOptions &options);

} // namespace weir::fuzz

#endif // WEIR_FUZZ_CAMPAIGN_H
