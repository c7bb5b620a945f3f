// What iree-compile would write about the Stream phase, had it run that itself.

#ifndef WEIR_DRIVER_OUTPUTS_H
#define WEIR_DRIVER_OUTPUTS_H

#include "Driver/Call.h"

namespace weir::driver {

/// The options that make the statistics pass write to `file`. Empty if the user
/// wants no statistics.
std::string getStatisticsOptions(const Call &call, StringRef file);
/// Passes them on from there.
llvm::Error writeStatistics(const Call &call, StringRef file);

/// Adds `module` to the folder of --dump-compilation-phases-to, if there is
/// one.
llvm::Error dumpStreamPhase(const Call &call, const std::string &module);

/// Runs the rest of the compile. The output appears whole or not at all.
llvm::Error finishCompile(const Call &call, const std::string &module);

} // namespace weir::driver

#endif // WEIR_DRIVER_OUTPUTS_H
