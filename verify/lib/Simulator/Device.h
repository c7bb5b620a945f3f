// Carries out accesses to storage, and finds the races among them.
//
// The host turns each op into a command, with its scalars and references filled
// in. Only bytes are left for later. A command is checked against the last
// accesses to its bytes by the order that events guarantee, and not by the
// order of this run, so one interleaving shows a race if any does.

#ifndef WEIR_SIMULATOR_DEVICE_H
#define WEIR_SIMULATOR_DEVICE_H

#include "Simulator/Kernels.h"
#include "Simulator/Simulator.h"
#include "Simulator/Timeline.h"

namespace weir::sim {

/// A device and some of its queues. Device 0 is no placement.
struct Place {
  bool allows(Place other) const {
    return !device || (device == other.device && !(other.queues & ~queues));
  }
  bool operator==(const Place &) const = default;

  Hash device = 0;
  uint64_t queues = 0;
};

struct Write : Span {
  /// Whether the reference never uses the result, so that it may be dropped.
  bool droppable = false;
};

/// A group of commands within a wave.
struct Group {
  const Group *parent;
  unsigned depth;
  bool isSerial;
};

struct Command {
  enum Kind : uint8_t {
    Fill,
    Copy,
    Constant,
    Kernel,
    Collective,
    /// Leaves its bytes unwritten.
    Discard,
    Allocate,
    Free,
    /// Counts as an access, and changes no bytes.
    Touch,
    /// A host effect reads its operand, or overwrites it.
    Observe,
    Clobber
  };

  bool hasRun() const { return position != kNever; }
  Event *getEvent() const { return task ? task : mark; }
  bool isDroppable() const {
    return !writes.empty() && writes.front().droppable;
  }
  uint64_t countWrittenBytes() const;
  /// The second argument says whether the access is a write.
  void forEachAccess(function_ref<void(Span, bool)> visit) const;

  Kind kind = Touch;
  bool isDeviceWork = false;
  /// Whether an assert that it follows must stop it.
  bool isGuardedByAsserts = false;
  Operation *op = nullptr;
  /// Under value ties, it starts by copying each tied operand to new storage.
  SmallVector<std::pair<Span, Span>, 0> tiedCopies;
  /// For Kernel, all bindings. One that is only written has no storage here.
  SmallVector<Span, 2> reads;
  SmallVector<Write, 1> writes;
  /// For Fill, the bytes to repeat.
  SmallVector<uint8_t, 8> data;
  /// For Constant, the bytes, if they are known.
  SmallVector<Piece, 0> parts;
  /// For Collective, the channel. For Observe and Clobber, the operand's key.
  /// For Constant without parts, the pattern.
  Hash subject = 0;

  /// What it does, whatever its op, position, storage and device. The
  /// fingerprint adds the bytes that it read.
  Hash signature = 0, fingerprint = 0;
  /// Where it runs, and where a transformation may move it.
  Place place, allowed[2];
  /// Where a transfer puts its result.
  std::optional<Place> destination;
  /// How many host effects and commands came before its submission.
  size_t effectsBefore = 0, commandsBefore = 0;

  /// Commands that share a step are a wave.
  uint64_t step = 0;
  const Group *group = nullptr;
  /// The task that ran it. If there is none, the host did, at `hostClock`, and
  /// `mark` follows what it is declared to follow.
  Event *task = nullptr, *mark = nullptr;
  uint64_t hostClock = 0;
  /// What a callee that takes this operand waits for before it touches it.
  Event *cover = nullptr;
  /// For a copy of a barrier's result to new storage, that barrier.
  Event *sourceBarrier = nullptr;
  /// For a read by a callee, the fence until which it may go on.
  Event *lastsUntil = nullptr;

  /// Its place in the order of this run.
  size_t position = kNever;
  /// The commands whose bytes or loaded scalars it uses, if costs are wanted.
  SmallVector<const Command *, 0> sources;
};

/// One entry in the trace of host effects.
struct Effect {
  Operation *op = nullptr;
  /// Hashes of which effect it is, of its scalars, and of the bytes it read.
  Hash name = 0, scalars = 0, contents = 0;
  /// For each operand, a hash of its shape if the program exported it, and of
  /// its name if it is a fence that is not signalled. Otherwise 0.
  SmallVector<Hash, 0> handles;
  /// Its task if it is asynchronous, else a mark.
  Event *event = nullptr;
  bool isAssert = false, passes = false;
  /// Whether it reads an unwritten byte that the reference had written.
  bool readsUnwritten = false;
};

/// The outside writes a range until it signals a fence.
struct OutsideWrite {
  bool operator==(const OutsideWrite &) const = default;

