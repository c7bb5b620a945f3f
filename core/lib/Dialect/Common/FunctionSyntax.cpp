// The syntax of util.func, stream.async.func and stream.cmd.func.

#include "Dialect/Common/Signatures.h"

namespace weir {

using Argument = OpAsmParser::Argument;

static ParseResult parseAttributesInto(OpAsmParser &parser,
                                       SmallVectorImpl<Attribute> &list) {
  NamedAttrList attributes;
  if (parser.parseOptionalAttrDict(attributes))
    return failure();
  list.push_back(attributes.getDictionary(parser.getContext()));
  return success();
}

namespace {
struct ParsedSignature {
  SmallVector<Argument> arguments;
  SmallVector<Operand> names;
  SmallVector<Type> inputs, results;
  SmallVector<Attribute> inputAttrs, resultAttrs;
  SmallVector<int64_t> ties;

  ParseResult parseArgument(OpAsmParser &parser, FunctionStyle style);
  ParseResult parseResults(OpAsmParser &parser);
};
} // namespace

ParseResult ParsedSignature::parseArgument(OpAsmParser &parser,
                                           FunctionStyle style) {
  Argument argument;
  Operand unused;
  OptionalParseResult named =
      parser.parseOptionalOperand(argument.ssaName, false);
  if (named.has_value() && failed(*named))
    return failure();
  bool hasRange = style == FunctionStyle::Command &&
                  succeeded(parser.parseOptionalLSquare());
  if (hasRange && (parser.parseOperand(unused) || parser.parseKeyword("for") ||
                   parser.parseOperand(unused) || parser.parseRSquare()))
    return failure();
  if ((named.has_value() && parser.parseColon()) ||
      parser.parseType(argument.type) ||
      parseAttributesInto(parser, inputAttrs) ||
      parser.parseOptionalLocationSpecifier(argument.sourceLoc))
    return failure();
  if (named.has_value())
    arguments.push_back(argument);
  names.push_back(argument.ssaName);
  inputs.push_back(argument.type);
  if (hasRange) {
    inputs.append(2, parser.getBuilder().getIndexType());
    inputAttrs.append(2, parser.getBuilder().getDictionaryAttr({}));
  }
  return success();
}

ParseResult ParsedSignature::parseResults(OpAsmParser &parser) {
  auto parseType = [&] {
    return parseResultType(parser, names, inputs, results.emplace_back(),
                           ties.emplace_back());
  };
  if (parser.parseOptionalLParen()) {
    resultAttrs.push_back(parser.getBuilder().getDictionaryAttr({}));
    return parseType();
  }
  if (succeeded(parser.parseOptionalRParen()))
    return success();
  return failure(parser.parseCommaSeparatedList([&] {
    return failure(parseType() || parseAttributesInto(parser, resultAttrs));
  }) || parser.parseRParen());
}

ParseResult parseFunction(OpAsmParser &parser, OperationState &state,
                          FunctionStyle style) {
  Builder &builder = parser.getBuilder();
  if (StringAttr visibility = parseVisibility(parser))
    state.addAttribute("sym_visibility", visibility);
  StringAttr name;
  ParsedSignature signature;
  if (parser.parseSymbolName(name, "sym_name", state.attributes) ||
      parser.parseCommaSeparatedList(
          AsmParser::Delimiter::Paren,
          [&] { return signature.parseArgument(parser, style); }) ||
      (succeeded(parser.parseOptionalArrow()) &&
       signature.parseResults(parser)))
    return failure();

  state.addAttribute("function_type",
                     TypeAttr::get(builder.getFunctionType(signature.inputs,
                                                           signature.results)));
  if (!signature.ties.empty() && style != FunctionStyle::Command)
    state.addAttribute("tied_operands",
                       builder.getIndexArrayAttr(signature.ties));
  auto addList = [&](StringRef key, ArrayRef<Attribute> list) {
    if (llvm::any_of(list, [&](Attribute entry) {
          return style != FunctionStyle::Host ||
                 !cast<DictionaryAttr>(entry).empty();
        }))
      state.addAttribute(key, builder.getArrayAttr(list));
  };
  addList("arg_attrs", signature.inputAttrs);
  addList("res_attrs", signature.resultAttrs);
  if (parser.parseOptionalAttrDictWithKeyword(state.attributes))
    return failure();

  Region *body = state.addRegion();
  if (style != FunctionStyle::Host)
    return success();
  SMLoc location = parser.getCurrentLocation();
  OptionalParseResult parsed =
      parser.parseOptionalRegion(*body, signature.arguments);
  if (!parsed.has_value() || failed(*parsed))
    return failure(parsed.has_value());
  if (body->empty())
    return parser.emitError(location, "a function's body cannot be empty");
  return success();
}

static ArrayRef<NamedAttribute> getEntries(DictionaryAttr attributes) {
  return attributes ? attributes.getValue() : ArrayRef<NamedAttribute>();
}

static void printArguments(OpAsmPrinter &printer, FunctionOpInterface function,
                           FunctionStyle style) {
  ArrayRef<Type> types = function.getArgumentTypes();
  for (unsigned i = 0; i < types.size(); ++i) {
    printer << (i ? ", " : "");
    ArrayRef<NamedAttribute> attributes =
        getEntries(function.getArgAttrDict(i));
    if (!function.isExternal()) {
      printer.printRegionArgument(function.getArgument(i), attributes);
      continue;
    }
    Type type = types[i];
    printer << "%arg" << i;
    if (style == FunctionStyle::Command && isa<SizedTypeInterface>(type) &&
        i + 2 < types.size() && types[i + 1].isIndex() &&
        types[i + 2].isIndex()) {
      printer << "[%arg" << i + 1 << " for %arg" << i + 2 << ']';
      i += 2;
    }
    printer << ": " << type;
    printer.printOptionalAttrDict(attributes);
  }
}

static void printFunctionResults(OpAsmPrinter &printer,
                                 FunctionOpInterface function) {
  ArrayRef<Type> types = function.getResultTypes();
  if (types.empty())
    return;
  auto ties = function->getAttrOfType<ArrayAttr>("tied_operands");
  auto printOne = [&](unsigned i) {
    int64_t tie = getListedTie(ties, i);
    if (tie == kUntied || !function.isExternal()) {
      printResultType(printer, function.getArguments(), types[i], tie);
    } else {
      printer << "%arg" << tie;
      if (function.getArgumentTypes()[tie] != types[i])
        printer << " as " << types[i];
    }
    printer.printOptionalAttrDict(getEntries(function.getResultAttrDict(i)));
  };
  printer << " -> ";
  printOneOrList(printer, types.size(), printOne,
                 isa<FunctionType>(types[0]) ||
                     !getEntries(function.getResultAttrDict(0)).empty());
}

void printFunction(OpAsmPrinter &printer, FunctionOpInterface function,
                   FunctionStyle style) {
  auto visibility = function->getAttrOfType<StringAttr>("sym_visibility");
  printer << ' ' << (visibility ? visibility.getValue() : "public") << ' ';
  printer.printSymbolName(function.getName());
  printer << '(';
  printArguments(printer, function, style);
  printer << ')';
  printFunctionResults(printer, function);
  printer.printOptionalAttrDictWithKeyword(
      function->getAttrs(), {"sym_name", "sym_visibility", "function_type",
                             "tied_operands", "arg_attrs", "res_attrs"});
  if (function.isExternal())
    return;
  printer << ' ';
  printer.printRegion(function.getFunctionBody(),
                      /*printEntryBlockArgs=*/false);
}

} // namespace weir
