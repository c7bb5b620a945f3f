#include "Copies/Flows.h"
#include "Dialect/HAL/HALOps.h"
#include "Dialect/Stream/AsyncOps.h"
#include "Dialect/Stream/OutputBuffers.h"
#include "Dialect/Stream/ParameterOps.h"
#include "Dialect/Stream/TensorOps.h"
#include "Dialect/Stream/TimepointOps.h"
#include "Dialect/Util/UtilOps.h"

#include "mlir/IR/RegionGraphTraits.h"
#include "llvm/ADT/PostOrderIterator.h"

namespace weir {

static bool hasStorage(Value value) {
  return stream::refersToStorage(value.getType());
}

static bool isConstant(Value value) {
  auto type = dyn_cast<stream::ResourceType>(value.getType());
  return type && type.getLifetime() == stream::Lifetime::Constant;
}

StorageFlows::StorageFlows(FunctionOpInterface function, Writes meaning,
                           const CallConventions &conventions)
    : function(function), meaning(meaning), conventions(conventions) {
  addAll(function.getArguments());
  scan(function.getFunctionBody());
}

std::optional<Holder> StorageFlows::find(Value value) const {
  auto found = hasStorage(value) ? holders.find(value) : holders.end();
  return found == holders.end() ? std::nullopt : std::optional(found->second);
}

Holder StorageFlows::add(Value value, uint8_t mark) {
  auto [entry, isNew] = holders.try_emplace(value);
  if (isNew) {
    entry->second = liveness.addHolder(value);
    marks.push_back(0);
  }
  marks[entry->second] |= mark;
  return entry->second;
}

void StorageFlows::addAll(ValueRange values, uint8_t mark) {
  for (Value value : llvm::make_filter_range(values, hasStorage))
    add(value, mark);
}

void StorageFlows::addFlows(MutableArrayRef<OpOperand> uses, ValueRange targets,
                            bool entersLoop) {
  for (auto [use, target] : llvm::zip(uses, targets))
    if (hasStorage(use.get()) && hasStorage(target))
      flows.push_back({get(use.get()), add(target), &use, entersLoop});
}

void StorageFlows::addWrite(OpOperand &use, Value result) {
  if (meaning == Writes::AreInPlace && result)
    addFlows(use, result);
  // Only a resource can be copied.
  if (meaning == Writes::AreInPlace || stream::isResource(use.get()))
    writes.push_back(&use);
}

void StorageFlows::scan(Region &region) {
  if (region.empty())
    return;
  auto scanBlock = [&](Block *block) {
    addAll(block->getArguments());
    for (Operation &op : *block)
      scan(&op);
  };
  if (region.hasOneBlock())
    return scanBlock(&region.front());
  llvm::ReversePostOrderTraversal<Block *> order(&region.front());
  for (Block *block : order) {
    blockOrder.try_emplace(block, blockOrder.size());
    for (Block *next : block->getSuccessors())
      if (blockOrder.contains(next))
        loopHeads.insert(next);
  }
  llvm::for_each(order, scanBlock);
}

bool StorageFlows::entersLoop(Block *from, Block *to) const {
  return loopHeads.contains(to) && blockOrder.at(from) < blockOrder.at(to);
}

void StorageFlows::scan(Operation *op) {
  unsigned position = nextPosition++;
  for (Value operand : op->getOperands())
    if (hasStorage(operand))
      liveness.addUse(add(operand), op);
  if (!scanControl(op, position)) {
    auto effectful = dyn_cast<MemoryEffectOpInterface>(op);
    bool isAssert =
        isa<hal::BufferViewAssertOp, cf::AssertOp, util::StatusCheckOkOp>(op);
    bool isKnown = isAssert || (effectful && !op->getNumRegions()) ||
                   isa_and_present<stream::StreamDialect>(op->getDialect());
    if (!isKnown)
      calls.push_back(position);
    if (!isKnown || isAssert)
      observers.push_back(position);
    if (!isKnown ||
        isa<stream::TimepointChainExternalOp, stream::TimepointExportOp,
            stream::TimepointBarrierOp, hal::FenceSignalOp>(op))
      handovers.push_back(position);
    SmallVector<MemoryEffects::EffectInstance, 8> effects;
    if (isKnown && effectful && llvm::any_of(op->getOperands(), hasStorage))
      effectful.getEffects(effects);
    if (isKnown)
      scanKnown(op, effects);
    else if (auto call = dyn_cast<CallOpInterface>(op))
      scanCall(call);
    else
      scanUnknown(op);
  }
  liveness.setSpan(op, {position, nextPosition - 1});
}

Holder StorageFlows::accessGlobal(Operation *op, StringAttr name) {
  auto [entry, isNew] = globals.try_emplace(name);
  if (isNew) {
    entry->second.holder = liveness.addHolder({});
    marks.push_back(0);
  }
  entry->second.accesses.push_back(op);
  return entry->second.holder;
}

/// Gives whether `op` only passes values on: a branch, a loop or an access to
/// a global.
bool StorageFlows::scanControl(Operation *op, unsigned position) {
  auto scanBody = [&](Region &region) {
    scan(region);
    return region.empty() ? MutableArrayRef<OpOperand>()
                          : region.front().getTerminator()->getOpOperands();
  };
  if (auto load = dyn_cast<util::GlobalLoadOp>(op)) {
    if (!hasStorage(load))
      return true;
    if (load.getIsImmutable() || isConstant(load))
      add(load, kLent);
    else
      flows.push_back({accessGlobal(op, load.getGlobalAttr().getAttr()),
                       add(load), nullptr});
  } else if (auto store = dyn_cast<util::GlobalStoreOp>(op)) {
    if (hasStorage(store.getValue()))
      flows.push_back({get(store.getValue()),
                       accessGlobal(op, store.getGlobalAttr().getAttr()),
                       &store.getValueMutable()});
  } else if (isa<arith::SelectOp>(op)) {
    addFlows(op->getOpOperand(1), op->getResults());
    addFlows(op->getOpOperand(2), op->getResults());
  } else if (isChoice(op)) {
    for (Region &region : op->getRegions())
      addFlows(scanBody(region), op->getResults());
  } else if (auto loop = dyn_cast<scf::ForOp>(op)) {
    addFlows(loop.getInitsMutable(), loop.getRegionIterArgs(),
             /*entersLoop=*/true);
    addFlows(loop.getInitsMutable(), op->getResults());
    MutableArrayRef<OpOperand> yielded = scanBody(loop.getRegion());
    addFlows(yielded, loop.getRegionIterArgs());
    addFlows(yielded, op->getResults());
  } else if (auto loop = dyn_cast<scf::WhileOp>(op)) {
    addFlows(op->getOpOperands(), loop.getBeforeArguments(),
             /*entersLoop=*/true);
    MutableArrayRef<OpOperand> passed = scanBody(loop.getBefore()).drop_front();
    addFlows(passed, loop.getAfterArguments());
    addFlows(passed, op->getResults());
    addFlows(scanBody(loop.getAfter()), loop.getBeforeArguments());
  } else if (isa<BranchOpInterface>(op)) {
    for (OpOperand &use : op->getOpOperands())
      if (BlockArgument target = getBranchTarget(use))
        addFlows(use, target, entersLoop(op->getBlock(), target.getOwner()));
  } else if (!op->hasTrait<OpTrait::IsTerminator>() || op->getNumSuccessors()) {
    return false;
  } else if (op->getParentOp() == function) {
    observers.push_back(position);
    returns.push_back(op);
    addAll(op->getOperands(), kReturned);
  } else if (!isChoice(op->getParentOp()) &&
             !isa<scf::ForOp, scf::WhileOp>(op->getParentOp())) {
    addAll(op->getOperands(), kKept);
  }
  return true;
}

void StorageFlows::scanCall(CallOpInterface call) {
  auto name = dyn_cast<SymbolRefAttr>(call.getCallableForCallee());
  auto found = conventions.find(name ? name.getRootReference() : Attribute());
  if (found == conventions.end() || !name.getNestedReferences().empty())
    return scanUnknown(call);
  const CallConvention &convention = found->second;
  // One holder stands for all that the callee may hand back.
  std::optional<Holder> shared;
  for (OpResult result : call->getResults()) {
    if (!hasStorage(result))
      continue;
    if (convention.givesAway[result.getResultNumber()])
      add(result);
    else if (shared)
      holders[result] = *shared;
    else
      shared = add(result, kLent);
  }
  for (auto [index, use] : llvm::enumerate(call.getArgOperandsMutable())) {
    if (!hasStorage(use.get()))
      continue;
    if (convention.takes[index])
      addWrite(use, {});
    else if (convention.keeps[index])
      addAll(use.get(), kKept);
    else if (shared)
      flows.push_back({get(use.get()), *shared, &use});
  }
}

void StorageFlows::scanUnknown(Operation *op) {
  llvm::SmallPtrSet<OpOperand *, 4> tied;
  for (Value result : op->getResults())
    tied.insert(getTiedOperand(result));
  for (OpOperand &use : op->getOpOperands()) {
    if (!hasStorage(use.get()))
      continue;
    if (tied.contains(&use) || meaning == Writes::AreInPlace)
      addWrite(use, {});
    if (!tied.contains(&use) || meaning == Writes::AreInPlace)
      addAll(use.get(), kKept);
  }
  addAll(op->getResults(), kLent);
  for (Block *successor : op->getSuccessors())
    addAll(successor->getArguments(), kLent);
  for (Region &region : op->getRegions()) {
    if (!region.empty())
      addAll(region.getArguments(), kLent);
    scan(region);
  }
}

/// An execute region or a wave owns the operands that are tied to its results.
void StorageFlows::scanCaptures(Operation *op) {
  Region &body = op->getRegion(0);
  addAll(body.getArguments(), kLent);
  if (meaning == Writes::MakeValues)
    for (Value result : op->getResults())
      if (OpOperand *tied = getTiedOperand(result))
        marks[get(body.getArgument(tied->getOperandNumber()))] = 0;
  scan(body);
  addAll(op->getResults(), kLent);
}

void StorageFlows::scanKnown(Operation *op,
                             ArrayRef<MemoryEffects::EffectInstance> effects) {
  bool isRegion = isa<stream::AsyncExecuteOp, stream::AsyncConcurrentOp>(op);
  llvm::SmallPtrSet<OpOperand *, 4> written;
  for (const MemoryEffects::EffectInstance &effect : effects)
    if (auto *use = effect.getEffectValue<OpOperand *>();
        use && hasStorage(use->get()) &&
        !isa<MemoryEffects::Read>(effect.getEffect()))
      written.insert(use);
  // Nothing says when such an op is done with its operands.
  if (!isa<stream::TimepointBarrierOp>(op) && stream::getCompletion(op))
    for (OpOperand &use : op->getOpOperands())
      if (!written.contains(&use))
        addAll(use.get(), kKept);

  for (OpResult result : op->getResults()) {
    if (!hasStorage(result))
      continue;
    OpOperand *tied = getTiedOperand(result);
    if (isa<hal::BufferViewBufferOp>(op))
      tied = &op->getOpOperand(0);
    if (tied && !hasStorage(tied->get())) {
      add(result, kLent);
    } else if (tied && (written.erase(tied) || isRegion ||
                        isa<stream::TestTimelineOp>(op))) {
      add(result, stream::fillsOutputBuffer(op) ? kLent : 0);
      addWrite(*tied, result);
    } else if (tied) {
      Holder viewed = get(tied->get());
      holders[result] = viewed;
    } else if (isa<StreamableOpInterface>(op) ||
               hasEffect<MemoryEffects::Allocate>(op, result)) {
      bool mayBeMapped =
          isa<stream::AsyncParameterLoadOp>(op) ||
          (isConstant(result) &&
           isa<stream::AsyncConstantOp, stream::TensorConstantOp>(op));
      add(result, mayBeMapped ? kLent : 0);
    } else {
      add(result, kLent);
      addAll(op->getOperands(), kKept);
    }
  }
  for (OpOperand &use : op->getOpOperands())
    if (written.contains(&use)) {
      hasBareWrites = true;
      if (meaning == Writes::AreInPlace || isRegion)
        addWrite(use, {});
    }
  if (isRegion)
    scanCaptures(op);
  if (isa<stream::TensorImportOp>(op))
    imports[get(op->getResult(0))].push_back(op);
  signals +=
      isa<stream::TimepointChainExternalOp, stream::TimepointExportOp>(op);
  if (isa<stream::AsyncCloneOp, stream::AsyncSliceOp, stream::AsyncTransferOp>(
          op))
    copies.push_back(op);
}

bool StorageFlows::isReplacedAfter(StringAttr global, Operation *op) const {
  unsigned start = liveness.getSpan(op).first;
  ArrayRef<Operation *> accesses = globals.find(global)->second.accesses;
  const auto *next = llvm::partition_point(accesses, [&](Operation *access) {
    return liveness.getSpan(access).first < start;
  });
  if (next == accesses.end() || !isa<util::GlobalStoreOp>(*next) ||
      Span{start, liveness.getSpan(*next).first}.hasAny(observers))
    return false;
  while (op->getBlock() != (*next)->getBlock() && isChoice(op->getParentOp()))
    op = op->getParentOp();
  return op->getBlock() == (*next)->getBlock();
}

} // namespace weir
