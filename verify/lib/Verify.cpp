#include "weir/Verify.h"
#include "Conventions/Conventions.h"
#include "Conventions/Globals.h"
#include "Functions/Functions.h"
#include "Meaning.h"
#include "MemoryCap.h"
#include "Replay.h"
#include "Structure/Structure.h"

#include "mlir/IR/Verifier.h"
#include "llvm/ADT/StringSet.h"

namespace weir {

StringRef toString(Verdict verdict) {
  static constexpr std::array<StringLiteral, 4> kNames = {"proved", "bounded",
                                                          "unknown", "refuted"};
  return kNames[static_cast<size_t>(verdict)];
}

Verdict Report::getVerdict() const {
  Verdict worst = functions.empty() ? Verdict::Unknown : Verdict::Proved;
  for (const FunctionReport &function : functions)
    worst = std::max(worst, function.verdict);
  return worst;
}

static void addFaults(FunctionReport &report, ArrayRef<Fault> faults) {
  llvm::append_range(report.faults, faults);
  if (!faults.empty())
    report.verdict = Verdict::Refuted;
}

static void giveUp(FunctionReport &report, const Twine &reason) {
  if (report.verdict == Verdict::Refuted)
    return;
  report.verdict = Verdict::Unknown;
  report.reason = reason.str();
}

static void checkStructure(Operation *function, Solver &solver,
                           FunctionReport &report) {
  for (auto check : {checkValueCycles, checkDominance}) {
    Faults faults = check(solver, function);
    if (failed(faults)) {
      giveUp(report, "the solver ran out of time");
      return;
    }
    addFaults(report, *faults);
  }
  report.checked = {"cycle", "dominance"};
}

/// What differs that no one function shows: a public global, the default
/// device, or the order of initializers. Null if nothing does.
static Operation *findModuleChange(ModuleOp before, ModuleOp after,
                                   prover::Modules &modules) {
  constexpr StringLiteral kDefault = "stream.affinity.default";
  if (before->getAttr(kDefault) != after->getAttr(kDefault))
    return before;
  SmallVector<FunctionOpInterface> added = getAddedInitializers(after, before);
  auto kept = llvm::make_filter_range(
      after.getOps<util::InitializerOp>(),
      [&](Operation *op) { return !llvm::is_contained(added, op); });
  for (auto [old, now] : llvm::zip(before.getOps<util::InitializerOp>(), kept))
    if (old.getSymNameAttr() != now.getSymNameAttr())
      return old;
  for (auto global : before.getOps<util::GlobalOp>()) {
    auto twin = global.isPrivate()
                    ? global
                    : modules.prepared.symbols.lookupSymbolIn<util::GlobalOp>(
                          after, global.getSymNameAttr());
    if (!twin || twin.getVisibility() != global.getVisibility() ||
        !prover::isRefinedBy(global.getType(), twin.getType(),
                             /*isPrivate=*/false) ||
        twin.getIsMutable() != global.getIsMutable() ||
        twin.getInitialValueAttr() != global.getInitialValueAttr())
      return global;
  }
  auto twins = after.getOps<ModuleOp>();
  auto twin = twins.begin();
  for (ModuleOp nested : before.getOps<ModuleOp>()) {
    if (twin == twins.end() ||
        (*twin).getSymNameAttr() != nested.getSymNameAttr())
      return nested;
    if (Operation *change = findModuleChange(nested, *twin++, modules))
      return change;
  }

  return nullptr;
}

namespace {
/// Compares two modules that have the same conventions.
class Comparison {
public:
  Comparison(ModuleOp before, ModuleOp after, const VerifyOptions &options)
      : before(before), after(after), options(options),
        inputs(getFunctions(before)), outputs(getFunctions(after, before)) {
    if (isPartial()) {
      outputs.remove_if([&](const auto &named) {
        return !options.onlyWithin->isAncestor(named.second);
      });
      inputs.remove_if(
          [&](const auto &named) { return !outputs.contains(named.first); });
    }
  }

  FailureOr<Report> run();

private:
  bool isPartial() const {
    return options.onlyWithin && options.onlyWithin != after;
  }
  /// Gives the seconds that `use` has taken.
  double withSolver(double seconds, function_ref<void(Solver &)> use);
  void checkFunction(FunctionReport &entry, double seconds);
  bool mayDiffer(FunctionOpInterface input, FunctionOpInterface output);
  void findJudgedByCallers();
  void giveUpOnUncheckedInitializers();
  void replayFunction(FunctionReport &entry);
  void replayAfterOpenStartUp();
  void doubtWritesToSharedGlobals();
  void dropJudgedByUsers();
  void addMissingFunctions();

  ModuleOp before, after;
  const VerifyOptions &options;
  NamedFunctions inputs, outputs;
  prover::Modules modules;
  Operation *moduleChange = nullptr;
  bool hasAddedInitializers = false;
  /// The functions and added initializers that count only where they are used.
  llvm::StringSet<> isJudgedByUsers;
  /// The added initializers that ran as a part of each function.
  llvm::StringMap<SmallVector<FunctionOpInterface>> preludes;
  Report report;
  std::string writeError;
};
} // namespace

double Comparison::withSolver(double seconds,
                              function_ref<void(Solver &)> use) {
  auto start = std::chrono::steady_clock::now();
  std::chrono::duration<double> left = options.deadline - start;
  Solver solver(std::min(seconds, left.count()), options.smtDirectory);
  use(solver);
  if (!solver.getWriteError().empty())
    writeError = solver.getWriteError();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start)
      .count();
}

