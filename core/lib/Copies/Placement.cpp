// A *claim* is an operand that must have its storage to itself. It gets a copy
// unless it is the last reader of that storage. Each write is a claim. So is
// the start value of a loop, and the argument of a private function, where that
// lets a write inside do without a copy: one copy before a loop is cheaper than
// one in each trip, and only the caller knows whether it needs an argument
// again.

#include "Copies/Placement.h"
#include "Copies/Sharing.h"
#include "Dialect/Stream/AsyncOps.h"
#include "Dialect/Stream/OutputBuffers.h"
#include "Dialect/Stream/ResourceOps.h"
#include "Dialect/Stream/TimepointOps.h"

#include <deque>

namespace weir {

/// A size of `value` that is at hand wherever `value` is.
static Value findSize(Value value) {
  for (; value;
       value = getTiedOperand(value) ? getTiedOperand(value)->get() : Value())
    if (Value size = getStatedSize(value.getDefiningOp(), value))
      return size;
  return {};
}

static LogicalResult copy(OpOperand &use, Attribute device) {
  Operation *op = use.getOwner();
  if (isa<stream::AsyncExecuteOp, stream::AsyncConcurrentOp>(op->getParentOp()))
    return op->emitOpError("needs a copy of what it writes, but is already "
                           "scheduled; place copies before scheduling");
  OpBuilder builder(op);
  Location location = op->getLoc();
  Value source = use.get(), size = getStatedSize(op, source);
  if (!size)
    size = findSize(source);
  if (!size)
    size = stream::ResourceSizeOp::create(
        builder, location, builder.getIndexType(), source, device);
  if (auto waiter = dyn_cast<TimelineOpInterface>(op))
    if (Value ready = stream::joinTimepoints(
            builder, location,
            llvm::to_vector(OperandRange(waiter.getAwaited()))))
      source = stream::TimepointAwaitOp::create(
                   builder, location, source.getType(), source, size, ready)
                   .getResult(0);
  use.set(stream::AsyncCloneOp::create(builder, location, source.getType(),
                                       source, size, size, device));
  return success();
}

/// Gives the readers of `import` a copy, so that its buffer can be filled.
static void copyForReaders(Operation *import) {
  Value ready = import->getResult(0);
  while (ready.hasOneUse() &&
         isa<stream::TimepointAwaitOp>(*ready.user_begin()))
    ready =
        ready.user_begin()->getResult(ready.use_begin()->getOperandNumber());
  auto isReader = [](OpOperand &use) {
    return use.getOperandNumber() || !stream::fillsOutputBuffer(use.getOwner());
  };
  auto readers = llvm::to_vector(llvm::make_pointer_range(
      llvm::make_filter_range(ready.getUses(), isReader)));
  if (readers.empty())
    return;
  OpBuilder builder(import->getContext());
  builder.setInsertionPointAfterValue(ready);
  Value size = findSize(ready);
  Value copy = stream::AsyncCloneOp::create(
      builder, import->getLoc(), ready.getType(), ready, size, size,
      cast<AffinityOpInterface>(import).getPlacement());
  for (OpOperand *use : readers)
    use->set(copy);
}

namespace {
class FunctionPlan {
public:
  /// With `isInternal`, its callers follow its convention.
  FunctionPlan(FunctionOpInterface function, const CallConventions &conventions,
               bool isInternal)
      : flows(function, Writes::MakeValues, conventions),
        isInternal(isInternal), owned(function.getNumArguments()) {
    // First all that might help are claimed, and then those that do.
    claimAhead(flows.writes, {});
    if (claims.size() > flows.writes.size() || owned.any()) {
      llvm::SetVector<OpOperand *> copied = findCopies(/*unshared=*/nullptr);
      claimAhead(llvm::filter_to_vector(
                     flows.writes,
                     [&](OpOperand *use) { return !copied.contains(use); }),
                 copied);
    }
  }

  CallConvention getConvention() {
    FunctionOpInterface function = flows.function;
    CallConvention convention{
        owned, llvm::SmallBitVector(owned.size()),
        llvm::SmallBitVector(function.getNumResults(), true)};
    for (BlockArgument argument : function.getArguments())
      if (std::optional<Holder> holder = flows.find(argument))
        convention.keeps[argument.getArgNumber()] = sharing->isKept(*holder);
    const GlobalNames none;
    for (Operation *end : flows.returns)
      for (OpOperand &use : end->getOpOperands())
        if (flows.find(use.get()) && !sharing->isLastReader(use, &none))
          convention.givesAway.reset(use.getOperandNumber());
    return convention;
  }

