#include "Scheduling/Graph.h"
#include "Dialect/Stream/AsyncOps.h"
#include "Dialect/Stream/TensorOps.h"
#include "Dialect/Stream/TimepointOps.h"
#include "Scheduling/Awaited.h"
#include "Scheduling/Ranges.h"

#include "mlir/IR/RegionKindInterface.h"

namespace weir {

using namespace stream;

std::optional<NodeId> DependenceGraph::getDefinition(Value value) const {
  Operation *op = value.getDefiningOp();
  auto entry = op && op->getBlock() == block ? ids.find(op) : ids.end();
  if (entry == ids.end())
    return std::nullopt;
  return entry->second;
}

bool isSchedulable(Operation *op) {
  return isa<StreamableOpInterface>(op) &&
         llvm::all_of(op->getResults(), [&](Value result) {
           return static_cast<bool>(getStatedSize(op, result));
         });
}

static bool hasAwaitOperand(Operation *op) {
  auto timeline = dyn_cast<TimelineOpInterface>(op);
  return timeline && !timeline.getAwaited().empty();
}

bool isStableAndCheap(Operation *op, const StorageAnalysis &storage) {
  auto streamable = dyn_cast<StreamableOpInterface>(op);
  return streamable && streamable.preferCloneToConsumers() &&
         !streamable.isMetadata() && !hasAwaitOperand(op) &&
         llvm::none_of(op->getOperands(),
                       [&](Value input) { return storage.isWritten(input); });
}

void forEachInput(Operation *op, function_ref<void(OpOperand &)> visit) {
  llvm::for_each(op->getOpOperands(), visit);
  if (!op->getNumRegions())
    return;
  llvm::SmallPtrSet<Region *, 4> inside;
  for (Region &region : op->getRegions())
    region.walk<WalkOrder::PreOrder>([&](Operation *nested) {
      inside.insert(nested->getParentRegion());
      for (OpOperand &operand : nested->getOpOperands())
        if (!inside.contains(operand.get().getParentRegion()))
          visit(operand);
    });
}

/// The attribute `name` of the nearest op around `block` that has one.
static Attribute findEnclosingAttr(Block &block, StringRef name) {
  for (Operation *op = block.getParentOp(); op; op = op->getParentOp())
    if (Attribute found = op->getDiscardableAttr(name))
      return found;
  return {};
}

bool endsFunction(Block *block) {
  return isa<FunctionOpInterface>(block->getParentOp()) &&
         block->hasNoSuccessors();
}

static SmallVector<Place, 4> splitByOrigin(Place place) {
  SmallVector<Place, 4> parts;
  for (Origins rest = place.origins; rest; rest &= rest - 1)
    parts.push_back({place.group, rest & -rest});
  return parts;
}

namespace {
class GraphBuilder {
public:
  GraphBuilder(Block &block, const StorageAnalysis &storage)
      : storage(storage),
        inheritedDevice(findEnclosingAttr(block, kInheritedDevice)),
        defaultDevice(findEnclosingAttr(block, "stream.affinity.default")) {
    graph.block = &block;
  }

  DependenceGraph build(const BarrierUses &barriers) {
    size_t count = graph.block->getOperations().size();
    graph.nodes.reserve(count);
    graph.ids.reserve(count);
    // Where definitions come before their uses, each op is visited only once.
    bool isInOrder = graph.block->isEntryBlock() &&
                     mayHaveSSADominance(*graph.block->getParent()) &&
                     graph.block->getParentOp()->isRegistered();
    NodeId next = 0;
    for (Operation &op : *graph.block) {
      if (op.hasTrait<OpTrait::ConstantLike>())
        continue;
      addNode(&op);
      if (isInOrder)
        addEdges(next++);
    }
    while (next < graph.nodes.size())
      addEdges(next++);
    graph.hasTerminator =
        !graph.nodes.empty() && graph.nodes.back().op == &graph.block->back() &&
        graph.block->back().mightHaveTrait<OpTrait::IsTerminator>();
    graph.hasSeveralDevices = devices.size() > 1;
    if (graph.hasSeveralDevices)
      assignRounds(barriers);
    return std::move(graph);
  }

private:
  /// So many ops are looked at for disjoint ranges, which keeps the graph
  /// linear.
  static constexpr size_t kMostApart = 8;

  /// Who must be done before a place is read, and before it is written.
  struct History {
    SmallVector<NodeId, 1> writers;
    SmallVector<NodeId, 2> readers;
    /// It is among `unawaitedCallReads`.
    bool mayBeReadByCall = false;
  };

