// Globals, handles, asserts, and the host's own loads and stores.

#include "Simulator/Machine.h"

#include "Dialect/HAL/HALOps.h"
#include "Dialect/Stream/AsyncOps.h"
#include "Dialect/Stream/HostOps.h"
#include "Dialect/Stream/ResourceOps.h"
#include "Dialect/Stream/TensorOps.h"
#include "Dialect/Util/UtilOps.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"

namespace weir::sim {

using namespace stream;

static void setIndex(Machine &machine, Value result, uint64_t value) {
  machine.set(result, Datum(APInt(64, value)));
}

static uint64_t getByteWidth(Type type) {
  return llvm::divideCeil(getWidth(type), 8);
}

static void runGlobalLoad(Machine &machine, util::GlobalLoadOp op) {
  if (auto global = machine.program.globals.find(op.getGlobal());
      machine.initializer && global != machine.program.globals.end() &&
      machine.initializer->isBeforeInBlock(global->second.lastSetter))
    machine.stop(Halt::Undefined,
                 "reads @" + op.getGlobal() + " before it is initialized");
  machine.set(op, machine.getGlobal(op.getGlobal(), op.getType()));
}

static void runGlobalStore(Machine &machine, util::GlobalStoreOp op) {
  if (!machine.requireHost())
    return;
  machine.globals[op.getGlobal()] = {op.getValue().getType(),
                                     machine.get(op.getValue()),
                                     /*isStored=*/true};
}

static void runNull(Machine &machine, util::NullOp op) {
  machine.set(op, Datum(APInt(getWidth(op.getType()), 0)));
}

static void runCompare(Machine &machine, Operation *op) {
  Datum left = machine.get(op->getOperand(0)),
        right = machine.get(op->getOperand(1));
  bool isSame = left.bits == right.bits;
  if (left.storage || right.storage)
    isSame = left.storage == right.storage && left.offset == right.offset;
  else if (left.event || right.event)
    isSame = left.event == right.event;
  machine.set(op->getResult(0),
              Datum(APInt(1, isSame == isa<util::CmpEqOp>(op))));
}

/// Whether `tested` has the same value in every run that reaches `op`.
static bool isDecided(Value tested, Operation *op) {
  for (auto branch = op->getParentOfType<scf::IfOp>(); branch;
       branch = branch->getParentOfType<scf::IfOp>())
    if (branch.getCondition() == tested)
      return true;
  return matchPattern(tested, m_Constant());
}

static void runAssert(Machine &machine, Operation *op) {
  Effect effect;
  effect.op = op;
  effect.isAssert = true;
  if (!isa<hal::BufferViewAssertOp>(op)) {
    Value tested = op->getOperand(0);
    effect.passes = machine.getBits(tested).isZero() != isa<cf::AssertOp>(op);
    if (effect.passes &&
        (!machine.inputs.tracesPassingAsserts || isDecided(tested, op)))
      return;
  }
  effect.name =
      mix(hashName(op), machine.program.hashAttribute(op->getAttrDictionary()));
  for (Value operand : op->getOperands())
    effect.scalars = mix(effect.scalars, machine.hashScalar(operand));
  if (machine.requireHost())
    machine.device.trace.push_back(effect);
}

static void load(Machine &machine, Span span, Value result) {
  Command &command = machine.addCommand(
      Command::Copy, mix(hashName(machine.current), span.length));
  command.reads.push_back(span);
  machine.issueOnHost(command);
  Datum datum(fromBytes(span.getBytes(), getWidth(result.getType())));
  datum.source = &command;
  machine.set(result, std::move(datum));
}

static void store(Machine &machine, Span span, Value value, Value result = {}) {
  Command &command = machine.addCommand(
      Command::Fill, mix(hashName(machine.current), machine.hashScalar(value)));
  command.data = toBytes(machine.getBits(value));
  command.writes.push_back({span, result &&
                                      machine.device.options.isReference &&
                                      !machine.program.isUsed(result)});
  machine.issueOnHost(command);
}

template <typename Op>
static void runLoad(Machine &machine, Op op) {
  load(machine,
       machine.getSpan(machine.getResource(op.getSource(), op.getSourceSize()),
                       machine.getIndex(op.getSourceOffset()),
                       getByteWidth(op.getType())),
       op);
}

template <typename Op>
static void runStore(Machine &machine, Op op) {
  Datum target = machine.getResource(op.getTarget(), op.getTargetSize());
  Value result = op->getNumResults() ? op->getResult(0) : Value();
  store(machine,
        machine.getSpan(target, machine.getIndex(op.getTargetOffset()),
                        getByteWidth(op.getValue().getType())),
        op.getValue(), result);
  target.event = target.barrier = nullptr;
  if (result)
    machine.set(result, std::move(target));
}

static uint64_t getMemRefSize(Machine &machine, MemRefType type) {
  if (!type.hasStaticShape() || !type.getLayout().isIdentity() ||
      isStorage(type.getElementType())) {
    machine.stop(Halt::Unsupported, "has no model for this type of memref");
    return 0;
  }
  uint64_t size = getByteWidth(type.getElementType());
  for (uint64_t extent : type.getShape())
    size = llvm::SaturatingMultiply(size, extent);
  return size;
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
      machine.stop(Halt::Undefined, "is out of range");
    position = position * extent + index;
  }
  return machine.getSpan(memory, position * width, width);
}

