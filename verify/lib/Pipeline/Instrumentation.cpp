#include "weir/Instrumentation.h"
#include "Pipeline/Stages.h"

#include "mlir/Pass/Pass.h"
#include "mlir/Pass/PassInstrumentation.h"

namespace weir {

static ModuleOp findRoot(Operation *op) {
  while (op->getParentOp())
    op = op->getParentOp();
  return dyn_cast<ModuleOp>(op);
}

/// A nested pipeline is a pass too, but its own passes are the ones to blame.
static bool isChecked(Pass *pass, Operation *op) {
  return isa<ModuleOp, FunctionOpInterface>(op) &&
         !pass->getName().ends_with("OpToOpPassAdaptor") && findRoot(op);
}

namespace {
class VerifyingInstrumentation : public PassInstrumentation {
public:
  VerifyingInstrumentation(VerifyOptions options, ReportHandler handler)
      : options(std::move(options)), handler(std::move(handler)) {}

  void runBeforePass(Pass *pass, Operation *op) override {
    if (isChecked(pass, op) && !op->getContext()->isMultithreadingEnabled())
      snapshots.emplace_back(findRoot(op).clone());
  }

  void runAfterPassFailed(Pass *pass, Operation *op) override {
    if (isChecked(pass, op) && !snapshots.empty())
      snapshots.pop_back();
  }

  void runAfterPass(Pass *pass, Operation *op) override {
    if (isChecked(pass, op) && failed(check(*pass, op)))
      signalPassFailure(pass);
  }

private:
  LogicalResult check(Pass &pass, Operation *op) {
    if (snapshots.empty())
      return emitError(op->getLoc(),
                       "passes can be validated only with multithreading off");
    OwningOpRef<ModuleOp> before = snapshots.pop_back_val();
    VerifyOptions chosen = options;
    chosen.onlyWithin = op;
    if (pass.getArgument() == kCopyOnWrite) {
      chosen.beforeTies = Ties::Value;
      // A callee may not have its copies yet.
      if (!isa<ModuleOp>(op) && op->walk([](CallOpInterface) {
                                    return WalkResult::interrupt();
                                  }).wasInterrupted()) {
        emitWarning(op->getLoc())
            << kCopyOnWrite
            << ": unknown: the function has calls; run the pass on the module";
        return success();
      }
    }
    FailureOr<Report> report =
        verifyTransformation(*before, findRoot(op), chosen);
    if (failed(report))
      return failure();
    if (handler)
      handler(pass, *report);
    StringRef name =
        pass.getArgument().empty() ? pass.getName() : pass.getArgument();
    for (const FunctionReport &function : report->functions) {
      if (function.verdict == Verdict::Bounded ||
          function.verdict == Verdict::Unknown)
        emitWarning(op->getLoc())
            << name << " on @" << function.name << ": "
            << toString(function.verdict) << ": " << function.reason;
      for (const Fault &fault : function.faults) {
        InFlightDiagnostic error = emitError(op->getLoc());
        error << name << " on @" << function.name << ": refuted: " << fault.kind
              << ": " << fault.message;
        for (const FaultStep &step : fault.steps)
          error.attachNote(step.location) << step.text;
      }
    }
    return failure(report->getVerdict() == Verdict::Refuted);
  }

  VerifyOptions options;
  ReportHandler handler;
  /// A pass may run passes of its own.
  SmallVector<OwningOpRef<ModuleOp>> snapshots;
};
} // namespace

std::unique_ptr<PassInstrumentation>
createVerifyingInstrumentation(VerifyOptions options, ReportHandler handler) {
  return std::make_unique<VerifyingInstrumentation>(std::move(options),
                                                    std::move(handler));
}

} // namespace weir
