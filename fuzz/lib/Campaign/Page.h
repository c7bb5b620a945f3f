// The report of a campaign.

#ifndef WEIR_FUZZ_PAGE_H
#define WEIR_FUZZ_PAGE_H

#include "Support/MLIR.h"

namespace weir::fuzz {

/// One HTML page that needs no script and no other file.
llvm::Expected<std::string> makePage(StringRef campaignFolder);

} // namespace weir::fuzz

#endif // WEIR_FUZZ_PAGE_H