static void runMemRefLoad(Machine &machine, memref::LoadOp op) {
  load(machine, getElement(machine, op), op);
}

static void runMemRefStore(Machine &machine, memref::StoreOp op) {
  store(machine, getElement(machine, op), op.getValue());
}

static void runMemRefAlloc(Machine &machine, Operation *op) {
  Value result = op->getResult(0);
  machine.set(result, machine.allocate(getMemRefSize(
                          machine, cast<MemRefType>(result.getType()))));
}

static void runAlloc(Machine &machine, ResourceAllocOp op) {
  Datum resource = machine.allocate(machine.getIndex(op.getStorageSize()));
  if (!op.getUninitialized())
    llvm::fill(resource.getSpan().getBytes(), 0);
  machine.set(op, std::move(resource));
}

static void runBufferConstant(Machine &machine, util::BufferConstantOp op) {
  SmallVector<uint8_t, 8> bytes = getConstantBytes(op.getValue());
  Hash hash = machine.program.hashAttribute(op.getValue());
  auto dense = dyn_cast<DenseElementsAttr>(op.getValue());
  if (bytes.empty() && !isa<StringAttr>(op.getValue()))
    return machine.set(op, machine.invent(op.getType(), mix(hash, 0)));
  Datum buffer = machine.allocate(
      bytes.size() * (dense && dense.isSplat() ? dense.getNumElements() : 1));
  buffer.bits = APInt(64, hash | 1);
  for (auto [position, byte] : llvm::enumerate(buffer.getSpan().getBytes()))
    byte = bytes[position % bytes.size()];
  machine.set(op, std::move(buffer));
}

static void runSize(Machine &machine, Operation *op) {
  Datum resource = machine.getResource(op->getOperand(0), nullptr);
  Hash hash = mix(machine.inputs.seed, resource.storage->key);
  setIndex(machine, op->getResult(0),
           resource.isSized || resource.size ? resource.size : 64 << hash % 3);
}

/// Lays the slices end to end, which is right whatever their lifetimes.
static void runPack(Machine &machine, ResourcePackOp op) {
  uint64_t base = op.getOffset() ? machine.getIndex(op.getOffset()) : 0;
  uint64_t length = 0;
  for (auto [size, offset] :
       llvm::zip(op.getDynamicSliceSizes(), op.getPackedOffsets())) {
    setIndex(machine, offset, base + length);
    length += machine.getIndex(size);
  }
  setIndex(machine, op.getTotalLength(), length);
}

static SmallVector<uint64_t, 4> getShape(Machine &machine, Type encoding,
                                         ValueRange dynamic) {
  SmallVector<uint64_t, 4> shape;
  auto next = dynamic.begin();
  if (auto type = dyn_cast<RankedTensorType>(encoding))
    for (int64_t extent : type.getShape())
      shape.push_back(ShapedType::isDynamic(extent) && next != dynamic.end()
                          ? machine.getIndex(*next++)
                          : extent);
  return shape;
}

static void runTensorSize(Machine &machine, TensorSizeOfOp op) {
  auto type = dyn_cast<RankedTensorType>(op.getEncoding());
  if (!type || type.getEncoding())
    return runPureOp(machine, op);
  uint64_t size = getByteWidth(type.getElementType());
  for (uint64_t extent : getShape(machine, type, op.getEncodingDims()))
    size *= extent;
  setIndex(machine, op, size);
}

