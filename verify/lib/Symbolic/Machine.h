// The small machine in whose primitives every op has its meaning. It knows no
// op, and does not know which of the two programs it runs.
//
// It runs in program order, and an execute region runs where it is submitted.
// That is one of the possible runs. If no two conflicting accesses are
// unordered, which its obligations say, every other run gives the same results.

#ifndef WEIR_SYMBOLIC_MACHINE_H
#define WEIR_SYMBOLIC_MACHINE_H

#include "Symbolic/Hazards.h"
#include "Symbolic/Interface.h"
#include "Symbolic/Intervals.h"
#include "Symbolic/LoopFacts.h"
#include "Symbolic/Slab.h"
#include "Symbolic/Summary.h"

namespace weir::prover {

/// A range of a view, which has been required to lie within it.
struct Place {
  Ref view;
  /// In the view's cell.
  Range range;
};

/// A range that a kernel reaches.
struct Binding {
  Place place;
  bool reads, writes;
};

/// Code that cannot be seen: a callee without a body, or an unknown op.
struct Event {
  struct Operand {
    Sym sym;
    ValueType type;
    bool isWritten = false;
    /// For a moment of an asynchronous event: it starts after that.
    bool isWait = false;
  };
  uint64_t name;
  SmallVector<Operand> operands;
  /// Whether it may keep its operands, for later events to look at.
  bool keepsOperands = false;
  /// Whether it returns a timepoint or a fence.
  bool givesMoments = false;
  bool seesGlobals = false, isAsynchronous = false;
};

struct MachineOptions {
  /// Whether a tied result is a new value, and not a write in place.
  bool hasValueTies = false;
  /// Loops run up to this many trips, instead of by induction.
  std::optional<unsigned> unroll;
  /// In-place writes that nothing is meant to see, and whether they are left
  /// out.
  const DenseSet<Operation *> *needlessWrites = nullptr;
  bool dropsWrites = false;
  /// If set, scalars are folded on these, which may also learn from the run.
  Intervals *intervals = nullptr;
  bool teachesIntervals = false;
  /// See Strategy::keepsLogs.
  bool keepsLogs = false;
};

class Machine {
public:
  Machine(Terms &terms, Summary &summary, const Interface &interface,
          LoopGuesses &loopGuesses, MachineOptions options);

  ~Machine();

  Terms &terms;
  Summary &summary;
  Timeline &timeline;
  const MachineOptions options;

  /// The op that is running.
  struct Site {
    Operation *op = nullptr;
    /// Tells apart its runs, by the calls and unrolled trips around it.
    Origin context = 0;
    /// Whether its results are never used.
    bool isUnused = false;
    /// Whether the host itself does it, and whether it is at the cmd level.
    bool isOnHost = false, isCommand = false;
    Devices devices;
    /// Whether it is an event that blocks, and so keeps its place in the trace.
    bool isEvent = false;
  } site;
  void begin(Site next) {
    site = std::move(next);
    opStart = state.nextSerial();
    inputs = nullptr;
  }
  Origin getOrigin(uint64_t index = 0) const {
    return deriveOrigin(site.context, reinterpret_cast<uintptr_t>(site.op),
                        index);
  }

  /// Ends the run, since something has no model.
  void giveUp(StringRef why);
  bool hasStopped() {
    if (!memory.obstacle.empty())
      giveUp(memory.obstacle);
    return obstacleOp;
  }
  std::string obstacle;
  Operation *obstacleOp = nullptr;
  /// Whether a guess about a loop failed, so that the run must be made again.
  bool mustRetry = false;

  // Requirements (Machine.cpp).
  Term getReach() const;
  /// A term that has the value of `term` here, wherever BEFORE is defined.
  Term simplify(Term term);
  Term decide(Term condition) const { return state.decide(condition); }
  bool isChangedBy(function_ref<void()> body) {
    return state.isChangedBy(body);
  }
  void require(Claim claim, Term holds, Operation *other = nullptr);
  /// For what the runtime has checked before the program runs.
  void takeAsGiven(Term holds);
  void requireSize(const Ref &ref, Term stated);
  void requireLive(const Ref &ref) {
    require(Claim::NotFreed, terms.negate(ref.cell->get(kIsFreed)));
  }
  /// By the unknown size of lent storage: the size that every run states for
  /// it.
  DenseMap<Term, Term> statedSizes;

