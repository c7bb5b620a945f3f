// Executes one function symbolically, in program order.
//
// An execute region runs where it is submitted. That is one of its possible
// runs, and if no two conflicting accesses are unordered, which the duties
// check, then every other run gives the same results.
//
// The methods are split by topic: Executor.cpp (entry and exit), ScalarOps.cpp,
// StreamOps.cpp, Synchronisation.cpp, Effects.cpp, Branches.cpp and Loops.cpp.

#ifndef WEIR_PROVER_EXECUTOR_H
#define WEIR_PROVER_EXECUTOR_H

#include "Dialect/Stream/Stream.h"
#include "Prover/Setting.h"
#include "Solver/Solver.h"

namespace weir::prover {

using Syms = SmallVector<Sym, 4>;

bool isStorage(Type type);
bool isMoment(Type type);
/// Values that are no bit-vectors of up to 64 bits get a 64-bit name instead.
unsigned getWidth(Type type);
bool hasExactBits(Type type);
unsigned getLifetime(Type type);

class Executor {
public:
  /// With `unroll`, loops run up to that many trips instead of by induction.
  Executor(Terms &terms, Setting &setting, Lessons &lessons,
           const Solver &clock, std::optional<unsigned> unroll);

  LogicalResult run(FunctionOpInterface function);

  Summary summary;
  /// Whether an assumption failed, so that the summary must be made again.
  bool mustRetry = false;
  /// After a failure: what could not be done, and where.
  std::string obstacle;
  Operation *obstacleOp = nullptr;

private:
  friend class LoopRunner;

  /// A timepoint or fence by which the outside can tell that work is done.
  struct Observer {
    std::string name;
    Time time;
  };
  struct Fence {
    Origin origin;
    Slot *isSignalled;
    Term isWaitedFor, isHandedOut;
    /// Where it is created.
    Term path;
    unsigned loopDepth;
  };

  // Executor.cpp
  LogicalResult giveUp(Operation *op, const Twine &why);
  bool isBefore() const { return terms.side == kBefore; }
  Origin getOrigin(const void *key, uint64_t index = 0) const;
  const Sym &get(Value value) const { return values.at(value); }
  Syms get(ValueRange range) const;
  Term getTerm(Value value) const;
  const Ref &getRef(Value value) const { return get(value).ref; }
  void set(Value value, Sym sym) { values[value] = sym; }
  void set(ValueRange range, ArrayRef<Sym> syms);
  Ref createStorage(Origin origin, Term content, Term size);
  /// A value that the outside chooses, as a function of `key`.
  Sym invent(Type type, ArrayRef<Term> key, const Twine &name, Origin origin,
             Exposure exposure = {});
  void enter(FunctionOpInterface function, Syms &arguments);
  void leave(Operation *exit, ArrayRef<Sym> arguments, ArrayRef<Sym> results);
  /// Runs a block up to its terminator, and gives that op's operands.
  LogicalResult runBlock(Block &block, ArrayRef<Sym> arguments, Syms &yielded);
  LogicalResult runOp(Operation *op);
  void addDuty(Duty duty);
  /// Something that the input promises, and the output must keep true. `what`
  /// describes its failure.
  void require(Operation *op, StringRef what, ArrayRef<Term> about, Term holds);

  // ScalarOps.cpp
  Term getConstant(Attribute value, Type type);
  uint64_t getFunctionName(Operation *op);
  /// Whether `op` is a scalar op with an exact model.
  bool runArithmetic(Operation *op);
  LogicalResult runPure(Operation *op);
  LogicalResult runMemRefOp(Operation *op);

  // StreamOps.cpp
  LogicalResult runStreamOp(Operation *op);
  LogicalResult runRegion(Operation *op, OperandRange captures);
  template <typename OpT>
  void runKernel(OpT op, uint64_t name);
  void runParameterOp(Operation *op, Value scope, ValueRange keys,
                      ValueRange parameterOffsets, OpOperand *resource,
                      ValueRange offsets, ValueRange lengths);
  Actor makeActor(Operation *op, Term fingerprint) const;
  Actor recordWork(Operation *op, Term fingerprint, bool writes);
  void checkRange(Operation *op, Value resource, Range range);
  Term peek(Value resource, Range range) const;
  void readRange(const Actor &actor, Value resource, Range range);
  /// Writes in place, and gives the reference that has seen the write.
  Ref writeRange(const Actor &actor, Value resource, Range range, Term source);
  void defineFresh(const Actor &actor, Value result, Term content, Term size);
  LogicalResult loadScalar(Operation *op, Value resource, Term offset);
  LogicalResult storeScalar(Operation *op, Value resource, Term offset,
                            Value value);

