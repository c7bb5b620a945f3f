#include "Edit/Injection.h"
#include "Dialect/Stream/TimepointOps.h"
#include "Dialect/Util/UtilOps.h"
#include "Scheduling/Outline.h"

#include "mlir/IR/Verifier.h"

namespace weir::fuzz {

using namespace stream;

/// Replaces `use` with another value of its type from earlier in the block.
static bool useAnother(OpOperand &use, Choices &choices) {
  SmallVector<Value> others;
  Operation *op = use.getOwner();
  auto offer = [&](Value value) {
    if (value != use.get() && value.getType() == use.get().getType())
      others.push_back(value);
  };
  llvm::for_each(op->getBlock()->getArguments(), offer);
  for (Operation &earlier :
       llvm::make_range(op->getBlock()->begin(), op->getIterator()))
    llvm::for_each(earlier.getResults(), offer);
  if (!others.empty())
    use.set(choices.pick(others));
  return !others.empty();
}

static void addTo(OpOperand &use, int64_t amount) {
  Operation *host = use.getOwner();
  if (auto execute = host->getParentOfType<AsyncExecuteOp>())
    host = execute;
  OpBuilder builder(host);
  Value constant = arith::ConstantOp::create(
      builder, host->getLoc(),
      builder.getIntegerAttr(use.get().getType(), amount));
  use.set(
      builder.createOrFold<arith::AddIOp>(host->getLoc(), use.get(), constant));
}

static Operation *findEarlier(Operation *op,
                              function_ref<bool(Operation *)> isWanted) {
  do
    op = op->getPrevNode();
  while (op && !isWanted(op));
  return op;
}

static bool dropRegionAwait(AsyncExecuteOp op, Choices &) {
  if (!op.getAwaitTimepoint())
    return false;
  op.getAwaitTimepointMutable().clear();
  return true;
}

static bool dropHostAwait(TimepointAwaitOp op, Choices &) {
  IRRewriter(op).replaceOp(op, op.getResourceOperands());
  return true;
}

static bool dropJoined(TimepointJoinOp op, Choices &choices) {
  if (op.getNumOperands() < 2)
    return false;
  op->eraseOperand(choices.below(op.getNumOperands()));
  return true;
}

static bool swapAwait(Operation *op, Choices &choices) {
  return isa<AsyncExecuteOp, TimepointAwaitOp, TimepointChainExternalOp>(op) &&
         llvm::any_of(op->getOpOperands(), [&](OpOperand &use) {
           return isa<TimepointType>(use.get().getType()) &&
                  useAnother(use, choices);
         });
}

static bool reorderRegions(AsyncExecuteOp op, Choices &) {
  Operation *earlier = findEarlier(op, llvm::IsaPred<AsyncExecuteOp>);
  if (!earlier)
    return false;
  op.getAwaitTimepointMutable().clear();
  op->moveBefore(earlier);
  return true;
}

template <typename RegionOp>
static RegionOp outline(ArrayRef<Operation *> ops) {
  SmallVector<OpOperand *> inputs;
  SmallVector<Value> outputs;
  auto isInside = [&](Operation *op) { return llvm::is_contained(ops, op); };
  for (Operation *op : ops) {
    for (OpOperand &use : op->getOpOperands())
      if (isResource(use.get()) && !isInside(use.get().getDefiningOp()))
        inputs.push_back(&use);
    for (Value result : op->getResults())
      if (!llvm::all_of(result.getUsers(), isInside))
        outputs.push_back(result);
  }
  OpBuilder builder(ops.back()->getNextNode());
  return outlineWork<RegionOp>(builder, ops, inputs, outputs);
}

/// The later region's work joins the earlier one, and loses its own wait.
static bool mergeRegions(AsyncExecuteOp op, Choices &) {
  auto first = cast_if_present<AsyncExecuteOp>(
      findEarlier(op, llvm::IsaPred<AsyncExecuteOp>));
  if (!first)
    return false;
  SmallVector<Operation *> work;
  IRRewriter rewriter(op);
  for (AsyncExecuteOp region : {first, op}) {
    Operation *yield = region.getBody()->getTerminator();
    llvm::append_range(
        work, llvm::make_pointer_range(region.getBody()->without_terminator()));
    rewriter.inlineBlockBefore(region.getBody(), first,
                               region.getResourceOperands());
    region.getResults().replaceAllUsesWith(
        cast<YieldOp>(yield).getResourceOperands());
    yield->erase();
  }
  auto merged = outline<AsyncExecuteOp>(work);
  merged.setAffinityAttr(first.getAffinityAttr());
  merged.getAwaitTimepointMutable().assign(
      first.getAwaitTimepointMutable().getAsOperandRange());
  for (AsyncExecuteOp region : {op, first}) {
    region.getResultTimepoint().replaceAllUsesWith(merged.getResultTimepoint());
    region.erase();
  }
  return true;
}

static bool isSerialWork(Operation *op) {
  return isa_and_present<StreamableOpInterface>(op) &&
         isa<AsyncExecuteOp>(op->getParentOp());
}

static bool mergeIntoWave(Operation *op, Choices &) {
  if (!isSerialWork(op) || !isSerialWork(op->getNextNode()))
    return false;
  outline<AsyncConcurrentOp>({op, op->getNextNode()});
  return true;
}

static bool reorderWork(Operation *op, Choices &) {
  auto writes = [](Operation *other) {
    return llvm::any_of(other->getResults(), getTiedOperand);
  };
  if (!isSerialWork(op) || !isSerialWork(op->getPrevNode()) || !writes(op))
    return false;
  op->moveBefore(op->getPrevNode());
  return true;
}

static bool sinkClone(AsyncCloneOp op, Choices &) {
  Operation *user = op->getNextNode();
  while (user->getNextNode() && !llvm::is_contained(op->getUsers(), user))
    user = user->getNextNode();
  if (user == op->getNextNode())
    return false;
  op->moveBefore(user);
  return true;
}

static bool elideClone(AsyncCloneOp op, Choices &) {
  IRRewriter(op).replaceOp(op, op.getSource());
  return true;
}

static bool tieResult(AsyncDispatchOp op, Choices &) {
  if (op.getNumResults() != 1 || op.getTiedOperand(0) ||
      op.getResourceOperands().empty() ||
      op.getSizeOf(op.getResourceOperands()[0]) != op.getResultSizes()[0])
    return false;
  op.setTiedOperandsAttr(Builder(op).getIndexArrayAttr(0));
  return true;
}

static bool untieResult(AsyncDispatchOp op, Choices &) {
  return op.getNumResults() == 1 && op.getTiedOperand(0) &&
         op.removeTiedOperandsAttr();
}

static bool dropWrite(Operation *op, Choices &) {
  if (!isa<AsyncFillOp, AsyncUpdateOp, AsyncCopyOp, AsyncStoreOp,
           AsyncCollectiveOp>(op))
    return false;
  IRRewriter(op).replaceOp(op, op->getOperand(0));
  return true;
}

static bool widenRange(Operation *op, Choices &) {
  auto dispatch = dyn_cast<AsyncDispatchOp>(op);
  if (auto fill = dyn_cast<AsyncFillOp>(op)) {
    addTo(fill.getTargetEndMutable(), 4);
    addTo(fill.getTargetLengthMutable(), 4);
  } else if (dispatch && !dispatch.getResourceOperandEnds().empty()) {
    addTo(dispatch.getResourceOperandEndsMutable()[0], 4);
    addTo(dispatch.getResourceOperandLengthsMutable()[0], 4);
  } else {
    return false;
  }
  return true;
}

static bool changeDevice(AsyncExecuteOp op, Choices &choices) {
  auto old = dyn_cast_if_present<hal::DeviceAffinityAttr>(op.getAffinityAttr());
  if (!old)
    return false;
  StringRef other =
      old.getDevice().getRootReference() == "device0" ? "device1" : "device0";
  op.setAffinityAttr(choices.oneIn(4)
                         ? Attribute()
                         : hal::DeviceAffinityAttr::get(
                               op.getContext(),
                               FlatSymbolRefAttr::get(op.getContext(), other),
                               hal::kAnyQueue));
  return true;
}

static bool isEffect(Operation *op) {
  return isa<util::CallOp, cf::AssertOp, util::GlobalStoreOp,
             util::GlobalLoadOp>(op);
}

static bool swapEffects(Operation *op, Choices &) {
  Operation *earlier = isEffect(op) ? findEarlier(op, isEffect) : nullptr;
  if (earlier)
    op->moveBefore(earlier);
  return earlier;
}

static bool dropEffect(Operation *op, Choices &) {
  if (!isEffect(op) || !op->use_empty())
    return false;
  op->erase();
  return true;
}

static bool passAssert(AsyncExecuteOp op, Choices &) {
  Operation *check = findEarlier(op, llvm::IsaPred<cf::AssertOp>);
  if (check)
    op->moveBefore(check);
  return check;
}

static bool dropSignal(TimepointChainExternalOp op, Choices &) {
  op.erase();
  return true;
}

static bool awaitOwnSignal(util::CallOp op, Choices &) {
  if (op.getWaitFences().empty())
    return false;
  op.getWaitFences().front()->set(op.getSignalFence());
  return true;
}

static bool useOtherResource(Operation *op, Choices &choices) {
  return isa<AsyncDispatchOp, scf::YieldOp, util::ReturnOp, util::CallOp>(op) &&
         llvm::any_of(op->getOpOperands(), [&](OpOperand &use) {
           return isResource(use.get()) && useAnother(use, choices);
         });
}

static bool changeScalar(Operation *op, Choices &) {
  if (!isa<StreamableOpInterface, AsyncStoreOp, util::CallOp>(op))
    return false;
  return llvm::any_of(op->getOpOperands(), [](OpOperand &use) {
    bool isData = use.get().getType().isInteger(32);
    if (isData)
      addTo(use, 1);
    return isData;
  });
}

static bool changeTripCount(scf::ForOp op, Choices &choices) {
  addTo(op.getUpperBoundMutable(), choices.oneIn(2) ? 1 : -1);
  return true;
}

static bool swapBranches(scf::IfOp op, Choices &) {
  Region spare;
  spare.takeBody(op.getThenRegion());
  op.getThenRegion().takeBody(op.getElseRegion());
  op.getElseRegion().takeBody(spare);
  return true;
}

template <auto Apply>
static bool ifFits(Operation *op, Choices &choices) {
  using OpT =
      typename llvm::function_traits<decltype(Apply)>::template arg_t<0>;
  auto typed = dyn_cast<OpT>(op);
  return typed && Apply(typed, choices);
}

ArrayRef<Injection> getInjections() {
  static constexpr std::array<Injection, 24> kInjections = {{
      {"drop a region's await", ifFits<dropRegionAwait>},
      {"drop a host await", ifFits<dropHostAwait>},
      {"drop a joined timepoint", ifFits<dropJoined>},
      {"swap an await", swapAwait},
      {"reorder regions", ifFits<reorderRegions>},
      {"merge regions", ifFits<mergeRegions>},
      {"merge ops into a wave", mergeIntoWave},
      {"move a write up", reorderWork},
      {"sink a clone", ifFits<sinkClone>},
      {"elide a clone", ifFits<elideClone>},
      {"tie a result", ifFits<tieResult>},
      {"untie a result", ifFits<untieResult>},
      {"drop a write", dropWrite},
      {"widen a range", widenRange},
      {"change a device", ifFits<changeDevice>},
      {"swap effects", swapEffects},
      {"drop an effect", dropEffect},
      {"submit before an assert", ifFits<passAssert>},
      {"drop a signal", ifFits<dropSignal>},
      {"wait on the own signal", ifFits<awaitOwnSignal>},
      {"use another resource", useOtherResource},
      {"change a scalar", changeScalar},
      {"change a trip count", ifFits<changeTripCount>},
      {"swap branches", ifFits<swapBranches>},
  }};
  return kInjections;
}

OwningOpRef<ModuleOp> inject(ModuleOp module, const Injection &injection,
                             uint64_t seed) {
  constexpr unsigned kAttempts = 4;
  ScopedDiagnosticHandler silence(module.getContext(), [](Diagnostic &) {});
  std::mt19937_64 random(seed);
  for (unsigned attempt = 0; attempt < kAttempts; ++attempt) {
    OwningOpRef<ModuleOp> copy = module.clone();
    std::vector<Operation *> ops;
    copy->walk([&](Operation *op) { ops.push_back(op); });
    ops.pop_back();
    llvm::shuffle(ops.begin(), ops.end(), random);
    Bytes bytes = makeBytes(random(), 8);
    Choices choices(bytes);
    if (llvm::none_of(
            ops, [&](Operation *op) { return injection.apply(op, choices); }))
      break;
    if (succeeded(verify(*copy)))
      return copy;
  }
  return nullptr;
}

} // namespace weir::fuzz
