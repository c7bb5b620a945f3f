#include "Scheduling/Storage.h"
#include "Dialect/HAL/HALOps.h"
#include "Dialect/Stream/TimepointOps.h"
#include "Dialect/Util/UtilOps.h"

namespace weir {

using stream::Lifetime;

// After the fixed places come the globals' storage, one element a lifetime.
static constexpr unsigned kFirstOutside = StorageAnalysis::kParameters + 1;
static constexpr unsigned kConstantOutside =
    kFirstOutside + static_cast<unsigned>(Lifetime::Constant);
static constexpr unsigned kEndOutside = kConstantOutside + 1;

static bool hasStorage(Value value) {
  return stream::refersToStorage(value.getType());
}

static bool hasKnownEffects(Operation *op) {
  return isa<MemoryEffectOpInterface>(op) ||
         op->hasTrait<OpTrait::HasRecursiveMemoryEffects>();
}

static bool isAssert(Operation *op) {
  return isa<cf::AssertOp, hal::BufferViewAssertOp, util::StatusCheckOkOp>(op);
}

StorageAnalysis::StorageAnalysis(FunctionOpInterface function) {
  while (elementCount < kEndOutside)
    addElement();
  SmallVector<Operation *> ops;
  function.getFunctionBody().walk([&](Operation *op) {
    ops.push_back(op);
    uniteThrough(op);
  });
  uniteArguments(function);
  classes.compress();

  for (llvm::BitVector *set : {&hostOnly, &written, &shared})
    set->resize(classes.getNumClasses());
  hostOnly.set(kHostEffects);
  for (unsigned variable : variables.values())
    hostOnly.set(classes[variable]);
  for (unsigned outside : llvm::seq(kFirstOutside, kConstantOutside))
    shared.set(classes[outside]);

  Footprint footprint;
  for (Operation *op : ops) {
    footprint.accesses.clear();
    addOwnFootprint(op, footprint);
    for (Access access : footprint.accesses)
      if (access.writes)
        written.set(access.place);
  }
}

unsigned StorageAnalysis::addElement() {
  classes.grow(elementCount + 1);
  return elementCount++;
}

unsigned StorageAnalysis::getElement(Value value) {
  auto [entry, isNew] = elements.try_emplace(value, elementCount);
  if (isNew)
    addElement();
  return entry->second;
}

unsigned StorageAnalysis::getOutsideElement(Type type) const {
  auto resource = dyn_cast<stream::ResourceType>(type);
  return kFirstOutside + static_cast<unsigned>(resource ? resource.getLifetime()
                                                        : Lifetime::External);
}

void StorageAnalysis::unite(Value a, Value b) {
  if (hasStorage(a) || hasStorage(b))
    classes.join(getElement(a), getElement(b));
}

/// Says that `values` may be each other, or the storage of any global.
void StorageAnalysis::uniteWithOutside(ValueRange values) {
  reachesOutside = true;
  Value previous;
  for (Value value : llvm::make_filter_range(values, hasStorage)) {
    classes.join(getElement(value), getOutsideElement(value.getType()));
    if (previous)
      unite(value, previous);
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
  auto callee = symbols.lookupNearestSymbolFrom<FunctionOpInterface>(op, name);
  return !callee || callee.isExternal();
}

void StorageAnalysis::uniteThrough(Operation *op) {
  bool hasUntiedStorage = false;
  for (Value result : op->getResults()) {
    if (OpOperand *tied = getTiedOperand(result)) {
      unite(result, tied->get());
    } else if (hasStorage(result)) {
      getElement(result);
      hasUntiedStorage = true;
    }
  }

  if (isa<util::GlobalLoadOp, util::GlobalStoreOp>(op)) {
    if (variables.try_emplace(*op->getInherentAttr("global"), elementCount)
            .second)
      addElement();
    Value value = op->getNumResults() ? op->getResult(0) : op->getOperand(0);
    if (hasStorage(value))
      uniteWithOutside(value);
  } else if (auto select = dyn_cast<arith::SelectOp>(op)) {
    unite(select, select.getTrueValue());
    unite(select, select.getFalseValue());
  } else if (auto branch = dyn_cast<BranchOpInterface>(op)) {
    for (OpOperand &operand : op->getOpOperands())
      if (auto argument =
              branch.getSuccessorBlockArgument(operand.getOperandNumber()))
        unite(operand.get(), *argument);
  } else if (op->getNumRegions()) {
    uniteThroughRegions(op);
  } else if (isOpaqueCall(op)) {
    reachesOutside = true;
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
    RegionBranchSuccessorMapping flows;
    branch.getSuccessorOperandInputMapping(flows);
    for (auto &[operand, inputs] : flows)
      for (Value input : inputs)
        unite(operand->get(), input);
    return;
  }
  if (isa_and_present<stream::StreamDialect>(op->getDialect())) {
    Block &body = op->getRegion(0).front();
    for (auto [inner, outer] :
         llvm::zip(body.getArguments(), op->getOperands()))
      unite(inner, outer);
    for (auto [outer, inner] :
         llvm::zip(op->getResults(), body.back().getOperands()))
      unite(inner, outer);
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
      classes.join(element, getOutsideElement(argument.getType()));
  }
}

std::optional<Place> StorageAnalysis::getPlace(Value value) const {
  auto entry = elements.find(value);
  if (entry == elements.end())
    return std::nullopt;
  return classes[entry->second];
}

bool StorageAnalysis::isOutside(Place place) const {
  return shared[place] || place == classes[kConstantOutside];
}

bool StorageAnalysis::isWritten(Value value) const {
  std::optional<Place> place = getPlace(value);
  return place && isWritten(*place);
}

void StorageAnalysis::addCopy(Value copy, Value original) {
  unsigned element = elements.at(original);
  elements[copy] = element;
}

void StorageAnalysis::addAccess(Value value, bool writes,
                                Footprint &footprint) const {
  if (std::optional<Place> place = getPlace(value))
    footprint.accesses.push_back({*place, writes});
}

void StorageAnalysis::addOpaqueFootprint(Operation *op,
                                         Footprint &footprint) const {
  footprint.isBarrier = footprint.signals = footprint.usesGlobals = true;
  // A callee that is in sight may write in place whatever it can reach.
  bool isVisibleCall = isa<CallOpInterface>(op) && !isOpaqueCall(op);
  bool mayHideTies = !op->isRegistered() && op->getNumResults();
  for (Value operand : op->getOperands())
    addAccess(operand,
              (isVisibleCall || mayHideTies) &&
                  getOutsideElement(operand.getType()) != kConstantOutside,
              footprint);
  for (Value result : op->getResults())
    if (OpOperand *tied = getTiedOperand(result))
      addAccess(tied->get(), /*writes=*/true, footprint);
  for (unsigned outside : llvm::seq(kFirstOutside, kEndOutside))
    footprint.accesses.push_back(
        {classes[outside], isVisibleCall && outside != kConstantOutside});
  if (isVisibleCall)
    footprint.accesses.append({{kChannels, true}, {kParameters, true}});
}

void StorageAnalysis::addOwnFootprint(Operation *op,
                                      Footprint &footprint) const {
  if (isa<util::GlobalLoadOp, util::GlobalStoreOp>(op)) {
    bool assigns = isa<util::GlobalStoreOp>(op);
    footprint.accesses.push_back(
        {classes[variables.at(*op->getInherentAttr("global"))], assigns});
    footprint.usesGlobals |= !assigns && hasStorage(op->getResult(0));
    // What a global holds must be ready, as if it were read.
    if (assigns)
      addAccess(op->getOperand(0), /*writes=*/false, footprint);
    return;
  }
  if (isAssert(op)) {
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
  Footprint footprint;
  if (op->getNumRegions())
    op->walk([&](Operation *nested) { addOwnFootprint(nested, footprint); });
  else
    addOwnFootprint(op, footprint);

  // One entry a place, and a write where there is one.
  llvm::sort(footprint.accesses, [](Access a, Access b) {
    return std::pair(a.place, b.writes) < std::pair(b.place, a.writes);
  });
  auto samePlace = [](Access a, Access b) { return a.place == b.place; };
  footprint.accesses.erase(llvm::unique(footprint.accesses, samePlace),
                           footprint.accesses.end());
  return footprint;
}

} // namespace weir
