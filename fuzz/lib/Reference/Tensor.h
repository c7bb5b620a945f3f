// The numbers that go into and come out of a source program.

#ifndef WEIR_FUZZ_TENSOR_H
#define WEIR_FUZZ_TENSOR_H

#include "Support/MLIR.h"

namespace weir::fuzz {

using Shape = SmallVector<int64_t, 2>;
/// The bits of a number. None where nothing has written one.
using Element = std::optional<uint64_t>;

/// A scalar has no shape and one element.
struct Tensor {
  Type elementType;
  Shape shape;
  std::vector<Element> elements;
  bool isScalar = false;

  static Tensor makeScalar(Type type, Element bits) {
    return {type, {}, {bits}, /*isScalar=*/true};
  }
  bool isWritten() const { return !llvm::is_contained(elements, std::nullopt); }
};

using Tensors = std::vector<Tensor>;

/// Zero for a type that is no integer, index or float of up to 64 bits.
unsigned getBitWidth(Type type);

/// Nothing for an attribute that holds no numbers, or very many.
std::optional<Tensor> getTensor(Attribute value);

/// As iree-run-module takes it: `2x2xi32=1,2,3,4`, or `7`.
std::string toString(const Tensor &tensor);
/// With a space between two.
std::string toString(ArrayRef<Tensor> tensors);

/// Reads that form, or the one in which iree-run-module prints. A single
/// number stands for all elements.
std::optional<Tensor> parseTensor(StringRef text, Type type);

/// Floats need agree only in the six digits that iree-run-module prints.
bool looksSame(const Tensor &a, const Tensor &b);

} // namespace weir::fuzz

#endif // WEIR_FUZZ_TENSOR_H
