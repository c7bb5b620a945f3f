#ifndef WEIR_TRANSFORMS_SPECULATION_H
#define WEIR_TRANSFORMS_SPECULATION_H

#include "Support/MLIR.h"

namespace weir {

/// Whether `op` may run where it would not have. MLIR 22 says so of every
/// remainder and floor division, though they trap on a zero divisor.
inline bool canSpeculate(Operation *op) {
  auto checkDivisor = [](Operation *nested) {
    APInt divisor;
    bool isSafe =
        !isa<arith::RemSIOp, arith::RemUIOp, arith::FloorDivSIOp>(nested) ||
        (matchPattern(nested->getOperand(1), m_ConstantInt(&divisor)) &&
         !divisor.isZero() && !divisor.isAllOnes());
    return isSafe ? WalkResult::advance() : WalkResult::interrupt();
  };
  return isSpeculatable(op) && !op->walk(checkDivisor).wasInterrupted();
}

} // namespace weir

#endif // WEIR_TRANSFORMS_SPECULATION_H
