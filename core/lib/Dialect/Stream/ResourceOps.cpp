#include "Dialect/Stream/ResourceOps.h"
#include "Dialect/Stream/Internals.h"

namespace weir::stream {

static ParseResult parseSlices(OpAsmParser &parser, ArrayAttr &intervals,
                               OperandList &sizes, TypeList &offsetTypes) {
  SmallVector<int64_t> bounds;
  if (parser.parseLBrace())
    return failure();
  while (succeeded(parser.parseOptionalLSquare())) {
    if (parser.parseInteger(bounds.emplace_back()) || parser.parseComma() ||
        parser.parseInteger(bounds.emplace_back()) || parser.parseRSquare() ||
        parser.parseEqual() || parser.parseOperand(sizes.emplace_back()))
      return failure();
    if (parser.parseOptionalComma())
      break;
  }
  intervals = parser.getBuilder().getIndexArrayAttr(bounds);
  offsetTypes.assign(sizes.size(), parser.getBuilder().getIndexType());
  return parser.parseRBrace();
}

static void printSlices(OpAsmPrinter &printer, Operation *, ArrayAttr intervals,
                        ValueRange sizes, TypeRange) {
  printLines(printer, "{}", sizes.size(), [&](unsigned i) {
    printer << '[' << cast<IntegerAttr>(intervals[2 * i]).getInt() << ", "
            << cast<IntegerAttr>(intervals[2 * i + 1]).getInt()
            << "] = " << sizes[i];
  });
}

LogicalResult ResourcePackOp::verify() {
  size_t slices = getDynamicSliceSizes().size();
  if (getLifetimeIntervals().size() != 2 * slices)
    return emitOpError("needs a start and an end for each slice");
  return verifyCounts(*this, "slices", slices, getPackedOffsets().size());
}

static ParseResult parseConstants(OpAsmParser &parser, TypeList &types,
                                  OperandList &sizes, ArrayAttr &values) {
  SmallVector<Attribute> list;
  if (parser.parseCommaSeparatedList([&] {
        return failure(parser.parseType(types.emplace_back()) ||
                       parseSizeOf(parser, types.back(), &sizes) ||
                       parser.parseEqual() ||
                       parser.parseAttribute(list.emplace_back()));
      }))
    return failure();
  values = parser.getBuilder().getArrayAttr(list);
  return success();
}

static void printConstants(OpAsmPrinter &printer, Operation *, TypeRange types,
                           ValueRange sizes, ArrayAttr values) {
  printLines(printer, "", types.size(), [&](unsigned i) {
    printer << types[i] << '{' << sizes[i] << "} = " << values[i];
  });
}

LogicalResult ResourceConstantsOp::verify() {
  if (getValues().empty())
    return emitOpError("needs at least one constant");
  return verifyCounts(*this, "constants", getValues().size(),
                      {getResults().size(), getResultSizes().size()});
}

void addResourceOps(StreamDialect &dialect) {
  dialect.addFamily<
#define GET_OP_LIST
#include "Dialect/Stream/ResourceOps.cpp.inc"
      >();
}

} // namespace weir::stream

#define GET_OP_CLASSES
#include "Dialect/Stream/ResourceOps.cpp.inc"
