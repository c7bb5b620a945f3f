#include "Simulator/Simulator.h"
#include "Functions/TensorOps.h"
#include "Support/Location.h"

#include "Dialect/Stream/Stream.h"
#include "Dialect/Util/UtilOps.h"
#include "Simulator/Compare.h"
#include "Simulator/Largest.h"
#include "Simulator/MemoryCap.h"

namespace weir::sim {

/// More than these say nothing new.
static constexpr size_t kMostHazards = 16;

namespace {
/// The reference run, and what it shows of the outside.
struct Reference {
  Reference(FunctionOpInterface function, FunctionOpInterface other,
            const Inputs &inputs, Ties ties);

  /// The options of a run that is held against this one.
  RunOptions getOptions(Interleaving interleaving, Ties ties, uint64_t layout) {
    return {.interleaving = interleaving,
            .contract = &contract,
            .agreement = &agreement,
            .layout = layout,
            .ties = ties};
  }

  Program program;
  /// For each entry point of `program`, that of the program held against it.
  SmallVector<FunctionOpInterface> otherEntryPoints;
  Contract contract;
  Agreement agreement;
  std::unique_ptr<Machine> machine;
};
} // namespace

/// Whether the run returned, or ended at a failed assert.
static bool isComplete(const Machine &machine) {
  return !machine.halt || machine.isAborted();
}

/// Whether the types are equal, but for lifetimes that `after` has decided.
static bool refines(TypeRange before, TypeRange after) {
  return llvm::equal(before, after, [](Type wanted, Type found) {
    auto resource = dyn_cast<stream::ResourceType>(wanted);
    if (resource && resource.getLifetime() == stream::Lifetime::Unknown)
      return isa<stream::ResourceType>(found);
    // Types of different contexts are never equal, but their texts are.
    return wanted == found ||
           formatv("{0}", wanted).str() == formatv("{0}", found).str();
  });
}

static bool keepsSignature(FunctionOpInterface before,
                           FunctionOpInterface after) {
  return refines(before.getArgumentTypes(), after.getArgumentTypes()) &&
         refines(before.getResultTypes(), after.getResultTypes());
}

/// The functions that `before` exports and `after` still has, in order of name:
/// those of the module of `before`, and their counterparts.
static std::array<SmallVector<FunctionOpInterface>, 2>
pairEntryPoints(FunctionOpInterface before, FunctionOpInterface after) {
  auto collect = [](FunctionOpInterface member) {
    std::map<StringRef, FunctionOpInterface> functions;
    if (Block *block = member->getBlock())
      for (auto function : block->getOps<FunctionOpInterface>())
        if (!isa<util::InitializerOp>(function) && !function.isExternal())
          functions[function.getName()] = function;
    return functions;
  };
  std::array<SmallVector<FunctionOpInterface>, 2> pairs;
  std::map<StringRef, FunctionOpInterface> kept = collect(after);
  for (auto [name, function] : collect(before)) {
    if (FunctionOpInterface other = kept[name];
        function.isPublic() && other && keepsSignature(function, other)) {
      pairs[0].push_back(function);
      pairs[1].push_back(other);
    }
  }
  return pairs;
}

/// Sets the fields that others imply.
static Inputs complete(Inputs inputs) {
  inputs.hidesPrivateGlobals |= inputs.earlierCalls != 0;
  inputs.runsInitializers |= inputs.hidesPrivateGlobals;
  return inputs;
}

Reference::Reference(FunctionOpInterface function, FunctionOpInterface other,
                     const Inputs &inputs, Ties ties)
    : program(function, inputs.hidesPrivateGlobals) {
  if (inputs.earlierCalls) {
    auto [own, others] = pairEntryPoints(function, other);
    program.entryPoints = own;
    otherEntryPoints = others;
  }
  if (inputs.prefersLargest)
    agreement.largest = findLargestInputs(program, inputs, ties);
  constexpr unsigned kMostRuns = 8;
  RunOptions options = {
      .isReference = true, .agreement = &agreement, .ties = ties};
  auto run = [&] {
    machine.reset();
    machine = std::make_unique<Machine>(program, inputs, options);
    agreement.kernels.isUnsettled = agreement.hasMisjudgedSize = false;
    machine->run();
  };
  auto giveUp = [&](StringRef reason) {
    if (isComplete(*machine))
      machine->halt = {Halt::Unsupported, reason.str(), {}};
  };
  auto isUnsettled = [&] {
    return agreement.kernels.isUnsettled || agreement.hasMisjudgedSize;
  };
  run();
  for (unsigned runs = 1; runs < kMostRuns && isUnsettled(); ++runs)
    run();
  if (isUnsettled())
    giveUp("it is unclear which unwritten bytes its kernels depend on");
  contract = std::move(machine->device.learned);
  for (const auto &entry : contract.outsideWrites)
    if (machine->isAliased(entry.first))
      giveUp("storage that the outside is still writing cannot have an alias");

  // The first run could not know what the outside writes, nor which fences the
  // program would go on to signal. A second finds the reference's own faults.
  bool waitedForItself =
      llvm::any_of(machine->device.sharedFences, [](auto &entry) {
        Event *fence = entry.second;
        return fence && fence->signalled && fence->outsideSignalled;
      });
  options.findAllRaces =
      llvm::any_of(machine->device.hazards, [](const Hazard &hazard) {
        return hazard.fault.cause == Cause::UnorderedAccesses ||
               hazard.fault.cause == Cause::UsedAfterFree;
      });
  if (!isComplete(*machine) || (!waitedForItself && !options.findAllRaces &&
                                contract.outsideWrites.empty()))
    return;
  options.contract = &contract;
  run();
}

static std::string describe(const Halt &halt) {
  if (halt.ops.empty())
    return halt.message;
  Location location = halt.ops.front()->getLoc();
  return location->findInstanceOf<FileLineColLoc>()
             ? formatLocation(location) + ": " + halt.message
             : halt.message;
}

static Faults getHazards(const Machine &machine,
                         const DenseSet<Hash> &excused = {}) {
  Faults faults;
  for (const Hazard &hazard : machine.device.hazards)
    if (!excused.contains(hazard.key) && faults.size() < kMostHazards)
      faults.push_back(hazard.fault);
  return faults;
}

/// Never 0, which is the reference's.
static uint64_t getLayout(const Inputs &inputs) { return inputs.seed % 64 + 1; }

/// Adds to each message the calls that `machine` made first.
static void nameEarlierCalls(const Machine &machine, std::string &inconclusive,
                             std::initializer_list<Faults *> lists) {
  constexpr size_t kMostNamed = 8;
  ArrayRef<std::string> calls = machine.past.calls;
  if (calls.empty())
    return;
  std::string note = formatv(" (earlier calls: {0}{1})",
                             llvm::join(calls.take_front(kMostNamed), ", "),
                             calls.size() > kMostNamed ? ", ..." : "");
  if (!inconclusive.empty())
    inconclusive += note;
  for (Faults *faults : lists)
    for (Fault &fault : *faults)
      fault.message += note;
}

Outcome run(FunctionOpInterface function, const Inputs &given,
            FunctionOpInterface referenceFunction) {
  const Inputs inputs = complete(given);
  Outcome outcome;
  if (referenceFunction && !keepsSignature(referenceFunction, function)) {
    outcome.inconclusive = "the two functions differ in type";
    return outcome;
  }
  Reference reference(referenceFunction ? referenceFunction : function,
                      function, inputs,
                      referenceFunction ? inputs.beforeTies : inputs.afterTies);
  Program program(function, inputs.hidesPrivateGlobals, referenceFunction);
  program.entryPoints = reference.otherEntryPoints;
  RunOptions options =
      reference.getOptions(static_cast<Interleaving>(inputs.seed % 3),
                           inputs.afterTies, getLayout(inputs));
  options.measure = true;
  options.tracksTransients = inputs.memoryCap.has_value();
  Machine machine(program, inputs, options);
  machine.run();

  outcome.faults = getHazards(machine);
  outcome.cost = machine.cost;
  if (const std::optional<Halt> &halt = machine.halt) {
    if (halt->cause != Cause::UndefinedOperation)
      outcome.faults.push_back(halt->getFault());
    if (halt->cause != Cause::Deadlock)
      outcome.inconclusive = describe(*halt);
    nameEarlierCalls(machine, outcome.inconclusive, {&outcome.faults});
    return outcome;
  }
  if (reference.program.function == function || reference.machine->halt)
    checkReadiness(machine, outcome.faults);
  else
    compareReadiness(*reference.machine, machine,
                     pairOutputs(*reference.machine, machine), outcome.faults);

  DenseSet<Storage *> kept;
  for (auto &[name, result] : machine.past.results)
    kept.insert(result.datum.storage);
  for (auto [datum, type] :
       llvm::zip(machine.results, function.getResultTypes())) {
    outcome.results.push_back(print(datum, type, inputs.printsWholeResults));
    kept.insert(datum.storage);
  }
  for (auto &[name, global] : machine.globals)
    kept.insert(global.datum.storage);
  measure(machine.device, kept, outcome.cost);
  if (inputs.memoryCap)
    if (std::optional<Fault> fault =
            checkMemoryCap(machine, kept, *inputs.memoryCap))
      outcome.faults.push_back(*fault);
  nameEarlierCalls(machine, outcome.inconclusive, {&outcome.faults});
  return outcome;
}

/// Adds to `faults` what holds whatever the bytes are, and to `differences`
/// what other bytes could explain.
static void compareEnds(Machine &before, Machine &after, Faults &faults,
                        Faults &effectFaults, Faults &differences) {
  std::optional<EffectPairs> effects =
      compareEffects(before, after, effectFaults, differences);
  // Past a difference in the trace, the outside answers the runs differently.
  if (!effects)
    return;
  std::vector<Output> outputs = pairOutputs(before, after);
  if (!before.isAborted())
    compareReadiness(before, after, outputs, faults);
  if (faults.empty() && effectFaults.empty())
    compareWaits(before, after, *effects, effectFaults);
  compareValues(before, after, outputs, differences);
  if (!before.isAborted())
    comparePlacement(before, after, faults);
}

static Comparison compareRuns(Machine &before, Machine &after) {
  DenseSet<Hash> excused;
  const Hazard *unfixing = nullptr;
  for (const Hazard &hazard : llvm::reverse(before.device.hazards)) {
    excused.insert(hazard.key);
    unfixing = hazard.changesBytes ? &hazard : unfixing;
  }
  Comparison result;
  result.faults = getHazards(after, excused);

  // Differences that a fault of the reference would explain.
  Faults differences;
  if (isComplete(after))
    compareEnds(before, after, result.faults,
                unfixing ? differences : result.faults, differences);
  else if (after.halt->kind == Halt::Faulty)
    (after.halt->cause == Cause::Deadlock ? result.faults : differences)
        .push_back(after.halt->getFault());
  else if (result.faults.empty())
    result.inconclusive = describe(*after.halt);

  if (Operation *origin =
          differences.empty() ? nullptr : findFirstDifference(before, after))
    for (Fault &fault : differences)
      if (!llvm::is_contained(fault.ops, origin))
        fault.ops.insert(fault.ops.begin(), origin);
  if (!unfixing)
    llvm::append_range(result.faults, differences);
  else if (result.faults.empty() && !differences.empty())
    result.inconclusive =
        formatv("{0}BEFORE has a {1} of its own: {2}", kRunsDiffer,
                unfixing->fault.kind == "race" ? "race" : "fault",
                unfixing->fault.message);
  if (result.faults.empty() && after.device.isOutOfTime(0))
    result.inconclusive = "the comparison is past the limit of time";
  return result;
}

/// A private global that `machine` used, and that `other` declares otherwise.
/// A pass that moves values between such globals has no model.
static std::optional<StringRef> findChangedGlobal(Machine &machine,
                                                  Program &other) {
  for (StringRef name : llvm::make_first_range(machine.globals)) {
    auto own = machine.program.globals.find(name);
    if (own == machine.program.globals.end())
      continue;
    const Global &global = own->second;
    auto counterpart = other.globals.find(name);
    bool isKept = counterpart != other.globals.end() &&
                  counterpart->second.isMutable == global.isMutable;
    // A number that never changes means the same once it is inlined.
    bool isFixed = !global.isMutable &&
                   !isa<FunctionOpInterface>(global.lastSetter) &&
                   (!global.initialValue || global.type.isIntOrIndexOrFloat());
    if (!isKept && !isFixed && !global.isPublic && !global.isSetByAdded)
      return name;
  }
  return std::nullopt;
}

/// Whether `after` lacks a write to hidden state that it may drop, but that the
/// reference's later calls see.
static bool dropsWriteToState(Machine &before, Machine &after) {
  DenseSet<Hash> done;
  for (const Command &command : after.device.commands)
    done.insert(command.fingerprint);
  return llvm::any_of(before.device.commands, [&](const Command &command) {
    return command.commandsBefore < before.past.commandCount &&
           command.isDroppable() && !done.contains(command.fingerprint) &&
           before.past.state.contains(command.writes.front().storage);
  });
}

static std::string findUnmodelledState(Machine &before, Machine &after) {
  if (!before.inputs.hidesPrivateGlobals) {
    for (std::optional<StringRef> name :
         {findChangedGlobal(before, after.program),
          findChangedGlobal(after, before.program)})
      if (name)
        return formatv(
            "the programs declare the private global @{0} differently", *name);
    return "";
  }
  // Passes give a public resource public globals for its timepoint and range.
  for (const auto &[name, global] : after.program.globals)
    if (global.isPublic && (!before.program.globals.contains(name) ||
                            before.program.isHidden(name)))
      return formatv("the public global @{0} is new", name);
  if (dropsWriteToState(before, after))
    return "the reference writes a global in place and does not use the result";
  return "";
}

/// A change in `after` that the simulator cannot follow, so that the runs may
/// differ though both are right. Empty if there is none.
static std::string findUnmodelledChange(Machine &before, Machine &after) {
  for (StringAttr name : after.executables)
    if (std::string convention = after.program.getConvention(name);
        convention != before.program.getConvention(name) && !convention.empty())
      return formatv("the kernels of @{0} are new, or take other operands",
                     name.getValue());
  if (std::string change = findUnmodelledState(before, after); !change.empty())
    return change;
  if (!haveSameTensorOps(before.program.function->getParentOp(),
                         after.program.function->getParentOp()))
    return "its tensor ops have changed, and their arithmetic is unknown";
  if (before.hasUnknownLayout && !after.hasUnknownLayout)
    return "the size of an encoded or packed tensor is unknown";
  return "";
}

/// The faults that the reference shows if its slices share bytes.
static Faults checkLayouts(Reference &reference, const Inputs &inputs) {
  // With and without padding, forwards and backwards.
  for (uint64_t layout :
       std::initializer_list<uint64_t>{getLayout(inputs), 1, 2, 3, 4}) {
    Machine machine(
        reference.program, inputs,
        reference.getOptions(Interleaving::Late, inputs.beforeTies, layout));
    machine.run();
    if (Faults faults = compareRuns(*reference.machine, machine).faults;
        !faults.empty())
      return faults;
  }
  return {};
}

Comparison compare(FunctionOpInterface before, FunctionOpInterface after,
                   const Inputs &given) {
  const Inputs inputs = complete(given);
  Comparison result;
  if (!keepsSignature(before, after)) {
    result.faults.push_back({Cause::OtherSignature,
                             "the function's type has changed",
                             {before, after}});
    return result;
  }
  Reference reference(before, after, inputs, inputs.beforeTies);
  Machine &wanted = *reference.machine;
  Faults inputFaults = getHazards(wanted);
  if (!isComplete(wanted)) {
    if (wanted.halt->kind == Halt::Faulty)
      inputFaults.push_back(wanted.halt->getFault());
    result = {"in the reference, " + describe(*wanted.halt), {}, inputFaults};
    nameEarlierCalls(wanted, result.inconclusive, {&result.inputFaults});
    return result;
  }

  Program program(after, inputs.hidesPrivateGlobals, before);
  program.entryPoints = reference.otherEntryPoints;
  for (Interleaving interleaving :
       {Interleaving::Late,
        inputs.seed % 2 ? Interleaving::Random : Interleaving::Early}) {
    Machine machine(program, inputs,
                    reference.getOptions(interleaving, inputs.afterTies,
                                         getLayout(inputs)));
    machine.run();
    result = compareRuns(wanted, machine);
    if (!result.faults.empty())
      if (std::string change = findUnmodelledChange(wanted, machine);
          !change.empty())
        result = {kRunsDiffer.str() + change, {}};
    if (!result.faults.empty() || !result.inconclusive.empty())
      break;
  }
  if (!result.faults.empty() && wanted.hasPacked) {
    if (Faults faults = checkLayouts(reference, inputs); !faults.empty()) {
      result = {"the reference depends on the layout of its slices: " +
                    faults.front().message,
                {}};
      llvm::append_range(inputFaults, faults);
    }
  }
  if (wanted.past.hasHalted && result.faults.empty() &&
      result.inconclusive.empty())
    result.inconclusive = "in the reference, " + describe(*wanted.halt);
  nameEarlierCalls(wanted, result.inconclusive, {&result.faults, &inputFaults});
  result.inputFaults = std::move(inputFaults);
  return result;
}

} // namespace weir::sim
