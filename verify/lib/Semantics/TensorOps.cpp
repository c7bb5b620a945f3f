// stream.tensor.*: values in a dense, row-major layout. A tie is only a hint.

#include "Dialect/Stream/TensorOps.h"
#include "Semantics/BufferViews.h"
#include "Semantics/Constants.h"
#include "Semantics/Kernels.h"
#include "Semantics/Parameters.h"

namespace weir::prover {

using namespace stream;

namespace {
struct Layout {
  SmallVector<Term> dims;
  unsigned elementBytes = 1;
  Term size;
};

/// Some of the elements of a tensor.
struct Box {
  /// The bytes from its first element on, which are the box if it is unbroken.
  Range range;
  Term isUnbroken;
  /// All that decides where its elements are.
  SmallVector<Term> geometry;
};
} // namespace

/// Takes the dynamic dimensions of `type` from the front of `dims`.
static Layout takeLayout(Step &s, Type type, Operands &dims) {
  Layout layout{
      {}, getElementBytes(type), s.terms.index(getElementBytes(type))};
  if (!layout.elementBytes) {
    s.machine.giveUp("this kind of tensor has no model");
    return layout;
  }
  for (int64_t dim : cast<RankedTensorType>(type).getShape()) {
    layout.dims.push_back(ShapedType::isDynamic(dim)
                              ? s.scalar(dims.consume_front())
                              : s.terms.index(dim));
    layout.size = s.terms.binary(Kind::Mul, layout.size, layout.dims.back());
  }
  return layout;
}

/// Sizes are computed modulo 2^64, so the product of the extents must not wrap.
static void requireNoWrap(Step &s, const Layout &layout) {
  Terms &terms = s.terms;
  uint64_t fixed = layout.elementBytes;
  SmallVector<Term> dynamic;
  for (Term dim : layout.dims)
    if (dim->isConstant())
      fixed =
          llvm::SaturatingMultiply(fixed, std::max<uint64_t>(dim->payload, 1));
    else
      dynamic.push_back(dim);
  llvm::sort(dynamic, [](Term a, Term b) { return a->id < b->id; });
  s.machine.require(Claim::InRange, terms.truth(fixed < kSizeLimit));
  // Beside an extent of zero, another may be as large as any size.
  bool isAlone = dynamic.size() == 1 && !layout.size->is(0);
  for (Term dim : dynamic)
    s.machine.require(
        Claim::InRange,
        terms.less(dim, terms.index(kSizeLimit / (isAlone ? fixed : 1))));
  if (dynamic.size() > 1) {
    dynamic.push_back(terms.index(fixed));
    s.machine.require(Claim::InRange, terms.apply("product fits", 1, dynamic));
  }
}

static Layout requireLayout(Step &s, Type type, Operands &dims,
                            OpOperand &size) {
  Layout layout = takeLayout(s, type, dims);
  requireNoWrap(s, layout);
  s.machine.require(Claim::StatedSize,
                    s.terms.equal(layout.size, s.scalar(size)));
  return layout;
}

static Layout getLayout(Step &s, StringRef encoding, Operands dims,
                        OpOperand &size) {
  return requireLayout(s, s.attribute<TypeAttr>(encoding).getValue(), dims,
                       size);
}

template <typename OpT>
static Layout getSourceLayout(Step &s, OpT op) {
  return getLayout(s, "source_encoding", op.getSourceEncodingDims(),
                   op.getSourceSizeMutable());
}

template <typename OpT>
static Layout getTargetLayout(Step &s, OpT op) {
  return getLayout(s, "target_encoding", op.getTargetEncodingDims(),
                   op.getTargetSizeMutable());
}

template <typename OpT>
static Place makeResult(Step &s, OpT op) {
  s.placeWork();
  getLayout(s, "result_encoding", op.getResultEncodingDims(),
            op.getResultSizeMutable());
  return s.fresh(op.getResult(), s.scalar(op.getResultSizeMutable()));
}

static Box getBox(Step &s, const Layout &layout, ArrayRef<Term> starts,
                  ArrayRef<Term> lengths) {
  Terms &terms = s.terms;
  Term stride = terms.index(layout.elementBytes), one = terms.index(1);
  Box box{{terms.index(0), stride}, terms.truth(true), {stride}};
  if (starts.size() != layout.dims.size() || lengths.size() != starts.size()) {
    s.machine.giveUp("its indices do not fit its rank");
    return box;
  }
  Term isFullInside = terms.truth(true);
  for (auto [dim, start, length] :
       llvm::reverse(llvm::zip_equal(layout.dims, starts, lengths))) {
    s.machine.requireWithin(dim, {start, length});
    box.range = {
        terms.add(box.range.offset, terms.binary(Kind::Mul, start, stride)),
        terms.binary(Kind::Mul, box.range.length, length)};
    box.isUnbroken = terms.both(
        box.isUnbroken, terms.either(isFullInside, terms.equal(length, one)));
    isFullInside = terms.both(isFullInside, terms.equal(length, dim));
    stride = terms.binary(Kind::Mul, stride, dim);
    box.geometry.append({dim, start, length});
  }
  return box;
}

static Box getElement(Step &s, const Layout &layout, Operands indices,
                      Type type) {
  if (!getScalarSize(s, type)->is(layout.elementBytes))
    s.machine.giveUp("its value is not one element");
  return getBox(s, layout, s.scalars(indices),
                SmallVector<Term>(indices.size(), s.terms.index(1)));
}

/// Canonicalization narrows a pattern that repeats within an element.
static Term getPattern(Step &s, OpOperand &value, unsigned elementBytes) {
  if (elementBytes % getScalarSize(s, value.get().getType())->payload)
    s.machine.giveUp("its value does not fit its elements");
  return s.terms.splat(toPattern(s.terms, s.scalar(value)));
}

/// Writes `bytes` to a box of the op's target. A box with gaps is an unknown
/// function of the whole tensor.
template <typename OpT>
static void writeBox(Step &s, OpT op, const Box &box, Term bytes,
                     Work::Form form) {
  Terms &terms = s.terms;
  Range all{terms.index(0), s.scalar(op.getTargetSizeMutable())};
  Place target =
      s.tied(op.getResult(), op.getTargetMutable(), op.getTargetSizeMutable(),
             box.isUnbroken->isTrue() ? box.range : all,
             /*isValue=*/true);
  if (form == Work::Copy)
    s.machine.noteUpdate(target.view, s.storage(op.getTargetMutable()));
  Term written = terms.window(bytes, box.range.length);
  if (!box.isUnbroken->isTrue()) {
    SmallVector<Term> inputs = box.geometry;
    inputs.append({s.machine.observe(target), written});
    bytes = terms.ite(box.isUnbroken,
                      terms.patch(s.machine.peek(target), box.range, bytes),
                      terms.apply("box written", kBytes, inputs));
  }
  s.machine.recordWork(form, written, s.machine.site.devices);
  s.machine.write(target, bytes, written);
}

static void runSlice(Step &s, TensorSliceOp op) {
  Terms &terms = s.terms;
  Place result = makeResult(s, op);
  Box box = getBox(s, getSourceLayout(s, op), s.scalars(op.getStartIndices()),
                   s.scalars(op.getLengths()));
  s.machine.require(Claim::StatedSize,
                    terms.equal(box.range.length, result.range.length));
  if (box.isUnbroken->isTrue())
    return s.machine.copy(s.place(op.getSourceMutable(),
                                  op.getSourceSizeMutable(),
                                  {box.range.offset, result.range.length}),
                          result);
  Place source = s.whole(op.getSourceMutable(), op.getSourceSizeMutable());
  box.geometry.push_back(s.machine.observe(source));
  Term bytes =
      terms.ite(box.isUnbroken, terms.read(s.machine.peek(source), box.range),
                terms.apply("box", kBytes, box.geometry));
  Term fingerprint = terms.window(bytes, result.range.length);
  s.machine.recordWork(Work::Copy, fingerprint, s.machine.site.devices);
  s.machine.read(source, fingerprint);
  s.machine.write(result, bytes, fingerprint);
}

static void runUpdate(Step &s, TensorUpdateOp op) {
  s.placeWork();
  Layout target = getTargetLayout(s, op);
  Layout update = getLayout(s, "update_encoding", op.getUpdateEncodingDims(),
                            op.getUpdateSizeMutable());
  if (update.elementBytes != target.elementBytes)
    s.machine.giveUp("its two tensors have different elements");
  // An update of a lower rank fills the innermost dimensions.
  while (update.dims.size() < target.dims.size())
    update.dims.insert(update.dims.begin(), s.terms.index(1));
  Box box = getBox(s, target, s.scalars(op.getStartIndices()), update.dims);
  box.range.length = s.scalar(op.getUpdateSizeMutable());
  Place source = s.whole(op.getUpdateMutable(), op.getUpdateSizeMutable());
  s.machine.read(source, s.machine.observe(source));
  writeBox(s, op, box, s.machine.peek(source), Work::Copy);
}

static void runDispatch(Step &s, TensorDispatchOp op) {
  s.placeWork();
  KernelCall call(s);
  call.addWorkload(op.getWorkload());
  Operands dims = op.getOperandEncodingDims(), sizes = op.getOperandSizes();
  for (auto [operand, encoding] :
       llvm::zip_equal(Operands(op.getMixedOperands()),
                       s.attribute<ArrayAttr>("operand_encodings"))) {
    if (!isResource(operand.get())) {
      call.addScalar(operand);
      continue;
    }
    OpOperand &size = sizes.consume_front();
    requireLayout(s, cast<TypeAttr>(encoding).getValue(), dims, size);
    call.addResource(operand, size, {s.terms.index(0), s.scalar(size)},
                     /*isValue=*/true);
  }
  dims = op.getResultEncodingDims();
  for (auto [size, encoding] :
       llvm::zip_equal(Operands(op.getResultSizes()),
                       s.attribute<ArrayAttr>("result_encodings")))
    requireLayout(s, cast<TypeAttr>(encoding).getValue(), dims, size);
  call.run(op, "dispatch", op.getResultSizes());
}

static void addBoundary(Table &table) {
  table.add<TensorImportOp>([](Step &s, TensorImportOp op) {
    constexpr StringLiteral kDescribes =
        "an import takes the bytes as they are";
    s.waive("affinity", "it does no work");
    s.waive("result_encoding", kDescribes);
    s.waive(op.getResultEncodingDims(), kDescribes);
    Ref buffer = s.storage(op.getSourceMutable());
    if (!buffer.cell)
      return s.machine.giveUp("importing this type has no model");
    Ref ref = s.machine.view(s.machine.locate(
        buffer, buffer.size,
        {s.terms.index(0), s.scalar(op.getResultSizeMutable())}));
    ref.shape = s.terms.index(0);
    if (s.attribute("consume"))
      s.machine.consume(ref);
    s.define(op, s.machine.renew(ref));
  });
  table.add<TensorExportOp>([](Step &s, TensorExportOp op) {
    s.waive("affinity", "it does no work");
    if (!classify(op.getType()).isStorage())
      return s.machine.giveUp("exporting to this type has no model");
    Place whole = s.whole(op.getSourceMutable(), op.getSourceSizeMutable());
    s.machine.noteStaleRead(whole);
    s.machine.noteExport(whole);
    Ref ref = s.machine.view(whole);
    ref.shape = describeTensor(
        s.terms, s.attribute<TypeAttr>("source_encoding").getValue(),
        s.scalars(op.getSourceEncodingDims()));
    s.define(op, ref);
  });
  table.add<TensorSizeOfOp>([](Step &s, TensorSizeOfOp op) {
    Operands dims = op.getEncodingDims();
    if (!getElementBytes(op.getEncoding()))
      return Table::get().pureRow(s, op);
    s.waive("affinity", "a dense tensor has one size on all devices");
    s.define(
        op,
        takeLayout(s, s.attribute<TypeAttr>("encoding").getValue(), dims).size);
  });
  table.add<TensorParameterLoadOp>([](Step &s, TensorParameterLoadOp op) {
    readParameter(s,
                  {op.getSourceScopeMutable(), op.getSourceKeyMutable(),
                   op.getSourceOffsetMutable()},
                  makeResult(s, op));
  });
  table.add<TensorParameterWriteOp>([](Step &s, TensorParameterWriteOp op) {
    s.placeWork();
    getSourceLayout(s, op);
    Place source = s.whole(op.getSourceMutable(), op.getSourceSizeMutable());
    writeParameter(s, source,
                   {op.getTargetScopeMutable(), op.getTargetKeyMutable(),
                    op.getTargetOffsetMutable()});
    s.define(op, source.view);
  });
}

void addTensorOps(Table &table) {
  addBoundary(table);
  table.add<TensorEmptyOp>([](Step &s, auto op) { makeResult(s, op); });
  table.add<TensorConstantOp>([](Step &s, TensorConstantOp op) {
    s.placeWork();
    Operands dims = op.getResultEncodingDims();
    Layout layout = takeLayout(
        s, s.attribute<TypeAttr>("result_encoding").getValue(), dims);
    requireNoWrap(s, layout);
    s.machine.fill(s.fresh(op, layout.size),
                   getResourceBytes(s, s.attribute("value"), layout.size));
  });
  table.add<TensorSplatOp>([](Step &s, TensorSplatOp op) {
    Place result = makeResult(s, op);
    s.machine.fill(result, getPattern(s, op.getValueMutable(),
                                      getElementBytes(op.getResultEncoding())));
  });
  // With dense layouts on both sides, which are all that have a model, to
  // encode a tensor is to copy it.
  table.add<TensorCloneOp, TensorEncodeOp>([](Step &s, auto op) {
    Place result = makeResult(s, op);
    getSourceLayout(s, op);
    Place source = s.whole(op.getSourceMutable(), op.getSourceSizeMutable());
    s.machine.require(Claim::StatedSize,
                      s.terms.equal(source.range.length, result.range.length));
    s.machine.copy(source, result);
  });
  table.add<TensorSliceOp>(runSlice);
  table.add<TensorFillOp>([](Step &s, TensorFillOp op) {
    s.placeWork();
    Layout layout = getTargetLayout(s, op);
    writeBox(s, op,
             getBox(s, layout, s.scalars(op.getStartIndices()),
                    s.scalars(op.getLengths())),
             getPattern(s, op.getValueMutable(), layout.elementBytes),
             Work::Fill);
  });
  table.add<TensorUpdateOp>(runUpdate);
  table.add<TensorLoadOp>([](Step &s, TensorLoadOp op) {
    Box box =
        getElement(s, getSourceLayout(s, op), op.getIndices(), op.getType());
    s.define(op, loadScalar(s, s.storage(op.getSourceMutable()),
                            s.scalar(op.getSourceSizeMutable()),
                            box.range.offset, op.getType()));
  });
  table.add<TensorStoreOp>([](Step &s, TensorStoreOp op) {
    Box box = getElement(s, getTargetLayout(s, op), op.getIndices(),
                         op.getValue().getType());
    storeScalar(s,
                s.tied(op, op.getTargetMutable(), op.getTargetSizeMutable(),
                       box.range, /*isValue=*/true),
                s.scalar(op.getValueMutable()));
  });
  table.add<TensorDispatchOp>(runDispatch);
}

} // namespace weir::prover
