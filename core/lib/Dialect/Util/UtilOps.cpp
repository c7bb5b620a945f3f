#include "Dialect/Util/UtilOps.h"
#include "Dialect/Common/Signatures.h"
#include "Support/NearbySymbols.h"

namespace weir::util {

ParseResult FuncOp::parse(OpAsmParser &parser, OperationState &state) {
  return parseFunction(parser, state, FunctionStyle::Host);
}

void FuncOp::print(OpAsmPrinter &printer) {
  printFunction(printer, *this, FunctionStyle::Host);
}

LogicalResult FuncOp::verify() {
  // IREE adds and drops results, and leaves the list as it was.
  ArrayAttr ties = getTiedOperandsAttr();
  return verifyListedTies(*this, ties, getArgumentTypes().size(),
                          ties ? ties.size() : 0);
}

ParseResult InitializerOp::parse(OpAsmParser &parser, OperationState &state) {
  state.getOrAddProperties<Properties>().function_type =
      TypeAttr::get(parser.getBuilder().getFunctionType({}, {}));
  return failure(parser.parseOptionalAttrDictWithKeyword(state.attributes) ||
                 parser.parseRegion(*state.addRegion()));
}

void InitializerOp::print(OpAsmPrinter &printer) {
  printer.printOptionalAttrDictWithKeyword((*this)->getAttrs(),
                                           {getFunctionTypeAttrName()});
  printer << ' ';
  printer.printRegion(getBody());
}

LogicalResult InitializerOp::verify() {
  if (getFunctionType().getNumInputs() || getFunctionType().getNumResults())
    return emitOpError("cannot have arguments or results");
  return success();
}

LogicalResult ReturnOp::verify() {
  auto function = cast<FunctionOpInterface>((*this)->getParentOp());
  if (!llvm::equal(getOperandTypes(), function.getResultTypes()))
    return emitOpError() << "returns (" << getOperandTypes()
                         << ") from a function that declares ("
                         << function.getResultTypes() << ")";
  return success();
}

LogicalResult CallOp::verify() {
  return verifyListedTies(*this, getTiedOperandsAttr(), getNumOperands(),
                          getNumResults());
}

// A function cut from a dump refers to symbols that are not there, so only a
// symbol that is present and does not fit is an error.
LogicalResult CallOp::verifySymbolUses(SymbolTableCollection &symbols) {
  Operation *callee = symbols.lookupNearestSymbolFrom(*this, getCalleeAttr());
  if (!callee)
    return success();
  auto function = dyn_cast<FunctionOpInterface>(callee);
  if (!function)
    return emitOpError() << getCalleeAttr() << " is not a function";
  if (!llvm::equal(getOperandTypes(), function.getArgumentTypes()) ||
      !llvm::equal(getResultTypes(), function.getResultTypes()))
    return emitOpError() << "does not match the type of its callee, "
                         << function.getFunctionType();
  return success();
}

static bool isFence(Value value) {
  return isa<FenceTypeInterface>(value.getType());
}

static bool declaresCoarseFences(CallOp call) {
  auto convention = call->getAttrOfType<OpaqueAttr>("hal.abi.convention");
  return convention &&
         convention.getAttrData() == "abi.convention<coarse_fences>";
}

/// IREE's calls of asynchronous imports have this form, and no attribute.
static bool isImportWithFences(CallOp call) {
  if (call.getNumOperands() < 2 ||
      !llvm::all_of(call.getArgs().take_back(2), isFence))
    return false;
  Operation *caller = call->getParentOfType<FunctionOpInterface>();
  auto callee = dyn_cast_if_present<FunctionOpInterface>(
      NearbySymbols(caller ? caller : call).lookup(call, call.getCalleeAttr()));
  return !callee || callee.isExternal();
}

Value CallOp::getSignalFence() {
  if (!declaresCoarseFences(*this))
    return isImportWithFences(*this) ? getArgs().back() : Value();
  for (Value result : getResults())
    if (isFence(result))
      return result;
  for (Value operand : llvm::reverse(getArgs()))
    if (isFence(operand))
      return operand;
  return {};
}

SmallVector<OpOperand *> CallOp::getWaitFences() {
  SmallVector<OpOperand *> fences;
  Value signal = getSignalFence();
  if (!signal)
    return fences;
  if (!declaresCoarseFences(*this))
    return {&(*this)->getOpOperand(getNumOperands() - 2)};
  for (OpOperand &operand : (*this)->getOpOperands())
    if (isFence(operand.get()))
      fences.push_back(&operand);
  if (signal.getDefiningOp() != *this)
    fences.pop_back();
  return fences;
}

/// Parses an optional `<key = value, ...>`, with `parseValue` for each key.
static ParseResult
parseNamedValues(OpAsmParser &parser,
                 function_ref<OptionalParseResult(StringRef)> parseValue) {
  return parser.parseCommaSeparatedList(
      AsmParser::Delimiter::OptionalLessGreater, [&]() -> ParseResult {
        SMLoc location = parser.getCurrentLocation();
        StringRef key;
        if (parser.parseKeyword(&key) || parser.parseEqual())
          return failure();
        OptionalParseResult result = parseValue(key);
        if (!result.has_value())
          return parser.emitError(location) << "unknown key '" << key << "'";
        return *result;
      });
}

ParseResult GlobalOp::parse(OpAsmParser &parser, OperationState &state) {
  Properties &properties = state.getOrAddProperties<Properties>();
  properties.sym_visibility = parseVisibility(parser);
  if (succeeded(parser.parseOptionalKeyword("mutable")))
    properties.is_mutable = parser.getBuilder().getUnitAttr();
  auto parsePolicy = [&](StringRef key) -> OptionalParseResult {
    if (key != "inlining_policy")
      return std::nullopt;
    return parser.parseAttribute(properties.inlining_policy);
  };
  Type type;
  if (parser.parseSymbolName(properties.sym_name) ||
      parseNamedValues(parser, parsePolicy) ||
      parser.parseOptionalAttrDict(state.attributes) ||
      (succeeded(parser.parseOptionalColon()) && parser.parseType(type)) ||
      (succeeded(parser.parseOptionalEqual()) &&
       parser.parseAttribute(properties.initial_value)))
    return failure();
  if (auto typed = dyn_cast_if_present<TypedAttr>(properties.initial_value);
      typed && !type)
    type = typed.getType();
  if (!type)
    return parser.emitError(parser.getNameLoc(),
                            "needs a type or a typed initial value");
  properties.type = TypeAttr::get(type);
  return success();
}

void GlobalOp::print(OpAsmPrinter &printer) {
  printer << ' ' << getSymVisibility().value_or("public")
          << (getIsMutable() ? " mutable " : " ");
  printer.printSymbolName(getSymName());
  if (Attribute policy = getInliningPolicyAttr())
    printer << " <inlining_policy = " << policy << '>';
  printer.printOptionalAttrDict((*this)->getRawDictionaryAttrs().getValue());
  auto typed = dyn_cast_if_present<TypedAttr>(getInitialValueAttr());
  if (!typed || typed.getType() != getType())
    printer << " : " << getType();
  if (Attribute value = getInitialValueAttr())
    printer << " = " << value;
}

ParseResult GlobalLoadOp::parse(OpAsmParser &parser, OperationState &state) {
  Properties &properties = state.getOrAddProperties<Properties>();
  if (succeeded(parser.parseOptionalKeyword("immutable")))
    properties.is_immutable = parser.getBuilder().getUnitAttr();
  return failure(parser.parseAttribute(properties.global) ||
                 parser.parseOptionalAttrDict(state.attributes) ||
                 parser.parseColonType(state.types.emplace_back()));
}

// A generated printer would intern a dictionary for each weight of a model.
void GlobalLoadOp::print(OpAsmPrinter &printer) {
  printer << (getIsImmutable() ? " immutable " : " ") << getGlobalAttr();
  printer.printOptionalAttrDict((*this)->getRawDictionaryAttrs().getValue());
  printer << " : " << getType();
}

static LogicalResult verifyGlobalAccess(Operation *op, FlatSymbolRefAttr name,
                                        Type type, bool assigns,
                                        SymbolTableCollection &symbols) {
  Operation *symbol = symbols.lookupNearestSymbolFrom(op, name);
  if (!symbol)
    return success();
  auto global = dyn_cast<GlobalOp>(symbol);
  if (!global)
    return op->emitOpError() << name << " is not a global";
  // Tensor globals may be accessed under any compatible shape.
  if (global.getType() != type && !isa<ShapedType>(type))
    return op->emitOpError() << "accesses " << name << " as " << type
                             << ", but it holds " << global.getType();
  auto function = op->getParentOfType<FuncOp>();
  if (assigns && !global.getIsMutable() && function && function.isPublic())
    return op->emitOpError() << "assigns " << name << ", which is not mutable";
  return success();
}

LogicalResult GlobalLoadOp::verifySymbolUses(SymbolTableCollection &symbols) {
  return verifyGlobalAccess(*this, getGlobalAttr(), getType(),
                            /*assigns=*/false, symbols);
}

void GlobalLoadOp::getEffects(EffectList &effects) {
  if (!getIsImmutable())
    effects.emplace_back(MemoryEffects::Read::get());
}

LogicalResult GlobalStoreOp::verifySymbolUses(SymbolTableCollection &symbols) {
  return verifyGlobalAccess(*this, getGlobalAttr(), getValue().getType(),
                            /*assigns=*/true, symbols);
}

LogicalResult AssumeIntOp::verify() {
  if (getValues().empty() || getAssumptions().size() != getValues().size())
    return emitOpError("needs operands, and a list of assumptions for each");
  return success();
}

static ParseResult parseAssumptions(OpAsmParser &parser, OperandList &values,
                                    ArrayAttr &assumptions) {
  SmallVector<Attribute> lists;
  auto parseValue = [&]() -> ParseResult {
    SmallVector<Attribute> list;
    auto parseOne = [&] {
      return failure(!list.emplace_back(IntAssumptionAttr::parse(parser, {})));
    };
    if (parser.parseOperand(values.emplace_back()) ||
        parser.parseCommaSeparatedList(AsmParser::Delimiter::OptionalSquare,
                                       parseOne) ||
        (list.empty() && failed(parseOne())))
      return failure();
    lists.push_back(parser.getBuilder().getArrayAttr(list));
    return success();
  };
  if (parser.parseCommaSeparatedList(parseValue))
    return failure();
  assumptions = parser.getBuilder().getArrayAttr(lists);
  return success();
}

static void printAssumptions(OpAsmPrinter &printer, Operation *,
                             ValueRange values, ArrayAttr assumptions) {
  llvm::interleaveComma(llvm::enumerate(values), printer, [&](auto entry) {
    auto list = cast<ArrayAttr>(assumptions[entry.index()]);
    printer << entry.value() << (list.size() > 1 ? "[" : "");
    llvm::interleaveComma(list.template getAsRange<IntAssumptionAttr>(),
                          printer,
                          [&](IntAssumptionAttr one) { one.print(printer); });
    printer << (list.size() > 1 ? "]" : list.empty() ? "<>" : "");
  });
}

static ParseResult parseBufferLayout(OpAsmParser &parser,
                                     IntegerAttr &alignment,
                                     StringAttr &mimeType) {
  return parseNamedValues(parser, [&](StringRef key) -> OptionalParseResult {
    if (key == "alignment")
      return parser.parseAttribute(alignment,
                                   parser.getBuilder().getIndexType());
    if (key == "mime_type")
      return parser.parseAttribute(mimeType);
    return std::nullopt;
  });
}

static void printBufferLayout(OpAsmPrinter &printer, Operation *,
                              IntegerAttr alignment, StringAttr mimeType) {
  if (!alignment && !mimeType)
    return;
  printer << " <";
  if (alignment)
    printer << "alignment = " << alignment.getInt() << (mimeType ? ", " : "");
  if (mimeType)
    printer << "mime_type = " << mimeType;
  printer << '>';
}

} // namespace weir::util

#define GET_OP_CLASSES
#include "Dialect/Util/UtilOps.cpp.inc"
