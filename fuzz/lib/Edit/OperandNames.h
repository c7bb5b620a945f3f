// The names that the definitions of stream ops give their operands.

#ifndef WEIR_FUZZ_OPERANDNAMES_H
#define WEIR_FUZZ_OPERANDNAMES_H

#include "Support/MLIR.h"

namespace weir::fuzz {

/// Such as `target_offset`. Just `operand` for an op of another dialect.
std::string getOperandName(OpOperand &operand);

} // namespace weir::fuzz

#endif // WEIR_FUZZ_OPERANDNAMES_H
