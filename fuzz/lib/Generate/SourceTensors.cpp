// The steps of a source program that work on tensors.

#include "Generate/SourceBuilder.h"

#include "mlir/AsmParser/AsmParser.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

namespace weir::fuzz {

/// A product of floats is left out: a compiler may fuse it with a sum, and so
/// round otherwise.
Value SourceBuilder::combine(Value a, Value b) {
  bool isFloat = isa<FloatType>(getElementTypeOrSelf(a));
  StringRef name =
      isFloat ? step.pick(std::array{"arith.addf", "arith.addf", "arith.subf"})
              : step.pick(std::array{"arith.addi", "arith.addi", "arith.subi",
                                     "arith.muli", "arith.xori"});
  // Zero would hide what its operand was.
  if (a == b && name != "arith.muli")
    name = isFloat ? "arith.addf" : "arith.addi";
  return builder
      .OpBuilder::create(builder.getLoc(), builder.getStringAttr(name), {a, b},
                         a.getType())
      ->getResult(0);
}

OpFoldResult SourceBuilder::getRows(Value tensor) {
  return tensor::getMixedSize(builder, builder.getLoc(), tensor, 0);
}

namespace {
/// Whole rows of a tensor.
struct Rows {
  Rows(Value tensor, OpFoldResult first, OpFoldResult count)
      : offsets{first}, sizes{count} {
    Builder builder(tensor.getContext());
    for (int64_t extent : getTensorType(tensor).getShape().drop_front()) {
      offsets.push_back(builder.getIndexAttr(0));
      sizes.push_back(builder.getIndexAttr(extent));
    }
    strides.assign(sizes.size(), builder.getIndexAttr(1));
  }

