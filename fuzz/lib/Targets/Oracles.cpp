#include "Targets/Oracles.h"
#include "Dialect/Util/UtilOps.h"
#include "Functions/Functions.h"
#include "Report/Report.h"
#include "Simulator/Simulator.h"
#include "Structure/Structure.h"

namespace weir::fuzz {

Result simulate(ModuleOp before, ModuleOp after, unsigned seeds) {
  return simulateFully(before, after, seeds, Ties::Reference,
                       /*judgesPrivate=*/true)
      .failure;
}

Simulation simulateFully(ModuleOp before, ModuleOp after, unsigned seeds,
                         Ties ties, bool judgesPrivate) {
  Simulation simulation;
  NamedFunctions outputs = getFunctions(after, before);
  // As in the checker, what an added initializer serves is judged by its
  // callers.
  if (FunctionUses uses; !getAddedInitializers(after, before).empty())
    outputs.remove_if(
        [&](const auto &named) { return uses.isOnlyCalled(named.second); });
  for (auto &[name, function] : getFunctions(before))
    for (sim::Inputs inputs; outputs.contains(name) && inputs.seed < seeds;
         ++inputs.seed) {
      inputs.maxSteps = 20'000;
      inputs.tracesPassingAsserts = false;
      inputs.beforeTies = inputs.afterTies = ties;
      sim::Comparison comparison =
          sim::compare(function, outputs[name], inputs);
      ++simulation.runs;
      simulation.faultyRuns += !comparison.inputFaults.empty();
      simulation.definedRuns +=
          comparison.inconclusive.empty() && comparison.inputFaults.empty();
      if (comparison.faults.empty())
        continue;
      if (!judgesPrivate && function.isPrivate() &&
          !isa<util::InitializerOp>(function)) {
        sim::Inputs byValue = inputs;
        byValue.beforeTies = Ties::Value;
        if (sim::compare(function, outputs[name], byValue).faults.empty())
          continue;
      }
      simulation.failure =
          classifyFault(comparison.faults.front(), before, after);
      simulation.failure->message.insert(
          0, formatv("@{0}, seed {1}: ", name, inputs.seed).str());
      return simulation;
    }
  return simulation;
}

static Failure classify(const Fault &fault, ModuleOp before, ModuleOp after) {
  SmallVector<Operation *> ops;
  for (const FaultStep &step : fault.steps)
    after.walk([&](Operation *op) {
      if (op->getLoc() != step.location ||
          !StringRef(step.text).starts_with(describe(op)))
        return WalkResult::advance();
      ops.push_back(op);
      return WalkResult::interrupt();
    });
  return classifyFault(fault, ops, before, after);
}

Result prove(ModuleOp before, ModuleOp after, const VerifyOptions &options) {
  FirstError error(*before.getContext());
  FailureOr<Report> report = verifyTransformation(before, after, options);
  if (failed(report))
    return error.blame("the output is not valid");
  for (const FunctionReport &function : report->functions) {
    if (function.faults.empty())
      continue;
    Failure failure = classify(function.faults.front(), before, after);
    failure.message.clear();
    llvm::raw_string_ostream message(failure.message);
    printReport(message, function, {});
    return failure;
  }
  return std::nullopt;
}

Result findUnscheduled(ModuleOp module) {
  for (auto [name, function] : getFunctions(module))
    for (const Fault &fault : checkScheduled(function))
      return classify(fault, module, module);
  return std::nullopt;
}

/// Checks a count by its definition, in integers too wide to wrap.
static bool isTripCountRight(scf::ForOp loop, Attribute mark, bool isCountDue) {
  constexpr unsigned kWidth = 256;
  std::array<APInt, 3> bounds;
  for (auto [bound, value] : llvm::zip(bounds, loop->getOperands())) {
    if (!matchPattern(value, m_ConstantInt(&bound)))
      return true;
    bound = loop.getUnsignedCmp() ? bound.zext(kWidth) : bound.sext(kWidth);
  }
  auto &[lower, upper, step] = bounds;
  auto count = dyn_cast<IntegerAttr>(mark);
  if (!step.isStrictlyPositive() || !count)
    return !step.isStrictlyPositive() || !isCountDue;
  APInt end = lower + step * count.getValue().zext(kWidth);
  return end.sge(upper) && (end == lower || (end - step).slt(upper));
}

Result checkTripCounts(ModuleOp module, bool isCountDue) {
  Result failure;
  module.walk([&](scf::ForOp loop) {
    if (Attribute mark = loop->getDiscardableAttr("test.trip-count");
        mark && !isTripCountRight(loop, mark, isCountDue))
      failure = {"value", "a trip count is wrong",
                 formatv("a loop does not make {0} trips", mark)};
  });
  return failure;
}

InputState judgeInput(ModuleOp module) {
  OwningOpRef<ModuleOp> copy = module.clone();
  Report report = verifyTransformation(module, *copy, {.timeoutSeconds = 2})
                      .value_or(Report());
  InputState worst = InputState::Faultless;
  for (const FunctionReport &function : report.functions)
    worst = std::max(worst, function.faults.empty() ? function.input
                                                    : InputState::Faulty);
  return worst;
}

} // namespace weir::fuzz