  History &getHistory(Place part) {
    return histories[{part.group, part.origins}];
  }

  /// Whether `op` is a view that work makes and only work reads. It is repeated
  /// for its readers, so that it splits no partition and never leaves one: a
  /// region's tied result cannot have an offset.
  bool isViewWithinWork(Operation *op) const {
    OpOperand *tied = getTiedOperand(op->getResult(0));
    auto source = tied ? graph.getDefinition(tied->get()) : std::nullopt;
    return source && graph.nodes[*source].role == Role::Work &&
           llvm::all_of(op->getUses(), [&](OpOperand &use) {
             Operation *user = use.getOwner();
             return user->getBlock() == graph.block && isSchedulable(user) &&
                    !cast<StreamableOpInterface>(user)
                         .preferCloneToConsumers() &&
                    llvm::none_of(user->getResults(), [&](Value result) {
                      return getTiedOperand(result) == &use;
                    });
           });
  }

  Role getRole(Operation *op) const {
    if (isSchedulable(op)) {
      bool isMetadata = cast<StreamableOpInterface>(op).isMetadata();
      return !isMetadata || isViewWithinWork(op) ? Role::Work : Role::Host;
    }
    if (isa<TimepointAwaitOp, TimepointBarrierOp>(op))
      return Role::Guard;
    auto aware = dyn_cast<TimelineAwareOpInterface>(op);
    return getCompletion(op) || (aware && aware.getSignalFence()) ? Role::Async
                                                                  : Role::Host;
  }

  /// A transfer may run at either end. With no work to follow at its source, it
  /// joins the work that uses it.
  Attribute getPlacement(Operation *op) const {
    Attribute own = cast<AffinityOpInterface>(op).getPlacement();
    auto transfer = dyn_cast<AsyncTransferOp>(op);
    if (!transfer || transfer.getExecutionAffinityAttr() ||
        !transfer.getTargetAffinityAttr())
      return own;
    std::optional<NodeId> source = graph.getDefinition(transfer.getSource());
    auto isWorkAtTarget = [&](Operation *user) {
      auto placed = dyn_cast<AffinityOpInterface>(user);
      return placed && user->getBlock() == graph.block && isSchedulable(user) &&
             !isa<AsyncTransferOp>(user) &&
             placed.getPlacement() == transfer.getTargetAffinityAttr();
    };
    bool followsWork = source && graph.nodes[*source].role == Role::Work;
    return !followsWork && llvm::any_of(op->getUsers(), isWorkAtTarget)
               ? transfer.getTargetAffinityAttr()
               : own;
  }

  void addNode(Operation *op) {
    Node node{op, {}, getRole(op)};
    if (node.role == Role::Work) {
      auto streamable = cast<StreamableOpInterface>(op);
      if (!streamable.isMetadata())
        node.device = getPlacement(op);
      if (!node.device && !streamable.isMetadata())
        node.device = inheritedDevice;
      if (!node.device && !streamable.isMetadata() &&
          !streamable.preferCloneToConsumers())
        node.device = defaultDevice;
      if (node.device)
        devices.insert(node.device);
      node.isRepeatable =
          streamable.isMetadata() || (isStableAndCheap(op, storage) &&
                                      !storage.isWritten(op->getResult(0)));
    }
    graph.ids[op] = graph.nodes.size();
    graph.nodes.push_back(std::move(node));
  }

  void addEdge(NodeId source, NodeId target, Edge::Kind kind) {
    graph.nodes[target].predecessors.push_back({source, kind});
  }

  void addEdges(NodeId id) {
    Node &node = graph.nodes[id];
    Value last;
    forEachInput(node.op, [&](OpOperand &input) {
      // An op states a size again and again.
      if (std::exchange(last, input.get()) == input.get())
        return;
      if (std::optional<NodeId> source = graph.getDefinition(input.get()))
        addEdge(*source, id, Edge::Use);
    });

    Footprint footprint = storage.getFootprint(node.op);
    if (node.op->hasTrait<OpTrait::ReturnLike>() &&
        isa<FunctionOpInterface>(node.op->getParentOp()))
      for (Value result : node.op->getOperands())
        if (std::optional<Place> place = storage.getPlace(result))
          footprint.accesses.push_back({*place, /*writes=*/false});
    if (footprint.awaits || followsAsync(node, Edge::Use))
      recordCallReads();
    operandPlaces.reset();
    for (auto [place, writes] : footprint.accesses)
      for (Place part : splitByOrigin(place))
        addHazards(id, {part, writes});
    if (followsAsync(node, Edge::Hazard))
      recordCallReads();
    if (footprint.signals && !footprint.isBarrier)
      finishWritesForCalls(id);
    node.needsWaitOnEveryPath |= footprint.usesGlobals;
    if (node.op->getNumRegions())
      node.needsHostWait |= footprint.usesGlobals;
    if (node.role == Role::Guard)
      addGuard(id);
    if (footprint.awaits && awaitsUnknownWork(node.op))
      untracedAwaits.push_back(id);
    addHostOrder(id, footprint);
  }

