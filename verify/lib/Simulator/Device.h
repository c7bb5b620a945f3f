// Carries out accesses to storage, and finds the races among them.
//
// The host turns each op into a command, with its scalars and references filled
// in. Only bytes are left for later. A command is checked against the last
// accesses to its bytes by the order that events guarantee, and not by the
// order of this run, so one interleaving shows a race if any does.

#ifndef WEIR_SIMULATOR_DEVICE_H
#define WEIR_SIMULATOR_DEVICE_H

#include "Simulator/Simulator.h"
#include "Simulator/Storage.h"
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

struct Command {
  enum Kind : uint8_t {
    Fill,
    Copy,
    Constant,
    Kernel,
    Collective,
    /// Counts as an access, and changes no bytes.
    Touch,
    /// A host effect reads its operand, or overwrites it.
    Observe,
    Clobber
  };

  Kind kind = Touch;
  bool isDeviceWork = false;
  /// Whether an assert that it follows must stop it.
  bool isGuardedByAsserts = false;
  Operation *op = nullptr;
  SmallVector<Span, 2> reads;
  SmallVector<Write, 1> writes;
  /// For Fill, the bytes to repeat. For Constant, the bytes, if they are known.
  SmallVector<uint8_t, 8> data;
  /// For Collective, the channel. For Observe and Clobber, the operand's key.
  /// For Constant without data, the pattern.
  Hash subject = 0;

  /// What it does, whatever its position, storage and device. The fingerprint
  /// adds the bytes that it read.
  Hash signature = 0, fingerprint = 0;
  /// Where it runs, and where a transformation may move it.
  Place place, allowed[2];
  /// How many host effects came before its submission.
  size_t effectsBefore = 0;

  /// Commands that share a step are a wave.
  uint64_t step = 0;
  /// The task that ran it. If there is none, the host did, at `hostClock`.
  Event *task = nullptr;
  uint64_t hostClock = 0;
  /// What a callee that takes this operand waits for before it touches it.
  Event *cover = nullptr;

  /// Its place in the order of this run.
  size_t position = 0;
  /// The commands whose bytes or loaded scalars it uses, if costs are wanted.
  SmallVector<const Command *, 0> sources;
};

/// One entry in the trace of host effects.
struct Effect {
  Operation *op = nullptr;
  /// Hashes of which effect it is, of its scalars, and of the bytes it read.
  Hash name = 0, scalars = 0, contents = 0;
  bool isAssert = false, passes = false;
};

/// The outside writes a range until it signals a fence.
struct OutsideWrite {
  bool operator==(const OutsideWrite &) const = default;

  Hash fence;
  size_t sinceEffects;
  uint64_t offset, length;
  Operation *await;
};

/// What a run of the reference reveals about the world around the function.
struct Contract {
  /// The fences that are the program's to signal.
  DenseSet<Hash> signalled;
  /// By the key of the storage.
  DenseMap<Hash, SmallVector<OutsideWrite, 1>> outsideWrites;
  /// How many bytes of each of its operands a host effect reads.
  DenseMap<Hash, uint64_t> observedSizes;
  /// The operands of host effects that may arrive unfinished, behind a fence.
  DenseSet<Hash> fencedOperands;
};

struct Race {
  Fault fault;
  /// Of the two signatures, in either order.
  Hash key;
  /// Whether the bytes that some op sees depend on who wins.
  bool changesBytes;
};

struct RunOptions {
  Interleaving interleaving = Interleaving::Early;
  bool isReference = false;
  /// Report each racing pair, and not just the first on any byte.
  bool findAllRaces = false;
  bool measure = false;
  /// Null in the run that finds it out.
  const Contract *contract = nullptr;
};

class Device {
public:
  Device(const RunOptions &options, Hash seed);
  Device(const Device &) = delete;

  void runOnHost(Command &command);
  /// Whether `command`, which has run, precedes `event` in every run.
  bool precedes(const Command &command, Event *event);
  /// The writes by the outside to `span` that `isOver` does not accept.
  void forEachOutsideWrite(Span span, size_t effects,
                           function_ref<bool(Event *)> isOver,
                           function_ref<void(const OutsideWrite &)> visit);

  const RunOptions options;
  Timeline timeline;
  std::deque<Command> commands;
  std::vector<Effect> trace;
  std::vector<Race> races;
  /// The collectives of each channel, in the order in which they were issued.
  MapVector<Hash, std::vector<const Command *>> channels;
  /// The fences and timepoints that cross the function's boundary.
  MapVector<Hash, Event *> sharedFences;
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
  void recordAccess(Command &command, Span span, bool isWrite);
  void checkOrder(const Command &first, bool firstWrites, const Command &second,
                  bool secondWrites);
  bool isNewRace(Hash key, Operation *first, Operation *second);

  Random random;
  size_t commandsRun = 0;
  DenseSet<Hash> raceKeys;
};

/// The figures that follow from the commands alone. `kept` outlives the run.
void measure(const Device &device, const DenseSet<Storage *> &kept, Cost &cost);

} // namespace weir::sim

#endif // WEIR_SIMULATOR_DEVICE_H
