#include "Reference/Tensor.h"

#include "mlir/IR/TypeUtilities.h"
#include "llvm/Support/Format.h"

namespace weir::fuzz {

static constexpr int64_t kMaxElements = 1 << 20;

unsigned getBitWidth(Type type) {
  unsigned width = type.isIndex()        ? 64
                   : type.isIntOrFloat() ? type.getIntOrFloatBitWidth()
                                         : 0;
  return width <= 64 ? width : 0;
}

std::optional<Tensor> getTensor(Attribute value) {
  auto typed = dyn_cast_if_present<TypedAttr>(value);
  if (!typed || !getBitWidth(getElementTypeOrSelf(typed.getType())))
    return std::nullopt;
  if (auto integer = dyn_cast<IntegerAttr>(value))
    return Tensor::makeScalar(typed.getType(),
                              integer.getValue().getZExtValue());
  if (auto real = dyn_cast<FloatAttr>(value))
    return Tensor::makeScalar(typed.getType(),
                              real.getValue().bitcastToAPInt().getZExtValue());
  auto dense = dyn_cast<DenseIntOrFPElementsAttr>(value);
  if (!dense || dense.getNumElements() > kMaxElements)
    return std::nullopt;
  Tensor tensor{dense.getElementType(), Shape(dense.getType().getShape())};
  if (isa<FloatType>(tensor.elementType))
    for (const APFloat &real : dense.getValues<APFloat>())
      tensor.elements.emplace_back(real.bitcastToAPInt().getZExtValue());
  else
    for (const APInt &integer : dense.getValues<APInt>())
      tensor.elements.emplace_back(integer.getZExtValue());
  return tensor;
}

static double toDouble(FloatType type, uint64_t bits) {
  return FloatAttr::getValueAsDouble(
      APFloat(type.getFloatSemantics(), APInt(type.getWidth(), bits)));
}

std::string toString(const Tensor &tensor) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  for (int64_t extent : tensor.shape)
    stream << extent << 'x';
  if (!tensor.isScalar)
    stream << tensor.elementType << '=';
  unsigned width = getBitWidth(tensor.elementType);
  llvm::ListSeparator comma(",");
  for (Element bits : tensor.elements) {
    stream << comma;
    if (!bits)
      stream << '?';
    else if (auto real = dyn_cast<FloatType>(tensor.elementType))
      stream << llvm::format("%.9g", toDouble(real, *bits));
    else
      stream << (width == 1 ? *bits != 0 : llvm::SignExtend64(*bits, width));
  }
  return text;
}

std::string toString(ArrayRef<Tensor> tensors) {
  return llvm::join(
      llvm::map_range(tensors, [](const Tensor &one) { return toString(one); }),
      " ");
}

static Element parseElement(StringRef word, Type type) {
  if (auto real = dyn_cast<FloatType>(type)) {
    APFloat value(real.getFloatSemantics());
    if (!llvm::expectedToOptional(value.convertFromString(
            word.lower(), APFloat::rmNearestTiesToEven)))
      return std::nullopt;
    return value.bitcastToAPInt().getZExtValue();
  }
  int64_t value = 0;
  if (word.getAsInteger(10, value))
    return std::nullopt;
  return value & llvm::maskTrailingOnes<uint64_t>(getBitWidth(type));
}

std::optional<Tensor> parseTensor(StringRef text, Type type) {
  auto [head, numbers] =
      text.contains('=') ? text.split('=') : std::pair(StringRef(), text);
  Tensor tensor{getElementTypeOrSelf(type), {}, {}, !isa<ShapedType>(type)};
  int64_t count = 1;
  for (int64_t extent = 0; !head.consumeInteger(10, extent);
       head.consume_front("x")) {
    tensor.shape.push_back(extent);
    if (extent < 0 || extent > kMaxElements || (count *= extent) > kMaxElements)
      return std::nullopt;
  }
  SmallVector<StringRef> words;
  llvm::SplitString(numbers, words, " ,[]\r");
  if (!getBitWidth(tensor.elementType) ||
      (tensor.isScalar && !tensor.shape.empty()) ||
      (words.size() != 1 && std::ssize(words) != count))
    return std::nullopt;
  for (int64_t index = 0; index < count; ++index)
    tensor.elements.push_back(
        parseElement(words[index % words.size()], tensor.elementType));
  return tensor.isWritten() ? std::optional(tensor) : std::nullopt;
}

bool looksSame(const Tensor &a, const Tensor &b) {
  constexpr double kTolerance = 2e-5;
  auto real = dyn_cast<FloatType>(a.elementType);
  return a.shape == b.shape &&
         llvm::equal(a.elements, b.elements, [&](Element x, Element y) {
           if (!real || !x || !y || x == y)
             return x == y;
           double first = toDouble(real, *x), second = toDouble(real, *y);
           return (std::isnan(first) && std::isnan(second)) ||
                  std::abs(first - second) <=
                      kTolerance * std::min(std::abs(first), std::abs(second));
         });
}

} // namespace weir::fuzz
