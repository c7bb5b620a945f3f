// Each pass tries a few ways to schedule, from the fastest to the leanest, and
// keeps the first whose result the checker's bound puts within the cap. The
// ways of the execution pass do not depend on the cap. So the least peak that
// they reach is a cap that is met.

#include "Scheduling/Capped.h"
#include "Memory/Cap.h"
#include "Memory/Peak.h"
#include "Scheduling/Execution.h"
#include "Scheduling/Survey.h"
#include "Scheduling/Waves.h"

namespace weir {

using memory::Peak;

/// A message lists no more of the values that are live at a peak.
static constexpr size_t kMostListedShares = 16;

static constexpr Thrift kThrifts[] = {
    {},
    {.reorders = true},
    {.reorders = true, .ordersPartitions = true},
    {.reorders = true, .repeats = true},
    {.reorders = true, .ordersPartitions = true, .repeats = true},
    {.ordersPartitions = true, .blocksHost = true},
    {.reorders = true, .ordersPartitions = true, .blocksHost = true},
    {.reorders = true,
     .ordersPartitions = true,
     .repeats = true,
     .blocksHost = true},
    {.reorders = true,
     .ordersPartitions = true,
     .blocksHost = true,
     .splits = true},
    {.reorders = true,
     .ordersPartitions = true,
     .repeats = true,
     .blocksHost = true,
     .splits = true}};

CappedRun::CappedRun(Operation *root, uint64_t cap)
    : functions(listFunctions(root)), cap(cap),
      isWholeModule(!isa<FunctionOpInterface>(root)) {}

namespace {
struct Worst {
  FunctionOpInterface function;
  Peak peak;

  void add(const Worst &other) {
    if (!function || peak.isBelow(other.peak))
      *this = other;
  }
};

/// Functions that call each other, and so are scheduled and measured together.
class Family {
public:
  Family(SmallVector<FunctionOpInterface> members,
         memory::PeakAnalysis &analysis)
      : members(std::move(members)), analysis(analysis) {}

  Worst measure() {
    Worst worst;
    for (FunctionOpInterface entry : analysis.findEntries(members))
      worst.add({entry, analysis.measure(entry)});
    return worst;
  }

  /// Applies `transform` to each function as it first was.
  LogicalResult
  redo(function_ref<LogicalResult(FunctionOpInterface)> transform) {
    originals.resize(members.size());
    for (auto [function, original] : llvm::zip_equal(members, originals)) {
      IRMapping mapping;
      Region &body = function.getFunctionBody();
      if (!original) {
        body.cloneInto((original = std::make_unique<Region>()).get(), mapping);
      } else {
        Region copy;
        original->cloneInto(&copy, mapping);
        body.takeBody(copy);
      }
      if (failed(transform(function)))
        return failure();
    }
    return success();
  }