  // Storage (Storage.cpp).
  /// Unwritten storage. In a region, it is usable once that region has run.
  Ref allocate(Term size, unsigned lifetime, unsigned index = 0);
  /// Storage with given bytes, which is gone where `isThere` fails.
  Ref createConstant(Term content, Term size, Term isThere);
  bool isConstant(const Ref &ref) const;
  void makeConstant(const Ref &ref);
  void free(const Ref &ref);
  /// The function takes over storage that it had borrowed.
  void consume(const Ref &ref);
  /// Adds to the count of owners, and gives the old count.
  Term addOwners(const Ref &ref, int64_t change);
  /// That `range` lies within the first `size` bytes, or elements.
  void requireWithin(Term size, Range range);
  Place locate(const Ref &ref, Term size, Range range);
  Ref view(const Place &place);
  /// The storage that a tied result is written into.
  Ref tie(const Ref &ref, Term size, bool isValue, unsigned index = 0);
  /// `result` is `operand` with some bytes replaced by others. If that is an
  /// output buffer, it is meant to hold them.
  void noteUpdate(const Ref &result, const Ref &operand);
  /// `ref`, as the result of the op that has just written it.
  Ref markWritten(Ref ref);
  /// An output buffer must get the value that is made from it and exported.
  void noteExport(const Place &place);
  /// `ref`, as a value that has seen all writes so far.
  Ref renew(Ref ref);

  // Work (Work.cpp).
  /// The bytes of `place`, without an access.
  Term peek(const Place &place);
  Term observe(const Place &place) {
    return terms.window(peek(place), place.range.length);
  }
  /// `fingerprint` says what the op computes, and is how its counterpart in the
  /// other program is found.
  void read(const Place &place, Term fingerprint);
  void write(const Place &place, Term bytes, Term fingerprint);
  void recordWork(Work::Form form, Term fingerprint, Devices devices);
  /// For bytes that the host takes as it submits the current op.
  Term readAtSubmission(const Ref &ref);
  void fill(const Place &target, Term bytes);
  /// With `mayBeInPlace`, the two may be exactly one range.
  void copy(const Place &source, const Place &target,
            bool mayBeInPlace = false);
  /// Gives the call, of which its outputs are functions.
  Term runKernel(uint64_t name, ArrayRef<Term> scalars,
                 ArrayRef<Binding> bindings);
  void requireApart(const Place &written, const Place &other,
                    bool mayBeInPlace = false);
  /// Notes if `place` was overwritten after its value was made.
  void noteStaleRead(const Place &place);
  /// The same for all of a value that is passed on, if it is a view.
  void notePassedOn(const Sym &sym);
  /// State that is no storage, but that work reads and writes in order.
  enum Shared : uint8_t { kChannels, kParameters, kCalls };
  Term peekShared(Shared which) const;
  void accessShared(Shared which, Term fingerprint, bool writes);
  /// Puts the last event in the sequence of collectives too.
  void orderWithCollectives();

  // Packed storage (Slab.cpp).
  /// Gives the total size, and then the offset of each slice.
  SmallVector<Term> pack(uint64_t name, ArrayRef<Packing::Slice> slices);

  // Order (Synchronisation.cpp).
  bool isInRegion() const { return !actor.isHost; }
  bool isInWave() const { return !actor.waves.empty(); }
  /// Runs `body` as work that starts after `start`, and gives its end.
  Time submit(Time start, function_ref<void()> body);
  /// Runs `count` members in no order.
  void runWave(size_t count, function_ref<void(size_t)> runMember);
  /// The host waits. With `blocks`, so must all that it does afterwards.
  void wait(Time time, bool blocks);
  /// The moment at which the writes to `ref` so far are done.
  Time getReadyTime(const Ref &ref);
  /// The status of a wait for fences, which can fail.
  Term getWaitStatus(ArrayRef<Sym> awaited);
  Time createFence();
  /// The moment at which `fence` is reached.
  Time importFence(Time fence);
  void signal(Time fence, Time after, bool isByHost);

  // The outside (Boundary.cpp).
  Syms enter();
  void leave(ArrayRef<Sym> results);
  /// With `isImmutable`, the op promises that the global never changes.
  Sym loadGlobal(StringAttr name, bool isImmutable);
  void storeGlobal(StringAttr name, Sym value);
  /// Adds what unseen code learns from a value.
  void addObservation(const Sym &sym, ValueType type,
                      SmallVectorImpl<Term> &into);

