// Allocating, laying out, viewing and freeing storage, and the host's own loads
// and stores.

#include "Simulator/Packing.h"
#include "Simulator/Work.h"

#include "Dialect/HAL/HALOps.h"
#include "Dialect/Stream/AsyncOps.h"
#include "Dialect/Stream/ResourceOps.h"
#include "Dialect/Util/UtilOps.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"

namespace weir::sim {

using namespace stream;

static void runAlloc(Machine &machine, ResourceAllocOp op) {
  Datum resource = machine.allocate(machine.getIndex(op.getStorageSize()));
  if (machine.device.options.tracksTransients)
    noteMade(machine, *resource.storage, op.getType(), /*command=*/nullptr);
  machine.set(op, std::move(resource));
}

static void runAlloca(Machine &machine, ResourceAllocaOp op) {
  size_t first = machine.device.commands.size();
  Work work(machine, Command::Allocate, Work::OnHost);
  Span span =
      work.createResult(op.getResult(), machine.getIndex(op.getStorageSize()));
  span.storage->allocation = &work.command;
  work.write(span);
  submitOp(machine, op.getAwaitTimepoint(), first);
}

static void runDealloca(Machine &machine, ResourceDeallocaOp op) {
  size_t first = machine.device.commands.size();
  Work work(machine, Command::Free, Work::OnHost);
  work.write(
      {machine.getResource(op.getResource(), op.getResourceSize()).storage, 0,
       kUnbounded});
  submitOp(machine, op.getAwaitTimepoint(), first);
}

template <typename Op, int Change>
static void runOwnership(Machine &machine, Op op) {
  int64_t &owners = machine.getResource(op.getResource(), op.getResourceSize())
                        .storage->owners;
  machine.requireHost();
  for (Value result : op->getResults())
    machine.set(result, Datum(APInt(1, owners == 1)));
  owners += Change;
}

static void runTransients(Machine &machine, ResourceTransientsOp op) {
  machine.getResource(op.getStorage(), op.getStorageSize()).storage->isScratch =
      true;
  machine.set(op.getResult(),
              machine.getResource(op.getResource(), op.getResourceSize()));
  machine.setEvent(op.getResultTimepoint(),
                   machine.getEvent(op.getAwaitTimepoint()));
}

static void runConstants(Machine &machine, ResourceConstantsOp op) {
  size_t first = machine.device.commands.size();
  for (auto [value, size, result] :
       llvm::zip(op.getValues(), op.getResultSizes(), op.getResults())) {
    Work work(machine, Command::Constant, Work::OnHost);
    Span span = work.createResult(result, machine.getIndex(size));
    work.write(span);
    setContents(machine, work.command, value, span.length);
    work.finish();
  }
  submitOp(machine, nullptr, first);
}

Datum getSubview(Machine &machine, Datum source, Value offset, Value length) {
  Span span = machine.getSpan(source, offset, nullptr, length);
  source.offset = span.offset;
  source.size = span.length;
  source.isSized = true;
  return source;
}

static void runSubview(Machine &machine, ResourceSubviewOp op) {
  // Passes put this op, a size and an await after each load of a global.
  if (machine.get(op.getSource()).isUnset)
    return passOn(machine, op);
  machine.set(
      op, getSubview(machine,
                     machine.getResource(op.getSource(), op.getSourceSize()),
                     op.getSourceOffset(), op.getResultSize()));
}

static uint64_t getSize(Machine &machine, const Datum &resource) {
  if (resource.isSized || resource.isImported)
    return resource.size;
  Storage &storage = *resource.storage;
  const auto &sizes = machine.device.options.agreement->sizes;
  if (auto found = sizes.find(storage.key); found != sizes.end())
    return found->second;
  // The reference may not have come to the op that has stated it here.
  if (storage.statedSize)
    return *storage.statedSize;
  storage.guessedSize = 64 << mix(machine.inputs.seed, storage.key) % 3;
  return *storage.guessedSize;
}

static void runSize(Machine &machine, Operation *op) {
  if (machine.get(op->getOperand(0)).isUnset)
    return machine.setIndex(op->getResult(0), 0);
  machine.setIndex(
      op->getResult(0),
      getSize(machine, machine.getResource(op->getOperand(0), nullptr)));
}

static void runTryMap(Machine &machine, ResourceTryMapOp op) {
  bool isMapped = mix(machine.inputs.seed, 0x3a9) & 1;
  machine.set(op.getDidMap(), Datum(APInt(1, isMapped)));
  if (!isMapped)
    return machine.set(op.getResult(), Datum(APInt(64, 0)));
  Datum buffer = machine.getResource(op.getSource(), nullptr);
  // A buffer of no stated size is as long as the op needs.
  if (!buffer.isSized) {
    buffer.size = llvm::SaturatingAdd(machine.getIndex(op.getSourceOffset()),
                                      machine.getIndex(op.getResultSize()));
    machine.extend(*buffer.storage, buffer.size);
  }
  buffer.storage->isReadOnly = true;
  machine.set(op.getResult(), getSubview(machine, buffer, op.getSourceOffset(),
                                         op.getResultSize()));
}

SmallVector<Slice> getSlices(Machine &machine, ArrayAttr intervals,
                             ValueRange sizes) {
  SmallVector<Slice> slices;
  auto getBound = [&](size_t number) {
    return cast<IntegerAttr>(intervals[number]).getInt();
  };
  for (auto [number, size] : llvm::enumerate(sizes))
    slices.push_back({getBound(2 * number), getBound(2 * number + 1),
                      machine.getIndex(size)});
  return slices;
}

static void runPack(Machine &machine, ResourcePackOp op) {
  SmallVector<Slice> slices =
      getSlices(machine, op.getLifetimeIntervals(), op.getDynamicSliceSizes());
  auto setMadeUp = [&](Value result, uint64_t value) {
    Datum datum(APInt(64, value));
    datum.isMadeUp = true;
    machine.set(result, std::move(datum));
  };
  machine.hasPacked = true;
  setMadeUp(op.getTotalLength(), layOut(slices, machine.device.options.layout));
  uint64_t base = op.getOffset() ? machine.getIndex(op.getOffset()) : 0;
  for (auto [slice, offset] : llvm::zip(slices, op.getPackedOffsets()))
    setMadeUp(offset, base + slice.offset);
}

void load(Machine &machine, Span span) {
  Work work(machine, Command::Copy, Work::OnHost);
  work.command.signature = mix(work.command.signature, span.length);
  work.read(span);
  work.issue();
  Value result = machine.current->getResult(0);
  Datum datum(fromBytes(span.read(), getWidth(result.getType())));
  datum.isPoison = !span.getUnwritten().empty();
  datum.source = &work.command;
  machine.set(result, std::move(datum));
}

void store(Work &work, Span span, Value value) {
  work.command.data = toBytes(work.machine.getBits(value));
  work.addScalar(value);
  work.write(span);
  work.issue();
}

template <typename Op>
static void runLoad(Machine &machine, Op op) {
  load(machine,
       machine.getSpan(machine.getResource(op.getSource(), op.getSourceSize()),
                       machine.getIndex(op.getSourceOffset()),
                       getByteWidth(op.getType())));
}

template <typename Op>
static void runStore(Machine &machine, Op op) {
  Work work(machine, Command::Fill, Work::OnHost);
  Datum target = machine.getResource(op.getTarget(), op.getTargetSize());
  for (Value result : op->getResults())
    machine.set(result, target = work.tie(target));
  store(work,
        machine.getSpan(target, machine.getIndex(op.getTargetOffset()),
                        getByteWidth(op.getValue().getType())),
        op.getValue());
}

static uint64_t getMemRefSize(Machine &machine, MemRefType type) {
  if (!type.hasStaticShape() || !type.getLayout().isIdentity() ||
      isStorage(type.getElementType())) {
    machine.giveUp("has no model for this type of memref");
    return 0;
  }
  return getDenseSize(getByteWidth(type.getElementType()), type.getShape());
}

template <typename Op>
static Span getElement(Machine &machine, Op op) {
  MemRefType type = op.getMemRefType();
  Datum memory = machine.getResource(op.getMemRef(), nullptr);
  memory.size = getMemRefSize(machine, type);
  machine.extend(*memory.storage, memory.size);
  uint64_t position = 0, width = getByteWidth(type.getElementType());
  for (auto [value, extent] : llvm::zip(op.getIndices(), type.getShape())) {
    uint64_t index = machine.getIndex(value);
    if (index >= static_cast<uint64_t>(extent))
      machine.stop(Cause::OutOfRange, "is out of range");
    position = position * extent + index;
  }
  return machine.getSpan(memory, position * width, width);
}

static void runMemRefLoad(Machine &machine, memref::LoadOp op) {
  load(machine, getElement(machine, op));
}

static void runMemRefStore(Machine &machine, memref::StoreOp op) {
  Work work(machine, Command::Fill, Work::OnHost);
  store(work, getElement(machine, op), op.getValue());
}

static void runMemRefAlloc(Machine &machine, Operation *op) {
  Value result = op->getResult(0);
  machine.set(result, machine.allocate(getMemRefSize(
                          machine, cast<MemRefType>(result.getType()))));
}

static void ignore(Machine &, Operation *) {}

void addResourceOps(Semantics &semantics) {
  semantics.add<ResourceAllocOp, runAlloc>();
  semantics.add<ResourceAllocaOp, runAlloca>();
  semantics.add<ResourceDeallocaOp, runDealloca>();
  semantics.add<ResourceRetainOp, runOwnership<ResourceRetainOp, 1>>();
  semantics.add<ResourceReleaseOp, runOwnership<ResourceReleaseOp, -1>>();
  semantics.add<ResourceIsTerminalOp, runOwnership<ResourceIsTerminalOp, 0>>();
  semantics.add<ResourceTransientsOp, runTransients>();
  semantics.add<ResourceConstantsOp, runConstants>();
  semantics.add<ResourceSubviewOp, runSubview>();
  semantics.addAll<runSize, ResourceSizeOp, hal::BufferLengthOp,
                   util::BufferSizeOp>();
  semantics.add<ResourceTryMapOp, runTryMap>();
  semantics.add<ResourcePackOp, runPack>();
  semantics.add<AsyncLoadOp, runLoad<AsyncLoadOp>>();
  semantics.add<ResourceLoadOp, runLoad<ResourceLoadOp>>();
  semantics.add<AsyncStoreOp, runStore<AsyncStoreOp>>();
  semantics.add<ResourceStoreOp, runStore<ResourceStoreOp>>();
  semantics.add<memref::LoadOp, runMemRefLoad>();
  semantics.add<memref::StoreOp, runMemRefStore>();
  semantics.addAll<runMemRefAlloc, memref::AllocOp, memref::AllocaOp>();
  semantics.addAll<ignore, memref::DeallocOp>();
}

} // namespace weir::sim
