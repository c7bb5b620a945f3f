// Everything that a proof must show. regressions/rules has a wrong pair for
// each.

#ifndef WEIR_SYMBOLIC_CLAIM_H
#define WEIR_SYMBOLIC_CLAIM_H

#include "Support/MLIR.h"

namespace weir::prover {

enum class Claim : uint8_t {
  // What one program requires of its inputs.
  InRange,
  StatedSize,
  ApartFromItself,
  Assumption,
  Arithmetic,
  NoPoison,
  // What one program must get right by itself.
  Ordered,
  Allocated,
  NotFreed,
  FreedLast,
  NotConstant,
  SliceInterval,
  NoWaitCycle,
  Signalled,
  SignalledOnce,
  ReadyAtEnd,
  // What relates the two programs.
  SameValue,
  SameEvents,
  NoNewSharing,
  NoNewOwnership,
  KnownCall,
  SameDevice,
  ReadyAsEarly,
  KeepsOutsideWait,
  NoNewOutsideWait,
  OutsideStorageReady,
  LoopEnds,
};

struct ClaimInfo {
  enum Role : uint8_t {
    /// BEFORE's is assumed from where BEFORE reaches it. AFTER's is proved.
    Requirement,
    /// Never assumed. A fault of BEFORE excuses the same one in AFTER.
    Safety,
    Relation,
  };
  Role role;
  /// The kind of fault that a report would give.
  StringLiteral kind;
  StringLiteral failure;
};

const ClaimInfo &getInfo(Claim claim);

} // namespace weir::prover

#endif // WEIR_SYMBOLIC_CLAIM_H
