// The stream dialect's types and attributes. Its ops are in one header for
// each family.

#ifndef WEIR_DIALECT_STREAM_STREAM_H
#define WEIR_DIALECT_STREAM_STREAM_H

#include "Dialect/HAL/HAL.h"
#include "Dialect/Util/Util.h"

#include "Dialect/Stream/Stream.dialect.h.inc"
#include "Dialect/Stream/Stream.enum.h.inc"
#define GET_TYPEDEF_CLASSES
#include "Dialect/Stream/Stream.typedef.h.inc"
#define GET_ATTRDEF_CLASSES
#include "Dialect/Stream/Stream.attrdef.h.inc"

namespace weir::stream {

inline bool isResource(Value value) {
  return isa<ResourceType>(value.getType());
}

/// Whether a value of this type refers to storage: a resource, or an outside
/// buffer that can be imported as one.
inline bool refersToStorage(Type type) {
  return isa<ResourceType, hal::BufferType, hal::BufferViewType,
             util::BufferType>(type);
}

inline bool isFence(Type type) {
  return isa<hal::FenceType, TestFenceType>(type);
}

/// The timepoint that `op` reaches when its asynchronous work is done, or null.
Value getCompletion(Operation *op);

/// The size of `resource`, where `sizes` has an entry for each resource among
/// `values`. Null if it is not among them.
Value findSize(Value resource, ValueRange values, ValueRange sizes);

/// One timepoint for all of `timepoints`. Null if there are none.
Value joinTimepoints(OpBuilder &builder, Location location,
                     ArrayRef<Value> timepoints);

/// Makes `op` start after `timepoints` too.
void addAwaits(OpBuilder &builder, TimelineOpInterface op,
               ArrayRef<Value> timepoints);

} // namespace weir::stream

#endif // WEIR_DIALECT_STREAM_STREAM_H
