// The bytes of constant attributes.

#include "Simulator/Machine.h"

#include "Dialect/Stream/Stream.h"

#include "mlir/AsmParser/AsmParser.h"

namespace weir::sim {

using Bytes = SmallVector<uint8_t, 8>;

static constexpr uint64_t kMostBytes = uint64_t(1) << 28;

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

static std::optional<Bytes> getBytes(Attribute value);

/// The bytes that `value` repeats. Empty if it does not hold them.
static Bytes getPeriod(Attribute value) {
  if (auto text = dyn_cast<StringAttr>(value))
    return Bytes(text.getValue().bytes());
  if (getUtilBody(value, "composite"))
    return getBytes(value).value_or(Bytes());
  if (std::optional<StringRef> text = getUtilBody(value, "byte_pattern"))
    if (unsigned byte; !text->getAsInteger(0, byte))
      return {static_cast<uint8_t>(byte)};
  auto dense = dyn_cast<DenseIntOrFPElementsAttr>(value);
  if (!dense)
    return {};
  if (!dense.getElementType().isInteger(1))
    return Bytes(dense.getRawData());
  // MLIR packs these, while a device gives each a byte.
  if (dense.isSplat())
    return {dense.getSplatValue<bool>()};
  return llvm::to_vector_of<uint8_t, 8>(dense.getValues<bool>());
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

/// The pattern that `setContents` gives the same resource alone.
static std::optional<Bytes> getResourceBytes(StringRef key, ShapedType type) {
  Type element = type.getElementType();
  uint64_t count = type.getNumElements(), width = getWidth(element);
  bool isPacked = width == 2 || width == 4;
  if (!isPacked && !getElementSize(element))
    return std::nullopt;
  uint64_t size =
      isPacked ? llvm::divideCeil(count, 8 / width)
               : llvm::SaturatingMultiply(count, getElementSize(element));
  if (size > kMostBytes)
    return std::nullopt;
  Bytes bytes(size);
  fillPattern(bytes, hashResource(key.trim("\" "), type));
  return bytes;
}

/// All bytes of `value`, if it holds them and they are not too many.
static std::optional<Bytes> getBytes(Attribute value) {
  if (std::optional<StringRef> text = getUtilBody(value, "composite")) {
    ArrayAttr parts = parseParts(*text, value.getContext());
    if (!parts)
      return std::nullopt;
    Bytes bytes;
    for (Attribute part : parts) {
      std::optional<Bytes> more = getBytes(part);
      if (!more || bytes.size() > kMostBytes)
        return std::nullopt;
      bytes.append(*more);
    }
    return bytes;
  }

  Bytes period = getPeriod(value);
  if (isa<StringAttr>(value))
    return period;
  auto typed = dyn_cast<TypedAttr>(value);
  auto type = typed ? dyn_cast<ShapedType>(typed.getType()) : ShapedType();
  if (!type || !type.hasStaticShape())
    return std::nullopt;
  if (std::optional<StringRef> key = getUtilBody(value, "dense_resource"))
    return getResourceBytes(*key, type);
  if (!getElementSize(type.getElementType()))
    return std::nullopt;
  uint64_t size = llvm::SaturatingMultiply<uint64_t>(
      type.getNumElements(), getElementSize(type.getElementType()));
  if (size > kMostBytes || (size && period.empty()))
    return std::nullopt;
  Bytes bytes(size);
  for (auto [position, byte] : llvm::enumerate(bytes))
    byte = period[position % period.size()];
  return bytes;
}

static void setParameter(Machine &machine, Command &command,
                         stream::NamedParameterAttr parameter, uint64_t size) {
  StringAttr scope = parameter.getScope();
  command.subject = mix(machine.inputs.seed,
                        getParameterKey(hashOf(scope ? scope.getValue() : ""),
                                        hashOf(parameter.getKey().getValue())));
  DictionaryAttr config = parameter.getConfig();
  if (auto offset = config ? config.getAs<IntegerAttr>("offset") : nullptr) {
    command.data.resize(size);
    fillPattern(command.data, command.subject,
                offset.getValue().getLimitedValue());
  }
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
  else
    command.data = getPeriod(value);
}

Datum getConstantBuffer(Machine &machine, Attribute value, Type type) {
  auto [entry, isNew] = machine.constantBuffers.try_emplace(value);
  Datum &buffer = entry->second;
  if (!isNew)
    return buffer;
  Hash hash = machine.program.hashAttribute(value);
  if (std::optional<Bytes> bytes = getBytes(value)) {
    buffer = machine.allocate(bytes->size());
    buffer.bits = APInt(64, hash | 1);
    buffer.storage->noteWrite(0, buffer.size, /*droppable=*/false);
    llvm::copy(ArrayRef(*bytes).take_front(buffer.size),
               buffer.getSpan().getBytes().begin());
  } else {
    if (getUtilBody(value, "composite"))
      machine.giveUp("has no model for a part of this composite");
    buffer = machine.invent(type, mix(hash, 0));
    buffer.storage->pattern = hash;
  }
  buffer.storage->isReadOnly = true;
  return buffer;
}

} // namespace weir::sim
