// Software pipelining. MLIR's computes bounds that can wrap, and does not look
// at effects.
//
// With a last stage S, step t runs stage s of trip t - s. The prologue is steps
// 0 to S - 1. The kernel is written once, as step S: the values that it takes
// from earlier steps become iter_args. The epilogue is then written as if the
// kernel had made no trip, so all three parts number their trips from 0 to S.
//
// A trip that may not exist is predicated: its effects are skipped, and it
// hands its iter_args on unchanged. The next trip exists if `upper - index >
// step`, compared unsigned, which cannot wrap.

#include "Transforms/EffectConflicts.h"
#include "Transforms/Placeholder.h"
#include "Transforms/Speculation.h"
#include "weir/Transforms/Loops.h"

#include "mlir/Dialect/UB/IR/UBOps.h"
#include "mlir/Transforms/RegionUtils.h"

namespace weir {

namespace {
/// An op of the body, or the handing on of one iter_arg to the next trip.
struct Task {
  Operation *op;
  BlockArgument carried;
  unsigned stage;
};

/// A value of the body in some trip. An iter_arg stands for what that trip
/// hands on.
using Instance = std::pair<Value, int>;

class Pipeliner {
public:
  Pipeliner(RewriterBase &rewriter, scf::ForOp loop,
            const PipelineOptions &options)
      : rewriter(rewriter), loop(loop), location(loop.getLoc()),
        options(options) {}

  llvm::Error plan(ArrayRef<StagedOp> schedule) {
    llvm::SmallPtrSet<Operation *, 16> listed;
    for (auto [op, stage] : schedule)
      if (op->getBlock() == loop.getBody() &&
          op != loop.getBody()->getTerminator())
        listed.insert(op);
    if (listed.size() != schedule.size() ||
        listed.size() + 1 != loop.getBody()->getOperations().size())
      return llvm::createStringError(
          "the schedule must have each op of the body once");
    if (APInt step;
        matchPattern(loop.getStep(), m_ConstantInt(&step)) &&
        (loop.getUnsignedCmp() ? step.isZero() : !step.isStrictlyPositive()))
      return llvm::createStringError("the step is not positive");

    for (auto [op, stage] : schedule) {
      lastStage = std::max<int>(lastStage, stage);
      addTask({op, {}, stage});
    }
    // What is left hands on values from outside, or iter_args in a ring.
    std::vector<Task> ops = std::exchange(tasks, {});
    for (bool isRing : {false, true})
      for (BlockArgument carried : loop.getRegionIterArgs())
        if (!stages.contains(carried) &&
            (isRing || !isCarried(getYielded(carried))))
          addTask({nullptr, carried, 0});
    llvm::append_range(tasks, ops);
    if (llvm::Error refusal = findLags())
      return refusal;
    return checkEffects(schedule);
  }

  void rewrite() {
    OpBuilder::InsertionGuard guard(rewriter);
    rewriter.setInsertionPoint(loop);
    for (auto [carried, initial] :
         llvm::zip_equal(loop.getRegionIterArgs(), loop.getInitArgs()))
      instances[{carried, -1}] = initial;
    Value always = arith::ConstantIntOp::create(rewriter, location, 1, 1);
    numberTrips(
        loop.getLowerBound(),
        fold<arith::CmpIOp>(loop.getUnsignedCmp() ? arith::CmpIPredicate::ult
                                                  : arith::CmpIPredicate::slt,
                            loop.getLowerBound(), loop.getUpperBound()));
    for (int step = 0; step < lastStage; ++step)
      writeStep(step, PipelinePart::Prologue);
    SmallVector<Value> existInPrologue = exists;
    Value nextIndex = writeKernel(always);
    if (options.peelsEpilogue) {
      numberTrips(nextIndex, nullptr);
      // After a trip of the kernel all of these exist, as all of the prologue's
      // did.
      exists = existInPrologue;
      for (int step = lastStage; step < 2 * lastStage; ++step)
        writeStep(step, PipelinePart::Epilogue);
    }
    rewriter.replaceOp(
        loop, llvm::map_to_vector(loop.getRegionIterArgs(), [&](Value carried) {
          return instances.at(
              {carried, lastStage - 1 -
                            (options.peelsEpilogue ? 0 : stages.at(carried))});
        }));
    for (Operation *op : llvm::reverse(arithmetic))
      if (op->use_empty())
        rewriter.eraseOp(op);
    if (always.use_empty())
      rewriter.eraseOp(always.getDefiningOp());
  }

private:
  bool isCarried(Value value) {
    return value.getParentBlock() == loop.getBody() &&
           isa<BlockArgument>(value) && value != loop.getInductionVar();
  }
  Value getYielded(BlockArgument carried) {
    return loop.getTiedLoopYieldedValue(carried)->get();
  }

