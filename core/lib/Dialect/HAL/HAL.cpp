#include "Dialect/Common/Opaque.h"
#include "Dialect/HAL/HALOps.h"

namespace weir::hal {

/// Parses an optional `, [0, 3]` into a mask of queues.
static ParseResult parseQueues(AsmParser &parser, int64_t &mask) {
  mask = kAnyQueue;
  if (parser.parseOptionalComma())
    return success();
  uint64_t bits = 0;
  auto parseQueue = [&]() -> ParseResult {
    SMLoc location = parser.getCurrentLocation();
    unsigned queue = 0;
    if (parser.parseInteger(queue))
      return failure();
    if (queue >= 64)
      return parser.emitError(location, "a queue number must be below 64");
    bits |= uint64_t{1} << queue;
    return success();
  };
  if (parser.parseCommaSeparatedList(AsmParser::Delimiter::Square, parseQueue))
    return failure();
  mask = static_cast<int64_t>(bits);
  return success();
}

static void printQueues(AsmPrinter &printer, int64_t mask) {
  if (mask == kAnyQueue)
    return;
  auto isSet = [&](unsigned queue) { return (mask >> queue) & 1; };
  printer << ", [";
  llvm::interleaveComma(llvm::make_filter_range(llvm::seq(64U), isSet),
                        printer);
  printer << "]";
}

} // namespace weir::hal

#include "Dialect/HAL/HAL.dialect.cpp.inc"
#define GET_TYPEDEF_CLASSES
#include "Dialect/HAL/HAL.typedef.cpp.inc"
#define GET_ATTRDEF_CLASSES
#include "Dialect/HAL/HAL.attrdef.cpp.inc"

namespace weir::hal {

void HALDialect::initialize() {
  addTypes<AllocatorType, BufferType, BufferViewType, CommandBufferType,
           DeviceType, ExecutableType, FenceType>();
  addAttributes<DeviceAffinityAttr, DevicePromiseAttr>();
  addOperations<
#define GET_OP_LIST
#include "Dialect/HAL/HALOps.cpp.inc"
      >();
  allowUnknownOperations();
  allowUnknownTypes();
}

Type HALDialect::parseType(DialectAsmParser &parser) const {
  return parseTypeOrKeep(*this, parser, generatedTypeParser);
}

void HALDialect::printType(Type type, DialectAsmPrinter &printer) const {
  (void)generatedTypePrinter(type, printer);
}

Attribute HALDialect::parseAttribute(DialectAsmParser &parser,
                                     Type type) const {
  return parseAttributeOrKeep(*this, parser, type, generatedAttributeParser);
}

void HALDialect::printAttribute(Attribute attribute,
                                DialectAsmPrinter &printer) const {
  (void)generatedAttributePrinter(attribute, printer);
}

} // namespace weir::hal
