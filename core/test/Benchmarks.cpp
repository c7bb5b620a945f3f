// Times the steps of the scheduler, each alone. `ci/bench` compares whole
// passes with IREE's.

#include "Scheduling/Execution.h"
#include "Scheduling/Waves.h"
#include "Support/Input.h"

#include <benchmark/benchmark.h>

using namespace weir;

/// Four interleaved chains of dispatches, which take turns on two devices.
static std::string writeProgram(int64_t ops) {
  constexpr int64_t kChains = 4, kOpsPerTurn = 64;
  constexpr StringLiteral kType = "!stream.resource<transient>";
  std::string text;
  llvm::raw_string_ostream out(text);
  out << formatv(
      "util.func @main(%in: {0}, %size: index) -> {0} {{\n%zero = arith.constant 0 : index\n",
      kType);
  auto getName = [](int64_t op) {
    return op < 0 ? "%in" : "%v" + std::to_string(op);
  };
  auto dispatch = [&](int64_t op, int64_t first, int64_t second) {
    out << formatv(
        "{0} = stream.async.dispatch on(#hal.device.affinity<@device{1}>) @kernels::@add({2}[%zero to %size for %size], {3}[%zero to %size for %size]) : ({4}{{%size}, {4}{{%size}) -> {4}{{%size}\n",
        getName(op), op / kOpsPerTurn % 2, getName(first), getName(second),
        kType);
  };
  for (int64_t op = 0; op < ops; ++op)
    dispatch(op, op - kChains, op - kChains - 1);
  out << formatv("util.return {0} : {1}\n}\n", getName(ops - 1), kType);
  return text;
}

using Stage = void (*)(FunctionOpInterface);

static void skip(FunctionOpInterface) {}
static void plan(FunctionOpInterface function) {
  NearbySymbols symbols(function);
  benchmark::DoNotOptimize(planExecution(function, symbols));
}
static void schedule(FunctionOpInterface function) {
  NearbySymbols symbols(function);
  benchmark::DoNotOptimize(
      scheduleExecution(function, symbols, /*explains=*/false));
}
static void makeWaves(FunctionOpInterface function) {
  NearbySymbols symbols(function);
  scheduleConcurrency(function, symbols);
}

static void measure(benchmark::State &state, Stage prepare, Stage step) {
  std::unique_ptr<MLIRContext> context = createContext();
  OwningOpRef<ModuleOp> input =
                            parseModule(*context, writeProgram(state.range()),
                                        "benchmark.mlir"),
                        copy;
  auto getMain = [](ModuleOp module) {
    return *module.getOps<FunctionOpInterface>().begin();
  };
  prepare(getMain(*input));
  for ([[maybe_unused]] auto iteration : state) {
    state.PauseTiming();
    copy = input->clone();
    state.ResumeTiming();
    step(getMain(*copy));
  }
  state.SetComplexityN(state.range());
  state.SetItemsProcessed(state.iterations() * state.range());
}

static void setSizes(benchmark::internal::Benchmark *benchmark) {
  benchmark->RangeMultiplier(10)
      ->Range(100, 100'000)
      ->Complexity()
      ->Unit(benchmark::kMillisecond);
}

BENCHMARK_CAPTURE(measure, plan, skip, plan)->Apply(setSizes);
BENCHMARK_CAPTURE(measure, execution, skip, schedule)->Apply(setSizes);
BENCHMARK_CAPTURE(measure, waves, schedule, makeWaves)->Apply(setSizes);