  bool followsAsync(const Node &node, Edge::Kind kind) const {
    return llvm::any_of(node.predecessors, [&](const Edge &edge) {
      return edge.kind == kind && graph.nodes[edge.source].role == Role::Async;
    });
  }

  /// Makes later writes wait for the fenced calls so far. They do so only once
  /// the input may have waited too: until then a call may not even have
  /// started, since its wait fence can be one that follows the write.
  void recordCallReads() {
    for (auto [call, place] : unawaitedCallReads) {
      History &history = getHistory(place);
      history.readers.push_back(call);
      history.mayBeReadByCall = false;
    }
    unawaitedCallReads.clear();
  }

  /// The signal `id` may start such a call, so the writes since then must be
  /// done. A timepoint barrier has taken over those that it guards.
  void finishWritesForCalls(NodeId id) {
    for (Place place : std::exchange(writtenForCalls, {}))
      if (NodeId writer = getHistory(place).writers.back();
          graph.nodes[writer].role == Role::Work)
        dependOn(writer, id, {place, /*writes=*/false});
  }

  /// The origins among the operands of an op, by whether a timepoint barrier
  /// passed them on.
  struct OperandOrigins {
    Origins guarded = 0, plain = 0;
  };

  /// Indexed once for each op, since a return may have thousands of operands.
  OperandOrigins getOperandOrigins(Operation *op, Place place) {
    if (!operandPlaces) {
      operandPlaces.emplace();
      for (Value value : op->getOperands()) {
        std::optional<Place> own = storage.getPlace(value);
        if (!own)
          continue;
        if (auto exported = value.getDefiningOp<TensorExportOp>())
          value = exported.getSource();
        OperandOrigins &origins = (*operandPlaces)[own->group];
        (value.getDefiningOp<TimepointBarrierOp>() ? origins.guarded
                                                   : origins.plain) |=
            own->origins;
      }
    }
    auto [guarded, plain] = operandPlaces->lookup(place.group);
    return {guarded & place.origins, plain & place.origins};
  }

  /// Whether `target` takes storage over on the terms of the timepoint barrier
  /// `source`: it is due at that timepoint, so nobody here waits for it.
  bool isHandedOver(NodeId source, NodeId target, Place place) {
    const Node &node = graph.nodes[target];
    if (!isa<TimepointBarrierOp>(graph.nodes[source].op) ||
        node.role != Role::Host ||
        !(node.op->hasTrait<OpTrait::ReturnLike>() ||
          storage.isOpaqueCall(node.op)))
      return false;
    auto [guarded, plain] = getOperandOrigins(node.op, place);
    return guarded && !plain;
  }

  /// Whether `source` awaits arguments that the caller is still writing, and
  /// `target` is a call that does not get them. No global holds such storage.
  bool isOutOfReach(NodeId source, NodeId target, Place place) const {
    auto await = dyn_cast<TimepointAwaitOp>(graph.nodes[source].op);
    auto function = dyn_cast<FunctionOpInterface>(graph.block->getParentOp());
    Operation *call = graph.nodes[target].op;
    if (!await || !function || !graph.block->isEntryBlock() ||
        !function.isPublic() || !storage.isOpaqueCall(call))
      return false;
    auto isGiven = [](Value value) {
      while (isa_and_present<TensorImportOp, TimepointImportOp>(
                 value.getDefiningOp()) &&
             value.getDefiningOp()->getNumOperands())
        value = value.getDefiningOp()->getOperand(0);
      return isa<BlockArgument>(value);
    };
    return isGiven(await.getAwaitTimepoint()) &&
           llvm::all_of(await.getResourceOperands(), isGiven) &&
           llvm::none_of(call->getOperands(), [&](Value value) {
             return storage.mayBe(value, place);
           });
  }

