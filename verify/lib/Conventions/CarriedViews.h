// propagate-subranges makes loops and branches pass four values in place of a
// view: its storage, the size of that, an offset and a length. Induction could
// not match such storage with the view that BEFORE passes. So AFTER is made to
// pass the view again. Each user gets the same view as it did.

#ifndef WEIR_CONVENTIONS_CARRIEDVIEWS_H
#define WEIR_CONVENTIONS_CARRIEDVIEWS_H

#include "Support/MLIR.h"

namespace weir {

bool passesViewsInParts(ModuleOp module);
void passViewsWhole(ModuleOp module);

} // namespace weir

#endif // WEIR_CONVENTIONS_CARRIEDVIEWS_H
