#include "Driver/Route.h"

namespace weir::driver {

/// Why `trial` is no good, as the end of a sentence on its pass.
static std::string explain(const Trial &trial) {
  const CheckedStep *refuted = trial.getRefuted();
  if (!refuted)
    return "it fails";
  const StepFault &fault = refuted->result.faults.front();
  if (fault.kind == kSuspected)
    return "it is not proved, and runs before and after it differ";
  return formatv("it is refuted: {0} in @{1}", fault.kind, fault.function);
}

namespace {
class RouteFinder {
public:
  RouteFinder(const Call &call, TrialRunner &runner, Stages stages,
              Snapshot start)
      : call(call), runner(runner), left(std::move(stages)),
        route{std::move(start)} {}

  llvm::Expected<Route> run() {
    while (!left.empty() && !route.deadEnd) {
      if (left.front().kind == Stage::Repeat) {
        endRound();
        continue;
      }
      size_t count = countNext();
      llvm::Expected<Trial> trial =
          runner.run(ArrayRef(left).take_front(count), route.module);
      if (!trial)
        return trial.takeError();
      if (trial->isGood()) {
        accept(std::move(*trial));
      } else if (isHopeless(*trial)) {
        route.deadEnd = std::move(*trial);
      } else if (!leaveOutAtOnce(*trial)) {
        suspects = count;
        guilty = trial->getRefuted() ? trial->getRefuted()->step.pass
                                     : trial->failedPass;
        if (count > 1 || left.front().kind == Stage::Phase)
          runner.discard(*trial);
        if (count == 1)
          if (llvm::Error error = goRound(std::move(*trial)))
            return error;
      }
    }
    return std::move(route);
  }

private:
  size_t countNext() const {
    if (!suspects) {
      size_t count = 1;
      while (count < left.size() &&
             !TrialRunner::startsLaunch(left[count - 1], left[count]))
        ++count;
      return count;
    }
    auto all = llvm::seq(suspects);
    auto likely = llvm::filter_to_vector(
        all, [&](size_t index) { return left[index].mayRun(guilty); });
    if (likely.empty())
      likely.append(all.begin(), all.end());
    return std::max<size_t>(likely[likely.size() / 2], 1);
  }

  /// An error of the early phases is the same in a plain compile, and most
  /// likely one of the model. A schedule is checked as a whole.
  static bool isHopeless(const Trial &trial) {
    return trial.input.isEarly
               ? !trial.getRefuted()
               : trial.stages.front().getTool() == Stage::Scheduler;
  }

  /// Where timepoints have been moved, an order may rest on a wait whose result
  /// is unused. Each pass that removes dead ops would then have to be left out.
  bool hasLostWait(const Trial &trial) const {
    const CheckedStep *refuted = trial.getRefuted();
    return refuted &&
           !StringRef(refuted->step.pass).starts_with("iree-stream-") &&
           llvm::is_contained({"race", "lifetime"},
                              refuted->result.faults.front().kind) &&
           llvm::any_of(route.trials, [](const Trial &earlier) {
             return llvm::is_contained(
                 llvm::map_range(earlier.stages, std::mem_fn(&Stage::name)),
                 kPropagateTimepoints);
           });
  }

  /// A pass on the module that has only one run in `trial` needs no bisection.
  bool leaveOutAtOnce(const Trial &trial) {
    const CheckedStep *refuted = trial.getRefuted();
    auto isGuilty = [&](const Stage &stage) {
      return stage.mayRun(refuted->step.pass);
    };
    if (!refuted ||
        !StringRef(refuted->step.pass).starts_with("iree-stream-") ||
        llvm::count_if(trial.stages, isGuilty) != 1)
      return false;
    auto stage = llvm::find_if(left, isGuilty);
    if (stage->kind != Stage::OnModule || !stage->isOptional())
      return false;
    noteLeftOut(*stage, "the module", trial);
    left.erase(stage);
    return true;
  }

  void noteLeftOut(const Stage &stage, StringRef where, const Trial &trial) {
    suspects = 0;
    route.detours.push_back(formatv("left out {0} for {1}, as {2}", stage.name,
                                    where, explain(trial)));
  }

  void accept(Trial trial) {
    left.erase(left.begin(),
               left.begin() + static_cast<ptrdiff_t>(trial.stages.size()));
    suspects -= std::min(suspects, trial.stages.size());
    route.module = trial.output;
    route.trials.push_back(std::move(trial));
  }

  /// Passes keep moving constants to and fro, so a module counts as settled
  /// once a round leaves its size as it was: its ops, or for bytecode its
  /// bytes.
  void endRound() {
    constexpr unsigned kMostRounds = 10;
    auto file = llvm::MemoryBuffer::getFile(route.module.path);
    StringRef module = file ? (*file)->getBuffer() : "";
    uint64_t size = route.module.isEarly ? module.size() : module.count("\n ");
    if (std::exchange(lastSize, size) == size || ++rounds == kMostRounds) {
      left.erase(left.begin());
      rounds = 0;
      return;
    }
    Stages round = left.front().round;
    for (Stage &stage : round)
      stage.position = left.front().position;
    left.insert(left.begin(), round.begin(), round.end());
  }

