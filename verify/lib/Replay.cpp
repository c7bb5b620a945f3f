#include "Replay.h"
#include "Dialect/Util/UtilOps.h"
#include "Prover/Executor.h"
#include "Simulator/Simulator.h"
#include "Structure/Structure.h"

#include <random>

namespace weir {

using Pair = std::pair<std::string, std::string>;

/// The pairs of a global and another global or an argument that may alias.
static std::vector<Pair> findAliasable(FunctionOpInterface function) {
  constexpr size_t kMaxPairs = 256;
  std::vector<std::pair<std::string, unsigned>> storage;
  for (auto [index, type] : llvm::enumerate(function.getArgumentTypes()))
    if (stream::refersToStorage(type))
      storage.emplace_back(std::to_string(index), prover::getLifetime(type));
  std::vector<Pair> pairs;
  for (util::GlobalOp global : function->getBlock()->getOps<util::GlobalOp>()) {
    if (!stream::refersToStorage(global.getType()) || pairs.size() > kMaxPairs)
      continue;
    std::string name = ("@" + global.getSymName()).str();
    unsigned lifetime = prover::getLifetime(global.getType());
    for (const auto &[other, otherLifetime] : storage)
      if (otherLifetime == lifetime)
        pairs.emplace_back(name, other);
    storage.emplace_back(name, lifetime);
  }
  return pairs;
}

static sim::Inputs getInputs(FunctionOpInterface function,
                             const prover::Suspicion &suspicion) {
  sim::Inputs inputs;
  for (const auto &[name, bits] : suspicion.inputs) {
    unsigned position = 0;
    bool isArgument = !StringRef(name).getAsInteger(10, position);
    bool isSmallInteger =
        isArgument && function.getArgumentTypes()[position].isIntOrIndex() &&
        bits < 128;
    std::string value =
        isSmallInteger ? std::to_string(bits) : "0x" + llvm::utohexstr(bits);
    if (!isArgument) {
      inputs.globals[name.substr(1)] = value;
      continue;
    }
    if (inputs.arguments.size() <= position)
      inputs.arguments.resize(position + 1, "_");
    inputs.arguments[position] = value;
  }
  return inputs;
}

static Fault convert(const sim::Fault &seen, sim::Inputs inputs,
                     const prover::Proof &proof) {
  // A longer run shows the fault too, and needs no flag.
  inputs.maxSteps = sim::Inputs().maxSteps;
  Fault fault{seen.kind, seen.message, {}, sim::toFlags(inputs)};
  for (Operation *op : seen.ops)
    if (op)
      fault.steps.push_back(makeStep(op));
  // A deadlock shows where things stop, and the prover knows why.
  for (const prover::Suspicion &suspicion : proof.suspicions)
    if (seen.kind == "cycle" && suspicion.fault.kind == "cycle") {
      fault.message = suspicion.fault.message;
      fault.steps = suspicion.fault.steps;
      break;
    }
  return fault;
}

std::vector<Fault> replay(FunctionOpInterface before, FunctionOpInterface after,
                          const prover::Proof &proof, const Solver &clock) {
  // Kernels are hashes in the simulator, so only seeds can steer the branches
  // that depend on their results.
  constexpr unsigned kSeedsPerLead = 8, kBlindSeeds = 192, kMaxFaults = 4,
                     kLongRuns = 8, kShortRunSteps = 20'000,
                     kShortRunStepsPerOp = 20;
  std::vector<sim::Inputs> attempts;
  for (unsigned seed = 0; seed < kSeedsPerLead; ++seed)
    for (const prover::Suspicion &suspicion : proof.suspicions)
      if (!suspicion.inputs.empty())
        attempts.emplace_back(getInputs(before, suspicion)).seed = seed;
  std::vector<Pair> aliasable = findAliasable(before);
  std::mt19937 random;
  for (unsigned seed = 0; seed < kBlindSeeds; ++seed) {
    sim::Inputs &inputs = attempts.emplace_back();
    if (seed % 2 && !proof.suspicions.empty())
      inputs = getInputs(before,
                         proof.suspicions[random() % proof.suspicions.size()]);
    inputs.seed = seed;
    if (seed >= kBlindSeeds / 2 && !aliasable.empty())
      inputs.aliases.push_back(aliasable[random() % aliasable.size()]);
  }

  // Z3 likes huge trip counts, so short runs of all attempts come before long
  // ones.
  size_t ops = 0;
  before.walk([&](Operation *) { ++ops; });
  std::vector<sim::Inputs> longRuns(attempts.begin(),
                                    attempts.begin() + kLongRuns);
  for (sim::Inputs &inputs : attempts)
    inputs.maxSteps = kShortRunSteps + kShortRunStepsPerOp * ops;
  llvm::append_range(attempts, longRuns);

  // A query that used up the time is often about a fault that any run shows.
  constexpr size_t kAttemptsOverTime = 4;
  for (auto [index, inputs] : llvm::enumerate(attempts)) {
    if (index >= kAttemptsOverTime && clock.isOutOfTime())
      break;
    std::vector<Fault> faults;
    for (const sim::Fault &seen : sim::compare(before, after, inputs).faults)
      if (faults.size() < kMaxFaults &&
          (seen.kind != "value" || proof.valueObstacle.empty()))
        faults.push_back(convert(seen, inputs, proof));
    if (!faults.empty())
      return faults;
  }
  return {};
}

} // namespace weir
