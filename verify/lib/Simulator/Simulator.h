// Runs a program on real bytes, under one interleaving at a time.

#ifndef WEIR_SIMULATOR_SIMULATOR_H
#define WEIR_SIMULATOR_SIMULATOR_H

#include "Simulator/Fault.h"
#include "weir/Verify.h"

#include <functional>
#include <map>

namespace weir::sim {

/// Everything that decides a run. What is not given follows from the seed, in
/// the same way for any two programs with the same signature.
struct Inputs {
  uint64_t seed = 0;
  /// By position, as `weir-run --arg` takes them. "_" leaves one to the seed.
  std::vector<std::string> arguments;
  /// Initial values of scalar globals, by name, as `weir-run --global` takes.
  std::map<std::string, std::string> globals;
  /// Pairs that start as the same storage, as `weir-run --alias` takes them:
  /// each side is `@global` or an argument's position.
  std::vector<std::pair<std::string, std::string>> aliases;
  /// The run gives up after this many ops.
  uint64_t maxSteps = 2'000'000;
  /// Whether the place of an assert counts in a run where it passes. That is
  /// evidence of a fault only if something else shows that the assert can fail.
  bool tracesPassingAsserts = true;
  /// `run` gives its function `afterTies`, and a reference `beforeTies`.
  Ties beforeTies = Ties::Reference, afterTies = Ties::Reference;
  /// If set, it is asked now and then. Once it says yes, a run is inconclusive.
  std::function<bool()> isOutOfTime = nullptr;
  /// Whether globals start as the module loads them, and not from the seed.
  bool runsInitializers = false;
  /// Whether results print in full, and buffer views as their elements.
  bool printsWholeResults = false;
  /// Whether private globals are internal state, which is not compared. It
  /// implies `runsInitializers`.
  bool hidesPrivateGlobals = false;
  /// How many calls of public functions, chosen by the seed, come before the
  /// one that is compared. Any implies `hidesPrivateGlobals`.
  unsigned earlierCalls = 0;
  /// `run` reports an interleaving with more transient bytes than this live on
  /// one device, if it finds one. `compare` ignores it.
  std::optional<uint64_t> memoryCap = std::nullopt;
  /// Whether integer arguments and extents of buffer views are as large as
  /// `util.assume.int` allows, as far as the run stays cheap.
  bool prefersLargest = false;
};

struct Cost {
  uint64_t partitions = 0;
  /// No schedule of the same work has fewer partitions.
  uint64_t partitionLowerBound = 0;
  uint64_t hostWaits = 0;
  /// Host waits for something that the host had already waited for.
  uint64_t needlessWaits = 0;
  /// In device ops, each of which counts 1. A wave counts 1 as well.
  uint64_t criticalPath = 0;
  uint64_t peakLiveBytes = 0;
};

struct Outcome {
  /// Why the run has no results: an op without a model, a failed assert, an
  /// access out of range, too many steps. Empty if it ended or deadlocked.
  std::string inconclusive;
  /// One printed value for each result.
  std::vector<std::string> results;
  /// What the function does wrong by itself.
  std::vector<Fault> faults;
  Cost cost;
};

/// Runs `function`. What `reference` awaits on outside fences counts as being
/// written until then; it defaults to `function` itself.
Outcome run(FunctionOpInterface function, const Inputs &inputs,
            FunctionOpInterface reference = {});

/// Starts `inconclusive` where a difference need not be a fault of `after`.
constexpr StringLiteral kRunsDiffer = "the runs differ, but ";

struct Comparison {
  /// As in Outcome, for either run.
  std::string inconclusive;
  /// What `after` does wrong and `before` does not.
  std::vector<Fault> faults;
  /// What `before` itself does wrong on this input.
  std::vector<Fault> inputFaults = {};
};

/// Runs both on the same inputs, and compares all that must be kept.
Comparison compare(FunctionOpInterface before, FunctionOpInterface after,
                   const Inputs &inputs);

/// What is wrong with `inputs` for `function`. Empty if nothing is.
std::string checkInputs(FunctionOpInterface function, const Inputs &inputs);

/// The `weir-run` flags that give `inputs`, one word each.
std::vector<std::string> toFlags(const Inputs &inputs);

} // namespace weir::sim

#endif // WEIR_SIMULATOR_SIMULATOR_H
