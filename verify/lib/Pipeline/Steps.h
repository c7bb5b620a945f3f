// Turns dumps into steps: one run of a pass, with the program on either side.
// Every dump ends up in a step, if only in one that says why it is not checked.

#ifndef WEIR_PIPELINE_STEPS_H
#define WEIR_PIPELINE_STEPS_H

#include "Pipeline/DumpLog.h"

#include "llvm/ADT/StringSet.h"

namespace weir {

/// A module as it was last dumped, with its functions as they were dumped
/// since. Without a module, it is those functions alone.
struct DumpedProgram {
  /// The last dump that shows `function`, or all of the module for "".
  DumpRef find(const std::string &function) const;

  DumpRef module;
  /// By Dump::function. The dump may be that of a later module.
  std::map<std::string, DumpRef> functions;
};

struct PassStep {
  enum Status : uint8_t {
    ToCheck,
    /// Weir does not check such a pass. That counts against no verdict.
    OutOfScope,
    /// It should be checked, but a dump is missing or of no use.
    Lost
  };

  Status status = ToCheck;
  /// As in Dump.
  std::string banner, pass, function;
  unsigned line = 0;
  /// Why it is not to be checked.
  std::string reason;
  DumpedProgram before, after;
  Ties beforeTies = Ties::Reference, afterTies = Ties::Reference;
  /// Whether passes ran inside kernels meanwhile. They are not checked, so both
  /// sides get the kernels of `after`.
  bool takesKernels = false;
  /// Whether it has a dump of its own on either side, and so is reported even
  /// if they are the same.
  bool isPair = false;
  /// Whether it has all of a module that is being compiled, and so shows what
  /// its globals start as.
  bool isWholeProgram = false;
};

/// What is known of a log before it is read.
struct LogShape {
  /// The passes that have a dump before them, and those that have one after.
  llvm::StringSet<> withBefore, withAfter;
  /// Whether each pass that changed anything has a dump.
  bool isContinuous = false;
  /// Whether a pass without a dump after it is known to have changed nothing.
  bool omitsUnchanged = false;
  bool isStreamPhase = false;
};

class StepFinder {
public:
  StepFinder(LogShape shape, std::function<void(PassStep)> onStep)
      : shape(std::move(shape)), onStep(std::move(onStep)) {}

  /// `dump` must have its ties.
  void add(const DumpRef &dump);
  /// With `isComplete`, the compiler is known to have ended well.
  void finish(bool isComplete);

private:
  /// A pass whose dump from before has come, and that from after has not.
  struct Running {
    DumpRef dump;
    bool hasInnerDumps = false;
    /// Another initializer that looks the same is running too.
    bool isAmbiguous = false;
  };
  /// Copy-on-write runs on one function after another. It is checked on all at
  /// once, since a caller must be read with its callees in one meaning.
  struct CopyOnWrite {
    DumpRef first;
    std::map<std::string, DumpRef> befores, afters;
    /// Dumps at module scope do not keep functions apart. The step then goes
    /// from this program to the end of the run of function passes.
    std::optional<DumpedProgram> whole;
    /// The steps that come after it.
    std::vector<PassStep> later;
  };

  bool isInConstEval(const Dump &dump);
  void addBefore(const DumpRef &dump);
  void addAfter(const DumpRef &dump);
  void addInKernel(const DumpRef &dump);
  void endPassesShownBy(const DumpRef &dump);
  /// The pass has left the text of `before` as it is, if not its meaning.
  void endUnchanged(const DumpRef &before);
  void endCopyOnWrite(const DumpRef &dump);
  void advance(const Dump &pass, const DumpRef &dump,
               const std::string &function, bool isPair);
  void show(const DumpRef &dump, const std::string &function);
  void skip(const Dump &dump, PassStep::Status status, const Twine &reason);
  void emit(PassStep step);

  const LogShape shape;
  std::function<void(PassStep)> onStep;
  DumpedProgram current;
  std::vector<Running> running;
  std::optional<CopyOnWrite> copyOnWrite;
  /// The passes that have run inside kernels since the last module.
  llvm::StringSet<> kernelPasses;
  bool hasLeftStream = false;
  enum : uint8_t { Outside, Begun, Compiling } constEval = Outside;
};

/// Gives the steps of a saved log to `onStep`.
void findSteps(StringRef log, const std::function<void(PassStep)> &onStep);

} // namespace weir

#endif // WEIR_PIPELINE_STEPS_H
