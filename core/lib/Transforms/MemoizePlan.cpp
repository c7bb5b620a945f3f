// Decides which regions can run at start-up, for which devices, and when.

#include "Support/Incoming.h"
#include "Transforms/Memoize.h"

#include "mlir/Transforms/RegionUtils.h"

#include <map>

namespace weir {

namespace {
class MemoizePlanner {
public:
  explicit MemoizePlanner(ModuleOp module)
      : module(module), symbols(module), users(tables, module) {
    for (auto initializer : module.getOps<util::InitializerOp>())
      for (Operation *function : walkReachable(initializer, [&](Operation *op) {
             if (auto store = dyn_cast<util::GlobalStoreOp>(op))
               lastAssigners[symbols.lookup(store.getGlobal())] = initializer;
           }))
        firstCallers.try_emplace(function, initializer);
  }

  std::vector<MemoizePlan> run() {
    // A region reaches more regions than any that it reaches.
    std::multimap<unsigned, MemoizePlan> plans;
    for (auto function : module.getOps<FunctionOpInterface>())
      function.walk([&](hal::DeviceMemoizeOp op) {
        MemoizePlan plan{op, function};
        decide(plan);
        plans.emplace(regionsReached.lookup(op), plan);
      });
    auto ordered = llvm::make_second_range(plans);
    return {ordered.begin(), ordered.end()};
  }

private:
  FunctionOpInterface findCallee(Operation *op) {
    auto call = dyn_cast<CallOpInterface>(op);
    auto callee = dyn_cast_if_present<FunctionOpInterface>(
        call ? call.resolveCallableInTable(&tables) : nullptr);
    return callee && !callee.isExternal() ? callee : nullptr;
  }

  /// Visits the ops in `root` and in the functions that it calls, and gives all
  /// of those.
  SetVector<Operation *> walkReachable(Operation *root,
                                       function_ref<void(Operation *)> visit) {
    SetVector<Operation *> reached;
    reached.insert(root);
    for (size_t next = 0; next < reached.size(); ++next)
      reached[next]->getRegion(0).walk([&](Operation *op) {
        visit(op);
        if (FunctionOpInterface callee = findCallee(op))
          reached.insert(callee);
      });
    return reached;
  }

  /// The values that flow straight into `value`. Nothing if it is made where it
  /// stands, or if some are out of sight.
  std::optional<SmallVector<Value>> getPredecessors(Value value) {
    SmallVector<Value> sources;
    if (auto result = dyn_cast<OpResult>(value)) {
      FunctionOpInterface callee = findCallee(result.getOwner());
      if (!callee)
        return getIncomingValues(value);
      for (Block &block : callee.getFunctionBody())
        if (block.back().hasTrait<OpTrait::ReturnLike>())
          sources.push_back(block.back().getOperand(result.getResultNumber()));
      return sources;
    }
    auto argument = cast<BlockArgument>(value);
    auto function =
        dyn_cast<FunctionOpInterface>(argument.getOwner()->getParentOp());
    if (!function || !argument.getOwner()->isEntryBlock())
      return getIncomingValues(value);
    if (!function.isPrivate())
      return std::nullopt;
    for (Operation *user : users.getUsers(function)) {
      if (findCallee(user) != function)
        return std::nullopt;
      sources.push_back(cast<CallOpInterface>(user)
                            .getArgOperands()[argument.getArgNumber()]);
    }
    return sources;
  }

  /// What `identify` makes of each origin of `value`. Empty if it fails on any.
  template <typename T>
  SmallVector<T> trace(Value value,
                       function_ref<std::optional<T>(Value)> identify) {
    SetVector<Value> values;
    SmallVector<T> found;
    values.insert(value);
    for (size_t next = 0; next < values.size(); ++next) {
      if (std::optional<T> origin = identify(values[next])) {
        if (!llvm::is_contained(found, *origin))
          found.push_back(*origin);
      } else if (std::optional<SmallVector<Value>> sources =
                     getPredecessors(values[next])) {
        values.insert_range(*sources);
      } else {
        return {};
      }
    }
    return found;
  }

