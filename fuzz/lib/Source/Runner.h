// Runs a compiled source program under iree-run-module.

#ifndef WEIR_FUZZ_RUNNER_H
#define WEIR_FUZZ_RUNNER_H

#include "Source/Model.h"

namespace weir::fuzz {

constexpr StringLiteral kRunnerName = "iree-run-module",
                        kModuleName = "model.vmfb", kCallerName = "caller.vmfb";
/// With which iree-compile takes a caller.
constexpr StringLiteral kCallerFlag = "--compile-from=hal";

/// Keeps the driver, if that is the tool, within its time.
void limitProofs(const Compiler &compiler, Words &command);

/// The tool, or the iree-compile that it drives.
llvm::Expected<std::string> findPlainCompiler(const Compiler &compiler);

/// iree-run-module makes one call. This is a second module, whose `@calls`
/// makes `count` calls of `entry`, and returns all of their results. It has no
/// tensors, so no pass under test has a hand in it.
std::string makeCaller(FunctionOpInterface entry, size_t count, bool hasFences);

/// The flags with which iree-run-module makes the calls of `source`.
Words getRunnerFlags(const SourceCase &source, FunctionOpInterface entry);

/// Runs the `kModuleName` of `folder`, and compares its results with
/// `expected`. Gives a failure with a symptom, but with no cause unless the run
/// failed.
llvm::Expected<Result> runAndCompare(const Compiler &compiler,
                                     const Scratch &folder,
                                     const SourceCase &source,
                                     FunctionOpInterface entry,
                                     ArrayRef<Tensors> expected);

} // namespace weir::fuzz

#endif // WEIR_FUZZ_RUNNER_H
