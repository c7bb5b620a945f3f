#include "Dialect/Common/Opaque.h"
#include "Dialect/Util/UtilOps.h"

#include "Dialect/Util/Util.dialect.cpp.inc"
#define GET_TYPEDEF_CLASSES
#include "Dialect/Util/Util.typedef.cpp.inc"
#define GET_ATTRDEF_CLASSES
#include "Dialect/Util/Util.attrdef.cpp.inc"

namespace weir::util {

void UtilDialect::initialize() {
  addTypes<BufferType, UnusedType>();
  addAttributes<IntAssumptionAttr>();
  addOperations<
#define GET_OP_LIST
#include "Dialect/Util/UtilOps.cpp.inc"
      >();
  allowUnknownOperations();
  allowUnknownTypes();
}

Type UtilDialect::parseType(DialectAsmParser &parser) const {
  return parseTypeOrKeep(*this, parser, generatedTypeParser);
}

void UtilDialect::printType(Type type, DialectAsmPrinter &printer) const {
  (void)generatedTypePrinter(type, printer);
}

Attribute UtilDialect::parseAttribute(DialectAsmParser &parser,
                                      Type type) const {
  return parseAttributeOrKeep(*this, parser, type, generatedAttributeParser);
}

void UtilDialect::printAttribute(Attribute attribute,
                                 DialectAsmPrinter &printer) const {
  (void)generatedAttributePrinter(attribute, printer);
}

} // namespace weir::util