  void addHazards(NodeId id, Access access) {
    Node &node = graph.nodes[id];
    // Most storage is never written or guarded, and needs no history.
    if (!storage.isContested(access.place) &&
        !histories.contains({access.place.group, access.place.origins}))
      return;
    History &history = getHistory(access.place);
    History apart = takeApart(history, id, access);
    dependOnAll(history.writers, id, access);
    if (!storage.isHostOnly(access.place)) {
      if (storage.isWritten(access.place))
        dependOnAll(untracedAwaits, id, access);
      node.isExposed |= isExposed(access);
    }
    if (access.writes) {
      node.writesGlobal |= storage.mayBeGlobal(access.place);
      for (NodeId reader : history.readers)
        dependOn(reader, id, access);
      if (history.mayBeReadByCall)
        writtenForCalls.push_back(access.place);
      addWriter(id, history, storage.isHostOnly(access.place));
    } else if (storage.isWritten(access.place) && node.role != Role::Guard) {
      if (node.role == Role::Async && isa<CallOpInterface>(node.op)) {
        unawaitedCallReads.emplace_back(id, access.place);
        history.mayBeReadByCall = true;
      } else {
        history.readers.push_back(id);
      }
    }
    history.writers.insert(history.writers.begin(), apart.writers.begin(),
                           apart.writers.end());
    llvm::append_range(history.readers, apart.readers);
  }

  bool isApart(NodeId earlier, NodeId id, Place place) const {
    const Node &node = graph.nodes[id];
    auto isUseOfIt = [&](const Edge &edge) {
      return edge.source == earlier && edge.kind == Edge::Use;
    };
    return graph.nodes[earlier].role == Role::Work && earlier != id &&
           llvm::none_of(node.predecessors, isUseOfIt) &&
           touchDisjointRanges(
               graph.nodes[earlier].op, node.op,
               [&](Value value) { return storage.mayBe(value, place); });
  }

  /// Has `id` depend on what `earlier` stands for, in place of itself.
  void passBy(NodeId earlier, NodeId id, Access access) {
    llvm::SmallSetVector<NodeId, kMostApart> sources;
    sources.insert(earlier);
    for (size_t next = 0; next < sources.size(); ++next) {
      const Node &source = graph.nodes[sources[next]];
      if (next &&
          (next > kMostApart || !isApart(sources[next], id, access.place))) {
        dependOn(sources[next], id, access);
        continue;
      }
      for (const Edge &edge : source.predecessors)
        if (edge.place.overlaps(access.place))
          sources.insert(edge.source);
    }
  }

  /// Takes out the work that touches other bytes than `id`. Later ops must
  /// still see it, since `id` does not stand for it.
  History takeApart(History &history, NodeId id, Access access) {
    const Node &node = graph.nodes[id];
    History apart;
    if (node.role != Role::Work || node.isRepeatable || history.mayBeReadByCall)
      return apart;
    auto take = [&](SmallVectorImpl<NodeId> &from,
                    SmallVectorImpl<NodeId> &to) {
      if (from.size() > kMostApart)
        return;
      llvm::erase_if(from, [&](NodeId earlier) {
        if (graph.nodes[earlier].predecessors.size() > 4 * kMostApart ||
            !isApart(earlier, id, access.place))
          return false;
        passBy(earlier, id, access);
        to.push_back(earlier);
        return true;
      });
    };
    take(history.writers, apart.writers);
    if (access.writes)
      take(history.readers, apart.readers);
    return apart;
  }

  /// A write to a result is not: the return has its own hazard on that.
  bool isExposed(Access access) const {
    return storage.isContested(access.place) &&
           (!endsFunction(graph.block) || storage.isLent(access.place) ||
            (!access.writes && storage.isReturned(access.place)));
  }

  void dependOn(NodeId source, NodeId id, Access access) {
    Node &node = graph.nodes[id];
    if (source == id)
      return;
    bool mustFinish = !storage.isHostOnly(access.place) &&
                      graph.nodes[source].role != Role::Host &&
                      (access.writes || node.needsHostWait ||
                       !(isHandedOver(source, id, access.place) ||
                         isOutOfReach(source, id, access.place)));
    node.predecessors.push_back({source,
                                 mustFinish ? Edge::Hazard : Edge::Order,
                                 access.writes, access.place});
  }

  /// If `sources` are many, `id` stands for them from now on. That keeps the
  /// graph linear.
  void dependOnAll(SmallVectorImpl<NodeId> &sources, NodeId id, Access access) {
    constexpr size_t kMostSources = 32;
    Node &node = graph.nodes[id];
    bool replaces = sources.size() > kMostSources && node.role != Role::Guard &&
                    !node.isRepeatable &&
                    !node.op->mightHaveTrait<OpTrait::IsTerminator>();
    node.needsHostWait |= replaces;
    for (NodeId source : sources)
      dependOn(source, id, access);
    if (replaces)
      sources.assign(1, id);
  }

