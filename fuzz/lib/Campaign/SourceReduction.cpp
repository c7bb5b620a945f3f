#include "Campaign/SourceReduction.h"
#include "Edit/Edits.h"
#include "Edit/SourceEdits.h"
#include "Source/Model.h"

namespace weir::fuzz {

static std::vector<SourceCase> listFewerCalls(const Model &model) {
  std::vector<SourceCase> cases;
  std::optional<std::vector<Tensors>> calls =
      model.module ? model.source.getInputs(findEntry(*model.module))
                   : std::nullopt;
  for (size_t index = calls ? calls->size() : 0;
       index-- && calls->size() > 1;) {
    std::vector<Tensors> fewer = *calls;
    fewer.erase(fewer.begin() + static_cast<ptrdiff_t>(index));
    if (SourceCase source = model.source;
        source.setCalls(*model.module, fewer).outcome == Evaluation::Done)
      cases.push_back(source);
  }
  return cases;
}

/// Flags that differ from those of `source` in having one thing less.
static std::vector<Words> listSimplerFlags(const SourceCase &source) {
  const Words &flags = source.flags;
  std::vector<Words> simpler;
  auto drop = [&](std::initializer_list<StringRef> parts, const char *added) {
    Words kept = flags;
    llvm::erase_if(kept, [&](StringRef flag) {
      return llvm::any_of(parts,
                          [&](StringRef one) { return flag.contains(one); });
    });
    if (kept == flags)
      return;
    if (added)
      kept.emplace_back(added);
    simpler.push_back(kept);
  };
  drop({"--iree-execution-model"}, nullptr);
  drop({"--iree-parameter-export"}, nullptr);
  drop({"backends=llvm-cpu", "--iree-llvmcpu-"},
       "--iree-hal-local-target-device-backends=vmvx");
  if (!StringRef(source.program).contains("#hal.device."))
    drop({"=local["}, "--iree-hal-target-device=local");
  return simpler;
}

namespace {
class SourceReducer {
public:
  SourceReducer(const Subject &subject, Failure &failure,
                function_ref<llvm::Error(StringRef)> keep, bool keepsFlags)
      : subject(subject), failure(failure), keep(keep), keepsFlags(keepsFlags) {
  }

  SourceCase getBest() const {
    return SourceCase::parse(failure.evidence.program);
  }

  /// Makes `candidate` the best, if it has the failure.
  llvm::Expected<bool> attempt(const SourceCase &candidate) {
    bool needsSymptom = !failure.evidence.symptom.empty();
    Outcomes outcomes = subject.target->checkSources(
        subject.compiler, candidate.toText(), needsSymptom);
    if (!outcomes)
      return outcomes.takeError();
    const Result &shown = outcomes->front().failure;
    if (!shown || !shown->isSameAs(failure) ||
        (needsSymptom && shown->evidence.symptom.empty()))
      return false;
    failure = *shown;
    if (llvm::Error error = keep(failure.evidence.program))
      return error;
    return true;
  }

  /// `module` is the best program, in which edits keep the arguments'
  /// locations.
  void noteInputs(ModuleOp module) {
    inputs.clear();
    FunctionOpInterface entry = findEntry(module);
    for (const Tensors &call :
         getBest().getInputs(entry).value_or(std::vector<Tensors>()))
      for (auto [argument, input] : llvm::zip(entry.getArguments(), call))
        inputs[{argument.getLoc(), argument.getType()}].push_back(input);
  }

  llvm::Expected<bool> attempt(ModuleOp module) {
    SourceCase candidate = getBest();
    candidate.program = printSource(module);
    FunctionOpInterface entry = findEntry(module);
    if (!entry)
      return false;
    if (candidate.results.empty()) {
      candidate.inputs.clear();
      return attempt(candidate);
    }
    std::optional<std::vector<Tensors>> calls =
        inventCalls(entry, candidate.inputs.size(), /*seed=*/1);
    if (!calls)
      return false;
    for (auto [index, argument] : llvm::enumerate(entry.getArguments()))
      for (auto [call, input] :
           llvm::zip(*calls, inputs[{argument.getLoc(), argument.getType()}]))
        call[index] = input;
    if (candidate.setCalls(module, *calls).outcome != Evaluation::Done)
      return false;
    llvm::Expected<bool> isBest = attempt(candidate);
    if (isBest && *isBest)
      noteInputs(module);
    return isBest;
  }

  llvm::Error reduceSettings() {
    for (bool isSimpler = true; std::exchange(isSimpler, false);) {
      llvm::Expected<Model> best =
          Model::load(failure.evidence.program, subject.compiler);
      if (!best)
        return best.takeError();
      std::vector<SourceCase> candidates = listFewerCalls(*best);
      if (!keepsFlags)
        for (const Words &flags : listSimplerFlags(best->source))
          candidates.emplace_back(best->source).flags = flags;
      for (const SourceCase &candidate : candidates)
        if (!isSimpler)
          if (llvm::Error error = attempt(candidate).moveInto(isSimpler))
            return error;
    }
    return llvm::Error::success();
  }

private:
  const Subject &subject;
  Failure &failure;
  function_ref<llvm::Error(StringRef)> keep;
  const bool keepsFlags;
  /// What each argument gets in each call.
  DenseMap<std::pair<Location, Type>, Tensors> inputs;
};
} // namespace

llvm::Expected<bool> reduceSource(const Subject &subject, Failure &failure,
                                  function_ref<llvm::Error(StringRef)> keep,
                                  double seconds, bool keepsFlags) {
  double deadline = getTime() + seconds;
  llvm::Expected<Model> model =
      Model::load(failure.evidence.program, subject.compiler);
  if (!model)
    return model.takeError();
  if (!model->module)
    return llvm::createStringError(model->problem);
  SourceReducer reducer(subject, failure, keep, keepsFlags);
  if (llvm::Error error = reducer.reduceSettings())
    return error;
  reducer.noteInputs(*model->module);
  llvm::Expected<bool> isFinished = reduce(
      *model->module,
      {[&](ModuleOp candidate, StringRef) {
         return reducer.attempt(candidate);
       },
       [](StringRef) { return llvm::Error::success(); }, deadline - getTime()},
      getSourceRecipe());
  if (isFinished && *isFinished)
    if (llvm::Error error = reducer.reduceSettings())
      return error;
  return isFinished;
}

std::optional<size_t> countSourceOps(StringRef text, const Compiler &compiler) {
  std::optional<Model> model =
      llvm::expectedToOptional(Model::load(text, compiler));
  if (!model || !model->module)
    return std::nullopt;
  return llvm::count_if(listOps(*model->module), isCounted);
}

} // namespace weir::fuzz
