#include "Semantics/Unused.h"
#include "Dialect/Stream/AsyncOps.h"
#include "Dialect/Stream/ParameterOps.h"
#include "Dialect/Stream/TimepointOps.h"
#include "Dialect/Util/UtilOps.h"

namespace weir::prover {

using namespace stream;

/// Whether `op` matters only through its results.
static bool isPlain(Operation *op) {
  if (isa<StreamableOpInterface, AsyncStoreOp>(op))
    return !isa<AsyncCollectiveOp>(op);
  return !op->getNumRegions() && wouldOpBeTriviallyDead(op);
}

/// Says which operands of `op` and its terminators only pass a value on.
static void addFlows(Operation *op, RegionBranchSuccessorMapping &flows) {
  auto passOn = [&](Operation *from, ValueRange targets) {
    for (auto [operand, target] : llvm::zip(from->getOpOperands(), targets))
      if (isResource(target))
        flows[&operand].push_back(target);
  };
  if (auto branch = dyn_cast<RegionBranchOpInterface>(op)) {
    branch.getSuccessorOperandInputMapping(flows);
  } else if (isa<TimepointAwaitOp>(op)) {
    passOn(op, op->getResults());
  } else if (isa<AsyncExecuteOp, AsyncConcurrentOp>(op)) {
    Block &body = op->getRegion(0).front();
    passOn(op, body.getArguments());
    passOn(&body.back(), op->getResults());
  }
}

using Sources = DenseMap<Value, SmallVector<Value, 2>>;

/// A timepoint that reaches the outside stands for the writes before it.
static void addPromisedWrites(Block &body, const Sources &sources,
                              SmallVectorImpl<Value> &used) {
  SetVector<Value> timepoints;
  auto addOperands = [&](Operation *op) {
    for (Value operand : op->getOperands())
      if (isa<TimepointType>(operand.getType()))
        timepoints.insert(operand);
  };
  addOperands(&body.back());
  body.walk([&](Operation *op) {
    if (!op->isRegistered() ||
        isa<TestTimelineOp, TimepointChainExternalOp, TimepointExportOp,
            util::GlobalStoreOp, CallOpInterface>(op))
      addOperands(op);
  });
  for (size_t next = 0; next < timepoints.size(); ++next) {
    if (auto entry = sources.find(timepoints[next]); entry != sources.end()) {
      timepoints.insert_range(entry->second);
    } else if (Operation *op = timepoints[next].getDefiningOp()) {
      addOperands(op);
      llvm::copy_if(op->getResults(), std::back_inserter(used), getTiedOperand);
      // A region need not yield what it writes to its captures.
      if (isa<AsyncExecuteOp>(op))
        op->walk([&](Operation *inner) {
          for (OpResult result : inner->getResults())
            if (isResource(result) && isa<BlockArgument>(getTiedBase(result)))
              used.push_back(result);
        });
    }
  }
}

void findUnusedOps(Block &body, DenseSet<Operation *> &unused) {
  RegionBranchSuccessorMapping flows;
  SmallVector<Value> pending;
  body.walk<WalkOrder::PreOrder>([&](Operation *op) {
    addFlows(op, flows);
    if (isPlain(op)) {
      unused.insert(op);
      return;
    }
    if (isa<AsyncParameterReadOp, AsyncParameterGatherOp>(op))
      unused.insert(op);
    for (OpOperand &operand : op->getOpOperands())
      if (!flows.contains(&operand))
        pending.push_back(operand.get());
  });
  Sources sources;
  for (auto &[operand, targets] : flows)
    for (Value target : targets)
      sources[target].push_back(operand->get());

  addPromisedWrites(body, sources, pending);

  while (!pending.empty()) {
    Value value = pending.pop_back_val();
    if (auto entry = sources.find(value); entry != sources.end()) {
      llvm::append_range(pending, entry->second);
      sources.erase(entry);
    } else if (Operation *op = value.getDefiningOp();
               op &&
               (isa<TimepointBarrierOp>(op) || value != getCompletion(op)) &&
               unused.erase(op)) {
      llvm::append_range(pending, op->getOperands());
    }
  }
}

} // namespace weir::prover
