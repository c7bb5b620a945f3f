// Each op gets a level, counted from the end of its region. Work has even
// levels, and the work of one level is a wave. Ops that touch no bytes, such as
// allocations, constants and views, stand between waves at odd levels.
//
// Going backwards, work takes the lowest level above all later work that it
// conflicts with. So the number of waves is the length of the longest chain of
// conflicts, which is the least possible. To favour memory, work also stays at
// or above the level of the work after it, so that no storage lives longer.

#include "Scheduling/Waves.h"
#include "Scheduling/Favor.h"
#include "Scheduling/Outline.h"
#include "Scheduling/Ranges.h"
#include "Scheduling/Storage.h"
#include "Scheduling/WaveBudget.h"

#include "Dialect/Stream/ResourceOps.h"

namespace weir {

using namespace stream;

// A constant is uploaded ahead of its region. IREE looks for it only outside
// the waves, and silently drops the bytes of one that is inside.
bool touchesBytes(Operation *op) {
  auto work = dyn_cast<StreamableOpInterface>(op);
  return work && !work.isMetadata() &&
         !isa<AsyncAllocaOp, AsyncBarrierOp, AsyncConstantOp>(op);
}

static bool canReorder(Operation &op) {
  if (!isa<StreamableOpInterface>(op))
    return !op.getNumRegions() && isMemoryEffectFree(&op) &&
           llvm::none_of(op.getResults(), isResource);
  auto timeline = dyn_cast<TimelineOpInterface>(op);
  return llvm::all_of(op.getResults(), isResource) &&
         (!timeline || timeline.getAwaited().empty());
}

namespace {
struct LeveledOp {
  Operation *op;
  unsigned position, level = 0;
  /// Those of its accesses, in the planner's list, start here.
  unsigned firstAccess = 0;
  bool isWork = false;
};

class WavePlanner {
public:
  WavePlanner(AsyncExecuteOp execute,
              function_ref<const StorageAnalysis &()> getStorage)
      : execute(execute), body(execute.getBodyRegion().front()),
        getStorage(getStorage) {}

  /// The ops in the order in which to run them.
  std::vector<LeveledOp> plan(Favor favor, WaveBudget *budget) {
    findAccesses();
    rankDynamicRanges();
    // Alias analysis takes long, so first all captures are taken for one.
    if (writesOneOfSeveralCaptures())
      captureGroups.resize(body.getNumArguments());
    if (budget || !assignLevels(favor, nullptr, /*isTrial=*/true)) {
      groupCaptures();
      assignLevels(budget ? Favor::MinPeakMemory : favor, budget,
                   /*isTrial=*/false);
    }
    llvm::sort(ops, [](LeveledOp a, LeveledOp b) {
      return std::pair(b.level, a.position) < std::pair(a.level, b.position);
    });
    return std::move(ops);
  }

private:
  /// Where a resource lies in its storage. Captures have the first numbers.
  struct View {
    unsigned storage;
    std::optional<int64_t> offset = 0;
  };
  struct StorageAccess {
    unsigned storage;
    std::optional<ByteRange> range;
    bool writes;
    Bounds bounds;
  };

  void findAccesses() {
    size_t count = body.getOperations().size();
    ops.reserve(count);
    accesses.reserve(2 * count);
    ValueMap<View, 32> views(count);
    unsigned storageCount = 0;
    for (Value capture : body.getArguments())
      views[capture] = {storageCount++};
    SmallVector<RangeAccess> own;
    for (Operation &op : body.without_terminator()) {
      bool isWork = touchesBytes(&op);
      ops.push_back({&op, static_cast<unsigned>(ops.size()), 0,
                     static_cast<unsigned>(accesses.size()), isWork});
      own.clear();
      if (isWork)
        getRangeAccesses(&op, own);
      for (auto [resource, range, writes, bounds] : own) {
        View view = views.at(resource);
        if (range && view.offset)
          range =
              ByteRange{range->begin + *view.offset, range->end + *view.offset};
        accesses.push_back({view.storage, view.offset ? range : std::nullopt,
                            writes, view.offset == 0 ? bounds : Bounds()});
      }
      for (Value result :
           llvm::make_filter_range(op.getResults(), isResource)) {
        OpOperand *tied = getTiedOperand(result);
        View view = tied ? views.at(tied->get()) : View{storageCount++};
        if (auto subview = dyn_cast<ResourceSubviewOp>(op)) {
          std::optional<int64_t> shift =
              getConstantOffset(subview.getSourceOffset());
          view.offset = shift && view.offset && llvm::isUInt<48>(*view.offset)
                            ? std::optional(*view.offset + *shift)
                            : std::nullopt;
        }
        if (!tied && isWork)
          accesses.push_back({view.storage, std::nullopt, /*writes=*/true});
        views[result] = view;
      }
    }
    levels.resize(storageCount);
  }

