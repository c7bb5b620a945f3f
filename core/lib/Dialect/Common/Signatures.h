// The syntax of signatures, in which a resource type carries its size, as in
// `!stream.resource<*>{%size}`, and a tied result names its operand, as in
// `%operand{%size}` or `%operand as !stream.resource<external>{%size}`.

#ifndef WEIR_DIALECT_SIGNATURES_H
#define WEIR_DIALECT_SIGNATURES_H

#include "Dialect/Common/Interfaces.h"

namespace weir {

using Operand = OpAsmParser::UnresolvedOperand;
using OperandList = SmallVectorImpl<Operand>;
using TypeList = SmallVectorImpl<Type>;

inline bool isSameOperand(const Operand &a, const Operand &b) {
  return a.name == b.name && a.number == b.number;
}

/// Parses `{%size}` if `type` is a resource and `sizes` is not null.
ParseResult parseSizeOf(OpAsmParser &parser, Type type, OperandList *sizes);
/// Prints and drops the first of `sizes` if `type` is a resource.
void printSizeOf(OpAsmPrinter &printer, Type type, ValueRange &sizes);

/// One or more types, with commas.
ParseResult parseSizedTypes(OpAsmParser &parser, TypeList &types,
                            OperandList &sizes);
void printSizedTypes(OpAsmPrinter &printer, Operation *, TypeRange types,
                     ValueRange sizes);

/// One result: a type, `%operand` or `%operand as type`.
ParseResult parseResultType(OpAsmParser &parser, ArrayRef<Operand> operands,
                            TypeRange operandTypes, Type &type, int64_t &tie);
void printResultType(OpAsmPrinter &printer, ValueRange operands, Type type,
                     int64_t tie);

/// Parses one result, or a list of them in parentheses.
ParseResult parseOneOrList(OpAsmParser &parser,
                           function_ref<ParseResult()> parseOne);
void printOneOrList(OpAsmPrinter &printer, size_t count,
                    function_ref<void(unsigned)> printOne,
                    bool forceList = false);

/// What follows the arrow. `sizes` is null where types have no size.
ParseResult parseResults(OpAsmParser &parser, ArrayRef<Operand> operands,
                         TypeRange operandTypes, TypeList &types,
                         OperandList *sizes, ArrayAttr &ties);
void printResults(OpAsmPrinter &printer, ValueRange operands, TypeRange types,
                  ValueRange sizes, ArrayAttr ties);

/// `(operand types) -> results`, without and with sizes.
ParseResult parseTiedSignature(OpAsmParser &parser, ArrayRef<Operand> operands,
                               TypeList &operandTypes, TypeList &resultTypes,
                               ArrayAttr &ties);
void printTiedSignature(OpAsmPrinter &printer, Operation *op,
                        ValueRange operands, TypeRange operandTypes,
                        TypeRange resultTypes, ArrayAttr ties);
ParseResult parseSizedSignature(OpAsmParser &parser, ArrayRef<Operand> operands,
                                TypeList &operandTypes,
                                OperandList &operandSizes,
                                TypeList &resultTypes, OperandList &resultSizes,
                                ArrayAttr &ties);
void printSizedSignature(OpAsmPrinter &printer, Operation *,
                         ValueRange operands, TypeRange operandTypes,
                         ValueRange operandSizes, TypeRange resultTypes,
                         ValueRange resultSizes, ArrayAttr ties);

/// The attribute dictionary of a call-like op. A tie prints as an operand's
/// name, so where that operand repeats, `tied_operands` is spelled out too.
ParseResult parseAttrsWithTies(OpAsmParser &parser, NamedAttrList &attributes);
void printAttrsWithTies(OpAsmPrinter &printer, Operation *op,
                        DictionaryAttr attributes);
/// Whether a result is tied to a later use of a value that is passed twice.
bool hasAmbiguousTie(Operation *op);

/// An optional `public`, `private` or `nested`.
StringAttr parseVisibility(OpAsmParser &parser);

enum class FunctionStyle : uint8_t {
  /// util.func: may have a body.
  Host,
  /// stream.async.func: lists every argument's attributes, even empty ones.
  Async,
  /// stream.cmd.func: as Async, with `%resource[%offset for %length]`, untied.
  Command,
};
ParseResult parseFunction(OpAsmParser &parser, OperationState &state,
                          FunctionStyle style);
void printFunction(OpAsmPrinter &printer, FunctionOpInterface function,
                   FunctionStyle style);

} // namespace weir

#endif // WEIR_DIALECT_SIGNATURES_H
