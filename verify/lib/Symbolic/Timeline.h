// What happens before what.
//
// A Time is a moment, made of earlier ones. Whether one moment comes after
// another depends on the branches taken, and never on how fast a device is. So
// covers() answers for all interleavings at once, with a condition on the data.
//
// A moment that a loop carries is a Head in the current trip and an Exit after
// the loop. Whether it covers another is a carried truth value, whose first and
// next values are covers() again. Induction settles it like any other value.

#ifndef WEIR_SYMBOLIC_TIMELINE_H
#define WEIR_SYMBOLIC_TIMELINE_H

#include "Symbolic/Term.h"

#include <deque>
#include <map>
#include <set>

namespace weir::prover {

struct TimeNode;
/// Null is the beginning, which every moment comes after.
using Time = TimeNode *;

struct Recurrence {
  Term carried;
  /// Its value in the next trip.
  Term next;
  /// The condition under which its loop has a trip, if that is known.
  Term hasTrips;
  /// For a condition under which one moment covers another: where the loop is
  /// reached, and where a trip runs. Elsewhere it may be anything.
  Term outerPath = nullptr, tripPath = nullptr;
};

/// One loop, as far as its moments need to know it.
struct LoopScope {
  unsigned depth;
  /// Where the loop is reached, and where a trip runs.
  Term outerPath, tripPath = nullptr;
  Term goesOn = nullptr, hasTrips = nullptr;
  /// The nodes from `firstHead` on are its own. Its heads lie before
  /// `afterHeads`, and its exits before `afterExits`.
  unsigned firstHead, afterHeads = 0, afterExits = 0;
  bool isClosed = false;
  unsigned carriedOrders = 0;
};

struct TimeNode {
  enum Form : uint8_t {
    /// Something that happens after `first`. It is submitted after `second`.
    Event,
    /// The later of `first` and `second`.
    Join,
    /// `first` where `condition` holds, and otherwise `second`.
    Select,
    /// `first` in a loop's first trip, and `second` of the trip before later.
    Head,
    /// `first`, in the trip in which its loop ends.
    Exit,
  };
  Form form;
  unsigned id;
  Time first = nullptr, second = nullptr;
  Term condition = nullptr;
  LoopScope *loop = nullptr;
  Operation *op = nullptr;
  /// For an event: how many loops are around it.
  unsigned loopDepth = 0;

  /// For an event that the outside decides: what both programs call it.
  Term outsideKey = nullptr;
  /// The end of an asynchronous callee, which comes by itself.
  bool isCompletion = false;
  /// For a fence, which may be waited for first: when it is signalled.
  Time signal = nullptr;
  bool isLinked = false;

  /// The host's moments form a tree, in which a node covers its ancestors.
  bool isHost = false;
  unsigned hostDepth = 0;
  Time hostParent = nullptr, hostJump = nullptr;
  /// The latest moment of the host that this one plainly covers.
  Time host = nullptr;
  /// A moment of the host, and one other moment, that cover this one.
  Time waitedAt = nullptr, witness = nullptr;

  bool isPortal() const { return form >= Head; }
  /// Whether both are heads, or both exits, of one loop.
  bool isSiblingOf(Time other) const {
    return isPortal() && form == other->form && loop == other->loop;
  }
};

class Timeline {
public:
  Timeline(Terms &terms, std::vector<Recurrence> &recurrences)
      : terms(terms), recurrences(recurrences) {}

  Time createEvent(Operation *op, Time after = nullptr, Time host = nullptr);
  Time join(Time a, Time b);
  Time select(Term condition, Time a, Time b);
  /// The moment of a host that was at `host`, and has waited for `time`.
  Time advanceHost(Time host, Time time, Operation *op);
  void signal(Time fence, Time when);

  LoopScope *openLoop(unsigned depth, Term outerPath);
  Time createHead(LoopScope *loop, Time initial, bool isHost);
  /// Once all heads have their `second`.
  void closeLoop(LoopScope *loop);
  /// `time` of the last trip. For the host, `entry` is where it met the loop.
  Time createExit(LoopScope *loop, Time time, std::optional<Time> entry = {});

  /// A condition under which `later` comes no sooner than `earlier`. It may
  /// miss an order, which is safe where one is being proved.
  Term covers(Time later, Time earlier) {
    return search(later, earlier, Order::Sure);
  }
  /// A condition that misses no such order. With `isDeclared`, only timepoints
  /// and fences count, and not where the host was when it submitted work.
  Term mayCover(Time later, Time earlier, bool isDeclared = false);
  /// Whether any links lead from `later` to `earlier`, whatever the conditions.
  bool mayReach(Time later, Time earlier) const;
  /// Calls `visit` for the moments that `time` links to.
  static void forEachLink(Time time, function_ref<void(Time)> visit);

  bool linksForward() const { return hasLateSignals; }
  /// The events that have an `outsideKey`.
  SmallVector<Time> outsideMoments;
  /// Whether a search gave up, and so may have missed an order.
  bool wasCutShort = false;
  /// If set, searches give up once it says so.
  std::function<bool()> isOutOfTime;

private:
  enum class Order : uint8_t { Sure, Possible, Declared };
  /// Moments in the order of their ids. Equal sets are one object.
  using TimeSet = const std::vector<Time> *;
  struct CarriedOrder {
    TimeSet later;
    Time earlier;
    Order order;
    Term carried;
  };

  Time create(TimeNode::Form form, Time first, Time second);
  void makeHost(Time time, Time parent);
  static bool isHostAncestor(Time ancestor, Time time);

  // Order.cpp
  bool plainlyCovers(Time later, Time earlier) const;
  Term search(Time later, Time earlier, Order order);
  Term coversParts(Time later, Time earlier);
  Term mayCoverParts(Time later, Time earlier, Order order);
  Time restrict(Time time, Term condition, bool holds, unsigned depth);
  bool isPlainlyUnreachable(Time later, Time earlier);
  bool mayReachSome(Time later, Time earlier) const;
  Term findPaths(Time later, Time earlier, Order order);
  TimeSet getSet(std::vector<Time> times);
  TimeSet getSureAncestors(Time time, unsigned boundary);
  Term crossLoop(Time portal, TimeSet later, Time earlier, Order order);
  void closeOrders(LoopScope *loop);

  Terms &terms;
  std::vector<Recurrence> &recurrences;
  std::deque<TimeNode> nodes;
  std::deque<LoopScope> loops;
  DenseMap<std::tuple<Term, Time, Time>, Time> compounds;
  /// Whether a fence has links to later nodes, and is linked to itself.
  bool hasLateSignals = false;

  unsigned searchDepth = 0, openLoops = 0;
  /// A moment that is asked about again and again, and all that it may reach.
  struct {
    Time time = nullptr;
    unsigned questions = 0;
    DenseSet<Time> reached;
  } frequent;
  std::array<DenseMap<std::pair<Time, Time>, Term>, 3> answers;
  std::set<std::vector<Time>> sets;
  DenseMap<std::pair<Time, unsigned>, TimeSet> ancestors;
  DenseMap<std::tuple<TimeSet, Time, unsigned>, Term> carriedOrders;
  DenseMap<LoopScope *, SmallVector<CarriedOrder, 0>> unclosedOrders;
};

/// The events that `time` is made of.
SmallVector<Time> getEvents(Time time);

} // namespace weir::prover

#endif // WEIR_SYMBOLIC_TIMELINE_H