  /// Whether code that is out of reach may add to its peak.
  bool isPart(const CappedRun &run) {
    FunctionOpInterface function = members.front();
    auto findCall = [](CallOpInterface) { return WalkResult::interrupt(); };
    return !run.isWholeModule &&
           ((function.isPrivate() && !isa<util::InitializerOp>(function)) ||
            function.walk(findCall).wasInterrupted());
  }

private:
  SmallVector<FunctionOpInterface> members;
  memory::PeakAnalysis &analysis;
  std::vector<std::unique_ptr<Region>> originals;
};
} // namespace

static SmallVector<SmallVector<FunctionOpInterface>>
findFamilies(const CappedRun &run, memory::PeakAnalysis &analysis) {
  DenseMap<Operation *, unsigned> positions;
  for (FunctionOpInterface function : run.functions)
    positions.try_emplace(function, positions.size());
  llvm::IntEqClasses classes(positions.size());
  if (run.isWholeModule)
    for (FunctionOpInterface function : run.functions)
      function.walk([&](Operation *op) {
        if (auto callee = positions.find(analysis.findCallee(op));
            callee != positions.end())
          classes.join(positions.at(function), callee->second);
      });
  classes.compress();
  SmallVector<SmallVector<FunctionOpInterface>> families(
      classes.getNumClasses());
  for (auto [position, function] : llvm::enumerate(run.functions))
    families[classes[position]].push_back(function);
  return families;
}

static LogicalResult report(Worst worst, uint64_t cap,
                            memory::PeakAnalysis &analysis) {
  if (worst.peak.isWithin(cap))
    return success();
  if (const std::optional<memory::Obstacle> &obstacle = worst.peak.obstacle)
    return emitError(obstacle->location, "no memory cap can be met: ")
           << obstacle->reason;
  InFlightDiagnostic error = emitError(worst.function.getLoc());
  error << "no schedule was found within --" << memory::kCapFlag << "=" << cap
        << ": the least cap that was reached is " << describe(worst.peak);
  std::vector<memory::Share> shares =
      analysis.listLive(worst.function, worst.peak);
  for (const memory::Share &share :
       ArrayRef(shares).take_front(kMostListedShares))
    error.attachNote(share.maker->getLoc())
        << "live at the peak: " << describe(share);
  if (shares.size() > kMostListedShares)
    error.attachNote() << shares.size() - kMostListedShares
                       << " more values are live, none of them larger";
  return error;
}

/// Has `schedule` do each family. Only for a whole module is it known which is
/// the fullest, and so what to report.
static LogicalResult
forEachFamily(const CappedRun &run,
              function_ref<LogicalResult(Family &)> schedule) {
  memory::PeakAnalysis analysis(/*entersCallees=*/run.isWholeModule);
  Worst worst;
  for (SmallVector<FunctionOpInterface> &members :
       findFamilies(run, analysis)) {
    Family family(std::move(members), analysis);
    if (failed(schedule(family)))
      return failure();
    if (run.isWholeModule)
      worst.add(family.measure());
  }
  return report(worst, run.cap, analysis);
}

LogicalResult requireCap(const CappedRun &run) {
  return forEachFamily(run, [](Family &) { return success(); });
}

LogicalResult scheduleExecution(const CappedRun &run, SharedSymbols &symbols,
                                bool explains) {
  return forEachFamily(run, [&](Family &family) {
    auto attempt = [&](Thrift thrift, bool isFinal) {
      return family.redo([&](FunctionOpInterface function) {
        return scheduleExecution(function, symbols.get(function),
                                 explains && isFinal, thrift);
      });
    };
    bool isPart = family.isPart(run);
    const Thrift *best = nullptr;
    Peak lowest;
    for (const Thrift &thrift : kThrifts) {
      // Work that is left running would add to that of the other functions.
      if (isPart && !thrift.blocksHost)
        continue;
      if (failed(attempt(thrift, /*isFinal=*/false)))
        return failure();
      Peak peak = family.measure().peak;
      if (!best || peak.isBelow(lowest))
        std::tie(best, lowest) = std::pair(&thrift, peak);
      if ((!isPart && peak.isWithin(run.cap)) ||
          (peak.obstacle && !peak.obstacle->isForLackOfWaits)) {
        if (!explains)
          return success();
        break;
      }
    }
    return attempt(*best, /*isFinal=*/true);
  });
}

LogicalResult scheduleConcurrency(const CappedRun &run,
                                  SharedSymbols &symbols) {
  return forEachFamily(run, [&](Family &family) {
    Peak serial = family.measure().peak;
    if (!serial.isWithin(run.cap))
      return success();
    uint64_t goal = family.isPart(run) ? serial.bytes : run.cap,
             room = goal - serial.bytes;
    // Regions that run at once share the room.
    for (std::optional<uint64_t> slack :
         {std::optional<uint64_t>(), {room}, {room / 4}, {0}}) {
      (void)family.redo([&](FunctionOpInterface function) {
        scheduleConcurrency(function, symbols.get(function), slack);
        return success();
      });
      if (family.measure().peak.isWithin(goal))
        return success();
    }
    return family.redo([](FunctionOpInterface) { return success(); });
  });
}

} // namespace weir
