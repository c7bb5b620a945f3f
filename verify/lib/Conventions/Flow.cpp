#include "Conventions/Flow.h"
#include "Conventions/FlowOps.h"
#include "Dialect/Stream/AsyncOps.h"
#include "Dialect/Stream/ExecutableOps.h"
#include "Dialect/Stream/ResourceOps.h"
#include "Dialect/Util/UtilOps.h"
#include "Functions/GlobalMarks.h"
#include "Functions/StartUp.h"

namespace weir {

using namespace stream;

template <typename TypeT>
static bool computesOn(ModuleOp module) {
  return llvm::any_of(module.getOps<FunctionOpInterface>(), [](Operation *op) {
    return op
        ->walk([](Operation *inner) {
          return llvm::any_of(inner->getResultTypes(), llvm::IsaPred<TypeT>)
                     ? WalkResult::interrupt()
                     : WalkResult::advance();
        })
        .wasInterrupted();
  });
}

bool isConversionFromFlow(ModuleOp before, ModuleOp after) {
  return !computesOn<ResourceType>(before) && computesOn<TensorType>(before) &&
         !computesOn<TensorType>(after) && computesOn<ResourceType>(after);
}

static Type lowerType(Type type) {
  return isa<RankedTensorType>(type)
             ? ResourceType::get(type.getContext(), Lifetime::Unknown)
             : type;
}

/// Gives `op` the name of its counterpart, which has the same parts.
static Operation *rename(Operation *op, StringRef name) {
  OperationState state(op->getLoc(), name, op->getOperands(), {},
                       op->getAttrs());
  if (auto properties =
          dyn_cast_if_present<DictionaryAttr>(op->getPropertiesAsAttribute()))
    state.addAttributes(properties.getValue());
  for (Region &region : op->getRegions())
    state.addRegion()->takeBody(region);
  Operation *renamed = OpBuilder(op).create(state);
  op->erase();
  return renamed;
}

/// Kernels keep their arguments, which KernelForm reads as spans.
static void lowerExecutable(Operation *executable) {
  executable->walk([](Operation *op) {
    StringRef name = op->getName().getStringRef();
    if (name == "flow.executable")
      rename(op, ExecutableOp::getOperationName());
    else if (name == "flow.executable.export")
      rename(op, ExecutableExportOp::getOperationName());
    else if (name == "flow.executable_end")
      rename(op, ExecutableEndOp::getOperationName());
    else if (name == "flow.return" &&
             op->getParentOp()->getName().getStringRef().ends_with(".export"))
      rename(op, ReturnOp::getOperationName());
  });
}

static void lowerGlobal(util::GlobalOp global) {
  Type type = global.getType();
  global.setType(lowerType(type));
  if (auto tensor = dyn_cast<RankedTensorType>(type);
      tensor && tensor.hasStaticShape())
    global->setAttr(kStaticType, TypeAttr::get(type));
  Attribute value = global.getInitialValueAttr();
  if (!value || type == global.getType())
    return;
  global.removeInitialValueAttr();
  OpBuilder builder(global.getContext());
  builder.setInsertionPointAfter(global);
  builder.setInsertionPoint(addInitializer(builder, global.getLoc()));
  util::GlobalStoreOp::create(
      builder, global.getLoc(),
      makeConstantResource(builder, global.getLoc(), value, type),
      global.getSymName());
}

/// Whether `op` does with a resource what it does with a tensor.
static bool passesValuesOn(Operation *op) {
  auto select = dyn_cast<arith::SelectOp>(op);
  return select ? select.getCondition().getType().isInteger(1)
                : isa<util::GlobalLoadOp, util::GlobalStoreOp,
                      util::OptimizationBarrierOp, CallOpInterface,
                      RegionBranchOpInterface, BranchOpInterface>(op) ||
                      (op->isRegistered() &&
                       op->hasTrait<OpTrait::IsTerminator>());
}

/// A global gets a value, which no barrier on its source says to be ready. A
/// load from a mutable one takes its value then and there.
static void copyAtGlobals(FunctionOpInterface function, TensorTypes &types) {
  OpBuilder builder(function);
  auto copy = [&](Value value, Location location) -> Value {
    Value size = ResourceSizeOp::create(builder, location, value, Attribute());
    return AsyncCloneOp::create(builder, location, value.getType(), value, size,
                                size, Attribute());
  };
  function->walk([&](util::GlobalStoreOp store) {
    builder.setInsertionPoint(store);
    if (types.contains(store.getValue()))
      store.getValueMutable().set(copy(store.getValue(), store.getLoc()));
  });
  function->walk([&](util::GlobalLoadOp load) {
    RankedTensorType type = types.lookup(load);
    if (!type || load.getIsImmutable())
      return;
    auto uses = llvm::to_vector(llvm::make_pointer_range(load->getUses()));
    builder.setInsertionPointAfter(load);
    Value taken = copy(load, load.getLoc());
    types[taken] = type;
    for (OpOperand *use : uses)
      use->set(taken);
  });
}

static Operation *lowerFunction(FunctionOpInterface function) {
  auto type = cast<FunctionType>(function.getFunctionType());
  function.setType(FunctionType::get(
      type.getContext(), llvm::map_to_vector(type.getInputs(), lowerType),
      llvm::map_to_vector(type.getResults(), lowerType)));
  if (function.getFunctionType() != type &&
      (function.isExternal() || !function.isPrivate()))
    return function;

  TensorTypes types;
  auto retype = [&](ValueRange values) {
    for (Value value : values)
      if (auto tensor = dyn_cast<RankedTensorType>(value.getType())) {
        types[value] = tensor;
        value.setType(lowerType(tensor));
      }
  };
  function->walk([&](Block *block) {
    retype(block->getArguments());
    for (Operation &op : *block)
      retype(op.getResults());
  });
  auto isTensor = [&](Value value) { return types.contains(value); };
  SmallVector<Operation *> ops;
  function->walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (!passesValuesOn(op) && (llvm::any_of(op->getOperands(), isTensor) ||
                                llvm::any_of(op->getResults(), isTensor)))
      ops.push_back(op);
  });
  if (!isa<util::InitializerOp>(function))
    copyAtGlobals(function, types);
  for (Operation *op : ops)
    if (op->getNumRegions() || failed(lowerFlowOp(op, types)))
      return op;
  return nullptr;
}

Operation *lowerFlow(ModuleOp module) {
  for (Operation *op :
       llvm::to_vector(llvm::make_pointer_range(module.getOps()))) {
    if (auto global = dyn_cast<util::GlobalOp>(op))
      lowerGlobal(global);
    else if (op->getName().getStringRef() == "flow.executable")
      lowerExecutable(op);
    else if (auto function = dyn_cast<FunctionOpInterface>(op))
      if (Operation *obstacle = lowerFunction(function))
        return obstacle;
  }
  return nullptr;
}

} // namespace weir
