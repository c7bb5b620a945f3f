#include "Memory/Transients.h"
#include "Dialect/Stream/AsyncOps.h"
#include "Dialect/Stream/TensorOps.h"

namespace weir::memory {

using namespace stream;

bool isTransient(Value value) {
  auto type = dyn_cast<ResourceType>(value.getType());
  return type && (type.getLifetime() == Lifetime::Transient ||
                  type.getLifetime() == Lifetime::Unknown);
}

bool isNewTransient(Value result) {
  Operation *op = result.getDefiningOp();
  if (!op || !isTransient(result) || op->getNumRegions() ||
      !isa_and_present<StreamDialect>(op->getDialect()))
    return false;
  // A tensor op gives a changed copy of the operand that it is tied to.
  return !getTiedOperand(result) ||
         isa<TensorFillOp, TensorUpdateOp, TensorStoreOp, TensorDispatchOp>(op);
}

static Attribute findAffinity(Operation *maker) {
  if (auto transfer = dyn_cast<AsyncTransferOp>(maker))
    if (Attribute target = transfer.getTargetAffinityAttr())
      return target;
  for (Operation *op = maker; op; op = op->getParentOp())
    if (auto placed = dyn_cast<AffinityOpInterface>(op))
      if (Attribute own = placed.getPlacement())
        return own;
  for (StringRef name : {"stream.affinity", "stream.affinity.default"})
    for (Operation *op = maker; op; op = op->getParentOp())
      if (Attribute inherited = op->getDiscardableAttr(name))
        return inherited;
  return {};
}

Attribute findStorageDevice(Operation *maker) {
  return getSymbol(findAffinity(maker));
}

Attribute getSymbol(Attribute affinity) {
  if (auto device = dyn_cast_if_present<hal::DeviceAffinityAttr>(affinity))
    return device.getDevice();
  if (auto promise = dyn_cast_if_present<hal::DevicePromiseAttr>(affinity))
    return promise.getDevice();
  return {};
}

} // namespace weir::memory
