// IREE's canonicalizer thinks in values, also after scheduling. It replaces a
// copy of a whole resource by its source, which is wrong if either is written.
// It keeps a single clone, so such copies are made from one.

#ifndef WEIR_SCHEDULING_FRAGILECOPIES_H
#define WEIR_SCHEDULING_FRAGILECOPIES_H

#include "Scheduling/Storage.h"

namespace weir {

/// The sources of the copies among `work` that must not be folded away.
SetVector<OpOperand *> findFragileSources(ArrayRef<Operation *> work,
                                          const StorageAnalysis &storage);

/// Puts a clone before the copy that `source` belongs to, or in its place.
void protectCopy(OpOperand &source);

} // namespace weir

#endif // WEIR_SCHEDULING_FRAGILECOPIES_H
