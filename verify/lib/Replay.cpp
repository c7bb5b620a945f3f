#include "Replay.h"
#include "Dialect/Stream/Stream.h"
#include "Dialect/Util/UtilOps.h"
#include "Functions/GlobalMarks.h"
#include "Semantics/Step.h"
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
      storage.emplace_back(std::to_string(index),
                           prover::classify(type).lifetime);
  std::vector<Pair> pairs;
  for (util::GlobalOp global : function->getBlock()->getOps<util::GlobalOp>()) {
    if (!stream::refersToStorage(global.getType()) || pairs.size() > kMaxPairs)
      continue;
    std::string name = ("@" + global.getSymName()).str();
    unsigned lifetime = prover::classify(global.getType()).lifetime;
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

static Fault convert(const sim::Fault &seen, sim::Inputs inputs) {
  // A longer run shows the fault too, and needs no flag.
  inputs.maxSteps = sim::Inputs().maxSteps;
  Fault fault{seen.kind, seen.message, {}, sim::toFlags(inputs), seen.cause};
  for (Operation *op : seen.ops)
    if (op)
      fault.steps.push_back(makeStep(op));
  return fault;
}

/// The simulator prefers small integers, which hide faults in the high bits.
static std::vector<std::string> makeWideIntegers(FunctionOpInterface function,
                                                 std::mt19937 &random) {
  std::vector<std::string> arguments;
  for (Type type : function.getArgumentTypes()) {
    unsigned width = type.isInteger() ? type.getIntOrFloatBitWidth() : 0;
    uint64_t bits = std::uniform_int_distribution<uint64_t>()(random);
    arguments.push_back(width && width <= 64
                            ? "0x" + llvm::utohexstr(bits >> (64 - width))
                            : "_");
  }
  return arguments;
}

/// The inputs that `leads` suggest, and then others.
static std::vector<sim::Inputs> makeAttempts(FunctionOpInterface before,
                                             ArrayRef<prover::Suspicion> leads,
                                             const VerifyOptions &options) {
  // Kernels are hashes in the simulator, so only seeds can steer the branches
  // that depend on their results.
  constexpr unsigned kSeedsPerLead = 8, kBlindSeeds = 192, kLongRuns = 8,
                     kShortRunSteps = 20'000, kShortRunStepsPerOp = 20;
  std::vector<sim::Inputs> attempts;
  for (unsigned seed = 0; seed < kSeedsPerLead; ++seed)
    for (const prover::Suspicion &suspicion : leads)
      if (!suspicion.inputs.empty())
        attempts.emplace_back(getInputs(before, suspicion)).seed = seed;
  std::vector<Pair> aliasable;
  if (options.beforeTies == Ties::Reference)
    aliasable = findAliasable(before);
  std::mt19937 random;
  for (unsigned seed = 0; seed < kBlindSeeds; ++seed) {
    sim::Inputs &inputs = attempts.emplace_back();
    if (seed % 2 && !leads.empty())
      inputs = getInputs(before, leads[random() % leads.size()]);
    else if (seed % 16 == 14)
      inputs.arguments = makeWideIntegers(before, random);
    inputs.seed = seed;
    if (seed >= kBlindSeeds / 2 && !aliasable.empty())
      inputs.aliases.push_back(aliasable[random() % aliasable.size()]);
  }
  for (sim::Inputs &inputs : attempts) {
    inputs.beforeTies = options.beforeTies;
    inputs.afterTies = options.afterTies;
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
  return attempts;
}

/// In a whole program, only initializers and earlier calls set the globals.
static void startFromLoading(MutableArrayRef<sim::Inputs> attempts,
                             FunctionOpInterface before) {
  constexpr unsigned kMostEarlierCalls = 2;
  bool mayGlobalsDiffer = before->getParentOp()->hasAttr(kHasOtherGlobals);
  for (auto [position, inputs] : llvm::enumerate(attempts)) {
    inputs.runsInitializers = true;
    inputs.globals.clear();
    inputs.aliases.clear();
    inputs.hidesPrivateGlobals = mayGlobalsDiffer;
    if (before.isPublic() && !isa<util::InitializerOp>(before))
      inputs.earlierCalls = position % (kMostEarlierCalls + 1);
  }
}

/// Runs `attempts` until `isEnough` says so, or their time is used.
static void simulate(
    const prover::Pairing &pairing, MutableArrayRef<sim::Inputs> attempts,
    const Solver &clock,
    function_ref<bool(const sim::Inputs &, const sim::Comparison &)> isEnough) {
  // The rest of the time is for the proofs that come after.
  constexpr double kShare = 0.5;
  auto deadline = clock.getDeadline(kShare);
  auto isOutOfTime = [deadline] {
    return std::chrono::steady_clock::now() >= deadline;
  };
  for (sim::Inputs &inputs : attempts) {
    inputs.isOutOfTime = isOutOfTime;
    if (isOutOfTime() ||
        isEnough(inputs, sim::compare(pairing.before, pairing.after, inputs)))
      return;
  }
}

std::vector<Fault> replay(const prover::Pairing &pairing,
                          const prover::Proof &proof,
                          const VerifyOptions &options, const Solver &clock,
                          std::string *doubt) {
  constexpr size_t kMaxFaults = 4, kAttemptsWithoutModel = 4, kMaxInVain = 8;
  std::vector<sim::Inputs> attempts =
      makeAttempts(pairing.before, proof.suspicions, options);
  if (options.areWholePrograms)
    startFromLoading(attempts, pairing.before);
  if (pairing.hasUnmodelledOp)
    attempts.resize(kAttemptsWithoutModel);
  std::vector<Fault> faults;
  size_t inVain = 0;
  simulate(
      pairing, attempts, clock,
      [&](const sim::Inputs &inputs, const sim::Comparison &comparison) {
        for (const sim::Fault &seen :
             ArrayRef(comparison.faults).take_front(kMaxFaults))
          faults.push_back(convert(seen, inputs));
        if (doubt &&
            StringRef(comparison.inconclusive).starts_with(sim::kRunsDiffer))
          *doubt = comparison.inconclusive;
        // What stops the prover at once most likely stops every run too.
        inVain = comparison.inconclusive.empty() || pairing.obstacle.empty()
                     ? 0
                     : inVain + 1;
        return !faults.empty() || inVain == kMaxInVain;
      });
  return faults;
}

const prover::Suspicion *findUnconfirmed(const prover::Pairing &pairing,
                                         const prover::Proof &proof,
                                         const VerifyOptions &options,
                                         const Solver &clock) {
  auto open = llvm::to_vector(llvm::make_pointer_range(proof.inputFaults));
  if (open.empty())
    return nullptr;
  std::vector<sim::Inputs> attempts =
      makeAttempts(pairing.before, proof.inputFaults, options);
  auto shows = [](const sim::Fault &seen, const Fault &expected) {
    return seen.kind == expected.kind &&
           llvm::any_of(seen.ops, [&](Operation *op) {
             return op && op->getLoc() == expected.steps.back().location;
           });
  };
  simulate(pairing, attempts, clock,
           [&](const sim::Inputs &, const sim::Comparison &comparison) {
             for (const sim::Fault &seen : comparison.inputFaults)
               llvm::erase_if(open, [&](const prover::Suspicion *suspicion) {
                 return shows(seen, suspicion->fault);
               });
             return open.empty();
           });
  return open.empty() ? nullptr : open.front();
}

std::optional<Fault> findRunOverCap(FunctionOpInterface before,
                                    FunctionOpInterface after,
                                    const VerifyOptions &options) {
  constexpr unsigned kSeeds = 48;
  if (before && !prover::haveOneSignature(before, after))
    before = nullptr;
  auto start = std::chrono::steady_clock::now();
  sim::Inputs inputs{.beforeTies = options.beforeTies,
                     .afterTies = options.afterTies,
                     .runsInitializers = options.areWholePrograms,
                     .memoryCap = options.memoryCap};
  inputs.isOutOfTime = [&] {
    auto now = std::chrono::steady_clock::now();
    return now >= options.deadline ||
           std::chrono::duration<double>(now - start).count() >=
               options.timeoutSeconds;
  };
  for (; inputs.seed < kSeeds && !inputs.isOutOfTime(); ++inputs.seed) {
    inputs.prefersLargest = inputs.seed % 2 == 0;
    for (const sim::Fault &seen : sim::run(after, inputs, before).faults)
      if (seen.cause == sim::Cause::OverCap)
        return convert(seen, inputs);
  }
  return std::nullopt;
}

} // namespace weir
