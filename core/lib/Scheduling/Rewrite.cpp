#include "Scheduling/Rewrite.h"
#include "Scheduling/Awaited.h"
#include "Scheduling/FragileCopies.h"
#include "Scheduling/Outline.h"

namespace weir {

using namespace stream;

static bool isHazard(const Edge &edge) { return edge.kind == Edge::Hazard; }

FailureOr<BlockSchedule> planBlock(Block &block, const StorageAnalysis &storage,
                                   const BarrierUses &barriers,
                                   SizeEstimates &sizes, Thrift thrift) {
  BlockSchedule schedule;
  schedule.graph = buildGraph(block, storage, barriers);
  schedule.plan = makePlan(schedule.graph, sizes, thrift);
  if (failed(checkPlan(schedule.graph, schedule.plan)))
    return failure();
  for (auto [id, node] : llvm::enumerate(schedule.graph.nodes)) {
    if (node.role == Role::Work || llvm::none_of(node.predecessors, isHazard))
      continue;
    forEachInput(node.op, [&](OpOperand &use) {
      if (std::optional<Place> place = storage.getPlace(use.get()))
        schedule.storageUses[{id, place->group}].emplace_back(&use, *place);
    });
  }
  return schedule;
}

namespace {
class BlockRewriter {
public:
  BlockRewriter(const BlockSchedule &schedule, StorageAnalysis &storage,
                Waits &waits)
      : schedule(schedule), graph(schedule.graph), plan(schedule.plan),
        storage(storage), waits(waits),
        builder(graph.block->getParentOp()->getContext()),
        executes(graph.nodes.size()) {}

  void run() {
    // Where nothing is scheduled here, the input's own order stands, and only
    // results of other blocks need waits.
    isUntouched = plan.partitions.empty() &&
                  llvm::none_of(graph.nodes, [](const Node &node) {
                    return Waits::canTakeOverAwait(node.op) ||
                           Waits::isLastFenceWait(node.op) ||
                           isa<TimepointBarrierOp>(node.op);
                  });
    std::vector<SmallVector<Operation *>> members = createMembers();
    end = graph.hasTerminator ? graph.block->back().getIterator()
                              : graph.block->end();
    for (const Step &step : plan.steps) {
      if (step.isPartition)
        emitPartition(step, members[step.index]);
      else
        emitHostOp(step.index, plan.getWaits(step));
    }
  }

private:
  /// The ops of each partition, with the copies made and put to use.
  std::vector<SmallVector<Operation *>> createMembers() {
    std::vector<SmallVector<Operation *>> members;
    members.reserve(plan.partitions.size());
    // All copies come first, while each op still names its original inputs.
    for (const Partition &partition : plan.partitions) {
      SmallVector<Operation *> &ops = members.emplace_back();
      for (Member member : partition.members) {
        Operation *op = graph.nodes[member.node].op;
        ops.push_back(member.isCopy ? OpBuilder(op).clone(*op) : op);
      }
    }
    for (auto [partition, ops] : llvm::zip_equal(plan.partitions, members)) {
      if (llvm::none_of(partition.members, std::mem_fn(&Member::isCopy)))
        continue;
      ValueMap<Value> copies;
      for (auto [member, op] : llvm::zip_equal(partition.members, ops)) {
        for (OpOperand &operand : op->getOpOperands())
          if (Value copy = copies.lookup(operand.get()))
            operand.set(copy);
        if (member.isCopy)
          copies[graph.nodes[member.node].op->getResult(0)] = op->getResult(0);
      }
    }
    return members;
  }

  /// The timepoints at which a node that is no host op is done.
  SmallVector<Value, 1> getTimepoints(NodeId id) {
    if (!executes[id].empty())
      return executes[id];
    Operation *op = graph.nodes[id].op;
    if (auto await = dyn_cast<TimepointAwaitOp>(op))
      return {await.getAwaitTimepoint()};
    if (auto aware = dyn_cast<TimelineAwareOpInterface>(op)) {
      OpBuilder after(op->getContext());
      after.setInsertionPointAfter(op);
      return executes[id] = {TimepointImportOp::create(
                 after, op->getLoc(), after.getType<TimepointType>(),
                 aware.getSignalFence(), nullptr)};
    }
    return {op->getResults().back()};
  }

