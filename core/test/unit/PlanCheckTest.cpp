#include "Scheduling/Plan.h"
#include "Scheduling/Tasks.h"
#include "Support/Input.h"

#include <gmock/gmock.h>

namespace weir {
namespace {
using testing::HasSubstr;

/// Two dispatches with a branch between them that captures the first.
constexpr StringLiteral kProgram = R"(
!r = !stream.resource<transient>
util.func @main(%n: index, %flag: i1, %other: !r) -> !r {
  %zero = arith.constant 0 : index
  %first = stream.async.dispatch @ex::@first() : () -> !r{%n}
  %chosen = scf.if %flag -> !r {
    scf.yield %first : !r
  } else {
    scf.yield %other : !r
  }
  %last = stream.async.dispatch @ex::@last(%chosen[%zero to %n for %n]) : (!r{%n}) -> !r{%n}
  util.return %last : !r
})";

/// What the check says of our plan, once `damage` has changed it.
std::string checkDamaged(function_ref<void(Plan &)> damage) {
  std::unique_ptr<MLIRContext> context = createContext();
  OwningOpRef<ModuleOp> module = parseModule(*context, kProgram, "plan.mlir");
  auto function = *module->getOps<FunctionOpInterface>().begin();
  NearbySymbols symbols(function);
  StorageAnalysis storage(function, symbols);
  DependenceGraph graph = buildGraph(function.front(), storage, {});
  SizeEstimates sizes(function);
  Plan plan = makePlan(graph, sizes);
  damage(plan);
  std::string messages;
  ScopedDiagnosticHandler handler(
      context.get(), [&](Diagnostic &error) { messages += error.str(); });
  return succeeded(checkPlan(graph, plan)) ? "accepted" : messages;
}

TEST(PlanCheck, AcceptsOurPlan) {
  EXPECT_EQ(
      checkDamaged([](Plan &plan) { EXPECT_EQ(plan.partitions.size(), 2U); }),
      "accepted");
}

TEST(PlanCheck, RejectsACaptureBeforeItsProducer) {
  EXPECT_THAT(
      checkDamaged([](Plan &plan) { std::swap(plan.steps[0], plan.steps[1]); }),
      HasSubstr("does not come before it"));
}

TEST(PlanCheck, RejectsWorkThatIsLeftOut) {
  EXPECT_THAT(
      checkDamaged([](Plan &plan) { plan.steps.erase(plan.steps.begin()); }),
      HasSubstr("cannot be scheduled"));
}

TEST(PlanCheck, RejectsAMissingWait) {
  EXPECT_THAT(checkDamaged([](Plan &plan) { plan.steps[1].waitCount = 0; }),
              HasSubstr("does not wait for work that may still be running"));
}

TEST(PlanCheck, RejectsAWaitForLaterWork) {
  auto damage = [](Plan &plan) {
    NodeId last = plan.partitions[plan.steps[2].index].members.front().node;
    plan.steps[0].firstWait = plan.waits.size();
    plan.steps[0].waitCount = 1;
    plan.waits.push_back({0, {last, Edge::Memory}});
  };
  EXPECT_THAT(checkDamaged(damage), HasSubstr("does not come before it"));
}

TEST(PlanCheck, RejectsAMissingInput) {
  auto damage = [](Plan &plan) {
    for (Partition &partition : plan.partitions)
      partition.inputs.clear();
  };
  EXPECT_THAT(checkDamaged(damage), HasSubstr("lacks an input"));
}

TEST(PlanCheck, RejectsAMissingOutput) {
  auto damage = [](Plan &plan) {
    for (Partition &partition : plan.partitions)
      partition.outputs.clear();
  };
  EXPECT_THAT(checkDamaged(damage), HasSubstr("is no output"));
}

} // namespace
} // namespace weir
