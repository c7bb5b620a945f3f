// The ways in which a run goes wrong, or two runs differ.

#ifndef WEIR_SIMULATOR_FAULT_H
#define WEIR_SIMULATOR_FAULT_H

#include "Support/MLIR.h"

namespace weir::sim {

/// Grouped by kind. `getKind` relies on the order.
enum class Cause : uint8_t {
  // race
  UnorderedAccesses,
  OverlapWithinOp,
  OutsideStillWriting,
  UnfinishedStorage,
  // cycle
  Deadlock,
  EndlessInitializer,
  // value
  OtherValue,
  OtherSignature,
  NewSharing,
  UndefinedOperation,
  // effect
  LostEffect,
  AddedEffect,
  ReplacedEffect,
  OtherEffectArguments,
  OtherEffectBytes,
  WorkBeforeAssert,
  UnorderedCollectives,
  OtherCollectives,
  LostSignal,
  AddedSignal,
  MovedSignal,
  LostWait,
  AddedWait,
  OtherOwnership,
  // placement
  OtherDevice,
  OtherDestination,
  // bounds
  OutOfRange,
  WrongSize,
  WrongEnd,
  // lifetime
  NotYetAllocated,
  UsedAfterFree,
  FreedTwice,
  FreedStorageLeaves,
  LentStorageFreed,
  ConstantWritten,
  // undefined
  UnwrittenBytes,
  FalseAssumption,
  // memory
  OverCap,
};

/// The word that reports use for faults of this cause.
constexpr StringLiteral getKind(Cause cause) {
  using enum Cause;
  return cause >= OverCap           ? StringLiteral("memory")
         : cause >= UnwrittenBytes  ? StringLiteral("undefined")
         : cause >= NotYetAllocated ? StringLiteral("lifetime")
         : cause >= OutOfRange      ? StringLiteral("bounds")
         : cause >= OtherDevice     ? StringLiteral("placement")
         : cause >= LostEffect      ? StringLiteral("effect")
         : cause >= OtherValue      ? StringLiteral("value")
         : cause >= Deadlock        ? StringLiteral("cycle")
                                    : StringLiteral("race");
}

struct Fault {
  Fault(Cause cause, std::string message, ArrayRef<Operation *> involved = {})
      : cause(cause), kind(getKind(cause)), message(std::move(message)) {
    for (Operation *op : involved)
      if (op)
        ops.push_back(op);
  }

  Cause cause;
  /// Always `getKind(cause)`.
  std::string kind;
  std::string message;
  /// The ops involved. For a race: the earlier access, then the later one.
  SmallVector<Operation *> ops;
};

using Faults = std::vector<Fault>;

} // namespace weir::sim

#endif // WEIR_SIMULATOR_FAULT_H
