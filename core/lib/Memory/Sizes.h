// The ranges of integers, from constants and `util.assume.int`.

#ifndef WEIR_MEMORY_SIZES_H
#define WEIR_MEMORY_SIZES_H

#include "Support/MLIR.h"

#include "mlir/Interfaces/InferIntRangeInterface.h"

namespace weir::memory {

/// Nothing stands for any value.
using Range = std::optional<ConstantIntRanges>;

Range unite(const Range &a, const Range &b);

/// Learns ranges in the order in which a program runs. That of a resource is of
/// its size.
class Sizes {
public:
  Range get(Value value) const;
  void set(Value value, const Range &range);
  /// Gives ranges to the results of `op`, from those of its operands.
  void infer(Operation *op);

  /// Nothing if `size` can be too large to mean a size.
  std::optional<uint64_t> getBound(Value size) const;
  /// The value from which `size` has its lack of a bound.
  Value findUnbounded(Value size) const;

private:
  ConstantIntRanges getOrAny(Value value) const;

  DenseMap<Value, ConstantIntRanges> ranges;
};

} // namespace weir::memory

#endif // WEIR_MEMORY_SIZES_H
