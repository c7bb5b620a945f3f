#include "Dialect/HAL/HALOps.h"

namespace weir::hal {

static ParseResult parseFenceFlags(OpAsmParser &parser, IntegerAttr &flags) {
  SMLoc location = parser.getCurrentLocation();
  std::string name;
  if (parser.parseKeywordOrString(&name))
    return failure();
  if (name != "None" && name != "Reserved")
    return parser.emitError(location) << "unknown fence flag '" << name << "'";
  flags = parser.getBuilder().getI64IntegerAttr(name == "Reserved");
  return success();
}

static void printFenceFlags(OpAsmPrinter &printer, Operation *,
                            IntegerAttr flags) {
  printer << (flags.getInt() ? "Reserved" : "\"None\"");
}

} // namespace weir::hal

#define GET_OP_CLASSES
#include "Dialect/HAL/HALOps.cpp.inc"
