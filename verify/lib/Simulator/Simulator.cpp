#include "Simulator/Simulator.h"

#include "Simulator/Compare.h"

namespace weir::sim {

/// More than these say nothing new.
static constexpr size_t kMostRaces = 16;

namespace {
/// The reference run, and what it shows of the outside.
struct Reference {
  Reference(FunctionOpInterface function, const Inputs &inputs);

  Program program;
  Contract contract;
  std::unique_ptr<Machine> machine;
};
} // namespace

Reference::Reference(FunctionOpInterface function, const Inputs &inputs)
    : program(function) {
  RunOptions options;
  options.isReference = true;
  machine = std::make_unique<Machine>(program, inputs, options);
  machine->run();
  contract = std::move(machine->device.learned);
  for (const auto &entry : contract.outsideWrites)
    if (!machine->halt && machine->isAliased(entry.first))
      machine->halt = {
          Halt::Unsupported,
          "storage that the outside is still writing cannot have an alias",
          {}};

  // The first run could not know what the outside writes, nor which fences the
  // program would go on to signal. A second finds the reference's own faults.
  bool waitedForItself =
      llvm::any_of(machine->device.sharedFences, [](auto &entry) {
        Event *fence = entry.second;
        return fence && fence->signalled && fence->outsideSignalled;
      });
  options.findAllRaces = !machine->device.races.empty();
  if (machine->halt || (!waitedForItself && !options.findAllRaces &&
                        contract.outsideWrites.empty()))
    return;
  options.contract = &contract;
  machine = std::make_unique<Machine>(program, inputs, options);
  machine->run();
}

static std::string describe(const Halt &halt) {
  if (halt.ops.empty())
    return halt.message;
  auto location = halt.ops.front()->getLoc()->findInstanceOf<FileLineColLoc>();
  if (!location)
    return halt.message;
  return formatv("{0}:{1}:{2}: {3}", location.getFilename().getValue(),
                 location.getLine(), location.getColumn(), halt.message);
}

static void addRaces(const Machine &machine, const DenseSet<Hash> &excused,
                     Faults &faults) {
  for (const Race &race : machine.device.races)
    if (!excused.contains(race.key) && faults.size() < kMostRaces)
      faults.push_back(race.fault);
  if (machine.halt && machine.halt->kind == Halt::Deadlock)
    faults.push_back({"cycle", machine.halt->message, machine.halt->ops});
}

static bool haveSameSignature(FunctionOpInterface left,
                              FunctionOpInterface right) {
  // Types of different contexts are never equal, but their texts are.
  return left.getFunctionType() == right.getFunctionType() ||
         formatv("{0}", left.getFunctionType()).str() ==
             formatv("{0}", right.getFunctionType()).str();
}

Outcome run(FunctionOpInterface function, const Inputs &inputs,
            FunctionOpInterface referenceFunction) {
  Outcome outcome;
  if (referenceFunction && !haveSameSignature(function, referenceFunction)) {
    outcome.inconclusive = "the two functions differ in type";
    return outcome;
  }
  Reference reference(referenceFunction ? referenceFunction : function, inputs);
  Program program(function, referenceFunction);
  RunOptions options;
  options.interleaving = static_cast<Interleaving>(inputs.seed % 3);
  options.measure = true;
  options.contract = &reference.contract;
  Machine machine(program, inputs, options);
  machine.run();

  addRaces(machine, {}, outcome.faults);
  outcome.cost = machine.cost;
  if (machine.halt) {
    if (outcome.faults.empty())
      outcome.inconclusive = describe(*machine.halt);
    return outcome;
  }
  if (reference.program.function == function || reference.machine->halt)
    checkReadiness(machine, outcome.faults);
  else
    compareReadiness(*reference.machine, machine,
                     pairOutputs(*reference.machine, machine), outcome.faults);

  DenseSet<Storage *> kept;
  for (auto [datum, type] :
       llvm::zip(machine.results, function.getResultTypes())) {
    outcome.results.push_back(print(datum, type));
    kept.insert(datum.storage);
  }
  for (auto &[name, global] : machine.globals)
    kept.insert(global.datum.storage);
  measure(machine.device, kept, outcome.cost);
  return outcome;
}

static Comparison compareRuns(Machine &before, Machine &after) {
  DenseSet<Hash> excused;
  bool areBytesFixed = true;
  for (const Race &race : before.device.races) {
    excused.insert(race.key);
    areBytesFixed &= !race.changesBytes;
  }
  Comparison result;
  addRaces(after, excused, result.faults);

  // Differences that a race in the reference would explain.
  Faults differences;
  if (!after.halt) {
    Faults &effects = areBytesFixed ? result.faults : differences;
    // Past a difference in the trace, the outside answers the runs differently.
    if (compareEffects(before, after, effects, differences)) {
      std::vector<Output> outputs = pairOutputs(before, after);
      compareReadiness(before, after, outputs, result.faults);
      compareValues(before, after, outputs, differences);
      comparePlacement(before, after, result.faults);
    }
  } else if (after.halt->kind == Halt::Undefined) {
    differences.push_back({"value", after.halt->message, after.halt->ops});
  } else if (result.faults.empty()) {
    result.inconclusive = describe(*after.halt);
  }

  if (Operation *origin =
          differences.empty() ? nullptr : findFirstDifference(before, after))
    for (Fault &fault : differences)
      if (!llvm::is_contained(fault.ops, origin))
        fault.ops.insert(fault.ops.begin(), origin);
  if (areBytesFixed)
    llvm::append_range(result.faults, differences);
  else if (result.faults.empty() && !differences.empty())
    result.inconclusive =
        "the runs differ, but the reference has a race of its "
        "own: " +
        before.device.races.front().fault.message;
  return result;
}

Comparison compare(FunctionOpInterface before, FunctionOpInterface after,
                   const Inputs &inputs) {
  if (!haveSameSignature(before, after))
    return {"",
            {{"value", "the function's type has changed", {before, after}}}};
  Reference reference(before, inputs);
  Faults inputFaults;
  addRaces(*reference.machine, {}, inputFaults);
  if (const std::optional<Halt> &halt = reference.machine->halt) {
    if (halt->kind == Halt::Undefined)
      inputFaults.push_back({"value", halt->message, halt->ops});
    return {"in the reference, " + describe(*halt), {}, inputFaults};
  }

  Program program(after, before);
  Comparison result;
  for (Interleaving interleaving :
       {Interleaving::Late,
        inputs.seed % 2 ? Interleaving::Random : Interleaving::Early}) {
    RunOptions options;
    options.interleaving = interleaving;
    options.contract = &reference.contract;
    Machine machine(program, inputs, options);
    machine.run();
    result = compareRuns(*reference.machine, machine);
    if (!result.faults.empty() || !result.inconclusive.empty())
      break;
  }
  result.inputFaults = std::move(inputFaults);
  return result;
}

} // namespace weir::sim
