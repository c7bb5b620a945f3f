// The bytes of constant attributes.

#include "Simulator/Machine.h"

#include "Dialect/Stream/Stream.h"

#include "mlir/AsmParser/AsmParser.h"

namespace weir::sim {

/// Pieces end to end, of which none is empty.
using Parts = SmallVector<Piece, 0>;

uint64_t getElementSize(Type type) {
  unsigned width = getWidth(type);
  if (width == 1)
    return 1;
  return width >= 8 && llvm::isPowerOf2_32(width) ? width / 8 : 0;
}

/// What is between the brackets of `#util.NAME<...>`, if `value` is one.
static std::optional<StringRef> getUtilBody(Attribute value, StringRef name) {
  auto opaque = dyn_cast<OpaqueAttr>(value);
  StringRef text = opaque ? opaque.getAttrData() : "";
  if (opaque && opaque.getDialectNamespace() == "util" &&
      text.consume_front(name) && text.consume_front("<") &&
      text.consume_back(">"))
    return text;
  return std::nullopt;
}

/// The bytes that `value` repeats, if it holds any, out to `size`. The context
/// keeps those of an attribute for longer than any run.
static std::optional<Piece> getRepeats(Attribute value, uint64_t size) {
  auto borrow = [&](ArrayRef<uint8_t> unit) {
    return unit.empty() ? std::nullopt
                        : std::optional(Piece::borrowing(unit, size));
  };
  if (auto text = dyn_cast<StringAttr>(value))
    return borrow(llvm::arrayRefFromStringRef(text.getValue()));
  if (std::optional<StringRef> text = getUtilBody(value, "byte_pattern"))
    if (unsigned byte; !text->getAsInteger(0, byte))
      return Piece::owning(static_cast<uint8_t>(byte), size);
  auto dense = dyn_cast<DenseIntOrFPElementsAttr>(value);
  if (!dense || dense.empty())
    return std::nullopt;
  if (ArrayRef<char> raw = dense.getRawData();
      !dense.getElementType().isInteger(1))
    return borrow(llvm::arrayRefFromStringRef({raw.data(), raw.size()}));
  // MLIR packs these, while a device gives each a byte.
  if (dense.isSplat())
    return Piece::owning(uint8_t(dense.getSplatValue<bool>()), size);
  return Piece::owning(llvm::to_vector_of<uint8_t>(dense.getValues<bool>()),
                       size);
}

/// Parsing the name of a resource would declare it anew, under another name. So
/// each becomes `#util.dense_resource<KEY>`, which the parser keeps as text.
static std::string disguiseResources(StringRef parts) {
  std::string text;
  for (size_t at; (at = parts.find("dense_resource<")) != StringRef::npos;
       parts = parts.drop_front(at + 1)) {
    text += parts.take_front(at);
    // Those of a nested composite have been through here.
    text += StringRef(text).ends_with("#util.") ? "d" : "#util.d";
  }
  return text + parts.str();
}

static ArrayAttr parseParts(StringRef composite, MLIRContext *context) {
  if (!composite.contains('['))
    return {};
  StringRef parts = composite.split('[').second.rsplit(']').first.rtrim();
  parts.consume_back(",");
  ScopedDiagnosticHandler quiet(context, [](Diagnostic &) {});
  return dyn_cast_if_present<ArrayAttr>(
      parseAttribute("[" + disguiseResources(parts) + "]", context));
}

static uint64_t countBytes(ArrayRef<Piece> parts) {
  uint64_t size = 0;
  for (const Piece &part : parts)
    size = llvm::SaturatingAdd(size, part.length);
  return size;
}

/// The size of a value that is no composite, if it states one.
static std::optional<uint64_t> getSize(Attribute value) {
  if (auto text = dyn_cast<StringAttr>(value))
    return text.size();
  auto typed = dyn_cast<TypedAttr>(value);
  auto type = typed ? dyn_cast<ShapedType>(typed.getType()) : ShapedType();
  if (!type || !type.hasStaticShape())
    return std::nullopt;
  Type element = type.getElementType();
  if (uint64_t size = getElementSize(element))
    return getDenseSize(size, type.getShape());
  if (unsigned width = getWidth(element);
      (width == 2 || width == 4) && getUtilBody(value, "dense_resource"))
    return llvm::divideCeil(getDenseSize(1, type.getShape()), 8 / width);
  return std::nullopt;
}

/// False if some bytes of `value` are not known.
static bool appendParts(Attribute value, Parts &parts) {
  if (std::optional<StringRef> text = getUtilBody(value, "composite")) {
    ArrayAttr inner = parseParts(*text, value.getContext());
    return inner && llvm::all_of(inner, [&](Attribute part) {
             return appendParts(part, parts);
           });
  }
  std::optional<uint64_t> size = getSize(value);
  if (!size || !*size)
    return size.has_value();
  std::optional<Piece> piece = getRepeats(value, *size);
  // The pattern that `setContents` gives the same resource alone.
  if (std::optional<StringRef> key = getUtilBody(value, "dense_resource"))
    piece = Piece::ofPattern(
        hashResource(key->trim("\" "), cast<TypedAttr>(value).getType()), 0,
        *size);
  if (piece)
    parts.push_back(*piece);
  return piece.has_value();
}

/// All bytes of `value`, if they are known.
static std::optional<Parts> getParts(Attribute value) {
  Parts parts;
  if (!appendParts(value, parts) || countBytes(parts) >= kUnbounded)
    return std::nullopt;
  return parts;
}

static void setParameter(Machine &machine, Command &command,
                         stream::NamedParameterAttr parameter, uint64_t size) {
  StringAttr scope = parameter.getScope();
  command.subject = mix(machine.inputs.seed,
                        getParameterKey(hashOf(scope ? scope.getValue() : ""),
                                        hashOf(parameter.getKey().getValue())));
  DictionaryAttr config = parameter.getConfig();
  if (auto offset = config ? config.getAs<IntegerAttr>("offset") : nullptr)
    command.parts = {Piece::ofPattern(
        command.subject, offset.getValue().getLimitedValue() % kUnbounded,
        size)};
}

void setContents(Machine &machine, Command &command, Attribute value,
                 uint64_t size) {
  command.subject = machine.program.hashAttribute(value);
  command.signature = mix(command.signature, command.subject);
  auto opaque = dyn_cast<OpaqueAttr>(value);
  if (auto parameter = dyn_cast<stream::NamedParameterAttr>(value))
    setParameter(machine, command, parameter, size);
  else if (opaque && opaque.getAttrData() == "uninitialized")
    command.kind = Command::Discard;
  else if (getUtilBody(value, "composite"))
    command.parts = getParts(value).value_or(Parts());
  else if (std::optional<Piece> repeats = getRepeats(value, size))
    command.parts = {*repeats};
}

Datum getConstantBuffer(Machine &machine, Attribute value, Type type) {
  auto [entry, isNew] = machine.constantBuffers.try_emplace(value);
  Datum &buffer = entry->second;
  if (!isNew)
    return buffer;
  Hash hash = machine.program.hashAttribute(value);
  if (std::optional<Parts> parts = getParts(value)) {
    buffer = machine.allocate(countBytes(*parts));
    buffer.bits = APInt(64, hash | 1);
    buffer.storage->noteWrite(0, buffer.size, /*droppable=*/false);
    buffer.storage->contents.fill(0, buffer.size, *parts);
  } else {
    if (getUtilBody(value, "composite"))
      machine.giveUp("has no model for a part of this composite");
    buffer = machine.invent(type, mix(hash, 0));
    buffer.storage->contents.reset(hash);
  }
  buffer.storage->isReadOnly = true;
  return buffer;
}

} // namespace weir::sim
