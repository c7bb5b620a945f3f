// Lets a dialect that we know in part keep its other types and attributes as
// text.

#ifndef WEIR_DIALECT_OPAQUE_H
#define WEIR_DIALECT_OPAQUE_H

#include "Support/MLIR.h"

namespace weir {

/// After a bare `!hal.`, MLIR would take the next word of the file for the
/// name.
inline LogicalResult requireName(const Dialect &dialect,
                                 DialectAsmParser &parser) {
  StringRef name = parser.getFullSymbolSpec();
  if (!name.empty())
    return success();
  return parser.emitError(SMLoc::getFromPointer(name.data()))
         << "expected a name after '" << dialect.getNamespace() << ".'";
}

template <typename GeneratedParser>
Type parseTypeOrKeep(const Dialect &dialect, DialectAsmParser &parser,
                     GeneratedParser parseKnown) {
  if (failed(requireName(dialect, parser)))
    return {};
  StringRef mnemonic;
  Type type;
  if (parseKnown(parser, &mnemonic, type).has_value())
    return type;
  return OpaqueType::get(
      parser.getBuilder().getStringAttr(dialect.getNamespace()),
      parser.getFullSymbolSpec());
}

template <typename GeneratedParser>
Attribute parseAttributeOrKeep(const Dialect &dialect, DialectAsmParser &parser,
                               Type type, GeneratedParser parseKnown) {
  if (failed(requireName(dialect, parser)))
    return {};
  StringRef mnemonic;
  Attribute attribute;
  if (parseKnown(parser, &mnemonic, type, attribute).has_value())
    return attribute;
  Builder &builder = parser.getBuilder();
  return OpaqueAttr::get(builder.getStringAttr(dialect.getNamespace()),
                         parser.getFullSymbolSpec(),
                         type ? type : builder.getNoneType());
}

} // namespace weir

#endif // WEIR_DIALECT_OPAQUE_H