  /// Gives ranges to the storage that is cut into parts of unknown sizes,
  /// unless that would lose what constant ranges show.
  void rankDynamicRanges() {
    DenseMap<unsigned, SmallVector<StorageAccess *>> cut;
    for (StorageAccess &access : accesses)
      if (access.bounds.begin && !access.range)
        cut[access.storage];
    for (StorageAccess &access : accesses)
      if (auto entry = cut.find(access.storage); entry != cut.end())
        entry->second.push_back(&access);
    for (const auto &[storage, group] : cut) {
      auto ranked = rankAdjacent(llvm::map_to_vector(
          group, [](StorageAccess *access) { return access->bounds; }));
      bool keepsAll = true, hasKnownWrite = false;
      for (auto [access, rank] : llvm::zip_equal(group, ranked)) {
        keepsAll &= rank || !access->range;
        hasKnownWrite |= access->writes && access->range;
      }
      if (keepsAll || !hasKnownWrite)
        for (auto [access, rank] : llvm::zip_equal(group, ranked))
          access->range = rank;
    }
  }

  bool writesOneOfSeveralCaptures() const {
    unsigned count = body.getNumArguments();
    return count > 1 && llvm::any_of(accesses, [&](const StorageAccess &one) {
             return one.writes && one.storage < count;
           });
  }

  void groupCaptures() {
    unsigned count = captureGroups.size();
    if (!count)
      return;
    // The first capture that has each origin of each group.
    DenseMap<std::pair<unsigned, Origins>, unsigned> owners;
    llvm::IntEqClasses classes(count);
    for (auto [index, operand] :
         llvm::enumerate(execute.getResourceOperands())) {
      Place place = *getStorage().getPlace(operand);
      for (Origins rest = place.origins; rest; rest &= rest - 1)
        classes.join(index,
                     owners.try_emplace({place.group, rest & -rest}, index)
                         .first->second);
    }
    for (unsigned index = 0; index < count; ++index)
      captureGroups[index] = classes.findLeader(index);
  }

  unsigned getAliasConflict(const StorageAccess &access) {
    return access.storage < captureGroups.size()
               ? groupLevels[captureGroups[access.storage]].getConflict(
                     access.storage, access.writes)
               : 0;
  }

  void addLevel(const StorageAccess &access, unsigned level) {
    levels[access.storage].add(access.range, access.writes, level);
    if (access.storage < captureGroups.size())
      groupLevels[captureGroups[access.storage]].add(access.storage,
                                                     access.writes, level);
  }

  /// A trial fails once it matters which captures are one.
  bool assignLevels(Favor favor, WaveBudget *budget, bool isTrial) {
    levels.assign(levels.size(), {});
    groupLevels.clear();
    llvm::SmallDenseMap<Operation *, unsigned, 32> userLevels(ops.size());
    unsigned lastWork = 0, lastCollective = 0;
    ArrayRef<StorageAccess> rest = accesses;
    for (auto &[op, position, level, firstAccess, isWork] :
         llvm::reverse(ops)) {
      ArrayRef<StorageAccess> own = rest.drop_front(firstAccess);
      rest = rest.take_front(firstAccess);
      // A tied result only names storage, so its user may share its wave.
      level = userLevels.lookup(op);
      if (isWork) {
        for (const StorageAccess &access : own)
          level = std::max(level, levels[access.storage].getConflict(
                                      access.range, access.writes) +
                                      1);
        bool isCollective = isa<AsyncCollectiveOp>(op);
        level =
            std::max({level, 2U, favor == Favor::MinPeakMemory ? lastWork : 0,
                      isCollective ? lastCollective : 0});
        level += level % 2;
        for (const StorageAccess &access : own)
          if (unsigned conflict = getAliasConflict(access); conflict >= level) {
            if (isTrial)
              return false;
            level = conflict + 2;
          }
        if (budget && level == lastWork && !budget->admits(op))
          level += 2;
        if (budget && level != lastWork)
          budget->startWave();
        lastWork = level;
        lastCollective = isCollective ? level : lastCollective;
        for (const StorageAccess &access : own)
          addLevel(access, level);
      } else {
        level |= 1;
      }
      if (budget)
        budget->add(op);
      for (Value operand : op->getOperands())
        if (Operation *source = operand.getDefiningOp();
            source && source->getBlock() == &body) {
          unsigned &highest = userLevels[source];
          highest = std::max(highest, level);
        }
    }
    return true;
  }

