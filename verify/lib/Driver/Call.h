// What iree-compile-with-weir is asked to do.

#ifndef WEIR_DRIVER_CALL_H
#define WEIR_DRIVER_CALL_H

#include "Driver/Flags.h"

namespace weir::driver {

struct Call {
  std::string input, output, from, to;
  /// All other flags for IREE.
  Flags flags;
  std::string ireeCompile, ireeOpt, weirOpt;
  /// An opt tool. Weir's own, unless the caller has named another.
  std::string scheduler;
  /// Empty if nothing is to be kept.
  std::string keepFolder;
  double timeoutSeconds = 60;
  bool allowsUnproved = false, isStrict = false;
  /// For the schedule.
  std::optional<uint64_t> memoryCap;

  bool usesOurScheduler() const { return scheduler == weirOpt; }
};

/// The compile ends because a step is neither proved nor refuted.
struct NotProved : llvm::ErrorInfo<NotProved, llvm::StringError> {
  explicit NotProved(const Twine &message)
      : ErrorInfo(message, llvm::inconvertibleErrorCode()) {}
  static inline char ID = 0;
};

/// Writes `call.output` only if no step that led to it is refuted. Tells on
/// standard error what was checked and what was left out.
llvm::Error compile(const Call &call);

} // namespace weir::driver

#endif // WEIR_DRIVER_CALL_H
