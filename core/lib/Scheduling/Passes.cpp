#include "weir/Scheduling/Passes.h"
#include "Scheduling/Execution.h"
#include "Scheduling/Favor.h"
#include "Scheduling/Waves.h"
#include "Support/SimplePass.h"

namespace weir {

/// Applies `transform` to `root` if it is a function, or else to those in it.
static LogicalResult
forEachFunction(Operation *root,
                function_ref<LogicalResult(FunctionOpInterface)> transform) {
  WalkResult result = root->walk<WalkOrder::PreOrder>([&](Operation *op) {
    auto function = dyn_cast<FunctionOpInterface>(op);
    if (function && !function.isExternal() && failed(transform(function)))
      return WalkResult::interrupt();
    return !function && (op == root || isa<ModuleOp>(op))
               ? WalkResult::advance()
               : WalkResult::skip();
  });
  return failure(result.wasInterrupted());
}

namespace {
struct ScheduleExecutionPass
    : SimplePass<ScheduleExecutionPass, void, stream::StreamDialect> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(ScheduleExecutionPass)
  static constexpr StringLiteral
      kFlag = "iree-stream-schedule-execution",
      kDescription =
          "Moves device work into execute regions that timepoints order";

  ScheduleExecutionPass() = default;
  ScheduleExecutionPass(const ScheduleExecutionPass &other)
      : SimplePass(other) {}

  LogicalResult transform(Operation *root) {
    return forEachFunction(root, [&](FunctionOpInterface function) {
      return scheduleExecution(function, explain);
    });
  }

  Option<bool> explain{
      *this, "explain",
      llvm::cl::desc(
          "Remark on why each partition, repeated op and wait exists")};
};

struct ScheduleConcurrencyPass
    : SimplePass<ScheduleConcurrencyPass, void, stream::StreamDialect> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(ScheduleConcurrencyPass)
  static constexpr StringLiteral
      kFlag = "iree-stream-schedule-concurrency",
      kDescription = "Groups the independent ops of execute regions into waves";

  LogicalResult transform(Operation *root) {
    return forEachFunction(root, [](FunctionOpInterface function) {
      scheduleConcurrency(function);
      return success();
    });
  }
};
} // namespace

std::unique_ptr<Pass> createScheduleExecutionPass() {
  return std::make_unique<ScheduleExecutionPass>();
}

std::unique_ptr<Pass> createScheduleConcurrencyPass() {
  return std::make_unique<ScheduleConcurrencyPass>();
}

void buildSchedulingPipeline(OpPassManager &modulePasses) {
  modulePasses.addPass(createScheduleExecutionPass());
  modulePasses.addPass(createScheduleConcurrencyPass());
}

void registerSchedulingPasses() {
  registerPass(createScheduleExecutionPass);
  registerPass(createScheduleConcurrencyPass);
  registerFavorFlag();
}

} // namespace weir