  AsyncExecuteOp execute;
  Block &body;
  function_ref<const StorageAnalysis &()> getStorage;
  std::vector<LeveledOp> ops;
  SmallVector<StorageAccess, 32> accesses;
  SmallVector<RangeLevels, 32> levels;
  /// By capture, if any is written: the group of those that it may be.
  SmallVector<unsigned> captureGroups;
  DenseMap<unsigned, AliasLevels> groupLevels;
};
} // namespace

static void outlineWave(OpBuilder &builder, ArrayRef<Operation *> members) {
  llvm::SmallPtrSet<Operation *, 8> inside(llvm::from_range, members);
  SmallVector<OpOperand *> inputs;
  SmallVector<Value> outputs;
  for (Operation *op : members) {
    for (OpOperand &operand : op->getOpOperands())
      if (isResource(operand.get()) &&
          !inside.contains(operand.get().getDefiningOp()))
        inputs.push_back(&operand);
    for (Value result : op->getResults())
      if (result.use_empty() ||
          llvm::any_of(result.getUsers(),
                       [&](Operation *user) { return !inside.contains(user); }))
        outputs.push_back(result);
  }
  outlineWork<AsyncConcurrentOp>(builder, members, inputs, outputs);
}

static void applyWaves(Block &body, ArrayRef<LeveledOp> ops) {
  auto isOneWave = [](LeveledOp a, LeveledOp b) {
    return a.level == b.level && a.level % 2 == 0;
  };
  if (llvm::adjacent_find(ops, isOneWave) == ops.end())
    return;
  Operation *end = body.getTerminator();
  OpBuilder builder(end);
  SmallVector<Operation *> members;
  for (auto [index, leveled] : llvm::enumerate(ops)) {
    members.push_back(leveled.op);
    if (index + 1 < ops.size() && isOneWave(leveled, ops[index + 1]))
      continue;
    if (members.size() == 1)
      leveled.op->moveBefore(end);
    else
      outlineWave(builder, members);
    members.clear();
  }
}

void scheduleConcurrency(FunctionOpInterface function, NearbySymbols &symbols,
                         std::optional<uint64_t> slack) {
  // Most regions write none of their captures, and so need no alias analysis.
  std::optional<StorageAnalysis> storage;
  auto getStorage = [&]() -> const StorageAnalysis & {
    return storage ? *storage : storage.emplace(function, symbols);
  };
  SizeEstimates sizes(function);
  function.walk<WalkOrder::PreOrder>([&](Operation *op) {
    auto execute = dyn_cast<AsyncExecuteOp>(op);
    if (!execute)
      return op->getNumRegions() &&
                     isa_and_present<StreamDialect>(op->getDialect())
                 ? WalkResult::skip()
                 : WalkResult::advance();
    Block &body = execute.getBodyRegion().front();
    if (!llvm::hasNItemsOrMore(body, 3) ||
        !llvm::all_of(body.without_terminator(), canReorder))
      return WalkResult::skip();
    std::optional<WaveBudget> budget;
    if (slack)
      budget.emplace(execute, sizes, *slack);
    if (Favor favor = getFavor(execute); favor != Favor::Debug)
      applyWaves(body, WavePlanner(execute, getStorage)
                           .plan(favor, budget ? &*budget : nullptr));
    return WalkResult::skip();
  });
}

} // namespace weir
