#include "Dialect/Stream/Internals.h"

#include "mlir/Dialect/Complex/IR/Complex.h"

#include "Dialect/Stream/Stream.dialect.cpp.inc"
#include "Dialect/Stream/Stream.enum.cpp.inc"
#define GET_TYPEDEF_CLASSES
#include "Dialect/Stream/Stream.typedef.cpp.inc"
#define GET_ATTRDEF_CLASSES
#include "Dialect/Stream/Stream.attrdef.cpp.inc"

namespace weir::stream {

namespace {
/// Gives aliases to the long attributes that are kept as text.
struct OpaqueAliases : OpAsmDialectInterface {
  using OpAsmDialectInterface::OpAsmDialectInterface;

  AliasResult getAlias(Attribute attribute, raw_ostream &name) const override {
    auto opaque = dyn_cast<OpaqueAttr>(attribute);
    if (opaque && opaque.getDialectNamespace() == "iree_encoding")
      name << "encoding";
    else if (opaque && opaque.getAttrData().starts_with("device.target<"))
      name << "device_target";
    else
      return AliasResult::NoAlias;
    return AliasResult::OverridableAlias;
  }
};
} // namespace

void StreamDialect::initialize() {
  addInterfaces<OpaqueAliases>();
  addTypes<
#define GET_TYPEDEF_LIST
#include "Dialect/Stream/Stream.typedef.cpp.inc"
      >();
  addAttributes<
#define GET_ATTRDEF_LIST
#include "Dialect/Stream/Stream.attrdef.cpp.inc"
      >();
  for (auto add :
       {addAsyncOps, addCmdOps, addExecutableOps, addHostOps, addParameterOps,
        addResourceOps, addTensorOps, addTimepointOps})
    add(*this);
}

Operation *StreamDialect::materializeConstant(OpBuilder &builder,
                                              Attribute value, Type type,
                                              Location location) {
  if (complex::ConstantOp::isBuildableWith(value, type))
    return complex::ConstantOp::create(builder, location, type,
                                       cast<ArrayAttr>(value));
  return arith::ConstantOp::materialize(builder, value, type, location);
}

Value getCompletion(Operation *op) {
  if (!isa_and_present<TimelineOpInterface>(op) || op->getNumResults() == 0)
    return {};
  Value last = op->getResults().back();
  return isa<TimepointType>(last.getType()) ? last : Value();
}

Value findSize(Value resource, ValueRange values, ValueRange sizes) {
  if (!isResource(resource) || values.empty())
    return {};
  // Regions have thousands of results, which need no search.
  if (auto result = dyn_cast<OpResult>(resource);
      result && values.size() == sizes.size() &&
      result.getResultNumber() < values.size() &&
      values[result.getResultNumber()] == resource)
    return sizes[result.getResultNumber()];
  unsigned position = 0;
  for (Value value : values) {
    if (value == resource)
      return sizes[position];
    position += isResource(value);
  }
  return {};
}

Type ResourceType::parse(AsmParser &parser) {
  std::optional<Lifetime> lifetime = Lifetime::Unknown;
  if (parser.parseLess())
    return {};
  if (parser.parseOptionalStar()) {
    SMLoc location = parser.getCurrentLocation();
    StringRef keyword;
    if (parser.parseKeyword(&keyword))
      return {};
    lifetime = symbolizeLifetime(keyword);
    if (!lifetime) {
      parser.emitError(location) << "unknown lifetime '" << keyword << "'";
      return {};
    }
  }
  return parser.parseGreater() ? Type() : get(parser.getContext(), *lifetime);
}

void ResourceType::print(AsmPrinter &printer) const {
  printer << '<'
          << (getLifetime() == Lifetime::Unknown
                  ? "*"
                  : stringifyLifetime(getLifetime()))
          << '>';
}

// IREE prints `<favor-debug>` and reads only `<"debug">`. Both are read here.
Attribute PartitioningConfigAttr::parse(AsmParser &parser, Type) {
  SMLoc location = parser.getCurrentLocation();
  std::string name;
  if (parser.parseLess() || parser.parseKeywordOrString(&name))
    return {};
  for (StringRef word; succeeded(parser.parseOptionalMinus());
       name += ("-" + word).str())
    if (parser.parseKeyword(&word))
      return {};
  StringRef spelling = name;
  spelling.consume_front("favor-");
  std::optional<Favor> favor = symbolizeFavor(spelling);
  if (!favor) {
    parser.emitError(location) << "unknown partitioning goal '" << name << "'";
    return {};
  }
  return parser.parseGreater() ? Attribute() : get(parser.getContext(), *favor);
}

void PartitioningConfigAttr::print(AsmPrinter &printer) const {
  printer << "<\"" << stringifyFavor(getFavor()) << "\">";
}

static constexpr std::array<StringLiteral, 6> kLimitNames = {
    "max_allocation_size", "min_buffer_offset_alignment",
    "max_buffer_range",    "min_buffer_range_alignment",
    "index_bits",          "alias_mutable_bindings"};

Attribute ResourceConfigAttr::parse(AsmParser &parser, Type) {
  std::array<int64_t, kLimitNames.size()> limits = {0, 0, 0, 0, 32, 0};
  bool isUnified = false;
  auto parseEntry = [&]() -> ParseResult {
    SMLoc location = parser.getCurrentLocation();
    StringRef key;
    if (parser.parseKeyword(&key) || parser.parseEqual())
      return failure();
    if (key == "memory_model") {
      isUnified = succeeded(parser.parseOptionalKeyword("Unified"));
      return failure(!isUnified && parser.parseKeyword("Discrete"));
    }
    size_t index = llvm::find(kLimitNames, key) - kLimitNames.begin();
    if (index == limits.size())
      return parser.emitError(location) << "unknown key '" << key << "'";
    return parser.parseInteger(limits[index]);
  };
  if (parser.parseLess() ||
      parser.parseCommaSeparatedList(AsmParser::Delimiter::Braces,
                                     parseEntry) ||
      parser.parseGreater())
    return {};
  return get(parser.getContext(), limits[0], limits[1], limits[2], limits[3],
             limits[4], limits[5] != 0, isUnified);
}

void ResourceConfigAttr::print(AsmPrinter &printer) const {
  std::array<int64_t, kLimitNames.size()> limits = {
      getMaxAllocationSize(), getMinBufferOffsetAlignment(),
      getMaxBufferRange(),    getMinBufferRangeAlignment(),
      getIndexBits(),         getAliasMutableBindings()};
  printer << "<{";
  for (auto [name, limit] : llvm::zip_equal(kLimitNames, limits))
    printer << name << " = " << limit << ", ";
  printer << "memory_model = " << (getUnifiedMemory() ? "Unified" : "Discrete")
          << "}>";
}

Attribute NamedParameterAttr::parse(AsmParser &parser, Type type) {
  Builder &builder = parser.getBuilder();
  StringAttr scope;
  DictionaryAttr config;
  std::string key;
  if (parser.parseLess() || parser.parseString(&key))
    return {};
  if (succeeded(parser.parseOptionalColon())) {
    scope = builder.getStringAttr(key);
    if (parser.parseColon() || parser.parseString(&key))
      return {};
  }
  if ((succeeded(parser.parseOptionalComma()) &&
       parser.parseAttribute(config)) ||
      parser.parseGreater())
    return {};
  return get(parser.getContext(), type ? type : builder.getNoneType(), scope,
             builder.getStringAttr(key), config);
}

void NamedParameterAttr::print(AsmPrinter &printer) const {
  printer << '<';
  if (getScope())
    printer << getScope() << "::";
  printer << getKey();
  if (getConfig())
    printer << ", " << getConfig();
  printer << '>';
}

} // namespace weir::stream
