#ifndef WEIR_DIALECT_STREAM_OUTPUTBUFFERS_H
#define WEIR_DIALECT_STREAM_OUTPUTBUFFERS_H

#include "Support/MLIR.h"

namespace weir::stream {

/// Whether `op` is an update of a buffer that has only been imported with
/// `consume`, and awaited. That is how IREE fills an output argument, so the
/// buffer itself must get the bytes, whatever ties mean.
bool fillsOutputBuffer(Operation *op);

} // namespace weir::stream

#endif // WEIR_DIALECT_STREAM_OUTPUTBUFFERS_H