  /// `trial` is that of the first stage alone.
  llvm::Error goRound(Trial trial) {
    const Stage &stage = trial.stages.front();
    if (stage.kind == Stage::Phase) {
      llvm::Expected<Stages> parts = learnPhase(call, stage.name);
      if (!parts)
        return parts.takeError();
      left.insert(left.erase(left.begin()), parts->begin(), parts->end());
      suspects = 0;
      return llvm::Error::success();
    }
    if (!stage.isOptional() || hasLostWait(trial)) {
      route.deadEnd = std::move(trial);
      return llvm::Error::success();
    }
    std::string where = "the module";
    if (llvm::Expected<bool> isMended = keepInOtherFunctions(trial, where);
        !isMended)
      return isMended.takeError();
    else if (!*isMended)
      left.erase(left.begin());
    noteLeftOut(stage, where, trial);
    return llvm::Error::success();
  }

  llvm::Expected<bool> keepInOtherFunctions(const Trial &trial,
                                            std::string &where) {
    if (trial.stages.front().kind != Stage::OnFunctions ||
        !trial.failure.empty())
      return false;
    Words wrong;
    bool hasOthers = false;
    for (const auto &[step, result] : trial.steps) {
      if (result.verdict == Verdict::Refuted)
        wrong.push_back(step.function);
      hasOthers |= result.verdict != Verdict::Refuted && !result.isUnchanged;
    }
    if (hasOthers) {
      llvm::Expected<Trial> mended = runner.undoInFunctions(trial);
      if (!mended)
        return mended.takeError();
      if (!mended->isGood())
        return false;
      accept(std::move(*mended));
    }
    where = llvm::join(wrong, ", ");
    return hasOthers;
  }

  const Call &call;
  TrialRunner &runner;
  Stages left;
  Route route;
  /// One of the first `suspects` of `left` goes wrong, likely in pass `guilty`.
  size_t suspects = 0;
  std::string guilty;
  unsigned rounds = 0;
  uint64_t lastSize = 0;
};

/// A way to give a needed pass a simpler program.
struct Precaution {
  StringLiteral description;
  /// Gives whether it has changed `stages`.
  bool (*apply)(Stages &stages, const Stage &guilty);
};
} // namespace

llvm::Expected<Route> findRoute(const Call &call, TrialRunner &runner,
                                Stages stages, Snapshot start) {
  return RouteFinder(call, runner, std::move(stages), std::move(start)).run();
}

static constexpr Precaution kPrecautions[] = {
    {"fills of one axis",
     [](Stages &stages, const Stage &guilty) {
       if (guilty.name != "iree-stream-encode-host-tensors")
         return false;
       stages.insert(llvm::find_if(stages,
                                   [&](const Stage &stage) {
                                     return stage.name == guilty.name;
                                   }),
                     {.kind = Stage::OnModule,
                      .name = kFlattenFills.str(),
                      .position = guilty.position});
       return true;
     }},
    {"explicit waits at the edges of loops and calls",
     [](Stages &stages, const Stage &guilty) {
       return std::erase_if(stages, [&](const Stage &stage) {
                return stage.position < guilty.position &&
                       stage.name == kPropagateTimepoints;
              }) > 0;
     }},
    {"a program that no optional Stream pass has changed",
     [](Stages &stages, const Stage &guilty) {
       return std::erase_if(stages, [&](const Stage &stage) {
                return stage.position < guilty.position && stage.isOptional();
              }) > 0;
     }}};

llvm::Expected<Route> findStreamRoute(const Call &call, TrialRunner &runner,
                                      Stages stages, const Snapshot &start) {
  llvm::Expected<Route> first = findRoute(call, runner, stages, start);
  if (!first || !first->deadEnd)
    return first;
  Trial last = *first->deadEnd;
  // Another's scheduler is there to be judged, and a simpler program needs no
  // less memory.
  if (last.stages.front().getTool() == Stage::Scheduler &&
      (!call.usesOurScheduler() || (call.memoryCap && !last.getRefuted())))
    return first;
  Words taken;
  for (const Precaution &precaution : kPrecautions) {
    const Stage &guilty = last.stages.front();
    if (!precaution.apply(stages, guilty))
      continue;
    taken.push_back(formatv("gave {0} {1}, because otherwise {2}", guilty.name,
                            precaution.description, explain(last)));
    llvm::Expected<Route> route = findRoute(call, runner, stages, start);
    if (!route)
      return route;
    if (!route->deadEnd) {
      llvm::append_range(route->detours, taken);
      return route;
    }
    last = *route->deadEnd;
  }
  return first;
}

} // namespace weir::driver
