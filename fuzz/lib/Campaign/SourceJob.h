// The job of a campaign on source programs. libFuzzer would run its whole
// corpus at each start, and one program at a time, which these targets are too
// slow for.

#ifndef WEIR_FUZZ_SOURCEJOB_H
#define WEIR_FUZZ_SOURCEJOB_H

#include "Campaign/Campaign.h"

namespace weir::fuzz {

/// Reports on standard error as a libFuzzer target does, and gives an exit
/// code.
int runSourceJob(const CampaignOptions &options, double seconds, uint64_t seed,
                 bool takesSeeds);

} // namespace weir::fuzz

#endif // WEIR_FUZZ_SOURCEJOB_H
