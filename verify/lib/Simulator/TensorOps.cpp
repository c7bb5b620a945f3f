// The tensor level. Tensors are dense and row-major, and they are values: an op
// that writes gives a changed copy.

#include "Simulator/Work.h"

#include "Dialect/Stream/TensorOps.h"

namespace weir::sim {

using namespace stream;
using Indices = SmallVector<uint64_t, 4>;

namespace {
struct Layout {
  uint64_t getSize() const { return getDenseSize(elementSize, shape); }

  Indices shape;
  uint64_t elementSize = 0;
};
} // namespace

static Indices getIndices(Machine &machine, ValueRange values) {
  return llvm::map_to_vector<4>(
      values, [&](Value value) { return machine.getIndex(value); });
}

/// Takes the dynamic dimensions from the front of `dynamic`.
static Indices takeShape(Machine &machine, Type encoding, ValueRange &dynamic) {
  Indices shape;
  if (auto type = dyn_cast<RankedTensorType>(encoding)) {
    for (int64_t extent : type.getShape()) {
      bool isDynamic = ShapedType::isDynamic(extent) && !dynamic.empty();
      shape.push_back(isDynamic ? machine.getIndex(dynamic.front()) : extent);
      dynamic = dynamic.drop_front(isDynamic);
    }
  }
  return shape;
}

/// 0 unless the tensor is plain.
static uint64_t getPlainElementSize(Type encoding) {
  auto type = dyn_cast<RankedTensorType>(encoding);
  return type && !type.getEncoding() ? getElementSize(type.getElementType())
                                     : 0;
}

/// Also checks `size`, unless it is null.
static Layout takeLayout(Machine &machine, Type encoding, ValueRange &dynamic,
                         Value size) {
  Layout layout = {takeShape(machine, encoding, dynamic),
                   getPlainElementSize(encoding)};
  if (!layout.elementSize)
    machine.giveUp("has no model for an encoded or packed tensor");
  else if (size && machine.getIndex(size) != layout.getSize())
    machine.stop(Cause::WrongSize,
                 formatv("states a size of {0} bytes for a tensor of {1}",
                         int64_t(machine.getIndex(size)), layout.getSize()));
  return layout;
}

static Layout getLayout(Machine &machine, Type encoding, ValueRange dynamic,
                        Value size) {
  return takeLayout(machine, encoding, dynamic, size);
}

/// The runs of bytes that make up a box, in row-major order.
static SmallVector<Span> getBox(Machine &machine, const Datum &tensor,
                                const Layout &layout, const Indices &starts,
                                const Indices &lengths) {
  constexpr uint64_t kMostRuns = 1 << 22;
  size_t rank = layout.shape.size();
  bool isInside = starts.size() == rank && lengths.size() == rank;
  for (auto [extent, start, length] : llvm::zip(layout.shape, starts, lengths))
    isInside &= start <= extent && length <= extent - start;
  if (!isInside)
    machine.stop(Cause::OutOfRange, "is out of range of its tensor");
  machine.getSpan(tensor, 0, layout.getSize());
  if (machine.halt || llvm::is_contained(lengths, 0))
    return {};

  // From the innermost dimension out. Runs merge while they fill a stride.
  SmallVector<Span> runs = {
      {tensor.storage, tensor.offset, layout.elementSize}};
  uint64_t stride = layout.elementSize;
  for (size_t dim = rank; dim--; stride *= layout.shape[dim]) {
    for (Span &run : runs)
      run.offset += starts[dim] * stride;
    size_t count = runs.size();
    if (count == 1 && runs.front().length == stride) {
      runs.front().length *= lengths[dim];
      continue;
    }
    if (lengths[dim] > kMostRuns / count) {
      machine.giveUp("is past the limit of " + Twine(kMostRuns) +
                     " separate rows");
      return {};
    }
    for (uint64_t step = 1; step < lengths[dim]; ++step)
      for (size_t run = 0; run < count; ++run)
        runs.push_back({tensor.storage, runs[run].offset + step * stride,
                        runs[run].length});
  }
  return runs;
}

/// Copies between the runs of a box and the whole of `packed`.
static void copyBox(Work &work, ArrayRef<Span> box, Span packed,
                    bool isIntoBox) {
  uint64_t size = 0;
  for (Span run : box)
    size += run.length;
  if (size != packed.length)
    return work.machine.stop(
        Cause::WrongSize, formatv("has a box of {0} bytes for a tensor of {1}",
                                  size, packed.length));
  for (Span run : box) {
    packed.length = run.length;
    work.read(isIntoBox ? packed : run);
    work.write(isIntoBox ? run : packed);
    packed.offset += run.length;
  }
  work.issue();
}

template <typename Op>
static Span createResult(Work &work, Op op) {
  return work.createResult(op, getLayout(work.machine, op.getResultEncoding(),
                                         op.getResultEncodingDims(),
                                         op.getResultSize())
                                   .getSize());
}

template <typename Op>
static Layout getSourceLayout(Machine &machine, Op op) {
  return getLayout(machine, op.getSourceEncoding(), op.getSourceEncodingDims(),
                   op.getSourceSize());
}

/// A box of the changed copy that is the op's result.
template <typename Op>
static SmallVector<Span> getTargetBox(Work &work, Op op, ValueRange starts,
                                      const Indices &lengths) {
  Machine &machine = work.machine;
  Layout layout = getLayout(machine, op.getTargetEncoding(),
                            op.getTargetEncodingDims(), op.getTargetSize());
  Datum target =
      work.tie(machine.getResource(op.getTarget(), op.getTargetSize()),
               /*isAlwaysValue=*/true);
  machine.set(op, target);
  return getBox(machine, target, layout, getIndices(machine, starts), lengths);
}

static void runEmpty(Machine &machine, TensorEmptyOp op) {
  Work work(machine, Command::Touch);
  work.unpin();
  work.write(createResult(work, op));
  work.issue();
}

static void runConstant(Machine &machine, TensorConstantOp op) {
  Work work(machine, Command::Constant);
  work.unpin();
  Span result =
      work.createResult(op, getLayout(machine, op.getResultEncoding(),
                                      op.getResultEncodingDims(), nullptr)
                                .getSize());
  work.write(result);
  setContents(machine, work.command, op.getValue(), result.length);
  work.issue();
}

static void runSplat(Machine &machine, TensorSplatOp op) {
  Work work(machine, Command::Fill);
  work.setPattern(op.getValue());
  work.write(createResult(work, op));
  work.issue();
}

/// Between plain tensors, an encode is a clone.
template <typename Op>
static void runClone(Machine &machine, Op op) {
  Work work(machine, Command::Copy);
  Span source =
      machine.getSpan(machine.getResource(op.getSource(), op.getSourceSize()),
                      0, getSourceLayout(machine, op).getSize());
  copyBox(work, source, createResult(work, op), /*isIntoBox=*/false);
}

static void runSlice(Machine &machine, TensorSliceOp op) {
  Work work(machine, Command::Copy);
  Datum source = machine.getResource(op.getSource(), op.getSourceSize());
  SmallVector<Span> box = getBox(machine, source, getSourceLayout(machine, op),
                                 getIndices(machine, op.getStartIndices()),
                                 getIndices(machine, op.getLengths()));
  copyBox(work, box, createResult(work, op), /*isIntoBox=*/false);
}

static void runFill(Machine &machine, TensorFillOp op) {
  Work work(machine, Command::Fill);
  work.setPattern(op.getValue());
  for (Span run : getTargetBox(work, op, op.getStartIndices(),
                               getIndices(machine, op.getLengths())))
    work.write(run);
  work.issue();
}

static void runUpdate(Machine &machine, TensorUpdateOp op) {
  Work work(machine, Command::Copy);
  Layout layout = getLayout(machine, op.getUpdateEncoding(),
                            op.getUpdateEncodingDims(), op.getUpdateSize());
  Span update =
      machine.getSpan(machine.getResource(op.getUpdate(), op.getUpdateSize()),
                      0, layout.getSize());
  // An update of lower rank is one slab of the leading dimensions.
  while (layout.shape.size() < op.getStartIndices().size())
    layout.shape.insert(layout.shape.begin(), 1);
  copyBox(work, getTargetBox(work, op, op.getStartIndices(), layout.shape),
          update, /*isIntoBox=*/true);
}

static void runLoad(Machine &machine, TensorLoadOp op) {
  Datum source = machine.getResource(op.getSource(), op.getSourceSize());
  SmallVector<Span> box = getBox(machine, source, getSourceLayout(machine, op),
                                 getIndices(machine, op.getIndices()),
                                 Indices(op.getIndices().size(), 1));
  if (!machine.halt)
    load(machine, machine.getSpan(source, box.front().offset - source.offset,
                                  getByteWidth(op.getType())));
}

static void runStore(Machine &machine, TensorStoreOp op) {
  Work work(machine, Command::Fill, Work::OnHost);
  SmallVector<Span> box = getTargetBox(work, op, op.getIndices(),
                                       Indices(op.getIndices().size(), 1));
  if (!machine.halt)
    store(work,
          machine.getSpan(machine.get(op), box.front().offset,
                          getByteWidth(op.getValue().getType())),
          op.getValue());
}

/// `encodings` has a tensor type for each resource among `values`.
static void checkSizes(Machine &machine, ValueRange values, ArrayAttr encodings,
                       ValueRange dynamic, ValueRange sizes) {
  auto size = sizes.begin();
  for (auto [value, encoding] :
       llvm::zip(values, encodings.getAsValueRange<TypeAttr>()))
    if (isResource(value))
      takeLayout(machine, encoding, dynamic, *size++);
}

static void runDispatch(Machine &machine, TensorDispatchOp op) {
  checkSizes(machine, op.getMixedOperands(), op.getOperandEncodings(),
             op.getOperandEncodingDims(), op.getOperandSizes());
  checkSizes(machine, op.getResults(), op.getResultEncodings(),
             op.getResultEncodingDims(), op.getResultSizes());
  Work work(machine, Command::Kernel);
  work.setKernel(op.getEntryPoints(), op.getWorkload());
  runKernel(work,
            {.operands = op.getMixedOperandsMutable(),
             .sizes = op.getOperandSizes(),
             .resultSizes = op.getResultSizes()},
            /*isAlwaysValue=*/true);
}

static void runParameterLoad(Machine &machine, TensorParameterLoadOp op) {
  Work work(machine, Command::Copy, Work::OnHost);
  Span result = createResult(work, op);
  work.read(getParameter(machine, op.getSourceScope(), op.getSourceKey(),
                         op.getSourceOffset(), result.length));
  work.write(result);
  work.issue();
}

static void runParameterWrite(Machine &machine, TensorParameterWriteOp op) {
  Work work(machine, Command::Copy, Work::OnHost);
  Datum source = machine.getResource(op.getSource(), op.getSourceSize());
  Span bytes =
      machine.getSpan(source, 0, getSourceLayout(machine, op).getSize());
  work.read(bytes);
  work.write(getParameter(machine, op.getTargetScope(), op.getTargetKey(),
                          op.getTargetOffset(), bytes.length));
  machine.set(op, std::move(source));
  work.issue();
}

static void runSizeOf(Machine &machine, TensorSizeOfOp op) {
  ValueRange dynamic = op.getEncodingDims();
  uint64_t size = getPlainElementSize(op.getEncoding());
  if (!size) {
    machine.hasUnknownLayout = true;
    return runPureOp(machine, op);
  }
  for (uint64_t extent : takeShape(machine, op.getEncoding(), dynamic))
    size *= extent;
  machine.setIndex(op, size);
}

static void runImport(Machine &machine, TensorImportOp op) {
  // An object of a foreign type, such as a tensor, stands for its own storage.
  Datum source = machine.get(op.getSource());
  if (!source.storage && !isStorage(op.getSource().getType()))
    source.storage =
        machine.getOutsideStorage(machine.hashScalar(op.getSource()));
  machine.set(op, std::move(source));
  Datum resource = machine.getResource(op, nullptr);
  uint64_t size = machine.getIndex(op.getResultSize());
  if (!resource.isSized)
    machine.stateSize(*resource.storage, size);
  else
    size = machine.getSpan(resource, 0, size).length;
  resource.size = size;
  resource.isImported = true;
  resource.view = nullptr;
  if (op.getConsume() && !resource.storage->consumer)
    resource.storage->consumer = op;
  machine.set(op, std::move(resource));
}

static void runExport(Machine &machine, TensorExportOp op) {
  Datum buffer = machine.getResource(op.getSource(), op.getSourceSize());
  ValueRange dynamic = op.getSourceEncodingDims();
  auto type = dyn_cast<ShapedType>(op.getSourceEncoding());
  if (type && isa<hal::BufferViewType>(op.getType()))
    buffer.view = &machine.views.emplace_back(
        View{takeShape(machine, type, dynamic), type.getElementType()});
  buffer.bits = APInt(64, buffer.view ? buffer.view->hash() : 1);
  buffer.isImported = false;
  machine.set(op, std::move(buffer));
}

void addTensorOps(Semantics &semantics) {
  semantics.add<TensorEmptyOp, runEmpty>();
  semantics.add<TensorConstantOp, runConstant>();
  semantics.add<TensorSplatOp, runSplat>();
  semantics.add<TensorCloneOp, runClone<TensorCloneOp>>();
  semantics.add<TensorEncodeOp, runClone<TensorEncodeOp>>();
  semantics.add<TensorSliceOp, runSlice>();
  semantics.add<TensorFillOp, runFill>();
  semantics.add<TensorUpdateOp, runUpdate>();
  semantics.add<TensorLoadOp, runLoad>();
  semantics.add<TensorStoreOp, runStore>();
  semantics.add<TensorDispatchOp, runDispatch>();
  semantics.add<TensorParameterLoadOp, runParameterLoad>();
  semantics.add<TensorParameterWriteOp, runParameterWrite>();
  semantics.add<TensorSizeOfOp, runSizeOf>();
  semantics.add<TensorImportOp, runImport>();
  semantics.add<TensorExportOp, runExport>();
  semantics.addAll<runLocalEffect, TensorTraceOp>();
}

} // namespace weir::sim