  // Callees that are proved already (PureCalls.cpp).
  /// Null if the body of `function` is to be run.
  const PureCallee *lookUpCallee(Operation *function) const;
  /// Comes before `leave`. It speaks of this version alone.
  std::optional<PureCallee> findPureCallee(ArrayRef<Sym> results);
  Syms callPure(const PureCallee &callee, ArrayRef<Sym> arguments,
                ArrayRef<ValueType> resultTypes);

  // Asserts and unseen code (Events.cpp).
  /// Aborts unless `holds`, and then tells the caller `status`, if that is set.
  void check(uint64_t name, Term holds, Term status = nullptr);
  /// Gives the call, and when it is done if it is asynchronous.
  std::pair<Term, Time> runEvent(const Event &event);
  /// Later events may look at `ref`, which they know as `address`.
  void letKeep(const Ref &ref, Term address);
  /// A result of the event `call`, which is ready at `done`.
  Sym receive(ValueType type, Term call, unsigned index, Time done);

  // Control (Branches.cpp, Loops.cpp).
  Sym select(Term condition, const Sym &a, const Sym &b, uint64_t index = 0);
  using Arm = function_ref<Syms()>;
  Syms branch(Term condition, Arm onTrue, Arm onFalse);
  /// A loop is `test`, then out, or else `body` and round again.
  struct Loop {
    function_ref<Term(ArrayRef<Sym> head, Syms &passed)> test;
    function_ref<Syms(ArrayRef<Sym> passed)> body;
    /// For a loop that surely ends: the condition under which it has a trip.
    Term hasTrips = nullptr;
    /// Says which arguments are likely to be other storage in the next trip. It
    /// only saves attempts.
    function_ref<bool(size_t index)> seemsToChange;
  };
  Syms runLoop(const Loop &loop, ArrayRef<Sym> initial);
  /// Trips that are certain do not count against `trips`.
  Syms unroll(const Loop &loop, Syms head, unsigned trips);

private:
  friend class LoopRunner;

  struct Fence {
    Slot *isSignalled, *signalledAt;
    Term isWaitedFor, isHandedOut;
    unsigned scope, loopDepth;
    /// What the outside knows it as, if it does.
    Term key = nullptr;
    std::string name;
    /// The site of the handover at which the outside got it.
    Term handedAt = nullptr;
  };
  /// A loop whose body is running.
  struct OpenScope {
    LoopFacts &facts;
    unsigned start;
  };

  Time getHost() const { return host->value.time; }
  Time getNow() const { return actor.isHost ? getHost() : actor.time; }
  void addObligation(Obligation obligation);
  /// Null if there are none.
  Intervals *getIntervalsHere() const;
  /// Gives how many times kSizeLimit it is then below.
  uint64_t requireSmall(Term size);
  /// Whether `size` had been required to be small when `scope` was opened.
  bool wasSmallAt(Term size, unsigned scope) const;
  bool isStale(const Place &place);
  void takeOver(const Ref &ref);
  void noteNewStorage(const Ref &ref);
  SmallVector<Time, 0> getLoopCalls() const;
  /// Ends what holds only in the innermost scope, before that closes.
  void leaveScope();
  Time makePromise(Time after);
  void access(const Place &place, bool writes, Term fingerprint);
  void checkOrder(Cell *cell, Range range, bool writes, Term fingerprint,
                  Claim claim = Claim::Ordered);
  void noteOutsideAccess(const Place &place, bool writes, Term fingerprint,
                         bool isHandover);
  void noteLooseOrder(const Place &place, bool writes);
  void noteLoopWrite(Cell *cell, Range view);
  void noteBorrowedChange(Cell *cell, function_ref<Term()> getName);

  bool hasOnlyRead();
  bool isNewValue(const Ref &ref);

  void makeSlab(Cell *cell, const Packing &packing);
  Place locateSlice(const Ref &ref, Range range);
  /// Notes a use of each packed slice that `cell` may be.
  void touchSlices(Cell *cell);
  void touchSlice(Cell *cell);

  Term nameFences(Time time, unsigned depth);
  Fence &addFence(Time time, Origin origin);
  /// Notes that `time` may be waited for, if it is a fence.
  void noteFenceUse(Time time);
  void handOut(Time time, Term handover, Term key, const Twine &name);
  /// For the fences that were made in the innermost scope.
  void checkFencesOfScope();

