// Writes down, as ops, what a module promises in another way.

#ifndef WEIR_CONVENTIONS_ASSUMPTIONS_H
#define WEIR_CONVENTIONS_ASSUMPTIONS_H

#include "Dialect/Util/UtilOps.h"

namespace weir {

/// One of `choices` holds of `value`.
inline Operation *assume(OpBuilder &builder, Location location, Value value,
                         ArrayRef<Attribute> choices) {
  return util::AssumeIntOp::create(
      builder, location, value.getType(), value,
      builder.getArrayAttr(builder.getArrayAttr(choices)));
}

inline Attribute isExactly(MLIRContext *context, uint64_t value) {
  return util::IntAssumptionAttr::get(context, value, value, std::nullopt);
}

inline void assumeTrue(OpBuilder &builder, Location location, Value condition) {
  if (!matchPattern(condition, m_One()))
    assume(builder, location, condition, isExactly(builder.getContext(), 1));
}

} // namespace weir

#endif // WEIR_CONVENTIONS_ASSUMPTIONS_H
