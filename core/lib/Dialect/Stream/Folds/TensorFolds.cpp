#include "Dialect/Stream/AsyncOps.h"
#include "Dialect/Stream/Folds/Folds.h"
#include "Dialect/Stream/TensorOps.h"

namespace weir::stream {

static LogicalResult importOfExport(TensorImportOp op,
                                    PatternRewriter &rewriter) {
  auto exported = op.getSource().getDefiningOp<TensorExportOp>();
  // Only the import says that the function now owns the storage.
  if (!exported || op.getConsume() ||
      exported.getSource().getType() != op.getType() ||
      exported.getSource() == op.getResult() ||
      !isSameIndex(exported.getSourceSize(), op.getResultSize()))
    return failure();
  rewriter.replaceOp(op, exported.getSource());
  return success();
}

static LogicalResult exportOfImport(TensorExportOp op,
                                    PatternRewriter &rewriter) {
  auto imported = op.getSource().getDefiningOp<TensorImportOp>();
  if (!imported || imported.getConsume() ||
      imported.getSource().getType() != op.getType() ||
      imported.getSource() == op.getResult() ||
      imported.getResultEncoding() != op.getSourceEncoding() ||
      !llvm::equal(imported.getResultEncodingDims(),
                   op.getSourceEncodingDims()) ||
      !isSameIndex(imported.getResultSize(), op.getSourceSize()))
    return failure();
  rewriter.replaceOp(op, imported.getSource());
  return success();
}

template <typename OpT>
static LogicalResult reuseEarlierTwin(OpT op, PatternRewriter &rewriter) {
  for (Operation *twin : op.getSource().getUsers()) {
    if (twin == op || twin->getBlock() != op->getBlock() ||
        !twin->isBeforeInBlock(op) || twin->getName() != op->getName() ||
        twin->getAttrDictionary() != op->getAttrDictionary() ||
        twin->getResult(0).getType() != op.getType() ||
        !llvm::equal(twin->getOperands(), op->getOperands()))
      continue;
    rewriter.replaceOp(op, twin);
    return success();
  }
  return failure();
}

static Value createSize(TensorConstantOp op, PatternRewriter &rewriter) {
  return TensorSizeOfOp::create(rewriter, op.getLoc(), rewriter.getIndexType(),
                                op.getResultEncodingAttr(),
                                op.getResultEncodingDims(),
                                op.getAffinityAttr());
}

static LogicalResult constantToEmpty(TensorConstantOp op,
                                     PatternRewriter &rewriter) {
  auto shaped = dyn_cast<RankedTensorType>(op.getResultEncoding());
  if (!shaped || (!llvm::is_contained(shaped.getShape(), 0) &&
                  llvm::none_of(op.getResultEncodingDims(), [](Value dim) {
                    return matchPattern(dim, m_Zero());
                  })))
    return failure();
  rewriter.replaceOpWithNewOp<TensorEmptyOp>(
      op, op.getType(), op.getResultEncodingAttr(), op.getResultEncodingDims(),
      createSize(op, rewriter), op.getAffinityAttr());
  return success();
}

static LogicalResult constantToSplat(TensorConstantOp op,
                                     PatternRewriter &rewriter) {
  auto elements = dyn_cast<SplatElementsAttr>(op.getValue());
  if (!elements || isa<DenseStringElementsAttr>(elements))
    return failure();
  Operation *value = op->getDialect()->materializeConstant(
      rewriter, elements.getSplatValue<Attribute>(), elements.getElementType(),
      op.getLoc());
  if (!value)
    return failure();
  rewriter.replaceOpWithNewOp<TensorSplatOp>(
      op, op.getType(), value->getResult(0), op.getResultEncodingAttr(),
      op.getResultEncodingDims(), createSize(op, rewriter),
      op.getAffinityAttr());
  return success();
}

/// Replaces a tensor or async clone of a cheap op with that op itself.
template <typename OpT>
static LogicalResult repeatCheapSource(OpT op, PatternRewriter &rewriter) {
  auto source = op.getSource().template getDefiningOp<StreamableOpInterface>();
  if (!source || source == op.getOperation() ||
      !source.preferCloneToConsumers() || !isFreshAndReadOnly(op.getSource()) ||
      !isSameIndex(getStatedSize(source, op.getSource()), op.getResultSize()) ||
      (llvm::any_of(source->getOperands(), isResource) &&
       !hasNoWriteBetween(source, op)))
    return failure();
  Operation *repeated = rewriter.clone(*source);
  repeated->getResult(0).setType(op.getType());
  if (Attribute device = op.getAffinityAttr())
    cast<AffinityOpInterface>(repeated).setPlacement(device);
  rewriter.replaceOp(op, repeated);
  return success();
}

/// Whether an encoding is known to leave the elements in row-major order.
static bool isPlainLayout(RankedTensorType type) {
  auto encoding = dyn_cast_if_present<OpaqueAttr>(type.getEncoding());
  if (!encoding || encoding.getDialectNamespace() != "iree_encoding")
    return !type.getEncoding();
  StringRef text = encoding.getAttrData();
  return text == "identity" ||
         (text.consume_front("padding<[") && text.ltrim("0, ") == "]>");
}

static bool isSameLayout(Type a, Type b) {
  auto first = dyn_cast<RankedTensorType>(a);
  auto second = dyn_cast<RankedTensorType>(b);
  return a == b ||
         (first && second && isPlainLayout(first) && isPlainLayout(second) &&
          first.dropEncoding() == second.dropEncoding());
}

template <typename OpT>
static LogicalResult forwardCopy(OpT op, PatternRewriter &rewriter) {
  if (op.getType() != op.getSource().getType() ||
      !isSameLayout(op.getSourceEncoding(), op.getResultEncoding()) ||
      !llvm::equal(op.getSourceEncodingDims(), op.getResultEncodingDims()) ||
      !canForwardCopy(op))
    return failure();
  rewriter.replaceOp(op, op.getSource());
  return success();
}

/// Stages only the loaded element of a tensor that was cloned just to be read.
static LogicalResult stageOnlyLoadedElement(TensorLoadOp op,
                                            PatternRewriter &rewriter) {
  auto transfer = op.getSource().getDefiningOp<AsyncTransferOp>();
  auto clone =
      transfer ? transfer.getSource().getDefiningOp<TensorCloneOp>() : nullptr;
  auto type = dyn_cast<RankedTensorType>(op.getSourceEncoding());
  if (!clone || !type || type.getEncoding() ||
      clone.getSourceEncoding() != type ||
      clone.getType() == clone.getSource().getType() ||
      op.getType() != type.getElementType() || !isPrivateTo(transfer, op) ||
      !isPrivateTo(clone, transfer) || !hasNoWriteBetween(clone, op))
    return failure();
  Location location = op.getLoc();
  size_t rank = op.getIndices().size();
  auto element = TypeAttr::get(type.clone(SmallVector<int64_t>(rank, 1)));
  auto repeatIndex = [&](int64_t index) {
    return SmallVector<Value>(
        rank, arith::ConstantIndexOp::create(rewriter, location, index));
  };
  Value size =
      TensorSizeOfOp::create(rewriter, location, rewriter.getIndexType(),
                             element, ValueRange(), clone.getAffinityAttr());
  Value slice = TensorSliceOp::create(
      rewriter, location, clone.getSource().getType(), clone.getSource(),
      clone.getSourceEncodingAttr(), clone.getSourceEncodingDims(),
      clone.getSourceSize(), op.getIndices(), repeatIndex(1), element,
      ValueRange(), size, clone.getAffinityAttr());
  Value staged = AsyncTransferOp::create(
      rewriter, location, transfer.getType(), slice, size, size,
      transfer.getSourceAffinityAttr(), transfer.getTargetAffinityAttr(),
      transfer.getExecutionAffinityAttr());
  rewriter.replaceOpWithNewOp<TensorLoadOp>(op, op.getType(), staged, element,
                                            ValueRange(), size, repeatIndex(0));
  return success();
}

void addTensorFolds(RewritePatternSet &patterns) {
  addFolds(patterns, importOfExport, exportOfImport,
           reuseEarlierTwin<TensorImportOp>, reuseEarlierTwin<TensorExportOp>,
           constantToEmpty, constantToSplat, narrowPatternOf<TensorSplatOp>,
           repeatCheapSource<TensorCloneOp>, repeatCheapSource<AsyncCloneOp>,
           forwardCopy<TensorCloneOp>, forwardCopy<TensorEncodeOp>,
           stageOnlyLoadedElement);
}

} // namespace weir::stream
