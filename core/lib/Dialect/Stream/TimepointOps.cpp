#include "Dialect/Stream/TimepointOps.h"
#include "Dialect/Stream/Internals.h"

namespace weir::stream {

Value joinTimepoints(OpBuilder &builder, Location location,
                     ArrayRef<Value> timepoints) {
  SetVector<Value> distinct(llvm::from_range, timepoints);
  if (distinct.size() <= 1)
    return distinct.empty() ? Value() : distinct.front();
  return TimepointJoinOp::create(builder, location,
                                 builder.getType<TimepointType>(),
                                 distinct.getArrayRef());
}

void addAwaits(OpBuilder &builder, TimelineOpInterface op,
               ArrayRef<Value> timepoints) {
  if (timepoints.empty())
    return;
  SmallVector<Value> all = op.getAwaited().getAsOperandRange();
  llvm::append_range(all, timepoints);
  OpBuilder::InsertionGuard guard(builder);
  builder.setInsertionPoint(op);
  op.getAwaited().assign(joinTimepoints(builder, op.getLoc(), all));
}

static ParseResult parseOptionalSizedTypes(OpAsmParser &parser,
                                           ArrayRef<Operand> operands,
                                           TypeList &types,
                                           OperandList &sizes) {
  return failure(!operands.empty() && parseSizedTypes(parser, types, sizes));
}

static void printOptionalSizedTypes(OpAsmPrinter &printer, Operation *op,
                                    ValueRange, TypeRange types,
                                    ValueRange sizes) {
  printSizedTypes(printer, op, types, sizes);
}

LogicalResult TimepointAwaitOp::verify() {
  return verifyCounts(*this, "resources", getResourceOperands().size(),
                      getResourceOperandSizes().size());
}

void TimepointAwaitOp::getEffects(EffectList &effects) {
  if (getSync() || getNumResults() == 0)
    effects.emplace_back(MemoryEffects::Write::get());
}

LogicalResult TestTimelineOp::verify() {
  return failure(
      failed(verifyCounts(*this, "resources", getResourceOperands().size(),
                          getResourceOperandSizes().size())) ||
      failed(verifyCounts(*this, "resource results", getResults().size(),
                          getResultSizes().size())) ||
      failed(verifyListedTies(*this, getTiedOperandsAttr(),
                              getResourceOperands().size(),
                              getResults().size())));
}

Value TestTimelineAwareOp::getSignalFence() { return getSignal(); }

SmallVector<OpOperand *> TestTimelineAwareOp::getWaitFences() {
  return llvm::to_vector(
      llvm::make_pointer_range(MutableArrayRef<OpOperand>(getWaitsMutable())));
}

void addTimepointOps(StreamDialect &dialect) {
  dialect.addFamily<
#define GET_OP_LIST
#include "Dialect/Stream/TimepointOps.cpp.inc"
      >();
}

} // namespace weir::stream

#define GET_OP_CLASSES
#include "Dialect/Stream/TimepointOps.cpp.inc"
