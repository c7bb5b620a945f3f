// A source program with all that it takes to run it. Its first comments say:
//
//   // flags: --iree-hal-target-device=local ...
//   // inputs: 4xi32=1,2,3,4 2
//   // results: 4xi32=2,4,6,8
//
// A later call of the same loaded module has `inputs 2` and `results 2`.

#ifndef WEIR_FUZZ_SOURCECASE_H
#define WEIR_FUZZ_SOURCECASE_H

#include "Pipeline/Launch.h"
#include "Reference/Evaluate.h"

namespace weir::fuzz {

Words splitWords(StringRef line);

struct SourceCase {
  static SourceCase parse(StringRef text);
  std::string toText() const;

  /// What iree-run-module needs for the devices and parameters of `flags`.
  Words getRunFlags() const;
  bool hasFences() const;

  /// Nothing if `inputs` do not suit the arguments of `entry`.
  std::optional<std::vector<Tensors>>
  getInputs(FunctionOpInterface entry) const;
  /// Sets `inputs`, and `results` to what `module` gives for them. If it gives
  /// none, leaves all as it is.
  Evaluation setCalls(ModuleOp module, ArrayRef<Tensors> calls);

  /// Those of iree-compile.
  Words flags;
  /// A line for each call.
  Words inputs, results;
  std::string program;
};

/// An index that is invented is less than this.
constexpr unsigned kIndexLimit = 4;

/// Small numbers that tell the elements apart. Nothing for a type that
/// iree-run-module does not take.
std::optional<Tensor> inventInput(Type type, uint64_t seed);
/// A seed below `kIndexLimit` is the value of each index.
std::optional<std::vector<Tensors>> inventCalls(FunctionOpInterface entry,
                                                size_t count, uint64_t seed);

/// A context that also has the tensor and linalg dialects. A compiler's dumps
/// need one without them, since they may be of a newer MLIR.
/// A context never frees what it has seen, so now and then it is a new one.
std::shared_ptr<MLIRContext> shareSourceContext();

/// Without the module around its ops, where that says nothing.
std::string printSource(ModuleOp module);

/// The value of a `// key: value` line among the first comments of `text`.
StringRef readField(StringRef text, StringRef key);

} // namespace weir::fuzz

#endif // WEIR_FUZZ_SOURCECASE_H
