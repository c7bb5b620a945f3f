#include "Semantics/Constants.h"
#include "Semantics/Parameters.h"

#include "mlir/AsmParser/AsmParser.h"
#include "mlir/IR/DialectResourceBlobManager.h"

namespace weir::prover {

/// Nothing for a type whose elements are not whole bytes in a row.
static std::optional<uint64_t> countBytes(Type type) {
  auto shaped = dyn_cast_if_present<ShapedType>(type);
  auto tensor = dyn_cast_if_present<RankedTensorType>(type);
  if (!shaped || !shaped.hasStaticShape() || (tensor && tensor.getEncoding()) ||
      !shaped.getElementType().isIntOrFloat() ||
      shaped.getElementTypeBitWidth() % 8)
    return std::nullopt;
  return shaped.getNumElements() * (shaped.getElementTypeBitWidth() / 8);
}

/// A resource without bytes is known by its name alone.
static Term nameResource(Terms &terms, StringRef name, Type type) {
  return terms.make(
      Kind::Apply, kBytes, {},
      terms.getName(("resource " + name).str(), type.getAsOpaquePointer()));
}

/// Takes what stands before the first comma that is in no brackets.
static StringRef takeListed(StringRef &list) {
  size_t end = 0;
  for (int depth = 0; end < list.size() && (depth || list[end] != ','); ++end)
    depth += StringRef("<[({").contains(list[end]) -
             StringRef(">])}").contains(list[end]);
  StringRef first = list.take_front(end).trim();
  list = list.substr(end + 1).trim();
  return first;
}

/// Reads the start of `#util.composite<Nxi8, [...]>`, which is kept as text.
static std::optional<std::pair<uint64_t, StringRef>>
readComposite(Attribute value) {
  auto opaque = dyn_cast<OpaqueAttr>(value);
  StringRef text = opaque ? opaque.getAttrData() : "";
  uint64_t size = 0;
  if (!opaque || opaque.getDialectNamespace() != "util" ||
      !text.consume_front("composite<") || text.consumeInteger(10, size) ||
      !text.consume_front("xi8, [") || !text.consume_back("]>"))
    return std::nullopt;
  return std::pair(size, text);
}

/// Null if a part has no model.
static Term layOut(Terms &terms, MLIRContext *context, uint64_t size,
                   StringRef parts) {
  ScopedDiagnosticHandler quiet(context, [](Diagnostic &) {});
  Term bytes = terms.unwritten();
  uint64_t offset = 0;
  while (!parts.empty()) {
    StringRef text = takeListed(parts);
    Type type = parseType(text.rsplit(" : ").second, context);
    // A tensor keeps each truth value in a byte.
    auto shaped = dyn_cast_if_present<ShapedType>(type);
    std::optional<uint64_t> length =
        countBytes(shaped && shaped.getElementType().isInteger(1)
                       ? shaped.clone(IntegerType::get(context, 8))
                       : type);
    if (!length)
      return nullptr;
    Term part = nullptr;
    // Parsing the name of a resource would declare it anew.
    if (text.consume_front("dense_resource<"))
      part = nameResource(terms, text.rsplit("> : ").first.trim('"'), type);
    else if (Attribute value = parseAttribute(text, context))
      part = getConstantBytes(terms, value, terms.index(*length));
    else
      return nullptr;
    bytes =
        terms.patch(bytes, {terms.index(offset), terms.index(*length)}, part);
    offset += *length;
  }
  return offset == size ? bytes : nullptr;
}

Term getConstantBytes(Terms &terms, Attribute value, Term size) {
  if (auto opaque = dyn_cast<OpaqueAttr>(value);
      opaque && opaque.getAttrData() == "uninitialized")
    return terms.unwritten();
  if (auto composite = readComposite(value))
    if (Term bytes = layOut(terms, value.getContext(), composite->first,
                            composite->second))
      return bytes;
  if (auto resource = dyn_cast<DenseResourceElementsAttr>(value);
      resource && !resource.getRawHandle().getBlob())
    return nameResource(terms, resource.getRawHandle().getKey(),
                        resource.getType());
  if (auto bits = dyn_cast<DenseIntElementsAttr>(value);
      bits && bits.getElementType().isInteger(1) && size->is(bits.size()))
    value = bits.mapValues(IntegerType::get(value.getContext(), 8),
                           [](const APInt &bit) { return bit.zext(8); });
  if (auto splat = dyn_cast<SplatElementsAttr>(value))
    if (std::optional<uint64_t> count = countBytes(splat.getType());
        count && size->is(*count) &&
        llvm::is_contained({8U, 16U, 32U, 64U},
                           splat.getType().getElementTypeBitWidth()))
      return terms.splat(getConstantScalar(
          terms, splat.getSplatValue<Attribute>(), splat.getElementType()));
  return terms.make(Kind::Apply, kBytes, {},
                    terms.getName("data", value.getAsOpaquePointer()));
}

Term getResourceBytes(Step &step, Attribute value, Term size) {
  auto parameter = dyn_cast<stream::NamedParameterAttr>(value);
  return parameter ? getNamedParameter(step, parameter, size)
                   : getConstantBytes(step.terms, value, size);
}

Term getConstantSize(Terms &terms, Attribute value) {
  if (auto text = dyn_cast<StringAttr>(value))
    return terms.index(text.size());
  if (auto composite = readComposite(value))
    return terms.index(composite->first);
  if (auto elements = dyn_cast<ElementsAttr>(value))
    if (std::optional<uint64_t> count = countBytes(elements.getType()))
      return terms.index(*count);
  return terms.make(Kind::Apply, kIndexWidth, {},
                    terms.getName("size of data", value.getAsOpaquePointer()));
}

} // namespace weir::prover
