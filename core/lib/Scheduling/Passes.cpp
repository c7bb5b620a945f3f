#include "weir/Scheduling/Passes.h"
#include "Scheduling/Prepare.h"
#include "Scheduling/Rewrite.h"

#include "mlir/Pass/Pass.h"

namespace weir {

static LogicalResult scheduleExecution(FunctionOpInterface function) {
  BarrierUses barriers = simplifyForScheduling(function);
  StorageAnalysis storage(function);
  sinkCheapOps(function, storage);

  std::vector<BlockSchedule> schedules;
  for (Block *block : getHostBlocks(function)) {
    FailureOr<BlockSchedule> schedule = planBlock(*block, storage, barriers);
    if (failed(schedule))
      return failure();
    schedules.push_back(std::move(*schedule));
  }

  Waits waits(function.getContext());
  for (const BlockSchedule &schedule : schedules)
    rewriteBlock(schedule, waits);
  waits.finish();
  return success();
}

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
    : PassWrapper<ScheduleExecutionPass, OperationPass<>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(ScheduleExecutionPass)

  StringRef getArgument() const override {
    return "iree-stream-schedule-execution";
  }
  StringRef getName() const override { return "ScheduleExecutionPass"; }
  StringRef getDescription() const override {
    return "Moves device work into execute regions that timepoints order";
  }
  void getDependentDialects(DialectRegistry &registry) const override {
    registry.insert<stream::StreamDialect>();
  }
  void runOnOperation() override {
    if (failed(forEachFunction(getOperation(), scheduleExecution)))
      signalPassFailure();
  }
};
} // namespace

std::unique_ptr<Pass> createScheduleExecutionPass() {
  return std::make_unique<ScheduleExecutionPass>();
}

void buildSchedulingPipeline(OpPassManager &modulePasses) {
  modulePasses.addPass(createScheduleExecutionPass());
}

void registerSchedulingPasses() { registerPass(createScheduleExecutionPass); }

} // namespace weir
