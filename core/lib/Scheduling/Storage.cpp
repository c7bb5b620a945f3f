#include "Scheduling/Storage.h"
#include "Dialect/HAL/HALOps.h"
#include "Dialect/Stream/AsyncOps.h"
#include "Dialect/Stream/Folds/Folds.h"
#include "Dialect/Util/UtilOps.h"

namespace weir {

using stream::Lifetime;

// After the fixed places come the globals' storage, one element a lifetime.
static constexpr unsigned kFirstOutside =
    StorageAnalysis::kParameters.group + 1;
static constexpr unsigned kConstantOutside =
    kFirstOutside + static_cast<unsigned>(Lifetime::Constant);
static constexpr unsigned kEndOutside = kConstantOutside + 1;

static bool hasStorage(Value value) {
  return stream::refersToStorage(value.getType());
}

static unsigned getLifetimeIndex(Type type) {
  auto resource = dyn_cast<stream::ResourceType>(type);
  return static_cast<unsigned>(resource ? resource.getLifetime()
                                        : Lifetime::External);
}

static bool hasKnownEffects(Operation *op) {
  return isa<MemoryEffectOpInterface>(op) ||
         op->hasTrait<OpTrait::HasRecursiveMemoryEffects>();
}

static bool isAssert(Operation *op) {
  return isa<cf::AssertOp, hal::BufferViewAssertOp, util::StatusCheckOkOp>(op);
}

/// A blocking wait may guard any storage, and not only what it names.
static bool waitsForAnyStorage(Operation *op) {
  auto await = dyn_cast<stream::TimepointAwaitOp>(op);
  return await ? stream::isBlocking(await) : isa<hal::FenceAwaitOp>(op);
}

static bool awaitsTimepoint(Operation *op) {
  auto timeline = dyn_cast<TimelineOpInterface>(op);
  return timeline ? !timeline.getAwaited().empty()
                  : isa<stream::TimepointAwaitOp>(op);
}

/// False if `op` itself only makes and reads storage.
static bool mayChangeAnything(Operation *op) {
  if (isa<stream::AsyncExecuteOp, stream::AsyncConcurrentOp,
          util::GlobalLoadOp>(op) ||
      isStructured(op))
    return false;
  auto effectful = dyn_cast<MemoryEffectOpInterface>(op);
  if (!effectful || isa<stream::TimepointAwaitOp>(op))
    return true;
  SmallVector<MemoryEffects::EffectInstance, 8> effects;
  effectful.getEffects(effects);
  return llvm::any_of(effects, [](const MemoryEffects::EffectInstance &one) {
    return !isa<MemoryEffects::Allocate, MemoryEffects::Read>(
               one.getEffect()) ||
           !one.getValue() || !hasStorage(one.getValue());
  });
}

StorageAnalysis::StorageAnalysis(FunctionOpInterface function,
                                 NearbySymbols &symbols)
    : symbols(symbols) {
  while (elementCount < kEndOutside)
    addElement();
  llvm::append_range(outside, llvm::seq(kFirstOutside, kEndOutside));
  // The arguments use them from the start.
  isOutsideUsed.assign(outside.size(), true);
  // Up front, since a region op lists its flows in no fixed order.
  for (Value argument :
       llvm::make_filter_range(function.getArguments(), hasStorage))
    getElement(argument);
  SmallVector<Operation *> changers;
  Block *lastBlock = nullptr;
  for (Block &block : function.getFunctionBody()) {
    for (Operation &top : block) {
      isAfterOutsideUses |= block.isEntryBlock();
      top.walk([&](Operation *op) {
        if (std::exchange(lastBlock, op->getBlock()) != op->getBlock())
          assigned.clear();
        // A load in a loop may see a store that stands after it.
        if (op != &top || !block.isEntryBlock())
          advanceOutside();
        uniteThrough(op);
        if (mayChangeAnything(op))
          changers.push_back(op);
      });
    }
  }
  uniteArguments(function);
  groups.compress();

  for (PlaceSet *set : {&written, &shared, &lent, &returned})
    set->resize(groups.getNumClasses());
  findWrites(changers);
  hostOnly.resize(groups.getNumClasses());
  hostOnly.set(kHostEffects.group);
  for (unsigned variable : variables.values())
    hostOnly.set(groups[variable]);
  for (unsigned element : llvm::drop_end(outside))
    add(shared, getElementPlace(element));
  findCallerPlaces(function);
  // A callee only lends what it returns.
  for (Value result : calleeResults)
    add(lent, *getPlace(result));
}

/// Finds the groups that are written, their origins, and then which of those
/// are written.
void StorageAnalysis::findWrites(ArrayRef<Operation *> ops) {
  Footprint footprint;
  auto getWrites = [&](Operation *op) {
    footprint.accesses.clear();
    addOwnFootprint(op, footprint);
    return llvm::make_filter_range(footprint.accesses,
                                   std::mem_fn(&Access::writes));
  };
  origins.assign(elementCount, 1);
  llvm::BitVector wanted(groups.getNumClasses());
  SmallVector<std::pair<Operation *, unsigned>> writes;
  for (Operation *op : ops) {
    for (Access write : getWrites(op)) {
      wanted.set(write.place.group);
      writes.emplace_back(op, write.place.group);
    }
    // The outside may be writing what is awaited on its fence.
    if (isa<stream::TimepointAwaitOp>(op))
      for (Value resource : op->getResults())
        wanted.set(getPlace(resource)->group);
  }
  origins = findOrigins(elementCount, std::exchange(flows, {}), groups, wanted);
  PlaceSet all(groups.getNumClasses());
  for (unsigned element : llvm::seq(elementCount))
    add(all, getElementPlace(element));
  Operation *last = nullptr;
  for (auto [op, group] : writes) {
    // With one origin, there is no need to look at the op again.
    if (llvm::has_single_bit(all[group]))
      written[group] = all[group];
    else if (std::exchange(last, op) != op)
      for (Access write : getWrites(op))
        add(written, write.place);
  }
}

void StorageAnalysis::findCallerPlaces(FunctionOpInterface function) {
  for (unsigned element : llvm::seq(kFirstOutside))
    add(lent, getElementPlace(element));
  for (unsigned element : outside)
    add(lent, getElementPlace(element));
  auto addAll = [&](PlaceSet &set, ValueRange values) {
    for (Value value : values)
      if (std::optional<Place> place = getPlace(value))
        add(set, *place);
  };
  addAll(lent, function.getArguments());
  for (Block &block : function.getFunctionBody())
    if (!block.empty() && block.hasNoSuccessors())
      addAll(returned, block.back().getOperands());
}

unsigned StorageAnalysis::addElement() {
  groups.grow(elementCount + 1);
  return elementCount++;
}

unsigned StorageAnalysis::getElement(Value value) {
  auto [entry, isNew] = elements.try_emplace(value, elementCount);
  if (isNew)
    addElement();
  return entry->second;
}

unsigned StorageAnalysis::getOutsideElement(Type type) const {
  return outside[getLifetimeIndex(type)];
}

/// From here on, what reaches the globals does not reach their earlier loads.
void StorageAnalysis::advanceOutside() {
  if (!std::exchange(isAfterOutsideUses, false))
    return;
  for (auto [lifetime, element] : llvm::enumerate(outside)) {
    if (!std::exchange(isOutsideUsed[lifetime], false))
      continue;
    unsigned later = addElement();
    flows.push_back({element, later});
    groups.join(std::exchange(element, later), later);
  }
}

void StorageAnalysis::followGlobal(Operation *op) {
  Attribute global = *op->getInherentAttr("global");
  if (variables.try_emplace(global, elementCount).second)
    addElement();
  bool isLoad = op->getNumResults();
  Value value = isLoad ? op->getResult(0) : op->getOperand(0);
  if (!hasStorage(value))
    return;
  reachesOutside = true;
  if (Value stored = isLoad ? assigned.lookup(global) : nullptr)
    return addFlow(stored, value);
  if (!isLoad) {
    assigned[global] = value;
    advanceOutside();
  }
  isOutsideUsed[getLifetimeIndex(value.getType())] = true;
  Flow flow{getElement(value), getOutsideElement(value.getType())};
  if (isLoad)
    std::swap(flow.from, flow.to);
  flows.push_back(flow);
  groups.join(flow.from, flow.to);
}

void StorageAnalysis::addFlow(Value from, Value to) {
  if (!hasStorage(from) && !hasStorage(to))
    return;
  Flow flow = flows.emplace_back(Flow{getElement(from), getElement(to)});
  groups.join(flow.from, flow.to);
}

void StorageAnalysis::unite(unsigned a, unsigned b) {
  flows.insert(flows.end(), {{a, b}, {b, a}});
  groups.join(a, b);
}

/// Says that `values` may be each other, or the storage of any global.
void StorageAnalysis::uniteWithOutside(ValueRange values) {
  reachesOutside = true;
  assigned.clear();
  advanceOutside();
  Value previous;
  for (Value value : llvm::make_filter_range(values, hasStorage)) {
    isOutsideUsed[getLifetimeIndex(value.getType())] = true;
    unite(getElement(value), getOutsideElement(value.getType()));
    if (previous)
      unite(getElement(value), getElement(previous));
    previous = value;
  }
}

bool StorageAnalysis::isOpaqueCall(Operation *op) const {
  if (isa<stream::TestTimelineAwareOp, stream::TestTimelineOp>(op))
    return true;
  auto call = dyn_cast<CallOpInterface>(op);
  auto name = call ? dyn_cast<SymbolRefAttr>(call.getCallableForCallee())
                   : SymbolRefAttr();
  if (!name)
    return false;
  auto callee =
      dyn_cast_if_present<FunctionOpInterface>(symbols.lookup(op, name));
  return !callee || callee.isExternal();
}

void StorageAnalysis::uniteThrough(Operation *op) {
  bool hasUntiedStorage = false;
  for (Value result : op->getResults()) {
    if (OpOperand *tied = getTiedOperand(result)) {
      addFlow(tied->get(), result);
    } else if (hasStorage(result)) {
      getElement(result);
      hasUntiedStorage = true;
    }
  }

  if (isa<util::GlobalLoadOp, util::GlobalStoreOp>(op)) {
    followGlobal(op);
  } else if (auto select = dyn_cast<arith::SelectOp>(op)) {
    addFlow(select.getTrueValue(), select);
    addFlow(select.getFalseValue(), select);
  } else if (auto branch = dyn_cast<BranchOpInterface>(op)) {
    for (OpOperand &operand : op->getOpOperands())
      if (auto argument =
              branch.getSuccessorBlockArgument(operand.getOperandNumber()))
        addFlow(operand.get(), *argument);
  } else if (op->getNumRegions()) {
    uniteThroughRegions(op);
  } else if (isOpaqueCall(op)) {
    reachesOutside = true;
    assigned.clear();
    for (Value result : op->getResults())
      if (isa<CallOpInterface>(op) && hasStorage(result) &&
          !getTiedOperand(result))
        calleeResults.push_back(result);
  } else if (!isa_and_present<stream::StreamDialect>(op->getDialect()) &&
             (hasUntiedStorage || (!hasKnownEffects(op) && !isAssert(op)))) {
    SmallVector<Value> values(op->getOperands());
    llvm::append_range(values, op->getResults());
    for (Block *successor : op->getSuccessors())
      llvm::append_range(values, successor->getArguments());
    uniteWithOutside(values);
  }
}

void StorageAnalysis::uniteThroughRegions(Operation *op) {
  if (auto branch = dyn_cast<RegionBranchOpInterface>(op)) {
    RegionBranchSuccessorMapping passed;
    branch.getSuccessorOperandInputMapping(passed);
    for (auto &[operand, inputs] : passed)
      for (Value input : inputs)
        addFlow(operand->get(), input);
    return;
  }
  if (isa_and_present<stream::StreamDialect>(op->getDialect())) {
    Block &body = op->getRegion(0).front();
    for (auto [inner, outer] :
         llvm::zip(body.getArguments(), op->getOperands()))
      addFlow(outer, inner);
    for (auto [outer, inner] :
         llvm::zip(op->getResults(), body.back().getOperands()))
      addFlow(inner, outer);
    return;
  }
  SmallVector<Value> values(op->getOperands());
  llvm::append_range(values, op->getResults());
  for (Region &region : op->getRegions())
    for (Block &block : region) {
      llvm::append_range(values, block.getArguments());
      if (!block.empty())
        llvm::append_range(values, block.back().getOperands());
    }
  uniteWithOutside(values);
}

// The arguments of a public function are distinct by assumption, but any may be
// a global's storage. A private function's callers promise nothing.
void StorageAnalysis::uniteArguments(FunctionOpInterface function) {
  bool isPublic = function.isPublic();
  for (Value argument : function.getArguments()) {
    if (!hasStorage(argument))
      continue;
    unsigned element = getElement(argument);
    if (reachesOutside || !isPublic)
      unite(element, kFirstOutside + getLifetimeIndex(argument.getType()));
  }
}

std::optional<Place> StorageAnalysis::getPlace(Value value) const {
  auto entry = elements.find(value);
  if (entry == elements.end())
    return std::nullopt;
  return getElementPlace(entry->second);
}

bool StorageAnalysis::isOutside(Place place) const {
  return shared[place.group] || place.group == groups[kConstantOutside];
}

bool StorageAnalysis::isWritten(Value value) const {
  std::optional<Place> place = getPlace(value);
  return place && isWritten(*place);
}

void StorageAnalysis::addCopy(Value copy, Value original) {
  unsigned element = elements.at(original);
  elements[copy] = element;
}

static bool isMadeIn(Operation *scope, Value value) {
  // Bounded, so that a long chain of writes takes linear time.
  constexpr unsigned kMostTies = 8;
  for (unsigned ties = 0; ties < kMostTies; ++ties) {
    OpOperand *tied = getTiedOperand(value);
    if (!tied) {
      auto maker = value.getDefiningOp<StreamableOpInterface>();
      return maker && scope->isProperAncestor(maker);
    }
    value = tied->get();
  }
  return false;
}

void StorageAnalysis::addAccess(Value value, bool writes,
                                Footprint &footprint) const {
  if (footprint.scope && isMadeIn(footprint.scope, value))
    return;
  if (std::optional<Place> place = getPlace(value))
    footprint.accesses.push_back({*place, writes});
}

void StorageAnalysis::addOpaqueFootprint(Operation *op,
                                         Footprint &footprint) const {
  footprint.isBarrier = footprint.signals = footprint.usesGlobals = true;
  // A callee that is in sight may write in place whatever it can reach.
  bool isVisibleCall = isa<CallOpInterface>(op) && !isOpaqueCall(op);
  for (Value operand : op->getOperands()) {
    // An unknown op may hide a tie, or store into a buffer without one.
    bool mayWrite = isVisibleCall ||
                    (!op->isRegistered() &&
                     (op->getNumResults() || !stream::isResource(operand)));
    addAccess(operand,
              mayWrite &&
                  getOutsideElement(operand.getType()) != outside.back(),
              footprint);
  }
  for (Value result : op->getResults())
    if (OpOperand *tied = getTiedOperand(result))
      addAccess(tied->get(), /*writes=*/true, footprint);
  for (unsigned element : outside)
    footprint.accesses.push_back(
        {getElementPlace(element), isVisibleCall && element != outside.back()});
  if (isVisibleCall)
    footprint.accesses.append({{kChannels, true}, {kParameters, true}});
}

void StorageAnalysis::addOwnFootprint(Operation *op,
                                      Footprint &footprint) const {
  if (isa<util::GlobalLoadOp, util::GlobalStoreOp>(op)) {
    bool assigns = isa<util::GlobalStoreOp>(op);
    footprint.accesses.push_back(
        {getElementPlace(variables.at(*op->getInherentAttr("global"))),
         assigns});
    footprint.usesGlobals |= !assigns && hasStorage(op->getResult(0));
    // What a global holds must be ready, as if it were read.
    if (assigns)
      addAccess(op->getOperand(0), /*writes=*/false, footprint);
    return;
  }
  footprint.awaits |= awaitsTimepoint(op);
  // The ops in their regions have footprints of their own.
  if (isa<stream::AsyncExecuteOp, stream::AsyncConcurrentOp>(op))
    return;
  if (isAssert(op) || waitsForAnyStorage(op)) {
    footprint.isBarrier = true;
    return;
  }
  if (!hasKnownEffects(op))
    return addOpaqueFootprint(op, footprint);
  if (isa<util::OptimizationBarrierOp>(op))
    return;
  footprint.signals |=
      isa<stream::TimepointChainExternalOp, hal::FenceSignalOp>(op);
  // A wait must not pass a signal that whoever ends the wait may depend on.
  if (isa<stream::TimepointAwaitOp>(op))
    footprint.accesses.push_back({kHostEffects, true});

  auto effectful = dyn_cast<MemoryEffectOpInterface>(op);
  if (!effectful)
    return;
  SmallVector<MemoryEffects::EffectInstance, 8> effects;
  effectful.getEffects(effects);
  for (const MemoryEffects::EffectInstance &effect : effects) {
    if (isa<MemoryEffects::Allocate>(effect.getEffect()))
      continue;
    bool writes = !isa<MemoryEffects::Read>(effect.getEffect());
    Value value = effect.getValue();
    if (value && hasStorage(value))
      addAccess(value, writes, footprint);
    else if (value && isa<stream::ChannelType>(value.getType()))
      footprint.accesses.push_back({kChannels, true});
    else if (isa<TimelineOpInterface, StreamableOpInterface>(op))
      footprint.accesses.push_back({kParameters, writes});
    else
      footprint.accesses.push_back({kHostEffects, true});
  }
}

Footprint StorageAnalysis::getFootprint(Operation *op) const {
  Footprint footprint{isStructured(op) ? op : nullptr};
  if (op->getNumRegions())
    op->walk([&](Operation *nested) { addOwnFootprint(nested, footprint); });
  else
    addOwnFootprint(op, footprint);
  if (footprint.accesses.size() < 2)
    return footprint;

  // For each group one write, and one read of what is not written.
  llvm::sort(footprint.accesses, [](Access a, Access b) {
    return std::pair(a.place.group, b.writes) <
           std::pair(b.place.group, a.writes);
  });
  SmallVector<Access, 4> merged;
  Origins seen = 0;
  for (auto [place, writes] : footprint.accesses) {
    bool isSameGroup =
        !merged.empty() && merged.back().place.group == place.group;
    if (!isSameGroup)
      seen = 0;
    Origins added = place.origins & ~seen;
    seen |= added;
    if (isSameGroup && merged.back().writes == writes)
      merged.back().place.origins |= added;
    else if (added)
      merged.push_back({{place.group, added}, writes});
  }
  footprint.accesses = std::move(merged);
  return footprint;
}

} // namespace weir