  /// With `isGuard`, it is a moment that only says when some storage is
  /// written.
  Sym invent(ValueType type, ArrayRef<Term> key, const Twine &name,
             Origin origin, bool isGlobal, bool isLent, bool isGuard = false);
  void addToHandover(Handover &handover, const Twine &name, const Sym &sym,
                     ValueType type, bool isLent = false);
  void handOverGlobals(Handover &handover);
  void finishHandover(Handover handover);
  void sampleLoopCall(Time done, Origin origin);
  /// What OutsideAccess calls shared state, and the storage of callees.
  Term nameShared(Shared which) {
    return terms.apply("shared", kIndexWidth, terms.index(which));
  }
  Term nameForeign() { return terms.apply("foreign", kIndexWidth); }
  void markForeign(Cell *cell, Term address);
  void noteFencesPassedOn(const Event &event);
  void checkFencesPassedOn();
  void reassignGlobals(Term call);
  Sharing findSharing(ArrayRef<Sym> results);
  Term isNotOwn(const Cell *cell);
  /// What kHolder calls a global.
  Term nameHolder(StringAttr name) {
    return terms.index(interface.globals.find(name) -
                       interface.globals.begin() + 1);
  }
  void noteHeld(StringAttr name);
  /// What later calls can tell of a global.
  Sym showGlobal(StringAttr name);
  void protectIfValue(const Ref &ref);
  /// The address of `ref` where it is a buffer that a callee lent, or else 0.
  Term findCalleeBuffer(const Ref &ref);
  void observeGlobals(SmallVectorImpl<Term> &into);
  Term describeOverlaps(const Event &event);

  const Interface &interface;
  LoopGuesses &loopGuesses;
  State state;
  Memory memory;
  Hazards hazards;
  Actor actor;
  /// Storage that was made since this serial number is the current op's own.
  unsigned opStart = 0;
  /// The promises of what the current op has read.
  Time inputs = nullptr;

  /// The moment that the host is at, and what it has blocked on.
  Slot *host, *blocked;
  /// All events so far, as one term, and whether all asserts have passed.
  Slot *trace, *passed;
  /// What was done to the buffers that callees lent, and when it is finished.
  Slot *borrowedChanges, *borrowedWritten;
  std::array<CellRef, 3> shared;
  /// By the origin of each asynchronous call in a loop: the end of any one of
  /// its runs so far.
  MapVector<Origin, Slot *> loopCalls;
  DenseMap<StringAttr, Slot *> globals;
  struct Lent {
    std::string describe() const {
      return ref.cell->isArgument ? name : "the storage that " + name + " held";
    }

    std::string name;
    Ref ref;
    Term initial;
    /// For an argument: whether a tied copy of it was exported, and what it is
    /// then meant to end with.
    Slot *isExported = nullptr, *exported = nullptr;
    /// Only a global had it, so nobody sees what becomes of it.
    bool isExclusive = false;
  };
  std::vector<Lent> lent;
  bool hasTakenCalleeBuffer = false;
  /// Such a copy takes over what the caller knows of its operand.
  bool hasTiedCopy = false;
  /// Whether anything but an event uses the caller's storage.
  bool worksOnLentStorage = false;

  MapVector<Time, Fence> fences;
  /// The fences of the caller that calls were given.
  struct PassedFence {
    Operation *op;
    Time fence;
    bool isJoined;
  };
  SmallVector<PassedFence, 0> fencesPassedOn;
  /// The fences of the program's own whose scope is open.
  SmallVector<Time> ownFences;
  SmallVector<OpenScope> loops;
  /// By total size, and by the offset of each slice.
  DenseMap<Term, std::pair<const Packing *, unsigned>> packed;
  std::deque<Packing> packings;
  std::deque<Slab> slabs;
  DenseSet<std::pair<Term, Term>> required;
  /// The outermost scope that has required each to be small.
  DenseMap<Term, unsigned> smallSizes;
  /// The terms that are marked as sizes, each with the scope that requires it.
  SmallVector<std::pair<Term, unsigned>> alignedSizes;

  /// Whether reads may rest on `Terms::isKnownSize`.
  bool hasUsedKnownSize = false;

  /// The host without the plain awaits whose results have not been used yet.
  Time firmHost = nullptr;
  Operation *plainAwait = nullptr;
};

} // namespace weir::prover

#endif // WEIR_SYMBOLIC_MACHINE_H