  SmallVector<OpFoldResult> offsets, sizes, strides;
};
} // namespace

Value SourceBuilder::takeRows(Value tensor, OpFoldResult first,
                              OpFoldResult count) {
  Rows box(tensor, first, count);
  return tensor::ExtractSliceOp::create(builder, tensor, box.offsets, box.sizes,
                                        box.strides);
}

Value SourceBuilder::putRows(Value part, Value tensor, OpFoldResult first) {
  Rows box(tensor, first, getRows(part));
  return tensor::InsertSliceOp::create(builder, part, tensor, box.offsets,
                                       box.sizes, box.strides);
}

/// The rows that a tensor surely has.
static int64_t countSureRows(Value tensor) {
  RankedTensorType type = getTensorType(tensor);
  return type.isDynamicDim(0) ? 1 : type.getDimSize(0);
}

static bool haveLikeRows(RankedTensorType a, Type other) {
  auto b = dyn_cast<RankedTensorType>(other);
  return b && a.getElementType() == b.getElementType() &&
         a.getShape().drop_front() == b.getShape().drop_front();
}

static RankedTensorType withRows(RankedTensorType type, int64_t rows) {
  SmallVector<int64_t> shape(type.getShape());
  shape.front() = rows;
  return type.clone(shape);
}

Value SourceBuilder::makeFilled(Value like) {
  Type element = getElementTypeOrSelf(like);
  Value scalar = get(element);
  if (step.oneIn(2))
    return addFlowOp("flow.tensor.splat", scalar, like);
  Value target =
      step.oneIn(3)
          ? like
          : tensor::EmptyOp::create(
                builder, tensor::getMixedSizes(builder, builder.getLoc(), like),
                element);
  return linalg::FillOp::create(builder, scalar, target).getResult(0);
}

/// A tensor of the same shape.
Value SourceBuilder::getPartner(Value tensor) {
  if (getTensorType(tensor).hasStaticShape())
    return get(tensor.getType());
  return step.oneIn(2) ? makeFilled(tensor) : tensor;
}

void SourceBuilder::addArithmetic() {
  Value tensor = pickTensor(), partner = getPartner(tensor);
  keep(combine(tensor, partner));
}

/// A kernel that reads what it writes: on each element, or as a sum over rows.
void SourceBuilder::addAccumulation() {
  Value input = pickTensor();
  RankedTensorType type = getTensorType(input);
  AffineMap all = builder.getMultiDimIdentityMap(type.getRank()), kept = all;
  SmallVector<utils::IteratorType> loops(type.getRank(),
                                         utils::IteratorType::parallel);
  // The order of a sum of floats is the compiler's choice.
  bool isSum =
      type.getRank() > 1 && type.getElementType().isInteger() && step.oneIn(3);
  if (isSum) {
    kept = all.dropResult(0);
    loops.front() = utils::IteratorType::reduction;
  }
  Value target =
      isSum ? get(type.clone(type.getShape().drop_front())) : getPartner(input);
  keep(linalg::GenericOp::create(
           builder, target.getType(), input, target, ArrayRef{all, kept}, loops,
           [&](OpBuilder &, Location, ValueRange elements) {
             linalg::YieldOp::create(
                 builder, isSum ? arith::AddIOp::create(builder, elements[0],
                                                        elements[1])
                                : combine(elements[0], elements[1]));
           })
           .getResult(0));
}

void SourceBuilder::addFill() { keep(makeFilled(pickTensor())); }

void SourceBuilder::addConstant() {
  Value like = pickTensor();
  keep(arith::ConstantOp::create(
      builder,
      makeNumbers(withRows(getTensorType(like), countSureRows(like)))));
}

void SourceBuilder::addSlice() {
  Value tensor = pickTensor();
  int64_t all = countSureRows(tensor);
  if (has(kDynamic) && all > 1 && step.oneIn(2)) {
    Value last = getValueOrCreateConstantIndexOp(builder, builder.getLoc(),
                                                 pickPosition(all));
    Value count = arith::AddIOp::create(builder, last, getIndex(1));
    keep(takeRows(tensor, builder.getIndexAttr(0), count));
    return;
  }
  int64_t count =
      std::min(all, step.pick(std::array<int64_t, 5>{2, 2, 2, 1, rows}));
  OpFoldResult first = pickPosition(all - count + 1);
  keep(takeRows(tensor, first, builder.getIndexAttr(count)));
}

void SourceBuilder::addUpdate() {
  Value tensor = pickTensor();
  if (countSureRows(tensor) <= 2 && !step.oneIn(4))
    tensor = get(withRows(getTensorType(tensor), has(kDynamic) && step.oneIn(2)
                                                     ? ShapedType::kDynamic
                                                     : rows));
  RankedTensorType type = getTensorType(tensor);
  int64_t all = countSureRows(tensor);
  bool isWhole = step.oneIn(8);
  Value part = pick([&](Type other) {
    return haveLikeRows(type, other) &&
           (isWhole || other != type || type.isDynamicDim(0));
  });
  part = part ? part : tensor;
  if (getTensorType(part).isDynamicDim(0) && all > 1) {
    Value count = arith::MinUIOp::create(builder, cast<Value>(getRows(part)),
                                         getIndex(all));
    OpFoldResult zero = builder.getIndexAttr(0);
    keep(putRows(takeRows(part, zero, count), tensor, zero));
    return;
  }
  if (getTensorType(part).isDynamicDim(0) || countSureRows(part) > all ||
      (countSureRows(part) == all && all > 1 && !isWhole)) {
    int64_t count = std::min(countSureRows(part), all > 2 ? 2L : 1L);
    OpFoldResult first = pickPosition(countSureRows(part) - count + 1);
    part = takeRows(part, first, builder.getIndexAttr(count));
  }
  keep(putRows(part, tensor, pickPosition(all - countSureRows(part) + 1)));
}

/// A column is not contiguous, so it takes a kernel.
void SourceBuilder::addColumnUpdate() {
  Value tensor = get(getType(rows, elementTypes[0])),
        source = get(tensor.getType());
  Rows from(source, builder.getIndexAttr(0), getRows(source)), to = from;
  from.sizes[1] = to.sizes[1] = builder.getIndexAttr(1);
  from.offsets[1] = pickPosition(2);
  to.offsets[1] = pickPosition(2);
  Value column = tensor::ExtractSliceOp::create(builder, source, from.offsets,
                                                from.sizes, from.strides);
  keep(tensor::InsertSliceOp::create(builder, column, tensor, to.offsets,
                                     to.sizes, to.strides));
}

SourceBuilder::Values SourceBuilder::pickIndices(Value tensor) {
  SmallVector<OpFoldResult> positions = {pickPosition(countSureRows(tensor))};
  for (int64_t extent : getTensorType(tensor).getShape().drop_front())
    positions.push_back(pickPosition(extent));
  return Values(
      getValueOrCreateConstantIndexOp(builder, builder.getLoc(), positions));
}

/// The element also decides later branches, positions and numbers of trips.
void SourceBuilder::addElementRead() {
  Value tensor = pickTensor();
  Value element =
      keep(tensor::ExtractOp::create(builder, tensor, pickIndices(tensor)));
  if (element.getType().isInteger() && step.oneIn(2)) {
    Value index =
        arith::IndexCastOp::create(builder, builder.getIndexType(), element);
    keep(arith::AndIOp::create(builder, index, getIndex(kIndexLimit - 1)));
  }
}

void SourceBuilder::addElementWrite() {
  Value tensor = pickTensor(), scalar = get(getElementTypeOrSelf(tensor));
  keep(tensor::InsertOp::create(builder, scalar, tensor, pickIndices(tensor)));
}

void SourceBuilder::addConversion() {
  Value tensor = pickTensor();
  Type from = getElementTypeOrSelf(tensor),
       to = elementTypes[from == elementTypes[0]];
  Type type = getTensorType(tensor).clone(to);
  if (from == to || !from.isInteger())
    keep(combine(tensor, tensor));
  else if (!to.isInteger())
    keep(arith::SIToFPOp::create(builder, type, tensor));
  else if (from.getIntOrFloatBitWidth() < to.getIntOrFloatBitWidth())
    keep(arith::ExtSIOp::create(builder, type, tensor));
  else
    keep(arith::TruncIOp::create(builder, type, tensor));
}

void SourceBuilder::addReshape() {
  Value tensor = pickTensor();
  RankedTensorType type = getTensorType(tensor);
  SmallVector<ReassociationIndices> both = {{0, 1}};
  if (type.getRank() == 2 && !step.oneIn(4))
    keep(tensor::CollapseShapeOp::create(builder, tensor, both));
  else if (type.getRank() == 1 && countSureRows(tensor) % 2 == 0)
    keep(tensor::ExpandShapeOp::create(
        builder, type.clone({countSureRows(tensor) / 2, 2}), tensor, both));
  else if (has(kDynamic))
    keep(builder.createOrFold<tensor::CastOp>(
        withRows(type, ShapedType::kDynamic), tensor));
}

/// As a cache grows, by a few rows at a time.
void SourceBuilder::addConcatenation() {
  Value head = pickTensor(), tail = get(withRows(getTensorType(head), 2));
  keep(tensor::ConcatOp::create(builder, 0, ValueRange{head, tail}));
}

void SourceBuilder::addSelect() {
  Value condition = pickCondition(), first = pickTensor(),
        second = getPartner(first);
  keep(arith::SelectOp::create(builder, condition, first, second));
}

void SourceBuilder::addBarrier() {
  Value tensor = pickTensor();
  keep(step.oneIn(3) ? addFlowOp("flow.tensor.clone", tensor, tensor)
                     : util::OptimizationBarrierOp::create(
                           builder, tensor.getType(), tensor)
                           .getResult(0));
}

void SourceBuilder::addTransfer() {
  Value tensor = pickTensor();
  Attribute device = parseAttribute(
      formatv("#hal.device.promise<@device{0}>", 1 - step.below(2)).str(),
      builder.getContext());
  keep(addFlowOp(step.oneIn(4) ? "flow.tensor.barrier" : "flow.tensor.transfer",
                 tensor, tensor, builder.getNamedAttr("target", device)));
}

} // namespace weir::fuzz
