#include "Refinement/TwinMoments.h"

namespace weir::prover {

namespace {
/// Gives each moment and loop of BEFORE at most one twin in AFTER.
class Twins {
public:
  explicit Twins(const Induction &classes) : classes(classes) {}

  /// Pairs the two moments, and all that they link to. After a failure, the
  /// pairs are of no use.
  bool pair(Time wanted, Time actual) {
    SmallVector<std::pair<Time, Time>> pending = {{wanted, actual}};
    while (!pending.empty()) {
      auto [a, b] = pending.pop_back_val();
      if (!a || !b) {
        if (a != b)
          return false;
        continue;
      }
      auto [entry, isNew] = moments.try_emplace(a, b);
      if (entry->second != b || (isNew && !areAlike(a, b)))
        return false;
      if (isNew)
        pending.append({{a->first, b->first},
                        {a->second, b->second},
                        {a->signal, b->signal}});
    }
    return true;
  }

private:
  bool areAlike(Time a, Time b) {
    if (a->form != b->form)
      return false;
    if (a->form == TimeNode::Event)
      return a->loopDepth == b->loopDepth;
    if (a->form == TimeNode::Select)
      return classes.areEqual(a->condition, b->condition);
    return !a->isPortal() ||
           (loops.try_emplace(a->loop, b->loop).first->second == b->loop &&
            a->loop->depth == b->loop->depth &&
            classes.areEqual(a->loop->goesOn, b->loop->goesOn));
  }

  const Induction &classes;
  DenseMap<Time, Time> moments;
  DenseMap<LoopScope *, LoopScope *> loops;
};
} // namespace

bool areBuiltAlike(const Induction &classes, Deadline wanted, Deadline actual) {
  Twins ofWork(classes);
  if (!ofWork.pair(wanted.work, actual.work))
    return false;
  // AFTER may wait for more besides.
  SmallVector<Time, 3> candidates = {actual.time};
  if (actual.time && actual.time->form == TimeNode::Join)
    candidates.append({actual.time->first, actual.time->second});
  return llvm::any_of(candidates, [&](Time time) {
    return Twins(ofWork).pair(wanted.time, time);
  });
}

} // namespace weir::prover
