#include "Memory/Walk.h"
#include "Dialect/HAL/HALOps.h"
#include "Dialect/Stream/AsyncOps.h"
#include "Dialect/Stream/CmdOps.h"
#include "Dialect/Stream/ResourceOps.h"
#include "Dialect/Stream/TensorOps.h"
#include "Dialect/Stream/TimepointOps.h"
#include "Dialect/Util/UtilOps.h"
#include "Memory/Transients.h"
#include "Support/Location.h"

namespace weir::memory {

using namespace stream;

/// Calls and loops are followed again and again, within these limits.
static constexpr size_t kStepsForAny = 1 << 21, kStepsPerOp = 64;

Walk::Walk(PeakAnalysis &analysis, bool entersCallees, Attribute device,
           const PeakAnalysis::Inventory &inventory)
    : analysis(analysis), entersCallees(entersCallees), inventory(inventory),
      stepsLeft(kStepsForAny + kStepsPerOp * inventory.ops),
      peak{0, device, {}}, globals(inventory.globals.size()) {}

Peak Walk::run(FunctionOpInterface function) {
  running.insert(function);
  runRegion(function.getFunctionBody(), Values(function.getNumArguments()));
  return peak;
}

std::vector<Share> Walk::listAt(FunctionOpInterface function, uint64_t bytes) {
  listedBound = bytes;
  run(function);
  return std::move(shares);
}

void Walk::giveUp(Location location, const Twine &reason) {
  if (!peak.obstacle)
    peak.obstacle = Obstacle{location, reason.str()};
}

void Walk::spend(size_t steps, Operation *op) {
  if (steps > stepsLeft)
    giveUp(op->getLoc(), "its calls and loops are too many to follow");
  stepsLeft -= std::min(steps, stepsLeft);
}

Passed Walk::pass(Value value) {
  Passed passed{holdings.lookup(value), sizes.get(value)};
  ledger.hold(passed.holding);
  return passed;
}

Walk::Values Walk::pass(ValueRange values) {
  Values passed;
  for (Value value : values)
    passed.push_back(pass(value));
  return passed;
}

void Walk::release(const Holding &holding) {
  if (wave)
    wave->push_back(holding);
  else
    ledger.release(holding);
}

void Walk::release(ArrayRef<Value> values) {
  for (Value value : values)
    release(holdings.at(value));
}

/// Each of `values` takes over what is passed to it, up to its last use.
void Walk::bind(Frame &frame, ValueRange values, ArrayRef<Passed> passed) {
  for (auto [index, value] : llvm::enumerate(values)) {
    Passed given = index < passed.size() ? passed[index] : Passed();
    sizes.set(value, given.range);
    if (given.holding == Holding())
      holdings.erase(value);
    else
      holdings[value] = given.holding;
    if (given.holding.storage.empty())
      continue;
    Operation *last = nullptr;
    bool isNested = false;
    if (frame.liveOut && frame.liveOut->contains(value))
      last = &frame.block->back();
    for (Operation *user : value.getUsers()) {
      Operation *at = frame.block->findAncestorOpInBlock(*user);
      if (at && at != last && (!last || last->isBeforeInBlock(at)))
        std::tie(last, isNested) = std::pair(at, false);
      isNested |= at && at == last && at != user;
    }
    if (!last)
      release(given.holding);
    else if (isNested)
      frame.lastUses[last].nested.push_back(value);
    else
      frame.lastUses[last].direct.push_back(value);
  }
}

/// Runs all but the terminator.
void Walk::runOps(Frame &frame) {
  spend(1, frame.block->getParentOp());
  for (Operation &op : frame.block->without_terminator()) {
    spend(1, &op);
    if (peak.obstacle)
      return;
    LastUses last = frame.lastUses.lookup(&op);
    Values results = runOp(&op, last);
    release(last.direct);
    release(last.nested);
    // A result is only one of the storages that it may be.
    if (!wave && llvm::any_of(results, [](const Passed &result) {
          return result.holding.storage.size() > 1;
        }))
      results = resume(arrive(results, makeJunction(results.size())));
    for (auto [result, passed] : llvm::zip(op.getResults(), results))
      if (Value size =
              isResource(result) ? getStatedSize(&op, result) : nullptr)
        passed.range = sizes.get(size);
    bind(frame, op.getResults(), results);
  }
}

/// Returns the operands of the terminator.
Walk::Values Walk::runBlock(Block &block, ArrayRef<Passed> passed) {
  Frame frame{&block};
  bind(frame, block.getArguments(), passed);
  runOps(frame);
  if (!block.mightHaveTerminator())
    return {};
  Values results = pass(block.back().getOperands());
  release(frame.lastUses.lookup(&block.back()).direct);
  return results;
}

/// Whether `op` or anything in it has to do with storage.
bool Walk::involvesStorage(Operation *op) {
  auto isStorage = [&](Value value) {
    return refersToStorage(value.getType()) ||
           !holdings.lookup(value).storage.empty();
  };
  return op
      ->walk([&](Operation *inner) {
        return isa<CallOpInterface>(inner) || analysis.mayCallUnseen(inner) ||
                       llvm::any_of(inner->getOperands(), isStorage) ||
                       llvm::any_of(inner->getResults(), isStorage)
                   ? WalkResult::interrupt()
                   : WalkResult::advance();
      })
      .wasInterrupted();
}

Walk::Values Walk::runOp(Operation *op, LastUses &last) {
  if (analysis.mayCallUnseen(op) ||
      (!op->isRegistered() && llvm::any_of(op->getResults(), isTransient)))
    giveUp(op->getLoc(), "it is not known what storage '" +
                             op->getName().getStringRef() + "' makes");
  if (FunctionOpInterface callee =
          entersCallees ? analysis.findCallee(op) : nullptr)
    return runCall(op, callee, last);
  if (auto global = inventory.globals.find(analysis.findGlobal(op));
      global != inventory.globals.end())
    return runGlobalAccess(op, globals[global->second]);
  if (!op->getNumRegions() || isa<CmdExecuteOp>(op))
    return runPlainOp(op);
  if (isa<AsyncExecuteOp, AsyncConcurrentOp>(op))
    return runDeviceRegion(op, last);
  if (isa<scf::IfOp, scf::IndexSwitchOp>(op))
    return runBranches(op);
  if (auto loop = dyn_cast<scf::ForOp>(op))
    return runFor(loop, last);
  if (auto loop = dyn_cast<scf::WhileOp>(op))
    return runWhile(loop, last);
  if (isa<scf::ExecuteRegionOp>(op))
    return runRegion(op->getRegion(0), {});
  if (involvesStorage(op))
    giveUp(op->getLoc(), "it is not known how '" +
                             op->getName().getStringRef() +
                             "' runs its regions");
  return {};
}

Walk::Values Walk::runGlobalAccess(Operation *op, Passed &global) {
  if (op->getNumResults()) {
    ledger.hold(global.holding);
    return {{global.holding, {}}};
  }
  release(std::exchange(global.holding, pass(op->getOperand(0)).holding));
  return {};
}

/// Whether `fence` is reached only once the fenced `op` is done.
static bool isOnlySignalledBy(Value fence, Operation *op) {
  Operation *maker = fence.getDefiningOp();
  return (maker == op || (isa_and_present<hal::FenceCreateOp>(maker) &&
                          maker->getBlock() == op->getBlock())) &&
         llvm::all_of(fence.getUsers(), [&](Operation *user) {
           return user == op || isa<TimepointImportOp, hal::FenceAwaitOp>(user);
         });
}

static Value getSignalFence(Operation *op) {
  auto fenced = dyn_cast<TimelineAwareOpInterface>(op);
  return fenced ? fenced.getSignalFence() : Value();
}

Work Walk::beginWork(Operation *op) {
  if (region)
    return *region;
  if (Value fence = getSignalFence(op)) {
    if (!isOnlySignalledBy(fence, op))
      return Ledger::beginEndless();
    Work work = ledger.begin({});
    holdings[fence].clock = work.clock;
    return work;
  }
  Clock awaited;
  if (auto timeline = dyn_cast<TimelineOpInterface>(op))
    for (Value timepoint : timeline.getAwaited().getAsOperandRange())
      awaited.addAll(holdings.lookup(timepoint).clock);
  Work work = ledger.begin(awaited);
  if (!getCompletion(op))
    ledger.waitFor(work.clock);
  return work;
}

Walk::Values Walk::runDeviceRegion(Operation *op, LastUses &last) {
  bool isWave = isa<AsyncConcurrentOp>(op);
  if (region && !isWave) {
    giveUp(op->getLoc(), "an execute region holds another");
    return {};
  }
  Work work = beginWork(op);
  Values captures;
  for (Value operand : llvm::make_filter_range(op->getOperands(), isResource))
    ledger.use(captures.emplace_back(pass(operand)).holding, work);
  bool startsWave = isWave && !wave;
  if (startsWave)
    wave.emplace();
  release(std::exchange(last.direct, {}));
  std::optional<Work> outer = std::exchange(region, work);
  Values results = runBlock(op->getRegion(0).front(), captures);
  region = outer;
  if (startsWave) {
    SmallVector<Holding> ended = *std::exchange(wave, std::nullopt);
    for (const Holding &holding : ended)
      release(holding);
  }
  results.resize(op->getNumResults());
  if (!isWave)
    results.back() = {{{}, work.clock}, {}};
  return results;
}

Holding Walk::getAnyOperand(Operation *op) {
  Holding any;
  // Code that is out of sight can reach the globals too.
  if (isa<CallOpInterface>(op) || !op->isRegistered())
    for (const Passed &global : globals)
      llvm::append_range(any.storage, global.holding.storage);
  for (Value operand : op->getOperands())
    llvm::append_range(any.storage, holdings.lookup(operand).storage);
  llvm::sort(any.storage);
  any.storage.erase(llvm::unique(any.storage), any.storage.end());
  return any;
}

Holding Walk::make(Value result, const Work &work) {
  Operation *op = result.getDefiningOp();
  if (Attribute device = findStorageDevice(op); device && device != peak.device)
    return {};
  Value size = getStatedSize(op, result);
  std::optional<uint64_t> bytes = size ? sizes.getBound(size) : std::nullopt;
  if (!bytes) {
    Value source = size ? sizes.findUnbounded(size) : result;
    auto argument = dyn_cast<BlockArgument>(source);
    giveUp(
        op->getLoc(),
        formatv("the size of the result of '{0}' is unbounded: it depends "
                "on {1} at {2}, to which no util.assume.int gives a maximum",
                op->getName(),
                argument
                    ? formatv("argument {0}", argument.getArgNumber()).str()
                    : formatv("'{0}'", source.getDefiningOp()->getName()).str(),
                formatLocation(source.getLoc())));
    return {};
  }
  ledger.make(nextId, *bytes, op, work);
  uint64_t bound = ledger.getBound(work);
  // Sums of sizes cannot wrap round before they get here.
  if (bound >> 62)
    giveUp(op->getLoc(), "its sizes add up to more than any memory");
  if (bound > peak.bytes && bound == listedBound)
    shares = ledger.listShares(work);
  peak.bytes = std::max(peak.bytes, bound);
  return {{nextId++}, {}};
}

static bool isOnTimeline(Value value) {
  return isa<TimepointType>(value.getType()) || isFence(value.getType());
}

/// Whether `op` passes storage on, or asks about it, without touching it.
static bool onlyNames(Operation *op) {
  return isa<TimepointAwaitOp, TimepointBarrierOp, ResourceSubviewOp,
             ResourceSizeOp, TensorImportOp, TensorExportOp, AsyncBarrierOp,
             AsyncCastOp, util::OptimizationBarrierOp, arith::SelectOp>(op);
}

/// Whether `op` may put storage where it is never seen to end.
static bool mayKeepStorage(Operation *op) {
  return isa<util::GlobalStoreOp>(op) ||
         !(isa<CallOpInterface>(op) ||
           isa_and_present<StreamDialect, hal::HALDialect, util::UtilDialect>(
               op->getDialect())) ||
         !op->isRegistered();
}

Walk::Values Walk::runPlainOp(Operation *op) {
  sizes.infer(op);
  Clock reached;
  if (isa<TimepointAwaitOp, TimepointJoinOp, TimepointImportOp,
          TimepointExportOp, hal::FenceJoinOp, util::OptimizationBarrierOp>(
          op) &&
      (!isa<util::OptimizationBarrierOp>(op) || op->getNumOperands() == 1))
    for (Value operand : op->getOperands())
      if (isOnTimeline(operand))
        reached.addAll(holdings.lookup(operand).clock);
  if (isa<TimepointAwaitOp>(op) && !region)
    ledger.waitFor(reached);
  if (auto select = dyn_cast<arith::SelectOp>(op)) {
    reached = holdings.lookup(select.getTrueValue()).clock;
    reached.keepCommon(holdings.lookup(select.getFalseValue()).clock);
  }

  Holding operands = getAnyOperand(op);
  bool makes = llvm::any_of(op->getResults(), isNewTransient);
  std::optional<Work> work;
  if (makes || getCompletion(op) ||
      (!operands.storage.empty() && !onlyNames(op))) {
    work = beginWork(op);
    ledger.use(operands, mayKeepStorage(op) ? Ledger::beginEndless() : *work);
  }

  Values results;
  for (Value result : op->getResults()) {
    Holding holding;
    if (isNewTransient(result))
      holding = make(result, *work);
    else if (OpOperand *tied = getTiedOperand(result))
      holding.storage = holdings.lookup(tied->get()).storage;
    else if (!result.getType().isIntOrIndexOrFloat() && !isOnTimeline(result) &&
             !isa_and_present<StreamDialect>(op->getDialect()))
      holding.storage = operands.storage;
    if (isOnTimeline(result)) {
      bool isEnd =
          work && !region &&
          (result == getCompletion(op) || result == getSignalFence(op));
      holding.clock = isEnd ? work->clock : reached;
    }
    ledger.hold(holding);
    results.push_back(
        {std::move(holding), isResource(result) ? Range() : sizes.get(result)});
  }
  return results;
}

} // namespace weir::memory
