#include "weir/Scheduling/Passes.h"
#include "Memory/Cap.h"
#include "Scheduling/Capped.h"
#include "Scheduling/Execution.h"
#include "Scheduling/Favor.h"
#include "Scheduling/Survey.h"
#include "Scheduling/Waves.h"
#include "Support/SimplePass.h"

namespace weir {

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
    symbols.startOn(root);
    if (std::optional<uint64_t> cap = memory::getCap())
      return scheduleExecution(CappedRun(root, *cap), symbols, explain);
    return success(
        llvm::all_of(listFunctions(root), [&](FunctionOpInterface function) {
          return succeeded(
              scheduleExecution(function, symbols.get(function), explain));
        }));
  }

  SharedSymbols symbols;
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
    symbols.startOn(root);
    if (std::optional<uint64_t> cap = memory::getCap())
      return scheduleConcurrency(CappedRun(root, *cap), symbols);
    for (FunctionOpInterface function : listFunctions(root))
      scheduleConcurrency(function, symbols.get(function));
    return success();
  }

  SharedSymbols symbols;
};

struct CapCheckPass : SimplePass<CapCheckPass, void> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(CapCheckPass)
  static constexpr StringLiteral kFlag = "weir-check-memory-cap",
                                 kDescription =
                                     "Fails unless the memory cap holds";

  LogicalResult transform(Operation *root) {
    std::optional<uint64_t> cap = memory::getCap();
    return cap ? requireCap(CappedRun(root, *cap)) : success();
  }
};
} // namespace

std::unique_ptr<Pass> createCapCheckPass() {
  return std::make_unique<CapCheckPass>();
}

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
  registerPass(createCapCheckPass);
  registerFavorFlag();
  memory::registerCapFlag();
}

} // namespace weir