static void runSizeOf(Machine &machine, util::SizeOfOp op) {
  setIndex(machine, op, getByteWidth(op.getSizedType()));
}

static void runImport(Machine &machine, TensorImportOp op) {
  // An object of a foreign type, such as a tensor, stands for its own storage.
  Datum source = machine.get(op.getSource());
  if (!source.storage && !isStorage(op.getSource().getType()))
    source.storage =
        machine.getOutsideStorage(machine.hashScalar(op.getSource()));
  machine.set(op, std::move(source));
  machine.set(op, machine.getResource(op, op.getResultSize()));
}

static void runExport(Machine &machine, TensorExportOp op) {
  Datum view = machine.getResource(op.getSource(), op.getSourceSize());
  SmallVector<uint64_t, 4> shape =
      getShape(machine, op.getSourceEncoding(), op.getSourceEncodingDims());
  Hash identity = mix(0, shape.size());
  for (uint64_t extent : shape)
    identity = mix(identity, extent);
  view.bits = APInt(64, identity);
  machine.shapes.try_emplace(identity, std::move(shape));
  machine.set(op, std::move(view));
}

static void runDim(Machine &machine, hal::BufferViewDimOp op) {
  static constexpr uint8_t kExtents[] = {1, 2, 3, 4, 8, 16};
  Datum view = machine.getResource(op.getSubject(), nullptr);
  uint64_t number = op.getIndex().getLimitedValue();
  if (Hash key = view.storage->key)
    return setIndex(
        machine, op,
        kExtents[mix(machine.inputs.seed, key, number) % std::size(kExtents)]);
  auto shape = machine.shapes.lookup(view.bits.getLimitedValue());
  if (number >= shape.size())
    return machine.stop(Halt::Undefined, "is out of range");
  setIndex(machine, op, shape[number]);
}

/// Counting owners is an effect that reads no bytes.
static void runOwnership(Machine &machine, Operation *op) {
  if (!machine.requireHost())
    return;
  machine.device.trace.push_back({op, hashName(op)});
  machine.history = mix(machine.history, hashName(op));
  for (Value result : op->getResults())
    machine.set(result, machine.invent(result.getType(), machine.history));
}

static void ignore(Machine &, Operation *) {}

void addHostOps(Semantics &semantics) {
  semantics.add<util::GlobalLoadOp, runGlobalLoad>();
  semantics.add<util::GlobalStoreOp, runGlobalStore>();
  semantics.add<util::NullOp, runNull>();
  semantics.addAll<runCompare, util::CmpEqOp, util::CmpNeOp>();
  semantics.addAll<passOn, util::OptimizationBarrierOp, util::AssumeIntOp,
                   hal::BufferViewBufferOp>();
  semantics.addAll<runAssert, cf::AssertOp, hal::BufferViewAssertOp,
                   util::StatusCheckOkOp>();
  semantics.addAll<runLocalEffect, TensorTraceOp, hal::BufferViewTraceOp,
                   ChannelSplitOp>();
  semantics.addAll<runOwnership, ResourceRetainOp, ResourceReleaseOp,
                   ResourceIsTerminalOp>();
  semantics.add<AsyncLoadOp, runLoad<AsyncLoadOp>>();
  semantics.add<ResourceLoadOp, runLoad<ResourceLoadOp>>();
  semantics.add<AsyncStoreOp, runStore<AsyncStoreOp>>();
  semantics.add<ResourceStoreOp, runStore<ResourceStoreOp>>();
  semantics.add<memref::LoadOp, runMemRefLoad>();
  semantics.add<memref::StoreOp, runMemRefStore>();
  semantics.addAll<runMemRefAlloc, memref::AllocOp, memref::AllocaOp>();
  semantics.addAll<ignore, memref::DeallocOp>();
  semantics.add<ResourceAllocOp, runAlloc>();
  semantics.add<util::BufferConstantOp, runBufferConstant>();
  semantics.addAll<runSize, ResourceSizeOp, hal::BufferLengthOp,
                   util::BufferSizeOp>();
  semantics.add<ResourcePackOp, runPack>();
  semantics.add<TensorSizeOfOp, runTensorSize>();
  semantics.add<util::SizeOfOp, runSizeOf>();
  semantics.add<TensorImportOp, runImport>();
  semantics.add<TensorExportOp, runExport>();
  semantics.add<hal::BufferViewDimOp, runDim>();
}

} // namespace weir::sim
