#include "weir/Transforms/Loops.h"
#include "Dialect/Util/UtilOps.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/SCF/Utils/Utils.h"

namespace weir {

/// A constant bound of `loop`, two bits wider, so that differences are exact.
static std::optional<APInt> getWideConstant(scf::ForOp loop,
                                            OpFoldResult bound) {
  APInt value;
  if (auto attribute = dyn_cast<Attribute>(bound))
    value = cast<IntegerAttr>(attribute).getValue();
  else if (!matchPattern(cast<Value>(bound), m_ConstantInt(&value)))
    return std::nullopt;
  unsigned width = value.getBitWidth() + 2;
  return loop.getUnsignedCmp() ? value.zext(width) : value.sext(width);
}

/// Upper less lower, for constants or a sum that is flagged not to overflow.
static std::optional<APInt> getExtent(scf::ForOp loop) {
  std::optional<APInt> lower = getWideConstant(loop, loop.getLowerBound()),
                       upper = getWideConstant(loop, loop.getUpperBound());
  if (lower && upper)
    return *upper - *lower;
  auto sum = loop.getUpperBound().getDefiningOp<arith::AddIOp>();
  if (!sum ||
      !(loop.getUnsignedCmp() ? sum.hasNoUnsignedWrap()
                              : sum.hasNoSignedWrap()) ||
      !llvm::is_contained(sum->getOperands(), loop.getLowerBound()))
    return std::nullopt;
  return getWideConstant(
      loop, sum.getLhs() == loop.getLowerBound() ? sum.getRhs() : sum.getLhs());
}

std::optional<APInt> getTripCount(scf::ForOp loop) {
  Type type = loop.getStep().getType();
  unsigned width = type.isIndex() ? IndexType::kInternalStorageBitWidth
                                  : type.getIntOrFloatBitWidth();
  std::optional<APInt> extent = getExtent(loop),
                       step = getWideConstant(loop, loop.getStep());
  if (loop.getLowerBound() == loop.getUpperBound() ||
      (extent && !extent->isStrictlyPositive()))
    return APInt::getZero(width);
  if (!extent || !step || !step->isStrictlyPositive())
    return std::nullopt;
  return ((*extent - 1).udiv(*step) + 1).trunc(width);
}

llvm::Expected<scf::ForOp> splitLoop(RewriterBase &rewriter, scf::ForOp loop,
                                     OpFoldResult point) {
  auto constant =
      dyn_cast_if_present<IntegerAttr>(dyn_cast_if_present<Attribute>(point));
  Value value = dyn_cast_if_present<Value>(point);
  if ((constant ? constant.getType()
       : value  ? value.getType()
                : Type()) != loop.getStep().getType())
    return llvm::createStringError("the point is no value of the loop's type");
  std::optional<APInt> lower = getWideConstant(loop, loop.getLowerBound()),
                       upper = getWideConstant(loop, loop.getUpperBound()),
                       step = getWideConstant(loop, loop.getStep()),
                       at = getWideConstant(loop, point);
  StringRef reason =
      step && !step->isStrictlyPositive() ? "the step is not positive"
      : at && lower && at->slt(*lower)    ? "the point is below the lower bound"
      : (at && upper && at->sge(*upper)) || value == loop.getUpperBound()
          ? "the point is at or past the upper bound"
      : lower && upper && lower->sge(*upper) ? "the loop makes no trip"
      : at && lower && step && !(*at - *lower).urem(*step).isZero()
          ? "the point is off the step"
          : "";
  if (!reason.empty())
    return llvm::createStringError(reason);

  OpBuilder::InsertionGuard guard(rewriter);
  rewriter.setInsertionPoint(loop);
  if (constant)
    value = arith::ConstantOp::create(rewriter, loop.getLoc(), constant);
  auto first = cast<scf::ForOp>(rewriter.clone(*loop));
  rewriter.modifyOpInPlace(first, [&] { first.setUpperBound(value); });
  rewriter.modifyOpInPlace(loop, [&] {
    loop.setLowerBound(value);
    loop.getInitArgsMutable().assign(first.getResults());
  });
  return first;
}

/// MLIR outlines into the func dialect, which a module of util functions lacks.
static void convertToUtil(RewriterBase &rewriter, func::FuncOp function,
                          Region &caller) {
  auto call = *caller.getOps<func::CallOp>().begin();
  rewriter.setInsertionPoint(call);
  rewriter.replaceOpWithNewOp<util::CallOp>(
      call, call.getResultTypes(), call.getCalleeAttr(), call.getOperands(),
      nullptr, nullptr, nullptr);
  Operation *exit = function.front().getTerminator();
  rewriter.setInsertionPoint(exit);
  rewriter.replaceOpWithNewOp<util::ReturnOp>(exit, exit->getOperands());
  rewriter.setInsertionPoint(function);
  auto converted = util::FuncOp::create(
      rewriter, function.getLoc(), function.getName(),
      function.getFunctionType(), nullptr, rewriter.getStringAttr("private"),
      nullptr, nullptr, nullptr);
  rewriter.inlineRegionBefore(function.getBody(), converted.getBody(),
                              converted.getBody().end());
  rewriter.eraseOp(function);
}

LogicalResult outlineBranches(RewriterBase &rewriter, scf::IfOp branch,
                              StringRef thenName, StringRef elseName) {
  auto parent = branch->getParentOfType<FunctionOpInterface>();
  std::array<func::FuncOp, 2> functions;
  if (!parent || failed(outlineIfOp(rewriter, branch, &functions[0], thenName,
                                    &functions[1], elseName)))
    return failure();
  OpBuilder::InsertionGuard guard(rewriter);
  for (auto [function, region] :
       llvm::zip_equal(functions, branch->getRegions()))
    if (function && !isa<func::FuncOp>(parent))
      convertToUtil(rewriter, function, region);
  return success();
}

} // namespace weir