  void removeShared(GlobalNames &globals) const {
    sharing->removeShared(globals);
  }

  LogicalResult apply(const GlobalNames &unshared) {
    llvm::SetVector<Operation *> overwritten;
    for (OpOperand *use : findCopies(&unshared)) {
      if (stream::fillsOutputBuffer(use->getOwner()))
        overwritten.insert_range(flows.imports.at(flows.get(use->get())));
      else if (failed(copy(*use, claims.lookup(use))))
        return failure();
    }
    llvm::for_each(overwritten, copyForReaders);
    return success();
  }

private:
  /// Claims all writes, and the loop entries and arguments that lead to those
  /// in `served` without passing a claim that is `copied` anyway.
  void claimAhead(ArrayRef<OpOperand *> served,
                  const llvm::SetVector<OpOperand *> &copied) {
    auto getDevice = [](OpOperand *use) {
      auto placed = dyn_cast<AffinityOpInterface>(use->getOwner());
      return placed ? placed.getPlacement() : Attribute();
    };
    claims.clear();
    for (OpOperand *use : flows.writes)
      claims[use] = getDevice(use);

    std::vector<SmallVector<const StorageFlows::Flow *, 1>> sources(
        flows.marks.size());
    // A copy would hide a bare write from the aliases of its target.
    if (!flows.hasBareWrites)
      for (const StorageFlows::Flow &flow : flows.flows)
        if (flow.use)
          sources[flow.to].push_back(&flow);
    MapVector<Holder, Attribute> wanted;
    for (OpOperand *use : served)
      wanted.try_emplace(flows.get(use->get()), getDevice(use));
    for (size_t next = 0; next < wanted.size(); ++next) {
      auto [holder, device] = wanted.begin()[next];
      for (const StorageFlows::Flow *flow : sources[holder]) {
        if (flow->entersLoop && stream::isResource(flow->use->get()))
          claims[flow->use] = device;
        if (!copied.contains(flow->use))
          wanted.try_emplace(flow->from, device);
      }
    }

    FunctionOpInterface function = flows.function;
    for (BlockArgument argument : function.getArguments())
      owned[argument.getArgNumber()] = isInternal && !flows.hasBareWrites &&
                                       stream::isResource(argument) &&
                                       wanted.contains(flows.get(argument));
    // A tie says that every caller gives the argument up.
    auto ties = function->getAttrOfType<ArrayAttr>("tied_operands");
    for (unsigned result : llvm::seq(function.getNumResults()))
      if (int64_t tie = getListedTie(ties, result);
          tie != kUntied && function.isPrivate() &&
          stream::isResource(function.getArgument(tie)))
        owned.set(tie);
    sharing.emplace(
        flows, DenseSet<OpOperand *>(llvm::from_range, claims.keys()), owned);
  }

  llvm::SetVector<OpOperand *> findCopies(const GlobalNames *unshared) {
    // The operands of one op are judged together.
    auto ordered = llvm::to_vector(claims.keys());
    std::sort(
        ordered.begin() + flows.writes.size(), ordered.end(),
        [&](OpOperand *a, OpOperand *b) {
          return std::pair(flows.liveness.getSpan(a->getOwner()).first, a) <
                 std::pair(flows.liveness.getSpan(b->getOwner()).first, b);
        });
    llvm::SetVector<OpOperand *> copied;
    for (OpOperand *use : ordered)
      if (!sharing->isLastReader(*use, unshared)) {
        sharing->release(*use);
        copied.insert(use);
      }
    sharing->forgetReleases();
    return copied;
  }

  const StorageFlows flows;
  const bool isInternal;
  llvm::SmallBitVector owned;
  /// Each with the device that will write its storage. The writes come first.
  MapVector<OpOperand *, Attribute> claims;
  std::optional<Sharing> sharing;
};
} // namespace

LogicalResult placeCopies(const Scope &scope) {
  CallConventions conventions;
  GlobalNames unshared = scope.variables;
  std::deque<FunctionPlan> plans;
  for (FunctionOpInterface function : scope.functions) {
    bool isInternal = scope.internal.contains(function);
    FunctionPlan &plan = plans.emplace_back(function, conventions, isInternal);
    plan.removeShared(unshared);
    if (isInternal)
      conventions[function.getNameAttr()] = plan.getConvention();
  }
  return success(llvm::all_of(plans, [&](FunctionPlan &plan) {
    return succeeded(plan.apply(unshared));
  }));
}

} // namespace weir