  // Synchronisation.cpp
  LogicalResult runTimepointOp(Operation *op);
  /// The moment at which an asynchronous op that starts after `waits` ends.
  Time submit(Operation *op, ArrayRef<Time> waits, ValueRange storage);
  void blockHost(Operation *op, Time time, ValueRange storage = {});
  void noteWait(Operation *op, Time time, ValueRange storage);
  Time createFence(Origin origin, Operation *op);
  LogicalResult signal(Operation *op, Time fence, Time when);
  void handOut(Time time, const Twine &name);
  void addOutsideWrites();
  void checkFences();
  /// Checks that storage which leaves is ready as early as in the input. Its
  /// receiver looks no sooner than `start`.
  void checkLeaving(Operation *op, Term site, const Twine &name, const Ref &ref,
                    ArrayRef<Observer> observers, Time start = nullptr);
  void checkGuarded(Operation *exit, const std::string &name, const Ref &ref);
  /// Checks that `observer` still comes after what the caller passed in.
  void checkWaits(Operation *op, Term site, const Observer &observer,
                  bool includeHost);

  // Effects.cpp
  LogicalResult runHostOp(Operation *op);
  /// Runs the body of `callee` on behalf of `op`.
  LogicalResult runFunction(Operation *op, FunctionOpInterface callee,
                            ArrayRef<Sym> arguments, Syms &results);
  LogicalResult runRecording(Operation *op, Value commandBuffer);
  void runAssert(Operation *op);
  LogicalResult runUnseen(Operation *op);
  void addObservation(const Sym &sym, Type type, SmallVectorImpl<Term> &into);
  void reassignGlobals(Operation *op, Term event);

  // Branches.cpp
  using Arm = function_ref<LogicalResult(Syms &results)>;
  LogicalResult runBranch(Operation *op, Term condition, Arm onTrue,
                          Arm onFalse, Syms &results);
  LogicalResult runControlFlow(Operation *op);
  void requireSplitPoint(scf::ForOp loop);

  // Loops.cpp
  /// A loop is `test`, then out, or else `body` and round again.
  struct Loop {
    Operation *op;
    function_ref<LogicalResult(ArrayRef<Sym> head, Term &goesOn, Syms &passed)>
        test;
    function_ref<LogicalResult(ArrayRef<Sym> passed, Syms &next)> body;
    /// The condition under which the body runs at all, if that is known.
    Term hasTrips = nullptr;
  };
  LogicalResult runLoop(const Loop &loop, ArrayRef<Sym> initial, Syms &results);
  LogicalResult unrollLoop(const Loop &loop, Syms head, unsigned trips,
                           Syms &results);

  Terms &terms;
  Setting &setting;
  Lessons &lessons;
  const Solver &clock;
  std::optional<unsigned> unroll;
  Timeline timeline;
  Heap heap;

  DenseMap<Value, Sym> values;
  /// Tells apart the runs of one op: by the calls and unrolled trips around it.
  Origin context = 0;
  SmallVector<Operation *> callStack;
  unsigned loopDepth = 0;
  /// A loop forgets its finished writes, and so whether they came in time for
  /// these fences of the caller.
  DenseSet<Time> signalledBeforeLoop;
  uint64_t steps = 0;
  /// The region and wave that the current op is in.
  Actor where;
  Attribute device;

  /// All host effects so far, as one term.
  Slot *trace = nullptr;
  /// Their contents are all collectives so far, and all parameter writes.
  Cell *channels = nullptr, *parameters = nullptr;
  DenseMap<StringAttr, Slot *> globals;
  /// The storage that the globals held at the start.
  SmallVector<std::pair<StringAttr, Ref>> lentGlobals;
  MapVector<Time, Fence> fences;
  /// The timepoints and fences that the function is given.
  SmallVector<Observer> givenMoments;
  /// The latest storage and moment of each outside name.
  llvm::StringMap<Cell *> outsideCells;
  llvm::StringMap<Time> outsideMoments;
  DenseSet<std::pair<Cell *, Time>> writtenOutside;
  DenseSet<std::pair<Term, Term>> required;
  std::optional<unsigned> lastAssert;
};

} // namespace weir::prover

#endif // WEIR_PROVER_EXECUTOR_H