  /// Adds `task`, and right after it those that hand its results on.
  void addTask(Task task) {
    size_t next = tasks.size();
    for (tasks.push_back(task); next < tasks.size(); ++next)
      for (Value result : tasks[next].op
                              ? SmallVector<Value>(tasks[next].op->getResults())
                              : SmallVector<Value>{tasks[next].carried}) {
        stages[result] = static_cast<int>(task.stage);
        for (OpOperand &use : result.getUses())
          if (use.getOwner() == loop.getBody()->getTerminator())
            if (BlockArgument carried =
                    loop.getRegionIterArg(use.getOperandNumber());
                !stages.contains(carried))
              tasks.push_back({nullptr, carried, task.stage});
      }
  }

  SetVector<Value> getInputs(const Task &task) {
    SetVector<Value> inputs;
    if (!task.op) {
      inputs.insert(getYielded(task.carried));
      inputs.insert(task.carried);
      return inputs;
    }
    inputs.insert_range(task.op->getOperands());
    getUsedValuesDefinedAbove(task.op->getRegions(), inputs);
    return inputs;
  }

  /// Finds for how many steps each value must be kept.
  llvm::Error findLags() {
    DenseSet<Value> defined;
    for (const Task &task : tasks) {
      for (Value input : getInputs(task)) {
        if (!stages.contains(input))
          continue;
        int lag =
            static_cast<int>(task.stage) - stages[input] + isCarried(input);
        if (lag < 0 || (lag == 0 && !defined.contains(input)))
          return llvm::createStringError(
              "'" + task.op->getName().getStringRef() +
              "' is scheduled before a value that it uses");
        lags[input] = std::max(lags[input], lag);
      }
      if (task.op)
        defined.insert_range(task.op->getResults());
      else
        defined.insert(task.carried);
    }
    return llvm::Error::success();
  }

  llvm::Error checkEffects(ArrayRef<StagedOp> schedule) {
    SmallVector<std::pair<StagedOp, TripEffects>> effectful;
    for (StagedOp staged : schedule)
      if (TripEffects effects(staged.op, loop); !effects.isEmpty())
        effectful.emplace_back(staged, std::move(effects));
    for (auto [position, first] : llvm::enumerate(effectful))
      for (auto [otherPosition, second] : llvm::enumerate(effectful)) {
        auto runsFirst = [&](unsigned tripsApart) {
          return std::pair(first.first.stage, position) <
                 std::pair(second.first.stage + tripsApart, otherPosition);
        };
        if ((first.first.op->isBeforeInBlock(second.first.op) &&
             !runsFirst(0) &&
             first.second.conflictsWith(second.second, true)) ||
            (!runsFirst(1) && first.second.conflictsWith(second.second, false)))
          return llvm::createStringError(
              "'" + second.first.op->getName().getStringRef() +
              "' would pass '" + first.first.op->getName().getStringRef() +
              "', and their effects may conflict");
      }
    return llvm::Error::success();
  }

  /// For the arithmetic on bounds, of which rewrite() drops what is unused.
  template <typename Op, typename... Args>
  Value fold(Args... args) {
    Operation *before =
        rewriter.getInsertionPoint() == rewriter.getBlock()->begin()
            ? nullptr
            : &*std::prev(rewriter.getInsertionPoint());
    Value value = rewriter.createOrFold<Op>(location, args...);
    if (Operation *op = value.getDefiningOp();
        op && op != before && op->getBlock() == rewriter.getBlock() &&
        std::next(op->getIterator()) == rewriter.getInsertionPoint())
      arithmetic.push_back(op);
    return value;
  }

  /// Gives trips 0 to S their indices and, from `firstExists`, their
  /// predicates.
  void numberTrips(Value firstIndex, Value firstExists) {
    indices = {firstIndex};
    exists = {firstExists};
    for (int trip = 0; trip < lastStage; ++trip) {
      if (firstExists) {
        Value left = fold<arith::SubIOp>(loop.getUpperBound(), indices.back());
        exists.push_back(fold<arith::AndIOp>(
            exists.back(), fold<arith::CmpIOp>(arith::CmpIPredicate::ugt, left,
                                               loop.getStep())));
      }
      indices.push_back(fold<arith::AddIOp>(indices.back(), loop.getStep()));
    }
  }

  Value lookUp(Value value, int trip) {
    if (value == loop.getInductionVar())
      return indices[trip];
    return stages.contains(value)
               ? instances.at({value, trip - isCarried(value)})
               : value;
  }

  void writeStep(int step, PipelinePart part) {
    for (const Task &task : tasks) {
      int trip = step - static_cast<int>(task.stage);
      if (trip < 0 || (part == PipelinePart::Epilogue && trip >= lastStage))
        continue;
      if (!task.op) {
        Value next = fold<arith::SelectOp>(
            exists[trip], lookUp(getYielded(task.carried), trip),
            lookUp(task.carried, trip));
        instances[{task.carried, trip}] = next;
        continue;
      }
      Operation *copy = writeOp(task, trip);
      if (copy && options.annotate)
        options.annotate(copy, part,
                         part == PipelinePart::Prologue ? trip
                                                        : step - lastStage);
    }
  }