  std::optional<util::GlobalOp> findImmutable(Operation *op) {
    auto load = dyn_cast_if_present<util::GlobalLoadOp>(op);
    auto global =
        load ? symbols.lookup<util::GlobalOp>(load.getGlobal()) : nullptr;
    return global && !global.getIsMutable() ? std::optional(global)
                                            : std::nullopt;
  }

  SmallVector<util::GlobalOp> traceDevices(hal::DeviceMemoizeOp op) {
    return trace<util::GlobalOp>(op.getSubject(), [&](Value value) {
      return findImmutable(value.getDefiningOp());
    });
  }

  static SetVector<Value> getCaptures(hal::DeviceMemoizeOp op) {
    SetVector<Value> captures;
    getUsedValuesDefinedAbove(op.getBody(), captures);
    return captures;
  }

  /// Adds the immutable globals that the initializers of `op` would read, with
  /// those of the regions in it. Fails if the results depend on anything else.
  LogicalResult findReads(hal::DeviceMemoizeOp op,
                          SmallVectorImpl<util::GlobalOp> &reads) {
    bool isFixed = true;
    auto read = [&](Operation *load) {
      std::optional<util::GlobalOp> global = findImmutable(load);
      isFixed &= global.has_value();
      if (global)
        reads.push_back(*global);
    };
    for (Value capture : getCaptures(op))
      if (!llvm::is_contained(op->getOperands(), capture) &&
          !matchPattern(capture, m_Constant()))
        read(capture.getDefiningOp());
    walkReachable(op, [&](Operation *nested) {
      if (isa<util::GlobalLoadOp>(nested))
        read(nested);
      isFixed &= nested != op && !isa<util::GlobalStoreOp>(nested);
      if (auto inner = dyn_cast<hal::DeviceMemoizeOp>(nested)) {
        ++regionsReached[op];
        llvm::append_range(reads, traceDevices(inner));
      }
    });
    return success(isFixed);
  }

  void decide(MemoizePlan &plan) {
    SmallVector<util::GlobalOp> devices = traceDevices(plan.op),
                                reads = devices;
    plan.affinities =
        trace<int64_t>(plan.op.getQueueAffinity(), [](Value value) {
          APInt bits;
          return matchPattern(value, m_ConstantInt(&bits))
                     ? std::optional(bits.getSExtValue())
                     : std::nullopt;
        });
    if (failed(findReads(plan.op, reads)) || devices.empty() ||
        plan.affinities.empty() || !plan.op.getNumResults())
      return;
    if (plan.affinities.size() > 1 &&
        !getCaptures(plan.op).contains(plan.op.getQueueAffinity()))
      plan.affinities = {hal::kAnyQueue};

    // As early as it can be, which is also after the regions that it reaches.
    Operation *last = devices.front();
    for (util::GlobalOp global : reads)
      for (Operation *setter :
           {global.getOperation(), lastAssigners.lookup(global)})
        last = setter && last->isBeforeInBlock(setter) ? setter : last;
    if (Operation *caller = firstCallers.lookup(plan.function);
        caller && !last->isBeforeInBlock(caller))
      return;
    plan.devices = devices;
    plan.next = last->getNextNode();
  }

  ModuleOp module;
  SymbolTable symbols;
  SymbolTableCollection tables;
  SymbolUserMap users;
  /// The last initializer that assigns each global, and the first that reaches
  /// each function.
  DenseMap<Operation *, Operation *> lastAssigners, firstCallers;
  DenseMap<Operation *, unsigned> regionsReached;
};
} // namespace

std::vector<MemoizePlan> planMemoizeRegions(ModuleOp module) {
  return MemoizePlanner(module).run();
}

} // namespace weir
