#include "weir/Scheduling/Passes.h"
#include "Memory/Cap.h"
#include "Scheduling/Capped.h"
#include "Scheduling/Execution.h"
#include "Scheduling/Favor.h"
#include "Scheduling/Survey.h"
#include "Scheduling/Waves.h"

#include "mlir/Pass/Pass.h"

namespace weir {

#define GEN_PASS_DECL
#define GEN_PASS_DEF_SCHEDULEEXECUTIONPASS
#define GEN_PASS_DEF_SCHEDULECONCURRENCYPASS
#define GEN_PASS_DEF_CAPCHECKPASS
#include "Scheduling/Passes.h.inc"

namespace {
#define GEN_PASS_REGISTRATION
#include "Scheduling/Passes.h.inc"
} // namespace

namespace {
struct ScheduleExecutionPass
    : impl::ScheduleExecutionPassBase<ScheduleExecutionPass> {
  using Base::Base;

  void runOnOperation() override {
    if (failed(transform(getOperation())))
      signalPassFailure();
  }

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
};

struct ScheduleConcurrencyPass
    : impl::ScheduleConcurrencyPassBase<ScheduleConcurrencyPass> {
  void runOnOperation() override {
    if (failed(transform(getOperation())))
      signalPassFailure();
  }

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

struct CapCheckPass : impl::CapCheckPassBase<CapCheckPass> {
  void runOnOperation() override {
    std::optional<uint64_t> cap = memory::getCap();
    if (cap && failed(requireCap(CappedRun(getOperation(), *cap))))
      signalPassFailure();
  }
};
} // namespace

void buildSchedulingPipeline(OpPassManager &modulePasses) {
  modulePasses.addPass(createScheduleExecutionPass());
  modulePasses.addPass(createScheduleConcurrencyPass());
}

void registerSchedulingPasses() {
  registerPasses();
  registerFavorFlag();
  memory::registerCapFlag();
}

} // namespace weir
