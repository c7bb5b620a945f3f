#include "Dialect/Stream/ParameterOps.h"
#include "Dialect/Stream/Internals.h"

namespace weir::stream {

namespace {
/// Parses the entries of a batch, which all repeat one scope and one resource.
struct BatchParser {
  OpAsmParser &parser;
  std::optional<Operand> &scope;
  OperandList &keys, &parameterOffsets;

  ParseResult parseEntries(function_ref<ParseResult()> parseEntry) {
    return failure(parser.parseLBrace() ||
                   parser.parseCommaSeparatedList(parseEntry) ||
                   parser.parseRBrace());
  }

  ParseResult parseKey() {
    std::optional<Operand> own;
    if (parseParameter(parser, own, keys.emplace_back(),
                       parameterOffsets.emplace_back()))
      return failure();
    if (keys.size() > 1 && (own.has_value() != scope.has_value() ||
                            (own && !isSameOperand(*own, *scope))))
      return parser.emitError(keys.back().location,
                              "all entries must have the same scope");
    scope = own;
    return success();
  }

  ParseResult parseResource(Operand &resource, Type &type, Operand &size,
                            OperandList &offsets, OperandList &lengths,
                            OperandList *ends) {
    Operand ownResource, ownSize;
    Type ownType;
    if (parser.parseOperand(ownResource) || parser.parseLSquare() ||
        parseRange(parser, offsets, ends, lengths) ||
        parser.parseColonType(ownType) || parser.parseLBrace() ||
        parser.parseOperand(ownSize) || parser.parseRBrace())
      return failure();
    if (offsets.size() > 1 &&
        (!isSameOperand(ownResource, resource) || ownType != type ||
         !isSameOperand(ownSize, size)))
      return parser.emitError(ownResource.location,
                              "all entries must have the same resource");
    std::tie(resource, type, size) = std::tie(ownResource, ownType, ownSize);
    return success();
  }
};
} // namespace

template <bool Gathers>
static ParseResult parseBatch(BatchParser batch, Operand &resource, Type &type,
                              Operand &size, OperandList &offsets,
                              OperandList &lengths, OperandList *ends) {
  return batch.parseEntries([&] {
    return failure(
        (Gathers && (batch.parseKey() || batch.parser.parseArrow())) ||
        batch.parseResource(resource, type, size, offsets, lengths, ends) ||
        (!Gathers && (batch.parser.parseArrow() || batch.parseKey())));
  });
}

template <bool Gathers>
static void
printBatch(OpAsmPrinter &printer, Operation *op, Value scope, ValueRange keys,
           ValueRange parameterOffsets, Value resource, Type type, Value size,
           ValueRange offsets, ValueRange lengths, ValueRange ends = {}) {
  printLines(printer, "{}", keys.size(), [&](unsigned i) {
    if (Gathers) {
      printParameter(printer, op, scope, keys[i], parameterOffsets[i]);
      printer << " -> ";
    }
    printer << resource;
    printRange(printer, offsets[i], ends.empty() ? Value() : ends[i],
               lengths[i]);
    printer << " : " << type << '{' << size << '}';
    if (!Gathers) {
      printer << " -> ";
      printParameter(printer, op, scope, keys[i], parameterOffsets[i]);
    }
  });
}

// The async ops pass a list of ends as the last argument. The cmd ops do not.
template <bool Gathers>
static constexpr auto kParseBatch =
    [](OpAsmParser &parser, std::optional<Operand> &scope, OperandList &keys,
       OperandList &parameterOffsets, Operand &resource, Type &type,
       Operand &size, OperandList &offsets, OperandList &lengths,
       auto &...ends) {
      OperandList *optionalEnds = nullptr;
      ((optionalEnds = &ends), ...);
      return parseBatch<Gathers>({parser, scope, keys, parameterOffsets},
                                 resource, type, size, offsets, lengths,
                                 optionalEnds);
    };
static constexpr auto parseGathered = kParseBatch<true>;
static constexpr auto parseScattered = kParseBatch<false>;
static void printGathered(auto &&...arguments) {
  printBatch<true>(arguments...);
}
static void printScattered(auto &&...arguments) {
  printBatch<false>(arguments...);
}

static ParseResult parseLoaded(OpAsmParser &parser,
                               std::optional<Operand> &scope, OperandList &keys,
                               OperandList &offsets, TypeList &types,
                               OperandList &sizes) {
  BatchParser batch{parser, scope, keys, offsets};
  return batch.parseEntries([&] {
    return failure(batch.parseKey() ||
                   parser.parseColonType(types.emplace_back()) ||
                   parseSizeOf(parser, types.back(), &sizes));
  });
}

static void printLoaded(OpAsmPrinter &printer, Operation *op, Value scope,
                        ValueRange keys, ValueRange offsets, TypeRange types,
                        ValueRange sizes) {
  printLines(printer, "{}", keys.size(), [&](unsigned i) {
    printParameter(printer, op, scope, keys[i], offsets[i]);
    printer << " : " << types[i] << '{' << sizes[i] << '}';
  });
}

static LogicalResult verifyBatch(Operation *op, ValueRange keys,
                                 auto... lists) {
  if (keys.empty())
    return op->emitOpError("needs at least one entry");
  return verifyCounts(op, "entries", keys.size(), {lists.size()...});
}

LogicalResult AsyncParameterGatherOp::verify() {
  return verifyBatch(*this, getSourceKeys(), getSourceOffsets(),
                     getTargetOffsets(), getTargetEnds(), getTargetLengths());
}

LogicalResult AsyncParameterScatterOp::verify() {
  return verifyBatch(*this, getTargetKeys(), getTargetOffsets(),
                     getSourceOffsets(), getSourceEnds(), getSourceLengths());
}

LogicalResult CmdParameterLoadOp::verify() {
  return verifyBatch(*this, getSourceKeys(), getSourceOffsets(), getResults(),
                     getResultSizes());
}

LogicalResult CmdParameterGatherOp::verify() {
  return verifyBatch(*this, getSourceKeys(), getSourceOffsets(),
                     getTargetOffsets(), getTargetLengths());
}

LogicalResult CmdParameterScatterOp::verify() {
  return verifyBatch(*this, getTargetKeys(), getTargetOffsets(),
                     getSourceOffsets(), getSourceLengths());
}

void addParameterOps(StreamDialect &dialect) {
  dialect.addFamily<
#define GET_OP_LIST
#include "Dialect/Stream/ParameterOps.cpp.inc"
      >();
}

} // namespace weir::stream

#define GET_OP_CLASSES
#include "Dialect/Stream/ParameterOps.cpp.inc"
