// Runs some stages in one launch of their tool, and checks each of their steps.

#ifndef WEIR_DRIVER_TRIAL_H
#define WEIR_DRIVER_TRIAL_H

#include "Driver/Recipe.h"
#include "Pipeline/StepPool.h"

namespace weir::driver {

/// A module between two launches. Before the Stream phase it is bytecode. From
/// then on it is text in generic form, without weights.
struct Snapshot {
  std::string path;
  /// Null for the user's own file.
  std::shared_ptr<TemporaryFile> file;
  bool isEarly = true;
  Ties ties = Ties::Value;

  /// An empty file, for what is made of this one.
  llvm::Expected<Snapshot> makeNext() const;
};

/// The kind of fault of a step that is only treated as if it were refuted.
constexpr StringLiteral kSuspected = "suspected";

struct CheckedStep {
  PassStep step;
  StepResult result;
};

struct Trial {
  bool isGood() const { return !getRefuted() && failure.empty(); }
  const CheckedStep *getRefuted() const;

  Stages stages;
  Snapshot input, output;
  std::vector<CheckedStep> steps;
  /// What the tool has said, and why it has failed, if it has.
  std::string messages, failure;
  /// Empty if its dumps do not tell.
  std::string failedPass;
  /// Whether some functions were put back, so that no launch gives `output`.
  bool isPartlyUndone = false;
};

class TrialRunner {
public:
  TrialRunner(const Call &call, const Recipe &recipe);

  /// Whether `stage` must be the first of its launch, after `last`.
  static bool startsLaunch(const Stage &last, const Stage &stage);

  /// An error is one of ours, and not of the stages.
  llvm::Expected<Trial> run(ArrayRef<Stage> stages, const Snapshot &input);
  /// Gives the functions that `trial` got wrong back as they were, and checks
  /// the module that comes of it. It must be of one pass on functions.
  llvm::Expected<Trial> undoInFunctions(const Trial &trial);

  /// Removes the IR that was kept of its steps, which are going to run again.
  void discard(const Trial &trial) const;

  /// Runs `trial` again, with the dumps and reports that the user has asked
  /// for.
  llvm::Error report(const Trial &trial);
  /// Has iree-opt write `input` to a new file like `form`, after `stages`.
  llvm::Expected<Snapshot> convert(const std::string &input,
                                   const Snapshot &form,
                                   ArrayRef<Stage> stages = {});

private:
  Words getCommand(ArrayRef<Stage> stages, const Snapshot &input);
  llvm::Error runWithDumps(Words words, Trial &trial);
  void checkWhole(Trial &trial, const DumpRef &before, const DumpRef &after);
  StepPool::Receiver getReceiver();
  llvm::Expected<DumpRef> read(const Snapshot &snapshot);

  const Call &call;
  const Recipe &recipe;
  /// The user's flags that iree-opt has too.
  Flags optFlags;
  std::unique_ptr<MLIRContext> context = createContext();
  std::vector<CheckedStep> checked;
  bool isInEarlyPhase = false;
  /// The time of a schedule's proof is for each function, and that of any other
  /// for the whole step.
  StepPool pool, schedulePool;
};

} // namespace weir::driver

#endif // WEIR_DRIVER_TRIAL_H
