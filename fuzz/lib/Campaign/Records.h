// The JSON files of a campaign.

#ifndef WEIR_FUZZ_RECORDS_H
#define WEIR_FUZZ_RECORDS_H

#include "Support/Files.h"

namespace weir::fuzz {

/// The version of what is written, in campaigns and in regression files.
constexpr int kFormatVersion = 1;

llvm::Error writeRecord(const Twine &path, llvm::json::Object record);

/// Refuses a record of a version that is newer than ours.
llvm::Expected<llvm::json::Object> readRecord(const Twine &path);

/// The paths in a folder, sorted, but for hidden ones. Those are drafts.
std::vector<std::string> listFolder(const Twine &folder);

} // namespace weir::fuzz

#endif // WEIR_FUZZ_RECORDS_H