  Hash fence;
  size_t sinceEffects;
  uint64_t offset, length;
  Operation *await;
};

struct Observation {
  uint64_t size = 0;
  Mask unwritten;
};

/// What a run of the reference reveals about the world around the function.
struct Contract {
  /// The fences that are the program's to signal.
  DenseSet<Hash> signalled;
  /// By the key of the storage.
  DenseMap<Hash, SmallVector<OutsideWrite, 1>> outsideWrites;
  /// What a host effect reads of each of its operands.
  DenseMap<Hash, Observation> observations;
  /// The operands of host effects that may arrive unfinished, behind a fence.
  DenseSet<Hash> fencedOperands;
};

/// What runs of the reference settle for themselves and for all other runs.
struct Agreement {
  KernelTable kernels;
  /// The true sizes of outside storage, by key.
  DenseMap<Hash, uint64_t> sizes;
  /// Set when a size is stated that was asked for, and guessed wrongly.
  bool hasMisjudgedSize = false;
  /// The arguments and extents that do not follow from the seed, by key.
  DenseMap<Hash, uint64_t> largest;
};

/// A fault of one run, after which the run goes on.
struct Hazard {
  Fault fault;
  /// The same for its counterpart in another run.
  Hash key;
  /// Whether a right transformation may then show other bytes.
  bool changesBytes;
};

/// Who signalled a fence that the outside knew by then, and when.
struct Signal {
  Operation *op;
  /// The hash of the trace at that point.
  Hash history;
  bool isByHost;
};

struct RunOptions {
  Interleaving interleaving = Interleaving::Early;
  bool isReference = false;
  /// Report each racing pair, and not just the first on any byte.
  bool findAllRaces = false;
  bool measure = false;
  bool tracksTransients = false;
  /// Null in the run that finds it out.
  const Contract *contract = nullptr;
  Agreement *agreement = nullptr;
  /// Chooses among the layouts of a `resource.pack`. In 0, no slices overlap.
  uint64_t layout = 0;
  Ties ties = Ties::Reference;
};

class Device {
public:
  Device(const RunOptions &options, const Inputs &inputs);
  Device(const Device &) = delete;

  void runOnHost(Command &command);
  /// Records a hazard, unless these ops have shown it already.
  void report(Cause cause, Hash key, bool changesBytes, Operation *first,
              Operation *second, function_ref<std::string()> getMessage);
  /// Visits the writes by the outside to `span`, each with its fence. That is
  /// null if this run does not know it.
  void
  forEachOutsideWrite(Span span, size_t effects,
                      function_ref<void(const OutsideWrite &, Event *)> visit);
  /// Adds to the work done, and asks for the time whenever that has grown.
  bool isOutOfTime(uint64_t work);

  const RunOptions options;
  Footprint footprint;
  Timeline timeline;
  std::deque<Command> commands;
  std::vector<Effect> trace;
  std::deque<Group> groups;
  std::vector<Hazard> hazards;
  /// The collectives of each channel, in the order in which they were issued.
  MapVector<Hash, std::vector<const Command *>> channels;
  /// The fences and timepoints that cross the function's boundary.
  MapVector<Hash, Event *> sharedFences;
  /// The tick at which each of those that a callee is given crossed it.
  DenseMap<Hash, uint64_t> sharedAt;
  MapVector<Hash, Signal> signals;
  Contract learned;

private:
  void runTask(Event &task);
  void shuffleWave(MutableArrayRef<Command *> wave);
  void run(Command &command);
  void moveBytes(Command &command);
  void observe(const Command &command);
  void issueCollective(Command &command);

  bool precedes(Event *event, const Command &command);
  bool precedes(const Command &first, const Command &second);
  bool precedes(const Command &command, Event *event);
  void recordAccess(Command &command, Span span, bool isWrite);
  void checkLifetime(const Command &command, Storage &storage, bool isWrite);
  void checkOrder(const Command &first, bool firstWrites, const Command &second,
                  bool secondWrites);

  const Inputs &inputs;
  Random random;
  size_t commandsRun = 0;
  uint64_t workSinceAsked = 0;
  bool hasTimedOut = false;
  DenseSet<Hash> reported;
};

/// The message for an access to storage that the outside is still writing.
std::string describeEarlyAccess(const Command &command, bool isWrite);

/// The figures that follow from the commands alone. `kept` outlives the run.
void measure(const Device &device, const DenseSet<Storage *> &kept, Cost &cost);

} // namespace weir::sim

#endif // WEIR_SIMULATOR_DEVICE_H
