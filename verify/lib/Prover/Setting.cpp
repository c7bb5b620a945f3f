#include "Prover/Setting.h"
#include "Dialect/Stream/TensorOps.h"
#include "Dialect/Stream/TimepointOps.h"
#include "Dialect/Util/UtilOps.h"
#include "Prover/Unused.h"

#include "mlir/Conversion/ControlFlowToSCF/ControlFlowToSCF.h"
#include "mlir/Dialect/UB/IR/UBOps.h"

#include "mlir/Transforms/RegionUtils.h"

namespace weir::prover {

static Value createFiller(OpBuilder &builder, Location location, Type type) {
  auto filler = ub::PoisonOp::create(builder, location, type, nullptr);
  filler->setAttr(Bodies::kFiller, builder.getUnitAttr());
  return filler;
}

namespace {
struct Restructuring : ControlFlowToSCFTransformation {
  Value getUndefValue(Location location, OpBuilder &builder,
                      Type type) override {
    return createFiller(builder, location, type);
  }

  /// Only a loop without an exit needs one.
  FailureOr<Operation *> createUnreachableTerminator(Location, OpBuilder &,
                                                     Region &) override {
    return failure();
  }
};
} // namespace

/// Turns each abort into an effect and a return, so that there is one way out.
static void returnAfterAborts(FunctionOpInterface function) {
  for (Block &block : function.getFunctionBody()) {
    auto abort = dyn_cast<util::UnreachableOp>(block.back());
    if (!abort)
      continue;
    OpBuilder builder(abort);
    Location location = abort.getLoc();
    util::SCFUnreachableOp::create(builder, location, abort.getMessageAttr());
    util::ReturnOp::create(
        builder, location,
        llvm::map_to_vector(function.getResultTypes(), [&](Type type) {
          return createFiller(builder, location, type);
        }));
    abort.erase();
  }
}

static LogicalResult restructure(FunctionOpInterface function) {
  ScopedDiagnosticHandler silence(function.getContext(), [](Diagnostic &) {});
  IRRewriter rewriter(function.getContext());
  (void)eraseUnreachableBlocks(rewriter, function->getRegions());
  returnAfterAborts(function);
  SmallVector<Region *> regions;
  function->walk([&](Region *region) {
    if (region->hasOneBlock() || region->empty())
      return;
    regions.push_back(region);
  });
  for (Region *region : regions) {
    Restructuring restructuring;
    DominanceInfo dominance;
    auto isKnownBranch = [](Block &block) {
      return block.hasNoSuccessors() ||
             isa<cf::BranchOp, cf::CondBranchOp, cf::SwitchOp>(block.back());
    };
    if (!llvm::all_of(*region, isKnownBranch) ||
        failed(transformCFGToSCF(*region, restructuring, dominance)) ||
        !region->hasOneBlock())
      return failure();
  }
  return success();
}

Block *Bodies::getBlock(FunctionOpInterface function) {
  auto [entry, isNew] = blocks.try_emplace(function, nullptr);
  if (!isNew)
    return entry->second;
  bool hasBranches = function
                         ->walk([](Block *block) {
                           return block->isEntryBlock()
                                      ? WalkResult::advance()
                                      : WalkResult::interrupt();
                         })
                         .wasInterrupted();
  if (hasBranches) {
    function =
        cast<FunctionOpInterface>(*copies.emplace_back(function->clone()));
    if (failed(restructure(function)))
      return nullptr;
  }
  findUnusedOps(function.front(), unused);
  return entry->second = &function.front();
}

FunctionOpInterface Bodies::findCallee(Operation *op, Operation *caller) {
  auto call = dyn_cast<CallOpInterface>(op);
  auto name = call ? dyn_cast<SymbolRefAttr>(call.getCallableForCallee())
                   : SymbolRefAttr();
  auto callee =
      name ? symbols.lookupNearestSymbolFrom<FunctionOpInterface>(caller, name)
           : nullptr;
  return callee && !callee.isExternal() ? callee : nullptr;
}

const AddedInitializers &Bodies::getAddedInitializers(Operation *before,
                                                      Operation *after) {
  return initializers
      .try_emplace(after->getParentOp(), before->getParentOp(),
                   after->getParentOp(), symbols)
      .first->second;
}

/// The argument that `value` is, or imports.
static BlockArgument findArgument(Value value) {
  Operation *op = value.getDefiningOp();
  if (isa_and_present<stream::TensorImportOp, stream::TimepointImportOp>(op) &&
      op->getNumOperands())
    value = op->getOperand(0);
  return dyn_cast<BlockArgument>(value);
}

static DenseSet<unsigned> findAwaitedArguments(Block &entry) {
  DenseSet<unsigned> awaited;
  for (auto await : entry.getOps<stream::TimepointAwaitOp>())
    for (Value resource : await.getResourceOperands())
      if (BlockArgument argument = findArgument(resource);
          argument && findArgument(await.getAwaitTimepoint()))
        awaited.insert(argument.getArgNumber());
  return awaited;
}

Setting::Setting(Bodies &bodies, FunctionOpInterface before,
                 FunctionOpInterface after)
    : bodies(bodies), awaitedArguments(findAwaitedArguments(before.front())) {
  SetVector<Operation *> functions;
  functions.insert(before);
  functions.insert(after);
  bool isInOutput = false;
  auto addGlobal = [&](StringAttr name, Type type, bool looksMutable) {
    auto find = [&](Operation *from) {
      return bodies.symbols.lookupNearestSymbolFrom<util::GlobalOp>(from, name);
    };
    auto [entry, isNew] = globals.insert({name, {type, looksMutable, {}}});
    if (!isNew && entry->second.type != type)
      changedGlobal = name;
    util::GlobalOp global = find(before), other = find(after);
    // A name that the input uses without declaring it is not new.
    if (!global && isPlainConstant(other) &&
        (isNew ? isInOutput : entry->second.isAdded)) {
      entry->second.isAdded = true;
      entry->second.isMutable = false;
      FunctionOpInterface source =
          bodies.getAddedInitializers(before, after).findSource(name, after);
      if (source && functions.insert(source))
        addedInitializers.push_back(source);
      if (!isInOutput)
        changedGlobal = name;
      return;
    }
    if (!global) {
      entry->second.isMutable |= looksMutable;
    } else if (isNew) {
      entry->second.isMutable = global.getIsMutable();
      if (!global.getIsMutable())
        entry->second.value = global.getInitialValueAttr();
    }
    if (other && (!global || global.getIsMutable() != other.getIsMutable() ||
                  global.getInitialValueAttr() != other.getInitialValueAttr()))
      changedGlobal = name;
  };

  bool hasUnseenCode = false;
  for (size_t next = 0; next < functions.size(); ++next) {
    Operation *function = functions[next];
    isInOutput = !before->getParentOp()->isAncestor(function);
    function->walk([&](Operation *op) {
      if (auto load = dyn_cast<util::GlobalLoadOp>(op))
        addGlobal(load.getGlobalAttr().getAttr(), load.getType(),
                  !load.getIsImmutable());
      else if (auto store = dyn_cast<util::GlobalStoreOp>(op))
        addGlobal(store.getGlobalAttr().getAttr(), store.getValue().getType(),
                  true);
      else if (FunctionOpInterface callee = bodies.findCallee(op, function))
        functions.insert(callee);
      else
        hasUnseenCode |= isa<CallOpInterface>(op) || !op->isRegistered();
    });
  }
  llvm::sort(addedInitializers,
             [](Operation *a, Operation *b) { return a->isBeforeInBlock(b); });
  if (hasUnseenCode)
    for (util::GlobalOp global : before->getBlock()->getOps<util::GlobalOp>())
      if (global.getIsMutable())
        addGlobal(global.getSymNameAttr(), global.getType(), true);
}

} // namespace weir::prover
