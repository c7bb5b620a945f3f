// Tells what the steps of a compile have shown, to someone who has never read
// Stream IR.

#ifndef WEIR_PIPELINE_STEPREPORT_H
#define WEIR_PIPELINE_STEPREPORT_H

#include "Pipeline/StepResult.h"
#include "Pipeline/Steps.h"

namespace weir {

/// Ends the driver's line on an undecided step of an early phase.
constexpr StringLiteral kEarlyNote = " (before the Stream phase)";

/// Follows the summary of a whole compile.
constexpr StringLiteral kNotChecked =
    ". Not checked: kernel bodies, passes before the Stream phase other than "
    "iree-util-*, and all after it.";

class StepReport {
public:
  /// Gives the line that reports the step, or nothing if it changed nothing.
  /// Takes back a refutation in `result` that an earlier fault may explain.
  std::string add(const PassStep &step, StepResult &result);

  /// Steps are missing, since the compile has failed.
  void noteFailure() { least = Verdict::Unknown; }

  /// The worst of the steps. Unknown if none was checked.
  Verdict getVerdict() const;
  size_t countSteps() const { return entries.size(); }
  /// The first fault that a step has, in terms of the model. Empty if none has.
  /// `name` is what to call its pass, if not as a pipeline does.
  std::string explainFirstFault(StringRef name = "") const;
  /// One line on the verdicts of the steps.
  std::string summarise() const;
  /// Adds the keys `first_fault` and `steps`.
  void addTo(llvm::json::Object &object) const;
  /// An HTML page with the steps, and each fault's diff and graph
  /// (StepPage.cpp).
  std::string makePage(StringRef model, StringRef summary) const;

private:
  struct Entry {
    std::string pass, function;
    /// Among the runs of its pass on its function that changed the IR.
    unsigned run;
    /// The last Stream pass before it that did, which tells runs apart too.
    std::string landmark;
    StepResult result;
  };

  const Entry *findFirstRefuted() const;
  /// The lines under the name of its pass.
  static std::string explain(const Entry &entry);

  std::vector<Entry> entries;
  llvm::StringMap<unsigned> runs;
  std::string landmark;
  /// What the verdict is at best, whatever the entries say.
  std::optional<Verdict> least;
};

} // namespace weir

#endif // WEIR_PIPELINE_STEPREPORT_H