void Comparison::checkFunction(FunctionReport &entry, double seconds) {
  FunctionOpInterface input = inputs.lookup(entry.name),
                      output = outputs.lookup(entry.name);
  if (!entry.reason.empty())
    return;
  if (options.expectScheduled) {
    addFaults(entry, checkScheduled(output));
    entry.checked.emplace_back("unscheduled");
  }
  if (moduleChange)
    giveUp(entry,
           "the two programs differ on " + prover::describeAt(moduleChange));
  else if (!input && (!isa<util::InitializerOp>(output) ||
                      StringRef(entry.name).starts_with("added-initializer#")))
    isJudgedByUsers.insert(entry.name);
  else if (!input)
    giveUp(entry, "the input has no such initializer");
  else if (output.getVisibility() != input.getVisibility() &&
           !input.isPrivate() && !output.isPublic() &&
           !isa<util::InitializerOp>(input))
    addFaults(entry, Fault{"effect",
                           "the function is no longer public",
                           {makeStep(output)}});
  else if (!prover::haveOneSignature(input, output))
    giveUp(entry, "its signature has changed");
  else
    withSolver(seconds, [&](Solver &solver) {
      prover::Pairing pairing(modules, input, output,
                              /*skipsPureCallees=*/!hasAddedInitializers);
      if (auto callee = checkMeaning(pairing, options, solver, entry))
        for (Operation *version : {input, output})
          modules.pureCallees[version] = *callee;
      preludes[entry.name] = pairing.addedInitializers;
    });
}

/// A pass that sees all calls may change a signature, or write in place to an
/// argument that no caller uses again. In a whole program it may do anything
/// that no caller shows, and the arguments are only those that the callers
/// give.
bool Comparison::mayDiffer(FunctionOpInterface input,
                           FunctionOpInterface output) {
  if (options.areWholePrograms || !prover::haveOneSignature(input, output))
    return true;
  VerifyOptions byValue = options;
  byValue.beforeTies = Ties::Value;
  FunctionReport second{"", Verdict::Unknown};
  if (options.beforeTies != Ties::Value)
    withSolver(options.timeoutSeconds, [&](Solver &solver) {
      checkMeaning({modules, input, output}, byValue, solver, second);
    });
  return second.verdict == Verdict::Proved;
}

/// Those are the private functions that are not proved by themselves, but need
/// not be, since the verdicts on their callers cover them.
void Comparison::findJudgedByCallers() {
  if (report.getVerdict() == Verdict::Proved || isPartial())
    return;
  // A module with nothing else, such as a function cut from a dump, is judged
  // as it is.
  bool hasEntry = llvm::any_of(outputs, [](const auto &named) {
    return !FunctionOpInterface(named.second).isPrivate() ||
           isa<util::InitializerOp>(named.second);
  });
  FunctionUses uses;
  auto isInternal = [&](FunctionOpInterface function) {
    return uses.isOnlyCalled(function) || (hasEntry && uses.isUnused(function));
  };
  // Start-up results are kept only for what a private function's callers give.
  bool hasNewInitializer = !getAddedInitializers(after, before).empty();
  for (const FunctionReport &entry : report.functions) {
    if (entry.verdict == Verdict::Proved || entry.checked.empty())
      continue;
    FunctionOpInterface input = inputs.lookup(entry.name),
                        output = outputs.lookup(entry.name);
    if (isInternal(output) &&
        (!input || (input.isPrivate() &&
                    ((hasNewInitializer && uses.isOnlyCalled(output)) ||
                     mayDiffer(input, output)))))
      isJudgedByUsers.insert(entry.name);
  }
}

void Comparison::giveUpOnUncheckedInitializers() {
  DenseSet<Operation *> checked;
  for (const auto &[name, initializers] : preludes)
    if (!isJudgedByUsers.contains(name))
      checked.insert_range(initializers);
  for (auto [entry, named] : llvm::zip_equal(report.functions, outputs))
    if (isa<util::InitializerOp>(named.second) &&
        !checked.contains(named.second) && isJudgedByUsers.erase(entry.name))
      giveUp(entry, "no function that was checked uses what it computes");
}

void Comparison::replayFunction(FunctionReport &entry) {
  withSolver(options.timeoutSeconds, [&](Solver &solver) {
    addFaults(entry, replay({modules, inputs.lookup(entry.name),
                             outputs.lookup(entry.name)},
                            {}, options, solver));
  });
}