  void emitPartition(const Step &step, ArrayRef<Operation *> ops) {
    const Partition &partition = plan.partitions[step.index];
    SmallVector<OpOperand *, 16> inputs;
    for (MemberUse use : partition.inputs)
      inputs.push_back(&ops[use.member]->getOpOperand(use.operand));
    SetVector<OpOperand *> fragile = findFragileSources(ops, storage);
    builder.setInsertionPoint(graph.block, end);
    auto execute =
        outlineWork<AsyncExecuteOp>(builder, ops, inputs, partition.outputs);
    execute.setAffinityAttr(partition.device);
    for (auto [result, output] :
         llvm::zip_equal(execute.getResults(), partition.outputs))
      storage.addCopy(result, output);

    Value done = execute.getResultTimepoint();
    llvm::SmallSetVector<Value, 8> timepoints;
    for (Operation *op : llvm::reverse(ops))
      if (auto timeline = dyn_cast<TimelineOpInterface>(op)) {
        timepoints.insert_range(timeline.getAwaited().getAsOperandRange());
        timeline.getAwaited().clear();
      }
    for (Member member : partition.members)
      executes[member.node].push_back(done);
    for (const Wait &wait : plan.getWaits(step))
      if (!isAwaitedByUse(wait.edge))
        timepoints.insert_range(getTimepoints(wait.edge.source));
    timepoints.remove(done);
    waits.addAsyncWait(execute, timepoints.getArrayRef());
    waits.awaitResults(execute);
    if (step.exitWait != ExitWait::None)
      waits.addExitWait(done, step.exitWait);
    llvm::for_each(ops, tidyMember);
    for (OpOperand *source : fragile)
      protectCopy(*source);
  }

  /// The results of partitions and guards come out of an await, which their
  /// users take over if they can.
  bool isAwaitedByUse(const Edge &edge) const {
    return edge.kind == Edge::Use &&
           graph.nodes[edge.source].role != Role::Async;
  }

  /// Drops what the enclosing region now says.
  static void tidyMember(Operation *op) {
    auto transfer = dyn_cast<AsyncTransferOp>(op);
    if (transfer && transfer.isLocalCopy())
      IRRewriter(op).replaceOpWithNewOp<AsyncCloneOp>(
          op, transfer.getType(), transfer.getSource(),
          transfer.getSourceSize(), transfer.getResultSize(), nullptr);
    else if (auto placed = dyn_cast<AffinityOpInterface>(op))
      placed.setPlacement({});
  }

  void emitHostOp(NodeId id, ArrayRef<Wait> planned) {
    Operation *op = graph.nodes[id].op;
    if (!isUntouched && op->getIterator() != end)
      op->moveBefore(graph.block, end);
    if (graph.nodes[id].writesGlobal)
      keepAwaitedAtExit(op);
    if (!Waits::canWaitByItself(op))
      return addHostWaits(id, planned);
    SmallVector<Value> timepoints;
    for (const Wait &wait : planned)
      if (!isAwaitedByUse(wait.edge) && !isUntouched)
        llvm::append_range(timepoints, getUnmetTimepoints(id, wait.edge));
    waits.addAsyncWait(op, timepoints);
    if (auto barrier = dyn_cast<TimepointBarrierOp>(op))
      waits.addExitWait(barrier.getResultTimepoint(), ExitWait::Guarded);
  }

  /// A barrier may take over the input's await of `op`, but no fence guards a
  /// global.
  void keepAwaitedAtExit(Operation *op) {
    auto isAwaitHere = [&](Operation *user) {
      return isa<TimepointAwaitOp>(user) && user->getBlock() == graph.block;
    };
    for (Value result : op->getResults())
      if (isa<TimepointType>(result.getType()) &&
          llvm::any_of(result.getUsers(), isAwaitHere))
        waits.addExitWait(result, ExitWait::Done);
  }

  /// The timepoints of a hazard's source that the target's operands do not
  /// already come after.
  SmallVector<Value, 1> getUnmetTimepoints(NodeId id, const Edge &edge) {
    const Node &node = graph.nodes[id];
    // What the input returns while it is still running is the input's affair.
    if (graph.nodes[edge.source].role == Role::Async &&
        node.op->hasTrait<OpTrait::ReturnLike>())
      return {};
    SmallVector<Value, 1> timepoints = getTimepoints(edge.source);
    if (edge.kind == Edge::Memory)
      return timepoints;
    SmallVector<OpOperand *> uses = getUses(id, edge.place);
    llvm::erase_if(timepoints, [&](Value timepoint) {
      return !(node.needsHostWait && node.role == Role::Host) &&
             !uses.empty() && llvm::all_of(uses, [&](OpOperand *use) {
               return isReady(id, use->get(), edge.place, timepoint);
             });
    });
    return timepoints;
  }

