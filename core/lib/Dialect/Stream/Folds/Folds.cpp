#include "Dialect/Stream/Folds/Folds.h"
#include "Dialect/Stream/AsyncOps.h"

#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "mlir/IR/RegionKindInterface.h"

namespace weir::stream {

/// How many ops a pattern looks at, which keeps canonicalization linear.
static constexpr unsigned kMaxScan = 256;

void StreamDialect::getCanonicalizationPatterns(
    RewritePatternSet &patterns) const {
  for (auto add :
       {addAsyncFolds, addCommandFolds, addParameterFolds, addRegionFolds,
        addResourceFolds, addTensorFolds, addTimepointFolds})
    add(patterns);
}

bool isPlainRead(OpOperand &use) {
  Operation *user = use.getOwner();
  return isa_and_present<StreamDialect>(user->getDialect()) &&
         !user->getNumRegions() && !getCompletion(user) &&
         !user->hasTrait<OpTrait::IsTerminator>() &&
         isa<MemoryEffectOpInterface>(user) &&
         !hasEffect<MemoryEffects::Write>(user, use.get()) &&
         llvm::none_of(user->getResults(), [&](Value result) {
           return getTiedOperand(result) == &use;
         });
}

static bool isFresh(Value value) {
  return value.getDefiningOp<StreamableOpInterface>() && !getTiedOperand(value);
}

static bool isReturn(Operation *op) {
  return op->hasTrait<OpTrait::ReturnLike>() &&
         isa<FunctionOpInterface>(op->getParentOp());
}

bool isFreshAndReadOnly(Value value) {
  return isFresh(value) && llvm::all_of(value.getUses(), [](OpOperand &use) {
           return isPlainRead(use) || isReturn(use.getOwner());
         });
}

bool isPrivateTo(Value value, Operation *user) {
  return isFresh(value) && value.hasOneUse() &&
         value.getParentBlock() == user->getBlock();
}

static bool mayWrite(Operation *op) {
  // A tensor op declares no write, but its tie becomes one later.
  if (auto streamable = dyn_cast<StreamableOpInterface>(op);
      streamable && !streamable.isMetadata() && isa<TiedOpInterface>(op) &&
      llvm::any_of(op->getResults(), getTiedOperand))
    return true;
  // Once a wait or a signal has passed, others may have written.
  if (isa<TimepointAwaitOp>(op))
    return true;
  auto effects = getEffectsRecursively(op);
  return !effects || llvm::any_of(*effects, [](const auto &effect) {
    return isa<MemoryEffects::Write, MemoryEffects::Free>(effect.getEffect());
  });
}

bool hasNoWriteBetween(Operation *first, Operation *last) {
  Operation *op = first->getNextNode();
  for (unsigned seen = 0; op && op != last; op = op->getNextNode())
    if (++seen > kMaxScan || mayWrite(op))
      return false;
  return op == last;
}

/// Whether `value` is a private function's argument of a lifetime that no
/// global keeps.
static bool isTemporaryArgument(Value value) {
  auto type = dyn_cast<ResourceType>(value.getType());
  Block *block = value.getParentBlock();
  auto function = dyn_cast<FunctionOpInterface>(block->getParentOp());
  return type && function && function.isPrivate() && block->isEntryBlock() &&
         isa<BlockArgument>(value) &&
         llvm::is_contained({Lifetime::Unknown, Lifetime::Transient},
                            type.getLifetime());
}

static bool mayBeHeldByGlobal(Value value) {
  SmallVector<Value> aliases = {getTiedBase(value)};
  if (!isFresh(aliases[0]) && !isTemporaryArgument(aliases[0]))
    return true;
  for (unsigned seen = 0; !aliases.empty();)
    for (OpOperand &use : aliases.pop_back_val().getUses()) {
      Operation *user = use.getOwner();
      if (isReturn(user))
        continue;
      if (++seen > kMaxScan || !isa<StreamableOpInterface>(user))
        return true;
      for (Value result : user->getResults())
        if (getTiedOperand(result) == &use)
          aliases.push_back(result);
    }
  return false;
}

bool canForwardCopy(Value copy) {
  Operation *maker = copy.getDefiningOp();
  return llvm::all_of(copy.getUses(), [&](OpOperand &use) {
    Operation *user = use.getOwner();
    return (isReturn(user) ? !mayBeHeldByGlobal(maker->getOperand(0))
                           : isPlainRead(use) && !mayWrite(user)) &&
           hasNoWriteBetween(maker, user);
  });
}

bool isAvailableAt(Value value, Operation *op) {
  return DominanceInfo().properlyDominates(value, op);
}

bool isSameIndex(Value a, Value b) { return isEqualConstantIntOrValue(a, b); }

Value createSum(PatternRewriter &rewriter, Location location, Value a,
                Value b) {
  return rewriter.createOrFold<arith::AddIOp>(location, a, b);
}

LogicalResult narrowPattern(OpOperand &pattern, PatternRewriter &rewriter) {
  APInt bits;
  APFloat number(0.0);
  if (!pattern.get().getType().isIntOrFloat())
    return failure();
  if (matchPattern(pattern.get(), m_ConstantFloat(&number)))
    bits = number.bitcastToAPInt();
  else if (!matchPattern(pattern.get(), m_ConstantInt(&bits)))
    return failure();
  for (unsigned width : {8, 16, 32}) {
    if (width >= bits.getBitWidth() || bits.getBitWidth() % width ||
        !bits.isSplat(width))
      continue;
    Operation *op = pattern.getOwner();
    Value narrow = arith::ConstantOp::create(
        rewriter, op->getLoc(),
        rewriter.getIntegerAttr(rewriter.getIntegerType(width),
                                bits.trunc(width)));
    rewriter.modifyOpInPlace(op, [&] { pattern.set(narrow); });
    return success();
  }
  return failure();
}

/// The lowest block of the region of `op` that every use is below.
static Block *findSinkBlock(Operation *op) {
  Region *region = op->getParentRegion();
  if (region->hasOneBlock())
    return op->getBlock();
  DominanceInfo dominance;
  Block *common = nullptr;
  for (Operation *user : op->getUsers()) {
    Block *block = region->findAncestorBlockInRegion(*user->getBlock());
    if (!block || !dominance.isReachableFromEntry(block))
      return op->getBlock();
    common =
        common ? dominance.findNearestCommonDominator(common, block) : block;
  }
  return common && !common->isReachable(common) ? common : op->getBlock();
}

/// Whether every op on the way from `op` to `target` may be passed.
static bool canReach(Operation *op, Operation *target,
                     function_ref<bool(Operation *)> canPass) {
  unsigned seen = 0;
  for (Operation *next = op->getNextNode(); next != target;) {
    if (!next || ++seen > kMaxScan || !canPass(next))
      return false;
    Block *block = target->getBlock();
    bool entersTarget = next->getBlock() == block->getUniquePredecessor() &&
                        !next->getNextNode();
    next = entersTarget ? &block->front() : next->getNextNode();
  }
  return true;
}

LogicalResult sinkToUsers(Operation *op, PatternRewriter &rewriter,
                          function_ref<bool(Operation *)> canPass) {
  if (op->use_empty() || op->getParentOfType<AsyncConcurrentOp>() ||
      mayBeGraphRegion(*op->getParentRegion()))
    return failure();
  Block *block = findSinkBlock(op);
  Operation *target = &block->back();
  for (Operation *user : op->getUsers())
    if (Operation *at = block->findAncestorOpInBlock(*user);
        at && at->isBeforeInBlock(target))
      target = at;

  // Ops that all sink to one place would take turns at being last for ever.
  Operation *next = op->getNextNode();
  while (next && next != target &&
         isa<AsyncSplatOp, AsyncAllocaOp, TimepointAwaitOp>(next))
    next = next->getNextNode();
  if (next == target || !canReach(op, target, canPass))
    return failure();
  rewriter.moveOpBefore(op, target);
  return success();
}

ResourceSubviewOp bypassSubview(PatternRewriter &rewriter, OpOperand &resource,
                                OpOperand &size,
                                MutableArrayRef<OpOperand> offsets) {
  auto subview = resource.get().getDefiningOp<ResourceSubviewOp>();
  if (!subview || subview.getSource() == subview.getResult())
    return {};
  Operation *op = resource.getOwner();
  // Regions hold only device work, so the sums go in front of the outermost.
  Operation *host = op;
  while (isa_and_present<StreamDialect>(host->getParentOp()->getDialect()))
    host = host->getParentOp();
  auto isOutside = [&](Value value) {
    return !host->isAncestor(value.getParentRegion()->getParentOp());
  };
  bool canHoist = isOutside(subview.getSourceOffset()) &&
                  llvm::all_of(offsets, [&](OpOperand &use) {
                    return isOutside(use.get());
                  });
  rewriter.setInsertionPoint(canHoist ? host : op);
  rewriter.modifyOpInPlace(op, [&] {
    for (OpOperand &offset : offsets)
      offset.set(createSum(rewriter, op->getLoc(), subview.getSourceOffset(),
                           offset.get()));
    resource.set(subview.getSource());
    size.set(subview.getSourceSize());
  });
  return subview;
}

} // namespace weir::stream