/// What an initializer gets wrong shows in the functions that run later, though
/// each is right on the globals that BEFORE would give it.
void Comparison::replayAfterOpenStartUp() {
  if (llvm::none_of(report.functions, [&](const FunctionReport &entry) {
        return entry.verdict != Verdict::Proved && entry.faults.empty() &&
               !isJudgedByUsers.contains(entry.name) &&
               isa<util::InitializerOp>(outputs.lookup(entry.name));
      }))
    return;
  for (FunctionReport &entry : report.functions) {
    FunctionOpInterface input = inputs.lookup(entry.name);
    if (entry.verdict == Verdict::Proved && input.isPublic() &&
        !isa<util::InitializerOp>(input))
      replayFunction(entry);
  }
}

/// A proof from values to writes in place takes it that nothing aliases at
/// entry. Of a whole program, that must be shown for the globals that it
/// writes.
void Comparison::doubtWritesToSharedGlobals() {
  Operation *load =
      options.beforeTies == Ties::Value && options.afterTies == Ties::Reference
          ? findWrittenSharedGlobal(after)
          : nullptr;
  if (!load)
    return;
  for (FunctionReport &entry : report.functions) {
    FunctionOpInterface input = inputs.lookup(entry.name);
    if (entry.verdict == Verdict::Refuted || !input ||
        isJudgedByUsers.contains(entry.name))
      continue;
    giveUp(entry, "something else may hold the storage that is written after " +
                      prover::describeAt(load));
    if (input.isPublic())
      replayFunction(entry);
  }
}

void Comparison::dropJudgedByUsers() {
  std::vector<std::string> notes;
  for (const FunctionReport &entry : report.functions)
    if (isJudgedByUsers.contains(entry.name) && inputs.contains(entry.name))
      notes.push_back(
          "@" + entry.name +
          " is private and is not proved by itself, so it counts only where it is called");
  llvm::erase_if(report.functions, [&](const FunctionReport &entry) {
    return isJudgedByUsers.contains(entry.name) &&
           llvm::none_of(entry.faults, [](const Fault &fault) {
             return fault.kind == "unscheduled";
           });
  });
  if (!report.functions.empty())
    llvm::append_range(report.functions.back().notes, notes);
}

/// A private function that is gone is judged through its callers.
void Comparison::addMissingFunctions() {
  for (auto &[name, function] : inputs) {
    if (outputs.contains(name) ||
        (function.isPrivate() && !isa<util::InitializerOp>(function)))
      continue;
    FunctionReport &entry =
        report.functions.emplace_back(FunctionReport{name, Verdict::Unknown});
    if (function->hasAttr(SymbolTable::getSymbolAttrName()))
      addFaults(entry,
                Fault{"effect", "the function is gone", {makeStep(function)}});
    else
      giveUp(entry, "the output has fewer initializers");
  }
}

FailureOr<Report> Comparison::run() {
  std::vector<double> spent;
  for (auto &[name, function] : outputs) {
    FunctionReport &entry =
        report.functions.emplace_back(FunctionReport{name, Verdict::Unknown});
    spent.push_back(withSolver(options.timeoutSeconds, [&](Solver &solver) {
      checkStructure(function, solver, entry);
    }));
    hasAddedInitializers |= StringRef(name).contains("added-initializer#");
  }
  // The models trust the verifier, which stops at a broken function.
  if (report.getVerdict() == Verdict::Refuted) {
    for (FunctionReport &entry : report.functions) {
      llvm::erase(entry.checked, entry.faults.empty() ? "cycle" : "");
      giveUp(entry,
             "another function breaks dominance, so the module is not valid");
    }
  } else {
    if (failed(mlir::verify(after)))
      return failure();
    moduleChange = findModuleChange(before, after, modules);
    for (size_t position : sortCalleesFirst(outputs))
      checkFunction(report.functions[position],
                    options.timeoutSeconds - spent[position]);
    if (!moduleChange)
      findJudgedByCallers();
    giveUpOnUncheckedInitializers();
    if (options.areWholePrograms) {
      replayAfterOpenStartUp();
      doubtWritesToSharedGlobals();
    }
    dropJudgedByUsers();
  }
  addMissingFunctions();
  if (!writeError.empty())
    return emitError(UnknownLoc::get(before.getContext()))
           << "cannot write " << writeError;
  return std::move(report);
}

static FailureOr<Report> compare(ModuleOp before, ModuleOp after,
                                 const VerifyOptions &options) {
  std::optional<CommonForm> form = findCommonForm(before, after, options);
  if (!form)
    return Comparison(before, after, options).run();
  if (form->obstacle.empty()) {
    FailureOr<Report> report =
        Comparison(*form->before, *form->after, form->options).run();
    if (succeeded(report))
      for (FunctionReport &function : report->functions)
        for (Fault &fault : function.faults)
          if (!fault.replayFlags.empty())
            fault.replayFlags.emplace_back("--common-form");
    return report;
  }
  Report report;
  for (const auto &[name, function] : getFunctions(before))
    giveUp(report.functions.emplace_back(FunctionReport{name}), form->obstacle);
  return report;
}

FailureOr<Report> verifyTransformation(ModuleOp before, ModuleOp after,
                                       const VerifyOptions &options) {
  FailureOr<Report> report = compare(before, after, options);
  if (succeeded(report) && options.memoryCap &&
      failed(checkMemoryCap(before, after, options, *report)))
    return failure();
  return report;
}

} // namespace weir
