#include "Generate/Generator.h"
#include "Memory/Peak.h"
#include "Scheduling/Capped.h"
#include "Simulator/Simulator.h"
#include "Support/Input.h"
#include "weir/Scheduling/Passes.h"
#include "weir/Verify.h"

#include <gtest/gtest.h>

namespace weir::fuzz {
namespace {

FunctionOpInterface getMain(ModuleOp module) {
  return module.lookupSymbol<FunctionOpInterface>("main");
}

bool hasRunOverCap(ModuleOp before, ModuleOp after, uint64_t cap) {
  for (sim::Inputs inputs{.maxSteps = 2000, .memoryCap = cap}; inputs.seed < 6;
       ++inputs.seed)
    for (const sim::Fault &fault :
         sim::run(getMain(after), inputs, getMain(before)).faults)
      if (fault.cause == sim::Cause::OverCap)
        return true;
  return false;
}

/// Null if the cap is not met. `least` then gets the cap that the error gives.
OwningOpRef<ModuleOp> schedule(ModuleOp before, uint64_t cap,
                               uint64_t *least = nullptr) {
  OwningOpRef<ModuleOp> after = before.clone();
  ScopedDiagnosticHandler read(before.getContext(), [&](Diagnostic &error) {
    std::string message = error.str();
    StringRef number = StringRef(message).split("reached is ").second;
    if (uint64_t bytes = 0; least && !number.consumeInteger(10, bytes))
      *least = bytes;
  });
  SharedSymbols symbols;
  CappedRun run(*after, cap);
  bool isMet = succeeded(scheduleExecution(run, symbols, /*explains=*/false)) &&
               succeeded(scheduleConcurrency(run, symbols));
  return isMet ? std::move(after) : nullptr;
}

/// Calls `check` with generated programs whose peak has a bound above 0, with
/// their schedule, and with that bound.
void forEachProgram(function_ref<void(ModuleOp, ModuleOp, uint64_t)> check) {
  std::unique_ptr<MLIRContext> context = createContext();
  for (uint64_t seed = 0; seed < 150; ++seed) {
    SCOPED_TRACE(seed);
    OwningOpRef<ModuleOp> before = parseModule(
        *context, generateProgram(makeProgramBytes(seed, 20), Profile::All),
        "generated.mlir");
    OwningOpRef<ModuleOp> after = before->clone();
    PassManager passes(context.get());
    buildSchedulingPipeline(passes);
    ASSERT_TRUE(succeeded(passes.run(*after)));
    memory::Peak peak = memory::PeakAnalysis().measure(getMain(*after));
    if (!peak.obstacle && peak.bytes)
      check(*before, *after, peak.bytes);
  }
}

TEST(MemoryBound, NoRunIsAboveItAndManyReachIt) {
  unsigned reached = 0;
  forEachProgram([&](ModuleOp before, ModuleOp after, uint64_t bound) {
    EXPECT_FALSE(hasRunOverCap(before, after, bound));
    reached += hasRunOverCap(before, after, bound - 1);
  });
  EXPECT_GE(reached, 30U);
}

TEST(MemoryBound, TheLeastCapIsMetByARightSchedule) {
  unsigned lowered = 0;
  forEachProgram([&](ModuleOp before, ModuleOp, uint64_t bound) {
    uint64_t least = 0;
    EXPECT_FALSE(schedule(before, 0, &least));
    // Another function has a size without a bound.
    if (!least)
      return;
    OwningOpRef<ModuleOp> after = schedule(before, least);
    ASSERT_TRUE(after);
    EXPECT_FALSE(hasRunOverCap(before, *after, least));
    FailureOr<Report> report = verifyTransformation(
        before, *after, {.expectScheduled = true, .memoryCap = least});
    EXPECT_TRUE(succeeded(report) && report->getVerdict() != Verdict::Refuted);
    lowered += least < bound;
  });
  EXPECT_GE(lowered, 15U);
}

} // namespace
} // namespace weir::fuzz