  /// Gives the copy of the op, or null for a trip that plainly does not exist.
  Operation *writeOp(const Task &task, int trip) {
    IRMapping mapping;
    for (Value input : getInputs(task))
      mapping.map(input, lookUp(input, trip));
    auto define = [&](ValueRange values) {
      for (auto [result, value] :
           llvm::zip_equal(task.op->getResults(), values))
        instances[{result, trip}] = value;
    };
    auto createPlaceholders = [&] {
      return llvm::map_to_vector(task.op->getResultTypes(), [&](Type type) {
        return createPlaceholder<ub::PoisonOp>(rewriter, location, type);
      });
    };
    if (matchPattern(exists[trip], m_Zero())) {
      define(createPlaceholders());
      return nullptr;
    }
    auto flagged = dyn_cast<arith::ArithIntegerOverflowFlagsInterface>(task.op);
    bool isHarmless =
        isMemoryEffectFree(task.op) && canSpeculate(task.op) &&
        !task.op->getNumRegions() &&
        !(flagged &&
          (flagged.hasNoSignedWrap() || flagged.hasNoUnsignedWrap())) &&
        !isa<arith::ShLIOp, arith::ShRSIOp, arith::ShRUIOp>(task.op);
    if (isHarmless || matchPattern(exists[trip], m_One())) {
      Operation *copy = rewriter.clone(*task.op, mapping);
      define(copy->getResults());
      return copy;
    }
    auto branch = scf::IfOp::create(
        rewriter, task.op->getLoc(), task.op->getResultTypes(), exists[trip],
        /*addThenBlock=*/true,
        /*addElseBlock=*/task.op->getNumResults() > 0);
    OpBuilder::InsertionGuard guard(rewriter);
    rewriter.setInsertionPointToStart(branch.thenBlock());
    Operation *copy = rewriter.clone(*task.op, mapping);
    scf::YieldOp::create(rewriter, location, copy->getResults());
    if (Block *skipped = branch.elseBlock()) {
      rewriter.setInsertionPointToStart(skipped);
      scf::YieldOp::create(rewriter, location, createPlaceholders());
    }
    define(branch.getResults());
    return copy;
  }

  /// Gives the index of the first trip that the kernel leaves unfinished.
  Value writeKernel(Value always) {
    SmallVector<Instance> kept;
    for (auto [value, lag] : lags)
      for (int age = lag; age > 0; --age)
        kept.emplace_back(value, lastStage - stages[value] - age);
    SmallVector<Value> initial = llvm::map_to_vector(
        kept, [&](Instance instance) { return instances.at(instance); });

    Value lower = loop.getLowerBound(), upper = loop.getUpperBound(), nextIndex;
    if (options.peelsEpilogue) {
      Value shortened = fold<arith::SubIOp>(
          upper, fold<arith::SubIOp>(indices.back(), lower));
      upper = fold<arith::SelectOp>(exists.back(), shortened, lower);
      if (std::optional<APInt> trips = getTripCount(loop)) {
        APInt made = trips->ugt(lastStage)
                         ? *trips - lastStage
                         : APInt::getZero(trips->getBitWidth());
        Value count = fold<arith::ConstantOp>(
            cast<TypedAttr>(rewriter.getIntegerAttr(lower.getType(), made)));
        nextIndex = fold<arith::AddIOp>(
            lower, fold<arith::MulIOp>(count, loop.getStep()));
      } else {
        initial.push_back(lower);
      }
    }
    auto writeBody = [&](OpBuilder &, Location, Value index,
                         ValueRange arguments) {
      for (auto [instance, argument] : llvm::zip(kept, arguments))
        instances[instance] = argument;
      numberTrips(index, options.peelsEpilogue ? nullptr : always);
      exists.resize(lastStage + 1, always);
      exists.front() = always;
      writeStep(lastStage, PipelinePart::Kernel);
      SmallVector<Value> next =
          llvm::map_to_vector(kept, [&](Instance instance) {
            return instances.at({instance.first, instance.second + 1});
          });
      if (next.size() < arguments.size())
        next.push_back(fold<arith::AddIOp>(index, loop.getStep()));
      scf::YieldOp::create(rewriter, location, next);
    };
    auto kernel =
        scf::ForOp::create(rewriter, location, lower, upper, loop.getStep(),
                           initial, writeBody, loop.getUnsignedCmp());
    for (auto [instance, result] : llvm::zip(kept, kernel.getResults()))
      instances[instance] = result;
    return kept.size() < initial.size() ? kernel.getResults().back()
                                        : nextIndex;
  }

  RewriterBase &rewriter;
  scf::ForOp loop;
  Location location;
  const PipelineOptions &options;

  std::vector<Task> tasks;
  int lastStage = 0;
  DenseMap<Value, int> stages;
  MapVector<Value, int> lags;

  DenseMap<Instance, Value> instances;
  /// By trip.
  SmallVector<Value> indices, exists;
  SmallVector<Operation *> arithmetic;
};
} // namespace

llvm::Error pipelineLoop(RewriterBase &rewriter, scf::ForOp loop,
                         ArrayRef<StagedOp> schedule,
                         const PipelineOptions &options) {
  Pipeliner pipeliner(rewriter, loop, options);
  if (llvm::Error refusal = pipeliner.plan(schedule))
    return refusal;
  pipeliner.rewrite();
  return llvm::Error::success();
}

} // namespace weir
