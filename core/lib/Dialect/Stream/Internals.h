// Syntax and verification that several op families share.

#ifndef WEIR_DIALECT_STREAM_INTERNALS_H
#define WEIR_DIALECT_STREAM_INTERNALS_H

#include "Dialect/Common/Signatures.h"
#include "Dialect/Stream/Stream.h"

namespace weir::stream {

void addAsyncOps(StreamDialect &dialect);
void addCmdOps(StreamDialect &dialect);
void addExecutableOps(StreamDialect &dialect);
void addHostOps(StreamDialect &dialect);
void addParameterOps(StreamDialect &dialect);
void addResourceOps(StreamDialect &dialect);
void addTensorOps(StreamDialect &dialect);
void addTimepointOps(StreamDialect &dialect);

/// The `%target as` before the type of an in-place result. It may be left out.
ParseResult parseInPlace(OpAsmParser &parser, const Operand &target);
void printInPlace(OpAsmPrinter &printer, Operation *, Value target);

/// `@executable::@export`, or several of them in braces.
ParseResult parseEntryPoints(OpAsmParser &parser, ArrayAttr &entryPoints);
void printEntryPoints(OpAsmPrinter &printer, Operation *,
                      ArrayAttr entryPoints);

/// `%scope::%key[%offset]`, where the scope may be left out.
ParseResult parseParameter(OpAsmParser &parser, std::optional<Operand> &scope,
                           Operand &key, Operand &offset);
void printParameter(OpAsmPrinter &printer, Operation *, Value scope, Value key,
                    Value offset);

/// What follows the `[` of `[%offset to %end for %length]`. With no `ends`,
/// the `to` part is left out.
ParseResult parseRange(OpAsmParser &parser, OperandList &offsets,
                       OperandList *ends, OperandList &lengths);
void printRange(OpAsmPrinter &printer, Value offset, Value end, Value length);

/// `(%outer as %inner: type{%size}, ...)`
ParseResult parseCaptures(OpAsmParser &parser, OperandList &operands,
                          TypeList &types, OperandList &sizes,
                          SmallVectorImpl<OpAsmParser::Argument> &arguments);
void printCaptures(OpAsmPrinter &printer, ValueRange operands, ValueRange sizes,
                   Region &body);

/// Prints `count` entries between `brackets`, each on its own line.
void printLines(OpAsmPrinter &printer, StringRef brackets, size_t count,
                function_ref<void(unsigned)> printLine);

size_t countResources(TypeRange types);

/// Checks that each of `counts` is `expected`, the number of `what`.
LogicalResult verifyCounts(Operation *op, StringRef what, size_t expected,
                           ArrayRef<size_t> counts);
LogicalResult verifyCaptures(Operation *op, ValueRange operands,
                             ValueRange sizes, Region &body);
/// Checks the ties of an op whose tied results and operands must be resources.
LogicalResult verifyResourceTies(Operation *op, ArrayAttr ties,
                                 TypeRange operands, TypeRange results);
/// Checks a dispatch against those of its exports that are present. With
/// `bindings`, the exported function must take that many.
LogicalResult verifyEntryPoints(Operation *op, ArrayAttr entryPoints,
                                size_t workloadSize,
                                SymbolTableCollection &symbols,
                                std::optional<size_t> bindings = std::nullopt);

/// The effects of an op whose body sees `captures` as block arguments: what the
/// body does to anything that it did not allocate.
void getBodyEffects(Region &body, OperandRange captures, EffectList &effects);

} // namespace weir::stream

#endif // WEIR_DIALECT_STREAM_INTERNALS_H
