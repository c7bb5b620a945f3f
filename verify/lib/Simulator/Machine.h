// The host: interprets one function, and hands commands to the device.
//
// A run that cannot go on sets `halt`. Accessors then give harmless values
// until the current op ends, so that the code for an op need not check each.

#ifndef WEIR_SIMULATOR_MACHINE_H
#define WEIR_SIMULATOR_MACHINE_H

#include "Simulator/Device.h"
#include "Simulator/Program.h"
#include "Simulator/Transients.h"

namespace weir::sim {

/// What a buffer view says of its bytes.
struct View {
  Hash hash() const;

  SmallVector<uint64_t, 4> shape;
  Type element;
};

/// The value of an SSA value or a global.
struct Datum {
  Datum() = default;
  explicit Datum(APInt bits) : bits(std::move(bits)) {}

  Span getSpan() const {
    return {storage, offset, isSized ? size : kUnbounded};
  }

  /// A scalar, or the identity of a handle. A null reference has 0.
  APInt bits = APInt(64, 1);
  bool isPoison = false;
  /// Whether it depends on a number that the simulator made up, which a real
  /// run need not have. Complete only in a run that tracks transients.
  bool isMadeUp = false;
  /// What a hidden storage global holds until it is first assigned.
  bool isUnset = false;
  /// The host load that a scalar comes from, if costs are wanted.
  const Command *source = nullptr;

  Storage *storage = nullptr;
  uint64_t offset = 0, size = 0;
  /// False for the whole of outside storage. `size` is then the last stated,
  /// or that of the import that it comes from.
  bool isSized = false, isImported = false;
  /// Null unless the program exported it, or the inputs give its shape.
  const View *view = nullptr;
  /// A timepoint or a fence. For storage, the work that produces it.
  Event *event = nullptr;
  /// The barrier that a reference to storage has passed since it was written.
  Event *barrier = nullptr;
  /// A mark that follows the unscheduled work and the awaits that it came from.
  Event *basis = nullptr;
};

using Data = SmallVector<Datum, 4>;

/// Why a run ended before its function returned.
struct Halt {
  enum Kind : uint8_t { Unsupported, FailedAssert, Faulty };

  Fault getFault() const { return {cause, message, ops}; }

  Kind kind;
  std::string message;
  SmallVector<Operation *> ops;
  /// For Faulty.
  Cause cause = Cause::UndefinedOperation;
};

class Machine;
using Handler = void (*)(Machine &, Operation *);

/// The meaning of each op that has one.
class Semantics {
public:
  /// `Function` takes the machine and the op, by the op's own class.
  template <typename Op, auto Function>
  void add() {
    handlers[TypeID::get<Op>()] = [](Machine &machine, Operation *op) {
      Function(machine, cast<Op>(op));
    };
  }
  template <Handler Function, typename... Ops>
  void addAll() {
    ((handlers[TypeID::get<Ops>()] = Function), ...);
  }
  Handler find(Operation *op) const {
    return handlers.lookup(op->getName().getTypeID());
  }

private:
  DenseMap<TypeID, Handler> handlers;
};

void addAsyncOps(Semantics &semantics);
void addCmdOps(Semantics &semantics);
void addControlOps(Semantics &semantics);
void addHostOps(Semantics &semantics);
void addParameterOps(Semantics &semantics);
void addResourceOps(Semantics &semantics);
void addScalarOps(Semantics &semantics);
void addTensorOps(Semantics &semantics);
void addTimelineOps(Semantics &semantics);

/// Runs an op that takes the address of a global, or uses one. False if `op` is
/// none of these.
bool runAddressOp(Machine &machine, Operation *op);
/// Runs an op that has no handler of its own.
void runOtherOp(Machine &machine, Operation *op);
/// Computes an op without effects: exactly if it can, else as a hash.
void runPureOp(Machine &machine, Operation *op);
/// Runs an op as a host effect that may also read and assign globals.
void runOpaqueOp(Machine &machine, Operation *op);
/// Runs an op as a host effect on its operands alone.
void runLocalEffect(Machine &machine, Operation *op);
/// Gives each result the value of the operand at its position.
void passOn(Machine &machine, Operation *op);

/// The execute region whose commands are being recorded.
struct Recording {
  Operation *op;
  Attribute affinity;
  /// What the commands from `firstCommand` on wait for.
  SmallVector<Event *, 2> awaited;
  size_t firstCommand;
  /// The step of the wave that is open, or 0, and its innermost open group.
  uint64_t wave = 0;
  const Group *group = nullptr;
};

class Machine {
public:
  Machine(Program &program, const Inputs &inputs, const RunOptions &options);

