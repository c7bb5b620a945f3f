// One walk over a function that finds what each later step has to look at. A
// large function does not fit in the cache, so walks are what takes the time.

#ifndef WEIR_SCHEDULING_SURVEY_H
#define WEIR_SCHEDULING_SURVEY_H

#include "Support/MLIR.h"

namespace weir {

/// `root` if it is a function with a body, or else those in it. Kernels are
/// left out.
SmallVector<FunctionOpInterface> listFunctions(Operation *root);

/// The blocks of `function` that run on the host, outer ones first.
SmallVector<Block *> getHostBlocks(FunctionOpInterface function);

/// Each list is in the order of getHostBlocks.
struct Survey {
  explicit Survey(FunctionOpInterface function);

  /// The blocks that have device work, or anything that waits for some.
  SmallVector<Block *> busyBlocks;
  /// Loops and fills, which may have a simpler form.
  SmallVector<Operation *> simplifiable;
  /// Barriers of both kinds.
  SmallVector<Operation *> barriers;
  /// Work that may be worth repeating.
  SmallVector<Operation *> cheapOps;
  SmallVector<Operation *> unusedConstants;
  /// Whether there is anything to schedule.
  bool hasLooseWork = false;
  /// Whether anything but `unusedConstants` may be dead.
  bool mayHaveDeadCode = false;

private:
  void add(Operation *op, bool &isBusy);
};

} // namespace weir

#endif // WEIR_SCHEDULING_SURVEY_H
