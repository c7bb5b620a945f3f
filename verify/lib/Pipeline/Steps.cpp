#include "Pipeline/Steps.h"
#include "Pipeline/Stages.h"

namespace weir {

DumpRef DumpedProgram::find(const std::string &function) const {
  auto entry = functions.find(function);
  return entry == functions.end() ? module : entry->second;
}

/// The function that `dump` shows, or "" if it shows the module.
static std::string getShown(const Dump &dump) {
  return dump.subject == Dump::Function ? dump.function : "";
}

static PassStep makeStep(const Dump &dump) {
  return {.banner = dump.banner,
          .pass = dump.pass,
          .function = dump.function,
          .line = dump.line};
}

void StepFinder::emit(PassStep step) {
  step.isWholeProgram =
      step.before.module && (shape.isContinuous || shape.omitsUnchanged);
  if (copyOnWrite)
    copyOnWrite->later.push_back(std::move(step));
  else
    onStep(std::move(step));
}

void StepFinder::skip(const Dump &dump, PassStep::Status status,
                      const Twine &reason) {
  PassStep step = makeStep(dump);
  step.status = status;
  step.reason = reason.str();
  emit(std::move(step));
}

void StepFinder::show(const DumpRef &dump, const std::string &function) {
  if (!function.empty()) {
    current.functions[function] = dump;
    return;
  }
  current = {dump};
  kernelPasses.clear();
}

/// `pass` has taken `function`, or the module, to what `dump` shows.
void StepFinder::advance(const Dump &pass, const DumpRef &dump,
                         const std::string &function, bool isPair) {
  PassStep step = makeStep(pass);
  DumpRef last = current.find(function);
  step.before = current;
  // Any other pass of IREE must answer for the kernels that it changes.
  step.takesKernels =
      function.empty() && !kernelPasses.empty() &&
      (isWrapper(pass.pass) || !StringRef(pass.pass).starts_with("iree-"));
  show(dump, function);
  step.after = current;
  step.isPair = isPair;
  step.beforeTies = pass.pass == kCopyOnWrite ? Ties::Value : last->ties;
  step.afterTies = pass.pass == kCopyOnWrite ? Ties::Reference
                   : pass.isBefore           ? last->ties
                                             : dump->ties;
  // Passes without dumps may have changed the rest of the module.
  if (!function.empty() && last->subject == Dump::Function &&
      (!shape.isContinuous || !current.module)) {
    step.before = {nullptr, {{function, last}}};
    step.after = {nullptr, {{function, dump}}};
  }
  bool isSame = last->text == dump->text &&
                (!function.empty() || step.before.functions.empty());
  if (pass.pass == kCopyOnWrite && !isPair &&
      StringRef(pass.function).starts_with("initializer#"))
    return skip(pass, PassStep::Lost,
                "its banner does not say which initializer it ran on; give the "
                "pass to --mlir-print-ir-before too");

  if (copyOnWrite && pass.pass == kCopyOnWrite) {
    copyOnWrite->befores.try_emplace(function, last);
    copyOnWrite->afters[function] = dump;
    return;
  }
  // The meaning changes in a step of its own.
  if (shape.isContinuous && pass.pass != kCopyOnWrite)
    step.beforeTies = step.afterTies;
  if (isSame && !isPair && step.beforeTies == step.afterTies)
    return;
  if (llvm::any_of(std::array{last, dump}, [&](const DumpRef &side) {
        return !isInScope(pass.pass, side->text, shape.isStreamPhase,
                          /*isPicked=*/!shape.isContinuous);
      })) {
    if (!isSame && !isWrapper(pass.pass))
      skip(pass, PassStep::OutOfScope, "it is no Stream or util pass");
    return;
  }
  emit(std::move(step));
}

void StepFinder::endUnchanged(const DumpRef &before) {
  if (before->pass == kCopyOnWrite)
    advance(*before, before, getShown(*before), /*isPair=*/false);
}

/// A pass that has no dump after it is over once its function shows again.
void StepFinder::endPassesShownBy(const DumpRef &dump) {
  std::string shown = getShown(*dump);
  llvm::erase_if(running, [&](Running &one) {
    const Dump &before = *one.dump;
    std::string function = getShown(before);
    bool isItsEnd = !dump->isBefore && dump->pass == before.pass &&
                    dump->function == before.function;
    if (isItsEnd || (!shown.empty() && shown != function))
      return false;
    // Such a pass shows the whole module while it runs.
    if (isWrapper(before.pass) ||
        (function.empty() && before.function.empty() &&
         !dump->function.empty() && shape.withAfter.contains(before.pass)))
      return false;
    // Threads run one pass on several initializers at once.
    if (dump->isBefore && dump->pass == before.pass && !function.empty() &&
        !StringRef(function).starts_with("@") && shown == function &&
        shape.withAfter.contains(before.pass) && !shape.omitsUnchanged) {
      one.isAmbiguous = true;
      return false;
    }
    if (shape.omitsUnchanged || before.text == dump->text)
      endUnchanged(one.dump);
    else if (shape.isContinuous || shape.withAfter.empty())
      advance(before, dump, function, /*isPair=*/false);
    else
      skip(before, PassStep::Lost,
           "it has no dump after it; give the pass to --mlir-print-ir-after "
           "too, without --mlir-print-ir-after-change");
    return true;
  });
}

/// `dump` is the first that shows the whole module with writes in place.
void StepFinder::endCopyOnWrite(const DumpRef &dump) {
  CopyOnWrite group =
      std::exchange(copyOnWrite, std::nullopt).value_or(CopyOnWrite{});
  PassStep step = makeStep(group.first ? *group.first : *dump);
  if (!group.first)
    step.banner = step.pass = kCopyOnWrite;
  step.function = "";
  step.beforeTies = Ties::Value;
  step.before = group.whole.value_or(current);
  step.after = current;
  for (auto &[function, before] : group.befores) {
    step.before.functions[function] = before;
    step.after.functions[function] = group.afters[function];
  }
  emit(std::move(step));
  for (PassStep &later : group.later)
    emit(std::move(later));
}

void StepFinder::addBefore(const DumpRef &dump) {
  bool isAmbiguous = llvm::any_of(running, [&](const Running &one) {
    return one.isAmbiguous && one.dump->function == dump->function;
  });
  std::string function = getShown(*dump);
  // What is new here is the work of the pass around this one.
  if (DumpRef last = current.find(function);
      last && shape.isContinuous && !running.empty() &&
      !isWrapper(running.back().dump->pass) &&
      running.back().dump->function.empty() && !function.empty())
    advance(*running.back().dump, dump, function, /*isPair=*/false);
  else if (last && shape.omitsUnchanged && shape.isContinuous &&
           dump->pass != kCopyOnWrite)
    advance(*dump, dump, function, /*isPair=*/false);
  else
    show(dump, function);
  running.push_back({dump, /*hasInnerDumps=*/false, isAmbiguous});
}

void StepFinder::addAfter(const DumpRef &dump) {
  std::string function = getShown(*dump);
  auto isItsStart = [&](const Running &one) {
    return one.dump->pass == dump->pass && one.dump->function == dump->function;
  };
  std::optional<Running> start;
  if (auto found = llvm::find_if(llvm::reverse(running), isItsStart);
      found != running.rend()) {
    start = *found;
    running.erase(std::next(found).base());
  }
  // The passes inside it have had steps of their own.
  bool isPair = start && !(start->hasInnerDumps &&
                           (isWrapper(dump->pass) || shape.isContinuous));
  if (isPair)
    show(start->dump, function);

  if (dump->hasFailed) {
    if (!isWrapper(dump->pass))
      skip(*dump, PassStep::Lost, "the pass failed");
  } else if (start && start->isAmbiguous) {
    skip(*dump, PassStep::Lost,
         "threads have mixed the dumps of initializers; add "
         "--mlir-disable-threading");
  } else if (!start && shape.withBefore.contains(dump->pass) &&
             !shape.isContinuous) {
    skip(*dump, PassStep::Lost,
         "its dump from before is missing; the log may lack its start");
  } else if (current.find(function)) {
    return advance(*dump, dump, function, isPair);
  } else if (!shape.isStreamPhase) {
    skip(*dump, PassStep::OutOfScope,
         "no dump shows what it was given; add --mlir-print-ir-before=" +
             dump->pass);
  }
  show(dump, function);
}

void StepFinder::addInKernel(const DumpRef &dump) {
  if (!dump->isBefore && dump->hasFailed)
    skip(*dump, PassStep::Lost, "the pass failed");
  else if (kernelPasses.insert(dump->pass).second && !isWrapper(dump->pass)) {
    Dump whole{.banner = dump->banner, .pass = dump->pass, .line = dump->line};
    skip(whole, PassStep::OutOfScope, "it runs inside kernels");
  }
}

/// That pass compiles a module of its own, whose dumps come between its two.
/// Where only some passes are dumped, nothing shows which of them are too late.
bool StepFinder::isInConstEval(const Dump &dump) {
  bool canEnd = shape.omitsUnchanged || shape.withAfter.contains(kConstEval);
  if (dump.pass == kConstEval)
    constEval =
        dump.isBefore && canEnd && !shape.isContinuous ? Begun : Outside;
  else if (constEval == Begun)
    constEval = StringRef(dump.text).contains("jit_eval") ? Compiling : Outside;
  return constEval == Compiling;
}

void StepFinder::add(const DumpRef &dump) {
  if (isInConstEval(*dump))
    return;
  // The log goes on with another compile.
  if (hasLeftStream && (StringRef(dump->pass).starts_with("iree-stream-") ||
                        dump->pass == kConstEval)) {
    hasLeftStream = false;
    current = {};
  }
  if (hasLeftStream)
    return;
  if (leavesStream(dump->pass)) {
    if (dump->isWhole && dump->isBefore && dump->subject == Dump::Module)
      endPassesShownBy(dump);
    finish(/*isComplete=*/false);
    hasLeftStream = true;
    return skip(
        *dump, PassStep::OutOfScope,
        "it and the rest of its compile come after the Stream pipeline");
  }
  if (!dump->isWhole) {
    llvm::erase_if(running, [&](const Running &one) {
      return !dump->isBefore && one.dump->pass == dump->pass &&
             one.dump->function == dump->function;
    });
    // What it should have shown is now unknown.
    if (dump->subject == Dump::Module)
      current = {};
    else if (dump->subject == Dump::Function)
      show(dump, dump->function);
    return skip(*dump, PassStep::Lost,
                "its dump is cut short, or other text is mixed into it");
  }
  if (dump->subject == Dump::Kernel)
    return addInKernel(dump);

  endPassesShownBy(dump);
  bool isEarly = shape.isContinuous && current.module &&
                 current.module->ties == Ties::Value;
  if (isEarly && !dump->function.empty() && dump->pass == kCopyOnWrite &&
      !copyOnWrite) {
    copyOnWrite = {dump};
    if (dump->subject == Dump::Module)
      copyOnWrite->whole = current;
  }
  if (copyOnWrite && copyOnWrite->whole && !dump->function.empty() &&
      !dump->hasFailed)
    return show(dump, "");
  if (copyOnWrite ? dump->subject == Dump::Module
                  : isEarly && dump->ties == Ties::Reference &&
                        dump->pass != kCopyOnWrite &&
                        current.module->pass != kCopyOnWrite) {
    // The last pass of the run may have no dump after it.
    if (copyOnWrite && copyOnWrite->whole)
      show(dump, "");
    endCopyOnWrite(dump);
    current.module->ties = Ties::Reference;
  }
  for (Running &one : running)
    one.hasInnerDumps |= one.dump->function.empty() &&
                         (dump->isBefore || dump->pass != one.dump->pass);
  dump->isBefore ? addBefore(dump) : addAfter(dump);
}

void StepFinder::finish(bool isComplete) {
  for (const Running &one : std::exchange(running, {})) {
    const Dump &dump = *one.dump;
    if (dump.pass == kConstEval && constEval == Compiling)
      skip(dump, PassStep::Lost,
           "no dump shows its end, so the dumps after it were passed over");
    else if (isComplete && shape.omitsUnchanged)
      endUnchanged(one.dump);
    else if (!shape.withAfter.empty() || shape.omitsUnchanged)
      skip(dump, PassStep::Lost,
           "the log ends before its dump from after: it is cut off, or "
           "--mlir-print-ir-after-change has left that out");
    else if (!isWrapper(dump.pass))
      skip(dump, PassStep::OutOfScope,
           "no dump shows what it made; add --mlir-print-ir-after=" +
               dump.pass);
  }
  if (copyOnWrite)
    endCopyOnWrite(copyOnWrite->first);
}

void findSteps(StringRef log, const std::function<void(PassStep)> &onStep) {
  // A first reading keeps no text, and finds what later dumps say of earlier
  // ones.
  LogShape shape;
  std::vector<DumpRef> outline;
  LogicalResult ending = readDumps(log, [&](const DumpRef &dump) {
    (dump->isBefore ? shape.withBefore : shape.withAfter).insert(dump->pass);
    shape.isContinuous |= isAdaptor(dump->pass);
    std::string().swap(dump->text);
    outline.push_back(dump);
  });
  assignTies(outline, shape.isContinuous);

  StepFinder finder(std::move(shape), onStep);
  auto next = outline.begin();
  (void)readDumps(log, [&](const DumpRef &dump) {
    dump->ties = (*next++)->ties;
    finder.add(dump);
  });
  finder.finish(/*isComplete=*/false);
  if (failed(ending))
    onStep({.status = PassStep::Lost,
            .banner = "the last pass",
            .pass = "the last pass",
            .line = static_cast<unsigned>(log.count('\n')) + 1,
            .reason = "the log is cut off in its banner"});
}

} // namespace weir
