// Puts all values and globals that may ever be one storage in one class, in
// whatever order the ops run. A global is exclusive if it is the only one of
// its class, and no value of that class comes from or goes to other code.

#include "Conventions/GlobalUses.h"
#include "Conventions/Globals.h"
#include "Dialect/Stream/AsyncOps.h"
#include "Dialect/Stream/CmdOps.h"
#include "Dialect/Stream/ResourceOps.h"
#include "Dialect/Stream/TensorOps.h"
#include "Dialect/Stream/TimepointOps.h"
#include "Functions/Functions.h"
#include "Support/Incoming.h"

#include "llvm/ADT/EquivalenceClasses.h"

namespace weir {

using namespace stream;

namespace {
class StorageClasses {
public:
  explicit StorageClasses(ModuleOp module) : symbols(module) {
    for (auto function : module.getOps<FunctionOpInterface>()) {
      if (function.isExternal())
        continue;
      if (!function.isPrivate())
        shareAll(function.getArguments());
      function.getFunctionBody().walk([&](Operation *op) { visit(op); });
      for (Block &block : llvm::drop_begin(function.getFunctionBody()))
        llvm::for_each(block.getArguments(),
                       [&](Value value) { joinIncoming(value); });
    }
  }

  const void *getClass(const void *member) {
    return classes.getOrInsertLeaderValue(member);
  }
  const void *getSharedClass() { return getClass(this); }

  /// It could call back while a function holds a value that it has loaded.
  bool hasUnseenCode = false;

private:
  void join(Value value, const void *other) {
    if (isResource(value))
      classes.unionSets(value.getAsOpaquePointer(), other);
  }
  void joinAll(ValueRange first, ValueRange second) {
    for (auto [a, b] : llvm::zip(first, second))
      join(a, b.getAsOpaquePointer());
  }
  void shareAll(ValueRange values) {
    for (Value value : values)
      join(value, this);
  }

  void joinIncoming(Value value) {
    if (!isResource(value))
      return;
    if (std::optional<SmallVector<Value>> sources = getIncomingValues(value))
      for (Value source : *sources)
        join(source, value.getAsOpaquePointer());
    else
      join(value, this);
  }

  void visitCall(CallOpInterface call) {
    auto name = dyn_cast<SymbolRefAttr>(call.getCallableForCallee());
    auto callee =
        name ? symbols.lookup<FunctionOpInterface>(name.getRootReference())
             : nullptr;
    hasUnseenCode |= !callee || callee.isExternal();
    if (hasUnseenCode)
      return;
    joinAll(call.getArgOperands(), callee.getArguments());
    for (Block &block : callee.getFunctionBody())
      if (block.back().hasTrait<OpTrait::ReturnLike>())
        joinAll(call->getResults(), block.back().getOperands());
  }

  void visitStreamOp(Operation *op) {
    for (Value result : op->getResults()) {
      if (OpOperand *tied = getTiedOperand(result))
        join(result, tied->get().getAsOpaquePointer());
      if (auto type = dyn_cast<ResourceType>(result.getType());
          type && type.getLifetime() == Lifetime::Constant)
        join(result, this);
    }
    if (isa<AsyncExecuteOp, AsyncConcurrentOp, CmdExecuteOp>(op)) {
      Block &body = op->getRegion(0).front();
      joinAll(body.getArguments(), op->getOperands());
      joinAll(op->getResults(), body.back().getOperands());
    }
  }

  void visit(Operation *op) {
    if (auto load = dyn_cast<util::GlobalLoadOp>(op)) {
      join(load, load.getGlobalAttr().getAttr().getAsOpaquePointer());
    } else if (auto store = dyn_cast<util::GlobalStoreOp>(op)) {
      join(store.getValue(),
           store.getGlobalAttr().getAttr().getAsOpaquePointer());
    } else if (auto call = dyn_cast<CallOpInterface>(op)) {
      visitCall(call);
    } else if (isa_and_present<StreamDialect>(op->getDialect()) &&
               !isa<TensorImportOp, TensorExportOp, ResourceTransientsOp,
                    TestTimelineOp, TestTimelineAwareOp>(op)) {
      visitStreamOp(op);
    } else if (isa<util::OptimizationBarrierOp>(op)) {
      joinAll(op->getResults(), op->getOperands());
    } else if (isa<scf::IfOp, scf::ForOp, scf::WhileOp, scf::IndexSwitchOp,
                   scf::ExecuteRegionOp, arith::SelectOp>(op)) {
      llvm::for_each(op->getResults(), [&](Value one) { joinIncoming(one); });
      for (Region &region : op->getRegions())
        for (Block &block : region)
          llvm::for_each(block.getArguments(),
                         [&](Value one) { joinIncoming(one); });
    } else if (!isa<scf::YieldOp, scf::ConditionOp, BranchOpInterface>(op) &&
               !isPrivateReturn(op)) {
      // A function that is a value may be called by anyone.
      hasUnseenCode |= !op->isRegistered() ||
                       op->getName().getStringRef() == "func.constant";
      shareAll(op->getOperands());
      shareAll(op->getResults());
    }
  }

  static bool isPrivateReturn(Operation *op) {
    auto function = dyn_cast<FunctionOpInterface>(op->getParentOp());
    return op->hasTrait<OpTrait::ReturnLike>() && function &&
           function.isPrivate();
  }

  SymbolTable symbols;
  /// Values, names of globals, and `this` for all that other code can reach.
  llvm::EquivalenceClasses<const void *> classes;
};
} // namespace

SetVector<StringAttr> findExclusiveGlobals(ModuleOp module) {
  SetVector<StringAttr> exclusive;
  for (auto global : module.getOps<util::GlobalOp>())
    if (global.isPrivate() && global.getIsMutable() &&
        isa<ResourceType>(global.getType()))
      exclusive.insert(global.getSymNameAttr());
  if (exclusive.empty())
    return exclusive;
  StorageClasses classes(module);
  DenseMap<const void *, unsigned> holders = {{classes.getSharedClass(), 1}};
  for (auto global : module.getOps<util::GlobalOp>())
    ++holders[classes.getClass(global.getSymNameAttr().getAsOpaquePointer())];
  exclusive.remove_if([&](StringAttr name) {
    return classes.hasUnseenCode ||
           holders[classes.getClass(name.getAsOpaquePointer())] > 1;
  });
  return exclusive;
}

} // namespace weir