  /// Runs the initializers, the earlier calls and the function, and then all
  /// the work that they left behind.
  void run();

  // Control.
  /// Ends the run at a fault of the current op.
  void stop(Cause cause, const Twine &message);
  /// Ends the run at something that the simulator cannot do.
  void giveUp(const Twine &message);
  void failAssert();
  /// Notes a fault of the current op that need not end the run.
  void report(Cause cause, Hash key, bool changesBytes, const Twine &message);
  bool isAborted() const { return halt && halt->kind == Halt::FailedAssert; }
  Data call(FunctionOpInterface function, ArrayRef<Datum> arguments);
  /// Returns the operands of the terminator that leaves `region`.
  Data runRegion(Region &region, ArrayRef<Datum> arguments);

  // Values.
  Datum get(Value value);
  Data get(ValueRange values);
  void set(Value value, Datum datum);
  void set(ValueRange values, ArrayRef<Datum> data);
  /// For a use at which poison is undefined behaviour.
  APInt getBits(Value value);
  uint64_t getIndex(Value value) { return getBits(value).getLimitedValue(); }
  void setIndex(Value result, uint64_t value) {
    set(result, Datum(APInt(64, value)));
  }
  /// Of a scalar, or of a handle's identity.
  Hash hashScalar(const Datum &datum, Type type);
  Hash hashScalar(Value value) {
    return hashScalar(get(value), value.getType());
  }

  // Inputs.
  /// The value that the outside supplies under `key`.
  Datum invent(Type type, Hash key);
  Datum &getGlobal(StringRef name, Type type);
  Storage *getOutsideStorage(Hash key, const Twine &description = "");
  /// Whether the inputs give the outside storage of `key` a second name.
  bool isAliased(Hash key) const {
    return llvm::is_contained(llvm::make_second_range(aliases), key);
  }

  // Storage.
  /// Its bytes are unwritten.
  Datum allocate(uint64_t size);
  /// A reference to storage, which the op says has `size` bytes.
  Datum getResource(Value resource, Value size);
  void expectSize(Datum &resource, uint64_t size);
  /// The true size of outside storage, once an op has said that it is `size`.
  uint64_t stateSize(Storage &storage, uint64_t size);
  Span getSpan(const Datum &resource, uint64_t offset, uint64_t length);
  /// Also checks `end`, unless it is null.
  Span getSpan(const Datum &resource, Value offset, Value end, Value length);
  /// Notes that bytes up to `end` exist, within the limit on sizes.
  void extend(Storage &storage, uint64_t end);

  // Work.
  Command &addCommand(Command::Kind kind, Hash signature);
  /// Runs the last command, which no region can hold, on the host.
  void runOnHost(Command &command, Event *mark);
  /// Adds the marks of the blocking waits, and of the current op's operands
  /// from `first` on.
  void addBases(SmallVectorImpl<Event *> &events, unsigned first = 0);
  /// Submits the commands from `firstCommand` on as one task.
  Event *submit(ArrayRef<Event *> awaited, size_t firstCommand);
  Event *getEvent(Value value) { return value ? get(value).event : nullptr; }
  void setEvent(Value value, Event *event);
  void wait(Event *event);
  /// Has `fence` signalled once `after` is reached.
  void signal(Event *fence, Event *after, bool isByHost);
  /// Lets the outside know `event` as `key`.
  void share(Event *event, Hash key);
  bool requireHost();

  Program &program;
  const Inputs &inputs;
  Device device;
  Timeline &timeline = device.timeline;

  Operation *current = nullptr;
  /// The initializer that is running, if it is among what is checked.
  Operation *initializer = nullptr;
  std::optional<Recording> recording;
  std::optional<Halt> halt;
  uint64_t steps = 0, deviceSteps = 0;
  Cost cost;

  Data results;
  Operation *returnOp = nullptr;
  /// A mark that follows all blocking waits so far, and one for the return.
  Event *blocked = nullptr, *returned = nullptr;
  struct Variable {
    Type type;
    Datum datum;
    bool isStored = false;
    /// How many commands were submitted before the last store.
    size_t storedAfter = 0;
    /// What that store was given.
    Value source;
  };
  std::map<StringRef, Variable> globals;

