// What happens before what.
//
// A Time is a moment, made of earlier ones. Whether one moment comes after
// another depends on the branches taken, and never on how fast a device is. So
// covers() answers for all interleavings at once, with a condition on the data.

#ifndef WEIR_PROVER_TIMELINE_H
#define WEIR_PROVER_TIMELINE_H

#include "Prover/Term.h"

#include <deque>

namespace weir::prover {

struct TimeNode;
/// Null is the beginning, which every moment comes after.
using Time = TimeNode *;

struct TimeNode {
  struct Link {
    Time earlier;
    /// Where the link holds. Null for everywhere.
    Term condition = nullptr;
    /// It holds only because the host had already waited for `earlier`.
    bool isHostOrder = false;
    /// One of several signals of a fence: it may hold the fence back, but the
    /// fence does not prove that it has happened.
    bool isWeak = false;
  };

  SmallVector<Link, 2> links;
  /// The op that ends at this moment, if any.
  Operation *op = nullptr;
  unsigned id = 0;
  /// No later node can be reached through the links, as far as they were known.
  unsigned newest = 0;
  /// Whether the host has waited for it on every path to the current point.
  bool isPast = false;

  /// A fence gains its links when it is signalled, maybe after others wait.
  bool isFence = false;
  /// For a moment that the outside world decides: a name for it that both
  /// programs share.
  std::string outsideName;
};

class Timeline {
public:
  explicit Timeline(Terms &terms) : terms(terms) {}

  Time create(Operation *op, ArrayRef<TimeNode::Link> links = {});
  Time join(Time a, Time b);
  Time select(Term condition, Time a, Time b);
  void link(Time time, TimeNode::Link link);

  /// The moment that the host is at.
  Time getHost() const { return host; }
  /// Blocks the host until `time`, at `op`.
  void wait(Time time, Operation *op);

  struct Snapshot {
    Time host;
    size_t marks;
  };
  Snapshot save() const { return {host, marked.size()}; }
  void restore(Snapshot snapshot);
  /// The moments that the host has waited for since then, on every path.
  ArrayRef<Time> getPastSince(Snapshot snapshot) const {
    return ArrayRef(marked).drop_front(snapshot.marks);
  }
  /// Goes on after a branch whose arms left the host at `a` and `b`.
  void mergeHost(Term condition, Time a, Time b);

  enum class Search : uint8_t {
    /// May miss an order, which is safe when one is being proved.
    Quick,
    /// Misses none.
    Exact,
    /// Exact, but only through timepoints and fences: not the host's waits.
    Declared,
  };
  /// The condition under which `later` comes no sooner than `earlier`.
  Term covers(Time later, Time earlier, Search search = Search::Quick);
  /// The same for `later` or the host, whichever is last.
  Term coversWithHost(Time later, Time earlier);

  /// The moments that `time` is made of by joins and selects alone.
  SmallVector<Time> getParts(Time time) const;

  unsigned getNextId() const { return nodes.size(); }

private:
  Terms &terms;
  std::deque<TimeNode> nodes;
  Time host = nullptr;
  std::vector<Time> marked;
};

} // namespace weir::prover

#endif // WEIR_PROVER_TIMELINE_H
