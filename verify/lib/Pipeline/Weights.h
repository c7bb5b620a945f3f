// Keeps weights out of dumps, where they would be gigabytes of text, and yet
// tells one weight from another.

#ifndef WEIR_PIPELINE_WEIGHTS_H
#define WEIR_PIPELINE_WEIGHTS_H

#include "Support/MLIR.h"

namespace weir {

constexpr StringLiteral kWeightName = "weir.weight";

/// Copies MLIR `bytecode`, with each large dense constant turned into a
/// `dense_resource` that has a name and no bytes. Equal constants get one name.
/// A large resource loses its bytes too.
/// Only the tables of attributes are read, so the module's dialects do not
/// matter.
llvm::Error writeWithoutWeights(StringRef bytecode, raw_ostream &stream);

/// The large constants of some bytecode, into which they point.
struct Weights {
  struct Resource {
    std::string name;
    uint32_t alignment;
    StringRef bytes;
  };
  /// By the numbers in their names.
  std::vector<StringRef> dense;
  std::vector<Resource> resources;
};

/// As above, for a module that is to be compiled on. A constant stays if passes
/// would rewrite its elements, as they do those that are no whole bytes.
llvm::Expected<Weights> takeWeights(StringRef bytecode, raw_ostream &stream);

/// Copies the `text` of a module that has come of that, with all weights back.
void writeWithWeights(StringRef text, const Weights &weights,
                      raw_ostream &stream);

/// MLIR's tools refuse bytecode with blobs unless they map its file into
/// memory. This pads the file, if need be, to a size at which they do.
llvm::Error makeMappable(const std::string &path);

/// A newer MLIR prints a byte for each element of a large constant of `i1`, and
/// ours reads a bit. Gives `text` in our form, or nothing if it has no such.
std::optional<std::string> packBooleans(StringRef text);

/// Names the constants that were printed as `__elided__` by their locations.
/// Gives whether the two modules then have the same ones. If not, a run cannot
/// tell whether two of them have equal bytes.
bool nameElidedWeights(ModuleOp before, ModuleOp after);

/// Whether `before` has a constant without bytes, of elements that are no whole
/// bytes, that `after` lacks. A pass that packs them gives it another name.
bool mayHaveRepackedWeights(ModuleOp before, ModuleOp after);

} // namespace weir

#endif // WEIR_PIPELINE_WEIGHTS_H
