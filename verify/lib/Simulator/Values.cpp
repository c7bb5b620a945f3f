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
  SmallVector<uint8_t, 8> bytes(llvm::divideCeil(bits.getBitWidth(), 8));
  llvm::StoreIntToMemory(bits, bytes.data(), bytes.size());
  return bytes;
}

APInt fromBytes(ArrayRef<uint8_t> bytes, unsigned width) {
  APInt bits(8 * bytes.size(), 0);
  if (!bytes.empty())
    llvm::LoadIntFromMemory(bits, bytes.data(), bytes.size());
  return bits.zextOrTrunc(width);
}

Hash View::hash() const {
  Hash hash = mix(getWidth(element), isa<FloatType>(element), element.isBF16(),
                  isa<ComplexType>(element), element.isUnsignedInteger());
  for (uint64_t extent : shape)
    hash = mix(hash, extent);
  return hash | 1;
}

/// Such as `2x2xi32=1 2 ? 4`, where the third element is unwritten.
static std::string printElements(Span span, const View &view) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  uint64_t width = getElementSize(view.element);
  uint64_t size = getDenseSize(width, view.shape);
  for (uint64_t extent : view.shape)
    stream << extent << 'x';
  stream << view.element << '=';
  for (uint64_t at = 0; at < size; at += width) {
    Span element = {span.storage, span.offset + at, width};
    if (at + width > span.length)
      return text + " ...";
    stream << (at ? " " : "")
           << (element.getUnwritten().empty()
                   ? print(Datum(fromBytes(element.read(),
                                           getWidth(view.element))),
                           view.element)
                   : "?");
  }
  return text;
}

static std::string printStorage(const Datum &datum, bool isWhole) {
  Span span = {datum.storage, datum.offset,
               datum.isSized ? datum.size : datum.storage->extent};
  isWhole &= span.length <= Footprint::kLimit;
  if (isWhole && datum.view && getElementSize(datum.view->element))
    return printElements(span, *datum.view);
  Mask unwritten = span.getUnwritten();
  if (span.length > kLongestPrinted && !isWhole)
    return formatv("{0} bytes, hash {1:x-16}", span.length,
                   unwritten.empty() ? span.hash()
                                     : span.hashOutside(unwritten));
  std::string digits = llvm::toHex(span.read(), /*LowerCase=*/true);
  for (Range range : unwritten)
    std::fill_n(&digits[2 * range.begin], 2 * (range.end - range.begin), '?');
  return formatv("{0} bytes{1}{2}", span.length, span.length ? ": " : "",
                 digits);
}

std::string print(const Datum &datum, Type type, bool isWhole) {
  if (datum.storage)
    return printStorage(datum, isWhole);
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
