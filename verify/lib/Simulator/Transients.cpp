#include "Simulator/Transients.h"

#include "Dialect/Stream/AsyncOps.h"
#include "Dialect/Stream/ResourceOps.h"
#include "Simulator/Work.h"

namespace weir::sim {

using namespace stream;

static Attribute findHome(Machine &machine) {
  Operation *maker = machine.current;
  if (auto transfer = dyn_cast<AsyncTransferOp>(maker))
    if (Attribute target = transfer.getTargetAffinityAttr())
      return target;
  for (Operation *op = maker; op; op = op->getParentOp())
    if (auto placed = dyn_cast<AffinityOpInterface>(op))
      if (Attribute own = placed.getPlacement())
        return own;
  // The region may be in a caller.
  if (machine.recording && machine.recording->affinity)
    return machine.recording->affinity;
  if (Attribute inherited = findAffinity(maker))
    return inherited;
  for (Operation *op = maker; op; op = op->getParentOp())
    if (Attribute fallback = op->getDiscardableAttr("stream.affinity.default"))
      return fallback;
  return {};
}

static Attribute dropQueues(Attribute affinity) {
  if (auto device = dyn_cast_if_present<hal::DeviceAffinityAttr>(affinity))
    return device.getDevice();
  if (auto promise = dyn_cast_if_present<hal::DevicePromiseAttr>(affinity))
    return promise.getDevice();
  return affinity;
}

/// The least that `size`, which the simulator made up, is in any real run.
static uint64_t boundMadeUpSize(Machine &machine, Value size) {
  auto pack = size.getDefiningOp<ResourcePackOp>();
  if (!pack || size != pack.getTotalLength())
    return 0;
  SmallVector<Slice> slices = getSlices(machine, pack.getLifetimeIntervals(),
                                        pack.getDynamicSliceSizes());
  for (auto [slice, value] : llvm::zip(slices, pack.getDynamicSliceSizes()))
    if (machine.get(value).isMadeUp)
      slice.size = 0;
  return findLeastTotal(slices);
}

void noteMade(Machine &machine, Storage &storage, Type type,
              const Command *command) {
  auto resource = dyn_cast_if_present<ResourceType>(type);
  if (!resource || (resource.getLifetime() != Lifetime::Transient &&
                    resource.getLifetime() != Lifetime::Unknown))
    return;
  uint64_t bytes = storage.extent;
  // Any operand that equals the size may be the one that states it.
  for (Value operand : machine.current->getOperands())
    if (Datum datum = machine.get(operand); operand.getType().isIndex() &&
                                            datum.isMadeUp &&
                                            datum.bits == storage.extent)
      bytes = std::min(bytes, boundMadeUpSize(machine, operand));
  if (bytes)
    machine.transients.push_back(
        {&storage, bytes, dropQueues(findHome(machine)), machine.current,
         command, machine.timeline.now()});
}

} // namespace weir::sim
