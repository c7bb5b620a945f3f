#ifndef WEIR_COPIES_PLACEMENT_H
#define WEIR_COPIES_PLACEMENT_H

#include "Copies/Scope.h"

namespace weir {

/// Adds the clones with which tied operands can be written in place, and every
/// reader still gets the bytes of its value.
LogicalResult placeCopies(const Scope &scope);

} // namespace weir

#endif // WEIR_COPIES_PLACEMENT_H