  /// What the initializers and the earlier calls have left behind.
  struct Past {
    /// Such as `@set(3, _)`.
    std::vector<std::string> calls;
    /// The results that the caller still holds, with what to call them.
    std::vector<std::pair<std::string, Variable>> results;
    /// The keys of the fences and timepoints that they handed out.
    DenseSet<Hash> exits;
    /// The storage that hidden globals held between calls.
    DenseSet<Storage *> state;
    size_t commandCount = 0;
    /// Whether the run ended in an earlier call.
    bool hasHalted = false;
  } past;
  /// The timepoints that hidden globals have held at a return.
  SetVector<Event *> carried;

  /// The hash of the trace, from which the outside's answers follow.
  Hash history = 0;
  /// The hash of the trace when the mutable globals were last replaced.
  Hash globalsVersion = 0;
  /// Storage that the caller can look at afterwards, with what to call it.
  MapVector<Storage *, std::string> callerStorage;
  SmallVector<Storage *> argumentStorage;
  std::deque<View> views;
  /// Outside storage whose shape the inputs give.
  DenseSet<Storage *> shapedStorage;
  DenseMap<Attribute, Datum> constantBuffers;
  /// By identity: the global at an address, and the stated rank of a channel.
  DenseMap<Hash, StringRef> addresses;
  DenseMap<Hash, uint64_t> ranks;
  /// The time limits of its waits for fences, each with the first such wait.
  MapVector<Hash, Operation *> waitLimits;
  /// The executables that it has dispatched.
  SetVector<StringAttr> executables;
  /// What the function itself has made, if transients are tracked.
  std::vector<Transient> transients;
  bool hasPacked = false, hasUnknownLayout = false;

private:
  void runOp(Operation *op);
  void spreadMadeUp(Operation *op);
  Data bindInputs();
  Datum getInitialState(const Global &global);
  void runInitializers();
  void runEarlierCalls();
  void runEarlierCall(FunctionOpInterface function);
  void noteCarriedState();
  /// Gives the event that the outside can wait for, if `datum` is one.
  Event *handOut(const Datum &datum, Type type, Hash key);
  void finish();
  void checkLeaving(const Datum &datum, const Twine &name);
  void reportDeadlock(Event *stuck, Operation *waiter);

  DenseMap<Value, Datum> *frame = nullptr;
  unsigned depth = 0;
  uint64_t statedBytes = 0;
  std::deque<Storage> storages;
  DenseMap<Hash, Storage *> outsideStorage;
  /// From the key of storage to that of storage that it is the same as.
  DenseMap<Hash, Hash> aliases;
};

inline Hash getArgumentKey(size_t position) { return mix(0xa26, position); }
inline Hash getExtentKey(Hash view, uint64_t number) {
  return mix(0xd13, view, number);
}
inline Hash getResultKey(size_t position) { return mix(0x7e5, position); }
inline Hash getFinalKey(StringRef global) { return mix(0xf1a, hashOf(global)); }

/// Gives all NaNs one bit pattern, as arithmetic does not keep their payloads.
APInt canonicalize(const APInt &bits, Type type);
SmallVector<uint8_t, 8> toBytes(const APInt &bits);
APInt fromBytes(ArrayRef<uint8_t> bytes, unsigned width);
/// As `weir-run` prints it.
std::string print(const Datum &datum, Type type, bool isWhole = false);

/// The bytes that one element takes. 0 for a type that is packed or padded.
uint64_t getElementSize(Type type);
/// It saturates, so a size that overflows is too large for any storage.
template <typename Shape>
uint64_t getDenseSize(uint64_t elementSize, const Shape &shape) {
  uint64_t size = elementSize;
  for (uint64_t extent : shape)
    size = llvm::SaturatingMultiply(size, extent);
  return size;
}

/// Makes `command` write the constant `value`, which has `size` bytes.
void setContents(Machine &machine, Command &command, Attribute value,
                 uint64_t size);
Datum getConstantBuffer(Machine &machine, Attribute value, Type type);
/// The key of the outside storage that holds a parameter.
inline Hash getParameterKey(Hash scope, Hash name) {
  return mix(0x9a7a, scope, name);
}
/// This participant's rank in a channel.
uint64_t getRank(Machine &machine, Value channel);

} // namespace weir::sim

#endif // WEIR_SIMULATOR_MACHINE_H