  void addWriter(NodeId id, History &history, bool isHostOnly) {
    // Bounded, so that the graph stays linear.
    constexpr size_t kMostPending = 8;
    Node &node = graph.nodes[id];
    if (node.role == Role::Host && node.op->getNumRegions()) {
      // Work in its regions waits for what came before, but may never run. So
      // later ops cannot take that for done.
      auto isDone = [&](NodeId earlier) {
        return graph.nodes[earlier].role == Role::Host;
      };
      llvm::erase_if(history.writers, isDone);
      llvm::erase_if(history.readers, isDone);
      if (history.writers.size() + history.readers.size() <= kMostPending)
        return history.writers.push_back(id);
      node.needsHostWait = true;
    }
    node.needsWaitOnEveryPath |= !isHostOnly;
    history.writers = {id};
    history.readers.clear();
  }

  /// Later accesses to guarded storage wait for the guard's timepoint, even
  /// where they do not go through its results.
  void addGuard(NodeId id) {
    Operation *op = graph.nodes[id].op;
    for (Value resource : op->getOperands()) {
      std::optional<Place> place = storage.getPlace(resource);
      if (!place)
        continue;
      for (Place part : splitByOrigin(*place)) {
        SmallVector<NodeId, 1> &writers = getHistory(part).writers;
        // A barrier has taken the earlier writers into its own timepoint.
        if (isa<TimepointBarrierOp>(op))
          writers.clear();
        if (writers.empty() || writers.back() != id)
          writers.push_back(id);
      }
    }
  }

  void addHostOrder(NodeId id, const Footprint &footprint) {
    Node &node = graph.nodes[id];
    if (lastBarrier)
      addEdge(*lastBarrier, id, Edge::Order);
    // Work that waits for something outside our partitions must not share one
    // with the work behind an earlier signal: that could close a cycle.
    auto comesFromAsync = [&](const Edge &edge) {
      Role role = graph.nodes[edge.source].role;
      return role == Role::Async || role == Role::Guard;
    };
    if (lastSignal && (hasAwaitOperand(node.op) ||
                       llvm::any_of(node.predecessors, comesFromAsync)))
      addEdge(*lastSignal, id, Edge::Order);
    if (footprint.signals)
      lastSignal = id;

    if (footprint.isBarrier) {
      for (NodeId earlier : sinceBarrier)
        addEdge(earlier, id, Edge::Order);
      sinceBarrier.clear();
      lastBarrier = id;
    } else if (!node.isRepeatable) {
      sinceBarrier.push_back(id);
    }
  }

  void assignRounds(const BarrierUses &barriers) {
    for (Node &node : graph.nodes) {
      for (const Edge &edge : node.predecessors) {
        const Node &source = graph.nodes[edge.source];
        auto transfer = dyn_cast<AsyncTransferOp>(source.op);
        bool isSend = edge.kind == Edge::Use && transfer && node.device &&
                      source.device && source.device != node.device;
        node.round = std::max(node.round, source.round + isSend);
      }
      for (OpOperand &operand : node.op->getOpOperands()) {
        if (!barriers.contains({node.op, operand.getOperandNumber()}))
          continue;
        std::optional<NodeId> source = graph.getDefinition(operand.get());
        node.round =
            std::max(node.round, 1 + (source ? graph.nodes[*source].round : 0));
      }
    }
  }

  const StorageAnalysis &storage;
  /// For work that names no device. Cheap work follows its users instead of the
  /// default.
  Attribute inheritedDevice, defaultDevice;
  DependenceGraph graph;
  llvm::SmallDenseMap<std::pair<unsigned, Origins>, History> histories;
  llvm::SmallDenseSet<Attribute> devices;
  /// Awaits that may stand for any work, and so guard all written storage.
  SmallVector<NodeId> untracedAwaits;
  SmallVector<std::pair<NodeId, Place>> unawaitedCallReads;
  SmallVector<Place> writtenForCalls;
  /// By group, for the op whose edges are being added.
  std::optional<DenseMap<unsigned, OperandOrigins>> operandPlaces;
  SmallVector<NodeId> sinceBarrier;
  std::optional<NodeId> lastBarrier, lastSignal;
};
} // namespace

DependenceGraph buildGraph(Block &block, const StorageAnalysis &storage,
                           const BarrierUses &barriers) {
  return GraphBuilder(block, storage).build(barriers);
}

} // namespace weir
