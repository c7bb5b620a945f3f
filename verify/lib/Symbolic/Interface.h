// What a function meets at its boundary. Both programs run against one.

#ifndef WEIR_SYMBOLIC_INTERFACE_H
#define WEIR_SYMBOLIC_INTERFACE_H

#include "Symbolic/PureCallee.h"
#include "Symbolic/Term.h"

namespace weir::prover {

/// How the machine holds a value of some type.
struct ValueType {
  enum Form : uint8_t { Scalar, Resource, Buffer, Timepoint, Fence };
  Form form;
  /// Of a scalar. One that is no bit-vector of up to 64 bits has a 64-bit name.
  unsigned width = kIndexWidth;
  bool hasExactBits = false;
  /// Of storage. Storage from outside of different lifetimes is distinct.
  unsigned lifetime = 0;
  bool isConstant = false;

  /// Of storage from the caller: a size that BEFORE states before anything else
  /// happens.
  std::optional<uint64_t> size;
  /// Of the storage of a global: nothing else refers to it between calls.
  bool isExclusive = false;

  bool isStorage() const { return form == Resource || form == Buffer; }
  bool isMoment() const { return form == Timepoint || form == Fence; }
};

struct GlobalInfo {
  ValueType type;
  bool isMutable;
  /// Whether either program stores to it.
  bool isStored = false;
  /// The bits of one that is immutable, and has them as its initial value.
  std::optional<uint64_t> value;
  /// A constant that only AFTER has.
  bool isAdded = false;
  /// For `@g__timepoint`, which IREE adds: the mutable storage `@g`.
  StringAttr guarded;
  /// If set, the globals with the size of its storage, and with the offset and
  /// the length of the range that is its value. They count only through it.
  SmallVector<StringAttr, 0> view;
  bool describesView = false;
};

inline std::string nameGlobal(StringAttr name) { return "@" + name.str(); }

struct Interface {
  SmallVector<ValueType> arguments, results;
  /// The globals that either function can reach.
  MapVector<StringAttr, GlobalInfo> globals;
  /// Those that are mutable or stored. Each assert looks at these alone, since
  /// a model has asserts and constants in every layer.
  MapVector<StringAttr, GlobalInfo> state;
  bool isInitializer = false;
  /// Whether BEFORE writes in place. If not, it says nothing of the storage
  /// that it is lent, and none of that storage overlaps.
  bool hasLentStorage = true;
  /// Whether either program counts owners, or places work on devices.
  bool countsOwners = false, hasDevices = false;
  /// Whether either program uses a fence, and whether a fence or a timepoint
  /// may go to the outside.
  bool hasFences = false, hasMoments = false;

  /// If set, the bodies of these are not run, and add nothing to the above.
  const PureCallees *pureCallees = nullptr;

  /// By the unknown size of outside storage: the size that BEFORE always
  /// states.
  DenseMap<Term, Term> sizes;
};

} // namespace weir::prover

#endif // WEIR_SYMBOLIC_INTERFACE_H
