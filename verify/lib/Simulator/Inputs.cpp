// Arguments, globals and answers of the outside: given, or from the seed.

#include "Simulator/Machine.h"

#include "Dialect/Stream/Stream.h"
#include "Dialect/Util/UtilOps.h"

namespace weir::sim {

static Hash getGlobalKey(StringRef name) { return mix(0x610, hashOf(name)); }

static std::optional<APInt> parseInteger(StringRef text, unsigned width) {
  if (text == "true" || text == "false")
    return APInt(64, text == "true").zextOrTrunc(width);
  bool isNegative = text.consume_front("-");
  unsigned radix = text.consume_front_insensitive("0x") ? 16 : 10;
  APInt value;
  if (text.getAsInteger(radix, value) || value.getActiveBits() > width)
    return std::nullopt;
  value = value.zextOrTrunc(width);
  if (isNegative && !value.isZero() && !(-value).isNegative())
    return std::nullopt;
  return isNegative ? -value : value;
}

static std::optional<APInt> parseScalar(StringRef text, Type type) {
  auto real = dyn_cast<FloatType>(type);
  if (!real || text.starts_with_insensitive("0x"))
    return parseInteger(text, getWidth(type));
  APFloat value(real.getFloatSemantics());
  if (llvm::errorToBool(
          value.convertFromString(text, APFloat::rmNearestTiesToEven)
              .takeError()))
    return std::nullopt;
  return value.bitcastToAPInt();
}

namespace {
struct GivenBytes {
  /// They repeat until there are `size` of them.
  SmallVector<uint8_t> bytes;
  uint64_t size = 0;
  /// If there is one, the bytes are all that the storage has.
  std::optional<View> view;
};
} // namespace

static std::optional<View> parseView(StringRef text, MLIRContext *context) {
  View view;
  for (uint64_t extent; !text.consumeInteger(10, extent);) {
    if (!text.consume_front("x"))
      return std::nullopt;
    view.shape.push_back(extent);
  }
  Builder builder(context);
  for (Type type : std::initializer_list<Type>{
           builder.getI1Type(), builder.getI8Type(), builder.getI16Type(),
           builder.getI32Type(), builder.getI64Type(), builder.getF16Type(),
           builder.getBF16Type(), builder.getF32Type(), builder.getF64Type()})
    if (formatv("{0}", type).str() == text)
      view.element = type;
  return view.element ? std::optional(view) : std::nullopt;
}

/// Takes `hex:00ff`, `2xi8=hex:00ff`, `2xi8=0,-1`, or `2xi8=7` for a splat.
static std::optional<GivenBytes> parseBytes(StringRef text,
                                            MLIRContext *context) {
  GivenBytes given;
  uint64_t size = 0;
  bool isSplat = false;
  if (text.contains('=')) {
    if (!(given.view = parseView(text.split('=').first, context)))
      return std::nullopt;
    text = text.split('=').second;
    size = getDenseSize(getElementSize(given.view->element), given.view->shape);
  }
  if (std::string bytes; text.consume_front("hex:")) {
    if (text.size() % 2 || !llvm::tryGetFromHex(text, bytes))
      return std::nullopt;
    given.bytes.assign(bytes.begin(), bytes.end());
  } else if (given.view && size < kUnbounded) {
    SmallVector<StringRef> elements;
    llvm::SplitString(text, elements, " ,[]");
    for (StringRef element : elements) {
      std::optional<APInt> bits = parseScalar(element, given.view->element);
      if (!bits)
        return std::nullopt;
      given.bytes.append(toBytes(*bits));
    }
    isSplat = elements.size() == 1;
  } else {
    return std::nullopt;
  }
  given.size = isSplat ? size : given.bytes.size();
  if (given.view && given.size != size)
    return std::nullopt;
  return given;
}

static std::string checkValue(StringRef text, Type type, const Twine &name) {
  if (text == "_" ||
      (isEvent(type)     ? text == "null"
       : isStorage(type) ? parseBytes(text, type.getContext()).has_value()
                         : parseScalar(text, type).has_value()))
    return "";
  return formatv("'{0}' is not a value for {1}, which has type {2}{3}", text,
                 name.str(), type,
                 isEvent(type) ? "; give 'null' or '_'"
                 : isStorage(type)
                     ? "; give bytes such as 'hex:00ff' or '2xi8=0,1', or '_'"
                     : "");
}

namespace {
/// One side of an alias.
struct Holder {
  Hash key = 0;
  Type type;
  bool isArgument = false;
};
} // namespace

static Holder findHolder(Program &program, StringRef name) {
  if (name.consume_front("@")) {
    auto found = program.globals.find(name);
    return {getGlobalKey(name),
            found == program.globals.end() ? Type() : found->second.type};
  }
  unsigned position;
  ArrayRef<Type> types = program.function.getArgumentTypes();
  if (name.getAsInteger(10, position) || position >= types.size())
    return {};
  return {getArgumentKey(position), types[position], /*isArgument=*/true};
}

static stream::Lifetime getLifetime(Type type) {
  auto resource = dyn_cast<stream::ResourceType>(type);
  return resource ? resource.getLifetime() : stream::Lifetime::External;
}

/// Fills `aliases`, in which an argument is always the end of its chain.
static std::string joinAliases(Program &program, const Inputs &inputs,
                               DenseMap<Hash, Hash> &aliases) {
  DenseSet<Hash> arguments;
  for (const auto &[left, right] : inputs.aliases) {
    Holder sides[] = {findHolder(program, left), findHolder(program, right)};
    for (auto [side, name] : llvm::zip(sides, std::array{&left, &right})) {
      if (!side.type || !isStorage(side.type))
        return formatv("'{0}' is neither the position of a storage argument "
                       "nor the @name of a storage global",
                       *name);
      if (!side.isArgument && program.isHidden(StringRef(*name).drop_front()))
        return *name + " is hidden, so it cannot be given an alias";
      if (side.isArgument)
        arguments.insert(side.key);
      while (Hash same = aliases.lookup(side.key))
        side.key = same;
    }
    if (getLifetime(sides[0].type) != getLifetime(sides[1].type))
      return formatv("{0} and {1} differ in lifetime, so they cannot alias",
                     left, right);
    if (sides[0].key == sides[1].key)
      continue;
    if (arguments.contains(sides[0].key))
      std::swap(sides[0], sides[1]);
    if (arguments.contains(sides[0].key))
      return formatv("{0}={1} would make two arguments alias", left, right);
    aliases[sides[0].key] = sides[1].key;
  }
  return "";
}

static std::string checkValues(Program &program, const Inputs &inputs) {
  ArrayRef<Type> types = program.function.getArgumentTypes();
  if (inputs.arguments.size() > types.size())
    return formatv("{0} arguments are given, but the function takes {1}",
                   inputs.arguments.size(), types.size());
  std::string error;
  for (auto [position, text] : llvm::enumerate(inputs.arguments))
    if (error.empty())
      error = checkValue(text, types[position], "argument " + Twine(position));
  for (const auto &[name, text] : inputs.globals)
    if (auto found = program.globals.find(name);
        error.empty() && found != program.globals.end())
      error = found->second.isHidden
                  ? "@" + name + " is hidden, so it cannot be given a value"
                  : checkValue(text, found->second.type, "@" + name);
  return error;
}

std::string checkInputs(FunctionOpInterface function, const Inputs &inputs) {
  Program program(function, inputs.hidesPrivateGlobals || inputs.earlierCalls);
  for (const auto &[name, text] : inputs.globals)
    if (!program.globals.contains(name))
      return "there is no global @" + name;
  DenseMap<Hash, Hash> aliases;
  std::string error = checkValues(program, inputs);
  return error.empty() ? joinAliases(program, inputs, aliases) : error;
}

std::vector<std::string> toFlags(const Inputs &inputs) {
  std::vector<std::string> flags = {"--seed=" + std::to_string(inputs.seed)};
  for (const std::string &argument : inputs.arguments)
    flags.push_back("--arg=" + argument);
  for (const auto &[name, value] : inputs.globals)
    flags.push_back("--global=" + name + "=" + value);
  for (const auto &[left, right] : inputs.aliases)
    flags.push_back("--alias=" + left + "=" + right);
  if (inputs.maxSteps != Inputs().maxSteps)
    flags.push_back("--max-steps=" + std::to_string(inputs.maxSteps));
  if (inputs.beforeTies == Ties::Value)
    flags.emplace_back("--before-ties=value");
  if (inputs.afterTies == Ties::Value)
    flags.emplace_back("--after-ties=value");
  if (inputs.runsInitializers)
    flags.emplace_back("--initialize");
  if (inputs.hidesPrivateGlobals)
    flags.emplace_back("--hide-private-globals");
  if (inputs.earlierCalls)
    flags.push_back("--earlier-calls=" + std::to_string(inputs.earlierCalls));
  if (inputs.memoryCap)
    flags.push_back("--weir-memory-cap=" + std::to_string(*inputs.memoryCap));
  if (inputs.prefersLargest)
    flags.emplace_back("--largest");
  return flags;
}

/// Small, so that loops are short and sizes fit in memory. The last 16 of every
/// 64 seeds also give numbers near common limits.
static APInt inventScalar(Type type, uint64_t seed, Hash key) {
  static constexpr uint8_t kSmall[] = {0, 0, 1, 1, 2, 2, 3,  3,
                                       4, 4, 5, 7, 8, 8, 16, 32};
  static constexpr uint16_t kLarge[] = {33,  63,  64,  65,  100,  127,
                                        128, 129, 256, 257, 1000, 1025};
  Hash hash = mix(seed, key);
  APInt small(64, seed % 64 >= 48 && hash >> 63
                      ? kLarge[hash % std::size(kLarge)]
                      : kSmall[hash % std::size(kSmall)]);
  if (auto real = dyn_cast<FloatType>(type)) {
    APFloat value(real.getFloatSemantics());
    value.convertFromAPInt(small, false, APFloat::rmNearestTiesToEven);
    return value.bitcastToAPInt();
  }
  if (type.isInteger(1))
    return APInt(1, hash >> 63);
  return (type.isIntOrIndex() ? small : APInt(64, hash | 1))
      .zextOrTrunc(getWidth(type));
}

Datum Machine::invent(Type type, Hash key) {
  Datum datum(inventScalar(type, inputs.seed, key));
  if (isStorage(type)) {
    datum.storage = getOutsideStorage(key);
    datum.storage->isReadOnly |=
        getLifetime(type) == stream::Lifetime::Constant &&
        !isa<util::InitializerOp>(program.function);
  } else if (isEvent(type)) {
    if (!device.sharedFences.contains(key))
      share(timeline.createFence(nullptr), key);
    datum.event = device.sharedFences.lookup(key);
  }
  return datum;
}

/// Replaces what the seed gave by `text`, which has been checked.
static void applyGiven(Machine &machine, Datum &datum, Type type,
                       StringRef text) {
  if (text == "_")
    return;
  if (isEvent(type)) {
    datum = Datum(APInt(64, 0));
  } else if (!isStorage(type)) {
    if (std::optional<APInt> bits = parseScalar(text, type))
      datum.bits = *bits;
  } else if (std::optional<GivenBytes> given =
                 parseBytes(text, type.getContext())) {
    uint64_t size = given->size;
    machine.extend(*datum.storage, size);
    datum.storage->contents.write(0, Piece::owning(given->bytes, size));
    if (!given->view)
      return;
    machine.stateSize(*datum.storage, size);
    machine.shapedStorage.insert(datum.storage);
    if (isa<hal::BufferViewType>(type))
      datum.view = &machine.views.emplace_back(*given->view);
  }
}

Data Machine::bindInputs() {
  std::string error = checkValues(program, inputs);
  // Values cannot alias.
  if (error.empty() && inputs.beforeTies == Ties::Reference)
    error = joinAliases(program, inputs, aliases);
  if (error.empty() && program.function.isExternal())
    error = "the function has no body";
  if (!error.empty()) {
    halt = {Halt::Unsupported, error, {}};
    return {};
  }

  Data arguments;
  for (auto [position, type] :
       llvm::enumerate(program.function.getArgumentTypes())) {
    Hash key = getArgumentKey(position);
    arguments.push_back(invent(type, key));
    const auto &largest = device.options.agreement->largest;
    if (auto found = largest.find(key); found != largest.end())
      arguments.back().bits = APInt(64, found->second)
                                  .truncUSat(std::min(getWidth(type), 64u))
                                  .zext(getWidth(type));
    if (isStorage(type))
      argumentStorage.push_back(
          getOutsideStorage(key, "argument " + Twine(position)));
    if (position < inputs.arguments.size())
      applyGiven(*this, arguments.back(), type, inputs.arguments[position]);
  }
  // Given bytes must be there before any alias of the global is used.
  for (const auto &[name, text] : inputs.globals)
    if (auto found = program.globals.find(name); found != program.globals.end())
      getGlobal(found->first, found->second.type);
  return arguments;
}

/// Passes rename, merge and inline hidden globals, so this must not depend on
/// the name, and must be what a constant op gives for the same attribute.
Datum Machine::getInitialState(const Global &global) {
  Attribute value = global.initialValue;
  unsigned width = getWidth(global.type);
  if (!value || isEvent(global.type)) {
    Datum zero(APInt(width, 0));
    zero.isUnset = isStorage(global.type);
    return zero;
  }
  if (isa<util::BufferType>(global.type))
    return getConstantBuffer(*this, value, global.type);
  if (isStorage(global.type)) {
    Datum datum = invent(global.type, getGlobalKey(global.name));
    datum.storage->contents.reset(program.hashAttribute(value));
    datum.storage->lentUntil = 0;
    return datum;
  }
  if (auto integer = dyn_cast<IntegerAttr>(value))
    return Datum(integer.getValue().sextOrTrunc(width));
  if (auto real = dyn_cast<FloatAttr>(value))
    return Datum(real.getValue().bitcastToAPInt().zextOrTrunc(width));
  return Datum(APInt(64, program.hashAttribute(value)).zextOrTrunc(width));
}

Datum &Machine::getGlobal(StringRef name, Type type) {
  auto [entry, isNew] = globals.try_emplace(name);
  Datum &datum = entry->second.datum;
  if (!isNew)
    return datum;
  entry->second.type = type;
  auto found = program.globals.find(name);
  const Global undeclared = {};
  const Global &global =
      found == program.globals.end() ? undeclared : found->second;
  if (global.isHidden)
    return datum = getInitialState(global);
  Hash key = getGlobalKey(name);
  if (global.isMutable && globalsVersion) {
    datum = invent(type, mix(globalsVersion, key));
    if (datum.storage)
      getOutsideStorage(datum.storage->key, "@" + name);
    return datum;
  }

  datum = invent(type, key);
  if (datum.storage)
    getOutsideStorage(key, "@" + name);
  // The outside held it from the start, however late it is first loaded.
  if (datum.event)
    datum.event->knownSince = 0;
  if (inputs.runsInitializers && (isEvent(type) || type.isIntOrIndexOrFloat()))
    datum = Datum(APInt(getWidth(type), 0));
  if (Attribute value = global.initialValue;
      value && (!global.isMutable || inputs.runsInitializers)) {
    if (auto integer = dyn_cast<IntegerAttr>(value))
      datum.bits = integer.getValue().sextOrTrunc(getWidth(type));
    else if (auto real = dyn_cast<FloatAttr>(value))
      datum.bits = real.getValue().bitcastToAPInt().zextOrTrunc(getWidth(type));
    else if (isa<stream::TimepointAttr>(value))
      datum.event = nullptr;
    else if (isa<util::BufferType>(type))
      datum = getConstantBuffer(*this, value, type);
    else if (!datum.storage && !datum.event)
      datum.bits = APInt(64, mix(key, program.hashAttribute(value)) | 1)
                       .zextOrTrunc(getWidth(type));
  }
  if (auto given = inputs.globals.find(name.str());
      given != inputs.globals.end())
    applyGiven(*this, datum, type, given->second);
  return datum;
}

} // namespace weir::sim
