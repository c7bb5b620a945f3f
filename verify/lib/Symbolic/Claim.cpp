#include "Symbolic/Claim.h"

namespace weir::prover {

const ClaimInfo &getInfo(Claim claim) {
  using enum ClaimInfo::Role;
  static constexpr ClaimInfo kInfos[] = {
      {Requirement, "bounds", "a range leaves its resource"},
      {Requirement, "bounds", "a stated size or end is wrong"},
      {Requirement, "race",
       "an op writes bytes that it also reaches another way"},
      {Requirement, "undefined", "an assumption is false"},
      {Requirement, "value", "a divisor, step or split point is not valid"},
      {Requirement, "value", "poison is used"},
      {Safety, "race", "nothing orders these two accesses"},
      {Safety, "lifetime", "storage is used before it is allocated"},
      {Safety, "lifetime", "storage is used after it is freed"},
      {Safety, "lifetime", "storage is freed while it may be in use"},
      {Safety, "lifetime", "a constant is written"},
      {Safety, "race", "a packed slice is in use outside its interval"},
      {Safety, "cycle", "a fence is waited for before it can be signalled"},
      {Safety, "cycle", "a fence is waited for and never signalled"},
      {Safety, "effect", "a fence is signalled twice"},
      {Safety, "race", "storage leaves with a write that nobody can wait for"},
      {Relation, "value", "a value can differ"},
      {Relation, "effect", "a sequence of effects can differ"},
      {Relation, "value", "a global shares storage that it did not share"},
      {Relation, "effect", "storage that was only borrowed is taken over"},
      {Relation, "effect", "a kernel runs on inputs that it did not get there"},
      {Relation, "placement", "work runs on the wrong device"},
      {Relation, "race", "storage that leaves is ready later than it was"},
      {Relation, "race", "a wait for the outside is lost"},
      {Relation, "effect", "a wait for the outside is new, or comes earlier"},
      {Relation, "race", "outside storage is used earlier than it was"},
      {Relation, "effect", "a loop may not end"},
  };
  static_assert(std::size(kInfos) == static_cast<size_t>(Claim::LoopEnds) + 1);
  return kInfos[static_cast<size_t>(claim)];
}

} // namespace weir::prover
