#include "Edit/SourceEdits.h"
#include "Edit/Edits.h"

#include "mlir/IR/Iterators.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"
#include "mlir/Transforms/RegionUtils.h"

namespace weir::fuzz {

static bool isUnused(Operation *op) {
  if (auto symbol = dyn_cast<SymbolOpInterface>(op))
    return symbol.isPrivate() && !isa<ModuleOp>(op) &&
           symbol.symbolKnownUseEmpty(op->getParentOp());
  if (isa<FunctionOpInterface>(op))
    return false;
  StringRef dialect = op->getName().getDialectNamespace();
  // Those that are not registered have no effects that MLIR knows of.
  return llvm::is_contained({"flow", "tensor", "linalg"}, dialect)
             ? op->getNumResults() && op->use_empty()
             : isOpTriviallyDead(op);
}

static void removeUnused(ModuleOp module) {
  tidy(module);
  for (bool hasChanged = true; std::exchange(hasChanged, false);)
    module.walk<WalkOrder::PostOrder, ReverseIterator>([&](Operation *op) {
      if (!isUnused(op))
        return;
      op->erase();
      hasChanged = true;
    });
}

static bool isInKernel(Operation *op) {
  return op->getParentOp() &&
         op->getParentOp()->getName().getDialectNamespace() == "linalg";
}

static bool keepOnlyResult(Operation *op, unsigned index) {
  if (index >= op->getNumOperands() || op->getNumOperands() < 3)
    return false;
  for (unsigned other = op->getNumOperands(); other--;)
    if (other != index && !dropOperand(op, other))
      return false;
  return true;
}

/// Has the function return an operand of `op` in place of its result.
static bool returnOperand(Operation *op, unsigned index) {
  if (index >= op->getNumOperands() || op->getNumResults() != 1 ||
      !op->hasOneUse() || !isa<TensorType>(op->getOperand(index).getType()))
    return false;
  OpOperand &use = *op->use_begin();
  auto function = dyn_cast<FunctionOpInterface>(use.getOwner()->getParentOp());
  if (!function || !use.getOwner()->hasTrait<OpTrait::ReturnLike>())
    return false;
  use.set(op->getOperand(index));
  function.setType(FunctionType::get(op->getContext(),
                                     function.getArgumentTypes(),
                                     use.getOwner()->getOperandTypes()));
  return true;
}

static bool replaceByOperand(Operation *op, unsigned index) {
  if (index >= op->getNumOperands() || isInKernel(op))
    return false;
  Value operand = op->getOperand(index);
  bool hasChanged = false;
  for (Value result : op->getResults())
    if (result.getType() == operand.getType() && !result.use_empty()) {
      result.replaceAllUsesWith(operand);
      hasChanged = true;
    }
  if (hasChanged && op->use_empty())
    op->erase();
  return hasChanged;
}

/// The last argument of that type, from the innermost block that has one.
static Value findArgument(Operation *op, Type type) {
  for (; op->getBlock(); op = op->getParentOp())
    for (Block *block : {op->getBlock(), &op->getParentRegion()->front()})
      for (Value argument : llvm::reverse(block->getArguments()))
        if (argument.getType() == type)
          return argument;
  return {};
}

static Value makeStandIn(Operation *op, Type type) {
  if (Value argument = findArgument(op, type))
    return argument;
  OpBuilder builder(op);
  auto shaped = dyn_cast<ShapedType>(type);
  TypedAttr zero =
      shaped && !shaped.hasStaticShape() ? nullptr : builder.getZeroAttr(type);
  return zero ? arith::ConstantOp::create(builder, op->getLoc(), zero)
              : Value();
}

static bool replaceByStandIns(Operation *op, unsigned) {
  if (!isCounted(op))
    return false;
  for (Value result : op->getResults()) {
    if (result.use_empty())
      continue;
    Value other = makeStandIn(op, result.getType());
    if (!other)
      return false;
    result.replaceAllUsesWith(other);
  }
  op->erase();
  return true;
}

static bool replaceOperand(Operation *op, unsigned index) {
  if (index >= op->getNumOperands() || isInKernel(op))
    return false;
  Value old = op->getOperand(index);
  Operation *source = old.getDefiningOp();
  Value other = source && isCounted(source) && !source->hasOneUse()
                    ? makeStandIn(op, old.getType())
                    : Value();
  if (other)
    op->setOperand(index, other);
  return other != nullptr;
}

/// Drops what an op of scf carries or yields in vain.
static bool simplifyRegionOp(Operation *op) {
  if (!isa<scf::SCFDialect>(op->getDialect()) || !op->getNumRegions())
    return false;
  RewritePatternSet patterns(op->getContext());
  op->getName().getCanonicalizationPatterns(patterns, op->getContext());
  bool hasChanged = false;
  (void)applyOpPatternsGreedily(op, std::move(patterns), {}, &hasChanged);
  return hasChanged;
}

static bool dropRegionResult(Operation *op, unsigned index) {
  if (!op->isRegistered() || !isa<RegionBranchOpInterface>(op) ||
      index >= op->getNumResults())
    return false;
  Value result = op->getResult(index),
        other = makeStandIn(op, result.getType());
  if (auto loop = dyn_cast<LoopLikeOpInterface>(op);
      loop && loop.getInits().size() == op->getNumResults()) {
    other = loop.getInits()[index];
    for (Region &region : op->getRegions())
      if (region.getNumArguments() >= op->getNumResults() &&
          other.getType() == result.getType())
        region.getArguments()
            .take_back(op->getNumResults())[index]
            .replaceAllUsesWith(other);
  }
  if (!other || other.getType() != result.getType())
    return false;
  result.replaceAllUsesWith(other);
  simplifyRegionOp(op);
  return true;
}

static bool inlineCall(Operation *op, unsigned) {
  auto call = dyn_cast<CallOpInterface>(op);
  auto callee = dyn_cast_if_present<FunctionOpInterface>(
      call ? call.resolveCallable() : nullptr);
  if (!callee || !callee.getFunctionBody().hasOneBlock() ||
      callee->isAncestor(op))
    return false;
  IRRewriter rewriter(op);
  IRMapping copies;
  copies.map(callee.getArguments(), call.getArgOperands());
  for (Operation &inner : callee.front().without_terminator())
    rewriter.clone(inner, copies);
  rewriter.replaceOp(
      op,
      llvm::map_to_vector(callee.front().back().getOperands(),
                          [&](Value value) { return copies.lookup(value); }));
  return true;
}

/// A global that an initializer sets gets a value of its own, so that can go.
static bool dropInitializer(Operation *op, unsigned) {
  if (op->getName().getStringRef() != "util.initializer")
    return false;
  op->walk([](Operation *store) {
    auto name = store->getAttrOfType<FlatSymbolRefAttr>("global");
    auto type = name && store->getNumOperands()
                    ? dyn_cast<RankedTensorType>(store->getOperand(0).getType())
                    : nullptr;
    if (type && type.hasStaticShape())
      SymbolTable::lookupNearestSymbolFrom(store, name)
          ->setAttr("initial_value", Builder(store).getOneAttr(type));
  });
  op->erase();
  return true;
}

static bool dropBlockArguments(Operation *op, unsigned) {
  IRRewriter rewriter(op->getContext());
  return isa<FunctionOpInterface>(op) &&
         succeeded(runRegionDCE(rewriter, op->getRegions()));
}

Recipe getSourceRecipe() {
  constexpr unsigned kOperands = Edit::kEachOperand;
  return {.first = {{keepOnlyResult, kOperands}, {dropOperand, kOperands}},
          .smallestChunk = 16,
          .edits = {{replaceByStandIns},
                    {takeBranch, 3},
                    {inlineCall},
                    {dropRegionResult, 4},
                    {replaceByOperand, kOperands},
                    {returnOperand, 2},
                    {[](Operation *op, unsigned) {
                      return isCounted(op) &&
                             removeOp(op, Substitute::Argument);
                    }},
                    {replaceOperand, kOperands},
                    {dropInitializer},
                    {dropBlockArguments},
                    {[](Operation *op, unsigned) {
                      return dropUnusedArguments(op);
                    }}},
          .tidy = removeUnused};
}

} // namespace weir::fuzz
