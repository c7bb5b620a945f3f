#include "MemoryCap.h"
#include "Functions/Functions.h"
#include "Memory/Peak.h"
#include "Replay.h"
#include "Support/Location.h"

#include "mlir/IR/Verifier.h"

namespace weir {

static std::string explainDoubt(const memory::Peak &peak, uint64_t cap) {
  if (peak.obstacle)
    return formatv("no bound on memory is known at {0}: {1}",
                   formatLocation(peak.obstacle->location),
                   peak.obstacle->reason);
  return formatv("the least cap that is proved is {0}, but no run was found "
                 "that has more than {1}",
                 describe(peak), cap);
}

static void checkFunction(FunctionOpInterface before, FunctionOpInterface after,
                          const memory::Peak &peak,
                          const VerifyOptions &options, FunctionReport &entry) {
  entry.checked.emplace_back("memory");
  if (peak.isWithin(*options.memoryCap))
    return;
  std::string doubt = explainDoubt(peak, *options.memoryCap);
  if (std::optional<Fault> fault = findRunOverCap(before, after, options)) {
    entry.faults.push_back(std::move(*fault));
    entry.verdict = Verdict::Refuted;
    entry.reason.clear();
    entry.notes.push_back(peak.obstacle ? doubt
                                        : "the least cap that is proved is " +
                                              describe(peak));
  } else if (entry.verdict < Verdict::Unknown) {
    entry.verdict = Verdict::Unknown;
    entry.reason = doubt;
  } else {
    entry.notes.push_back(doubt);
  }
}

LogicalResult checkMemoryCap(ModuleOp before, ModuleOp after,
                             const VerifyOptions &options, Report &report) {
  auto breaksDominance = [](const FunctionReport &entry) {
    return llvm::any_of(entry.faults, [](const Fault &fault) {
      return (fault.kind == "dominance" || fault.kind == "cycle") &&
             !fault.cause;
    });
  };
  if (llvm::any_of(report.functions, breaksDominance))
    return success();
  if (failed(mlir::verify(after)))
    return failure();
  NamedFunctions inputs = getFunctions(before),
                 outputs = getFunctions(after, before);
  outputs.remove_if([&](const auto &named) {
    return options.onlyWithin && !options.onlyWithin->isAncestor(named.second);
  });
  memory::PeakAnalysis analysis;
  DenseSet<Operation *> entries(
      llvm::from_range,
      analysis.findEntries(llvm::to_vector(outputs.values())));
  llvm::StringMap<size_t> positions;
  for (auto [position, entry] : llvm::enumerate(report.functions))
    positions[entry.name] = position;
  for (auto &[name, function] : outputs) {
    if (!entries.contains(function))
      continue;
    memory::Peak peak = analysis.measure(function);
    if (options.afterTies == Ties::Value)
      peak.obstacle = {function.getLoc(),
                       "its copies are not placed yet, as its ties are values"};
    if (!positions.contains(name)) {
      if (peak.isWithin(*options.memoryCap))
        continue;
      positions[name] = report.functions.size();
      report.functions.push_back({name});
    }
    checkFunction(inputs.lookup(name), function, peak, options,
                  report.functions[positions[name]]);
  }
  return success();
}

} // namespace weir
