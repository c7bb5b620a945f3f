// Values as bytes and as text.

#include "Simulator/Machine.h"

namespace weir::sim {

/// Longer storage prints as a hash.
static constexpr uint64_t kLongestPrinted = 32;

APInt canonicalize(const APInt &bits, Type type) {
  auto real = dyn_cast<FloatType>(type);
  if (!real || !APFloat(real.getFloatSemantics(), bits).isNaN())
    return bits;
  return APFloat::getQNaN(real.getFloatSemantics()).bitcastToAPInt();
}

SmallVector<uint8_t, 8> toBytes(const APInt &bits) {
  SmallVector<uint8_t, 8> bytes;
  for (unsigned at = 0, width = bits.getBitWidth(); at < width; at += 8)
    bytes.push_back(bits.extractBitsAsZExtValue(std::min(8u, width - at), at));
  return bytes;
}

APInt fromBytes(ArrayRef<uint8_t> bytes, unsigned width) {
  APInt bits(8 * bytes.size(), 0);
  for (auto [position, byte] : llvm::enumerate(bytes))
    bits.insertBits(byte, 8 * position, 8);
  return bits.zextOrTrunc(width);
}

SmallVector<uint8_t, 8> getConstantBytes(Attribute attribute) {
  if (auto text = dyn_cast<StringAttr>(attribute))
    return SmallVector<uint8_t, 8>(text.getValue().bytes());
  auto dense = dyn_cast<DenseIntOrFPElementsAttr>(attribute);
  if (!dense)
    return {};
  if (!dense.getElementType().isInteger(1))
    return SmallVector<uint8_t, 8>(dense.getRawData());
  // MLIR packs these, while a device gives each a byte.
  if (dense.isSplat())
    return {dense.getSplatValue<bool>()};
  return llvm::to_vector_of<uint8_t, 8>(dense.getValues<bool>());
}

static std::string printStorage(const Datum &datum) {
  uint64_t size = datum.isSized ? datum.size : datum.storage->extent;
  ArrayRef<uint8_t> bytes = datum.storage->getBytes(datum.offset, size);
  if (size > kLongestPrinted)
    return formatv("{0} bytes, hash {1:x-16}", size, hashOf(bytes));
  return formatv("{0} bytes{1}{2}", size, size ? ": " : "",
                 llvm::toHex(bytes, /*LowerCase=*/true));
}

std::string print(const Datum &datum, Type type) {
  if (datum.storage)
    return printStorage(datum);
  if (isEvent(type))
    return "reached";
  SmallString<32> text;
  if (auto real = dyn_cast<FloatType>(type)) {
    APFloat(real.getFloatSemantics(), datum.bits).toString(text);
  } else if (type.isIntOrIndex()) {
    datum.bits.toString(text, 10,
                        !type.isInteger(1) && !type.isUnsignedInteger());
  } else if (datum.bits.isZero() && !isa<ComplexType, VectorType>(type)) {
    text = "null";
  } else {
    datum.bits.toString(text, 16, /*Signed=*/false, /*formatAsCLiteral=*/true);
  }
  return std::string(text);
}

} // namespace weir::sim
