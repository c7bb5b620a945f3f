#include "Transforms/EffectConflicts.h"
#include "Dialect/Stream/Stream.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"

namespace weir {

static Value getBase(Value value) {
  while (auto view = value.getDefiningOp<ViewLikeOpInterface>())
    value = view.getViewSource();
  return getTiedBase(value);
}

/// Allocations and the function's arguments are each storage of their own.
static bool isDistinct(Value base) {
  if (auto argument = dyn_cast<BlockArgument>(base))
    return argument.getOwner()->isEntryBlock() &&
           isa<FunctionOpInterface>(argument.getOwner()->getParentOp());
  return hasEffect<MemoryEffects::Allocate>(base.getDefiningOp(), base);
}

TripEffects::TripEffects(Operation *op, scf::ForOp loop) {
  op->walk([&](Operation *nested) { add(nested, loop); });
}

void TripEffects::add(Operation *op, scf::ForOp loop) {
  auto known = dyn_cast<MemoryEffectOpInterface>(op);
  if (!known) {
    if (op->hasTrait<OpTrait::HasRecursiveMemoryEffects>())
      return;
    touches.push_back({nullptr, true});
    for (Value operand : op->getOperands())
      if (isa<BaseMemRefType>(operand.getType()) ||
          stream::refersToStorage(operand.getType()))
        touches.push_back({getBase(operand), true});
    return;
  }
  SmallVector<MemoryEffects::EffectInstance> effects;
  known.getEffects(effects);
  for (const MemoryEffects::EffectInstance &effect : effects) {
    if (isa<MemoryEffects::Allocate>(effect.getEffect()))
      continue;
    Value value = effect.getValue();
    Touch &touch = touches.emplace_back(
        Touch{value ? getBase(value) : value,
              !isa<MemoryEffects::Read>(effect.getEffect())});
    TypeSwitch<Operation *>(op).Case<memref::LoadOp, memref::StoreOp>(
        [&](auto access) {
          auto index = llvm::find(access.getIndices(), loop.getInductionVar());
          if (index != access.getIndices().end() &&
              loop.isDefinedOutsideOfLoop(value) &&
              access.getMemRefType().getLayout().isIdentity())
            touch.byTrip = {value, index - access.getIndices().begin()};
        });
  }
}

bool TripEffects::conflictsWith(const TripEffects &other,
                                bool isSameTrip) const {
  auto mayAlias = [](Value a, Value b) {
    // Unseen code reads resources through globals, but no memref that it is not
    // given.
    if (!a || !b)
      return a == b || !isDistinct(a ? a : b) ||
             !isa<BaseMemRefType>((a ? a : b).getType());
    return a == b || !isDistinct(a) || !isDistinct(b);
  };
  for (const Touch &a : touches)
    for (const Touch &b : other.touches)
      if ((a.writes || b.writes) && mayAlias(a.storage, b.storage) &&
          (isSameTrip || !a.byTrip || a.byTrip != b.byTrip))
        return true;
  return false;
}

} // namespace weir
