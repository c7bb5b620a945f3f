// Tells apart the storage within a group of values that flow together.

#ifndef WEIR_SCHEDULING_ORIGINS_H
#define WEIR_SCHEDULING_ORIGINS_H

#include "Support/MLIR.h"

#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/IntEqClasses.h"

namespace weir {

/// A bit for each point at which a value's storage may have been made. Values
/// of one group with no bit in common never share storage. Points share bits
/// when there are too many, which keeps the analysis linear.
using Origins = uint32_t;

/// The storage of one element may become that of another.
struct Flow {
  unsigned from, to;
};

/// The origins of each of `count` elements. Outside the `wanted` groups, all
/// have the lowest bit.
std::vector<Origins> findOrigins(unsigned count, ArrayRef<Flow> flows,
                                 const llvm::IntEqClasses &groups,
                                 const llvm::BitVector &wanted);

} // namespace weir

#endif // WEIR_SCHEDULING_ORIGINS_H
