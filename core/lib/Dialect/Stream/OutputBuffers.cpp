#include "Dialect/Stream/OutputBuffers.h"
#include "Dialect/Stream/AsyncOps.h"
#include "Dialect/Stream/TensorOps.h"
#include "Dialect/Stream/TimepointOps.h"

namespace weir::stream {

bool fillsOutputBuffer(Operation *op) {
  auto update = dyn_cast<AsyncUpdateOp>(op);
  if (!update)
    return false;
  Value target = update.getTarget();
  while (target.getDefiningOp<TimepointAwaitOp>())
    target = getTiedOperand(target)->get();
  auto import = target.getDefiningOp<TensorImportOp>();
  return import && import.getConsume();
}

} // namespace weir::stream