  /// Whether `value` reaches `place` only after `timepoint`.
  bool isReady(NodeId user, Value value, Place place, Value timepoint) const {
    return isAwaitedOn(value, timepoint, [&](Value source) {
      std::optional<Place> own = storage.getPlace(source);
      return graph.nodes[user].needsWaitOnEveryPath || !own ||
             own->overlaps(place);
    });
  }

  SmallVector<OpOperand *> getUses(NodeId id, Place place) const {
    SmallVector<OpOperand *> uses;
    auto entry = schedule.storageUses.find({id, place.group});
    if (entry == schedule.storageUses.end())
      return uses;
    for (auto [use, usedPlace] : entry->second)
      if (usedPlace.overlaps(place))
        uses.push_back(use);
    return uses;
  }

  /// Whether the wait for a hazard carries no resource. IREE's later passes
  /// lose the timepoint of one that is carried into a region and written there.
  bool mustBlock(NodeId id, const Edge &edge) const {
    const Node &node = graph.nodes[id];
    SmallVector<OpOperand *> uses = getUses(id, edge.place);
    return node.needsHostWait || edge.kind == Edge::Memory ||
           (edge.overwrites && node.op->getNumRegions()) || uses.empty() ||
           !llvm::all_of(uses,
                         [](OpOperand *use) { return isResource(use->get()); });
  }

  void addCarriedWait(NodeId id, Place place, ArrayRef<Value> timepoints) {
    SmallVector<OpOperand *> uses = getUses(id, place);
    // IREE cannot merge two awaits of a timepoint if one feeds the other.
    llvm::erase_if(uses, [&](OpOperand *use) {
      return llvm::all_of(timepoints, [&](Value timepoint) {
        return isReady(id, use->get(), place, timepoint);
      });
    });
    if (!uses.empty())
      waits.addHostWait(graph.nodes[id].op, timepoints, uses);
  }

  void addHostWaits(NodeId id, ArrayRef<Wait> planned) {
    const Node &node = graph.nodes[id];
    if (isUntouched)
      return;
    SetVector<Value> reached = getTimepointsBehindScalars(node.op);
    SetVector<Value> blocking;
    struct Carried {
      Origins origins = 0;
      SetVector<Value> timepoints;
    };
    MapVector<unsigned, Carried> carried;
    for (const auto &[target, edge] : planned) {
      if (isAwaitedByUse(edge))
        continue;
      for (Value timepoint : getUnmetTimepoints(id, edge)) {
        if (reached.contains(timepoint) || pinned.contains(timepoint))
          continue;
        if (mustBlock(id, edge)) {
          blocking.insert(timepoint);
        } else {
          carried[edge.place.group].origins |= edge.place.origins;
          carried[edge.place.group].timepoints.insert(timepoint);
        }
      }
    }
    blocking.remove_if([&](Value one) { return !blocked.insert(one).second; });
    pinned.insert_range(blocking);
    if (!blocking.empty())
      waits.addHostWait(node.op, blocking.getArrayRef(), {});
    for (auto &[group, wait] : carried) {
      wait.timepoints.remove_if(
          [&](Value one) { return pinned.contains(one); });
      addCarriedWait(id, {group, wait.origins}, wait.timepoints.getArrayRef());
    }
    // An op that stays has made the host wait for its awaited operands.
    if (!node.op->getNumRegions() && !isMemoryEffectFree(node.op))
      for (Value operand : node.op->getOperands())
        if (auto await = operand.getDefiningOp<TimepointAwaitOp>();
            await && !wouldOpBeTriviallyDead(node.op))
          blocked.insert(await.getAwaitTimepoint());
  }

  const BlockSchedule &schedule;
  const DependenceGraph &graph;
  const Plan &plan;
  StorageAnalysis &storage;
  Waits &waits;
  OpBuilder builder;
  Block::iterator end;
  bool isUntouched = false;
  /// By node: the timepoints of the regions that run it or a copy of it.
  std::vector<SmallVector<Value, 1>> executes;
  /// Timepoints that the host has waited for.
  ValueSet blocked;
  /// Those of them whose wait no later pass can move.
  ValueSet pinned;
};
} // namespace

void rewriteBlock(const BlockSchedule &schedule, StorageAnalysis &storage,
                  Waits &waits) {
  BlockRewriter(schedule, storage, waits).run();
}

} // namespace weir
