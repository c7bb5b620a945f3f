#include "Refinement/Initializers.h"
#include "Dialect/HAL/HALOps.h"
#include "Functions/Functions.h"
#include "Functions/TensorOps.h"
#include "Semantics/PureOps.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace weir::prover {

bool isPlainConstant(util::GlobalOp global) {
  return global && global.isPrivate() && !global.getIsMutable() &&
         classify(global.getType()).form == ValueType::Scalar;
}

/// Visits the ops of `function` and of all that it calls, but for those calls.
static void walkReachable(Operation *function, SymbolTableCollection &symbols,
                          function_ref<void(Operation *)> visit) {
  SetVector<Operation *> functions;
  functions.insert(function);
  for (size_t next = 0; next < functions.size(); ++next)
    functions[next]->getRegion(0).walk<WalkOrder::PreOrder>([&](Operation *op) {
      auto call = dyn_cast<CallOpInterface>(op);
      auto callee = dyn_cast_if_present<FunctionOpInterface>(
          call ? call.resolveCallableInTable(&symbols) : nullptr);
      if (callee && !callee.isExternal())
        functions.insert(callee);
      else
        visit(op);
      return classifyTensorOp(op) == TensorOp::Pure ? WalkResult::skip()
                                                    : WalkResult::advance();
    });
}

static bool isRecursive(Operation *function, SymbolTableCollection &symbols,
                        DenseMap<Operation *, bool> &isRunning) {
  if (auto [entry, isNew] = isRunning.try_emplace(function, true); !isNew)
    return entry->second;
  WalkResult found = function->walk([&](CallOpInterface call) {
    Operation *callee = call.resolveCallableInTable(&symbols);
    return callee && isRecursive(callee, symbols, isRunning)
               ? WalkResult::interrupt()
               : WalkResult::advance();
  });
  isRunning[function] = false;
  return found.wasInterrupted();
}

/// Whether running `op` at start-up, its regions aside, surely ends and has no
/// effect.
static bool isHarmless(Operation *op) {
  if (classifyTensorOp(op) == TensorOp::Pure)
    return isTotal(op);
  if (auto loop = dyn_cast<scf::ForOp>(op)) {
    std::optional<APInt> step = loop.getConstantStep();
    return step && step->isStrictlyPositive();
  }
  if (isa<scf::IfOp, scf::IndexSwitchOp, scf::ExecuteRegionOp,
          hal::DeviceMemoizeOp>(op) ||
      hal::getPrivateRecording(op))
    return true;
  auto goesForward = [&](Block *next) {
    Region::iterator here = op->getBlock()->getIterator();
    return llvm::is_contained(llvm::make_pointer_range(llvm::make_range(
                                  ++here, op->getParentRegion()->end())),
                              next);
  };
  if (op->hasTrait<OpTrait::IsTerminator>())
    return isMemoryEffectFree(op) &&
           llvm::all_of(op->getSuccessors(), goesForward);
  return !op->getNumRegions() && isPure(op) && !isa<util::AssumeIntOp>(op);
}

AddedInitializers::AddedInitializers(Operation *before, Operation *after,
                                     SymbolTableCollection &symbols) {
  SmallVector<FunctionOpInterface> added = getAddedInitializers(after, before);
  if (added.empty())
    return;
  DenseMap<Attribute, SetVector<Operation *>> assigners;
  SetVector<Operation *> withUnseenCode;
  for (auto initializer : after->getRegion(0).getOps<util::InitializerOp>())
    walkReachable(initializer, symbols, [&](Operation *op) {
      if (auto store = dyn_cast<util::GlobalStoreOp>(op))
        assigners[store.getGlobalAttr()].insert(initializer);
      else if ((!op->isRegistered() &&
                classifyTensorOp(op) == TensorOp::None) ||
               isa<CallOpInterface>(op))
        withUnseenCode.insert(initializer);
    });
  // Such code may assign any global of which an unknown op takes the address.
  // It may also call back a function that is passed as a value.
  bool hasCallbacks = false;
  after->walk([&](Operation *op) {
    if (auto store = dyn_cast<util::GlobalStoreOp>(op))
      assigners[store.getGlobalAttr()].insert(
          op->getParentOfType<FunctionOpInterface>());
    hasCallbacks |= isa<func::ConstantOp>(op);
    forEachUnknownUse(op, [&](StringAttr name) {
      assigners[FlatSymbolRefAttr::get(name)].insert_range(withUnseenCode);
      hasCallbacks |= isa_and_present<FunctionOpInterface>(
          symbols.lookupSymbolIn(after, name));
    });
  });

  for (FunctionOpInterface initializer : added) {
    auto find = [&](FlatSymbolRefAttr name) {
      return symbols.lookupSymbolIn<util::GlobalOp>(after, name);
    };
    auto isEarlier = [&](Operation *op) {
      return op && op->getBlock() == initializer->getBlock() &&
             op->isBeforeInBlock(initializer);
    };
    bool isInOrder = !hasCallbacks || llvm::none_of(withUnseenCode, isEarlier);
    SmallVector<util::GlobalOp> assigned;
    if (DenseMap<Operation *, bool> isRunning;
        isRecursive(initializer, symbols, isRunning))
      obstacle = initializer;
    walkReachable(initializer, symbols, [&](Operation *op) {
      if (auto load = dyn_cast<util::GlobalLoadOp>(op)) {
        util::GlobalOp global = find(load.getGlobalAttr());
        if (!global || global.getIsMutable())
          obstacle = op;
        else
          isInOrder &= isEarlier(global) &&
                       llvm::all_of(assigners[load.getGlobalAttr()], isEarlier);
      } else if (auto store = dyn_cast<util::GlobalStoreOp>(op)) {
        util::GlobalOp global = find(store.getGlobalAttr());
        if (!isPlainConstant(global) || !initializer->isAncestor(op) ||
            assigners[store.getGlobalAttr()].size() != 1)
          obstacle = op;
        else if (isEarlier(global))
          assigned.push_back(global);
      } else if (!isHarmless(op)) {
        obstacle = op;
      }
    });
    for (util::GlobalOp global : assigned)
      if (isInOrder)
        sources[global.getSymNameAttr()] = initializer;
  }
}

FunctionOpInterface AddedInitializers::findSource(StringAttr global,
                                                  Operation *function) const {
  FunctionOpInterface source = sources.lookup(global);
  if (source && isa<util::InitializerOp>(function) &&
      !source->isBeforeInBlock(function))
    return {};
  return source;
}

} // namespace weir::prover
