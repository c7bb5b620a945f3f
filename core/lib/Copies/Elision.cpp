// A copy can go for either of two reasons. It is the last reader of its source,
// so its users may as well have that storage. Or neither it nor its source is
// written while it is needed. Each reason gets a round of its own, since one
// that is used can undo the other.

#include "Copies/Elision.h"
#include "Copies/Sharing.h"
#include "Dialect/Stream/AsyncOps.h"

#include "Dialect/Util/UtilOps.h"

#include <deque>

namespace weir {

static bool keepsType(Operation *copy) {
  return copy->getOperand(0).getType() == copy->getResult(0).getType();
}

/// Whether the source of `copy` could stand in for its result.
static bool isPlainCopy(Operation *copy) {
  auto transfer = dyn_cast<stream::AsyncTransferOp>(copy);
  return keepsType(copy) &&
         (transfer ? transfer.isLocalCopy() : isa<stream::AsyncCloneOp>(copy));
}

static void bypass(Operation *copy) {
  copy->getResult(0).replaceAllUsesWith(copy->getOperand(0));
  copy->erase();
}

static void elideLastReaders(const Scope &scope) {
  const CallConventions none;
  GlobalNames unshared = scope.variables;
  std::deque<StorageFlows> flows;
  std::deque<Sharing> sharings;
  for (FunctionOpInterface function : scope.functions)
    sharings
        .emplace_back(flows.emplace_back(function, Writes::AreInPlace, none),
                      DenseSet<OpOperand *>(),
                      llvm::SmallBitVector(function.getNumArguments()))
        .removeShared(unshared);
  for (auto [own, sharing] : llvm::zip_equal(flows, sharings))
    llvm::for_each(llvm::filter_to_vector(own.copies,
                                          [&](Operation *copy) {
                                            return isPlainCopy(copy) &&
                                                   sharing.isLastReader(
                                                       copy->getOpOperand(0),
                                                       &unshared);
                                          }),
                   bypass);
}

/// The operands that give the size, the offset and the end of the range that is
/// read through `use`. Empty if its op names no range.
static SmallVector<OpOperand *, 3> getRange(OpOperand &use) {
  if (auto copy = dyn_cast<stream::AsyncCopyOp>(use.getOwner()))
    return {&copy.getSourceSizeMutable(), &copy.getSourceOffsetMutable(),
            &copy.getSourceEndMutable()};
  auto dispatch = dyn_cast<stream::AsyncDispatchOp>(use.getOwner());
  if (!dispatch)
    return {};
  OperandRange operands = dispatch.getResourceOperands();
  unsigned index =
      llvm::count_if(operands.take_front(use.getOperandNumber() -
                                         operands.getBeginOperandIndex()),
                     stream::isResource);
  return {&dispatch.getResourceOperandSizesMutable()[index],
          &dispatch.getResourceOperandOffsetsMutable()[index],
          &dispatch.getResourceOperandEndsMutable()[index]};
}

static void readSourceInstead(stream::AsyncSliceOp slice) {
  for (OpOperand &use : llvm::make_early_inc_range(slice->getUses())) {
    OpBuilder builder(use.getOwner());
    SmallVector<OpOperand *, 3> range = getRange(use);
    range.front()->set(slice.getSourceSize());
    for (OpOperand *bound : llvm::drop_begin(range))
      bound->set(builder.createOrFold<arith::AddIOp>(
          slice.getLoc(), bound->get(), slice.getSourceOffset()));
    use.set(slice.getSource());
  }
  slice.erase();
}

namespace {
/// Finds the copies that are only read. A *web* is all holders that flows
/// connect. Those that other code can reach are one web.
class ReadOnlyCopies {
public:
  explicit ReadOnlyCopies(const StorageFlows &flows)
      : flows(flows), outside(flows.liveness.countHolders()),
        webs(outside + 1) {
    for (const StorageFlows::Flow &flow : flows.flows)
      webs.join(flow.from, flow.to);
    for (Holder holder : llvm::seq(outside))
      if (mayChangeUnseen(holder))
        webs.join(holder, outside);
    webs.compress();
    facts.resize(webs.getNumClasses());
    for (Holder holder : llvm::seq(outside)) {
      ++getWeb(holder).size;
      getWeb(holder).leaves |=
          flows.marks[holder] & (StorageFlows::kReturned | StorageFlows::kKept);
    }
    getWeb(outside).leaves = true;
    getWeb(outside).changes = flows.handovers;
    for (OpOperand *use : flows.writes)
      getWeb(flows.get(use->get()))
          .changes.push_back(flows.liveness.getSpan(use->getOwner()).first);
    for (Web &web : facts)
      llvm::sort(web.changes);
  }

  /// From the last to the first.
  SmallVector<Operation *> find() {
    SmallVector<Operation *> found;
    for (Operation *copy : llvm::reverse(flows.copies)) {
      bool isReadInRanges =
          isa<stream::AsyncSliceOp>(copy) && keepsType(copy) &&
          llvm::none_of(copy->getUses(),
                        [](OpOperand &use) { return getRange(use).empty(); });
      if (!isReadInRanges && !isPlainCopy(copy))
        continue;
      Holder result = flows.get(copy->getResult(0));
      Web &own = getWeb(result),
          &source = getWeb(flows.get(copy->getOperand(0)));
      Span needed =
          own.size > 1 ? kEverywhere : flows.liveness.getLiveSpan(result);
      needed = own.standsIn ? cover(needed, *own.standsIn) : needed;
      // After an early signal the caller may overwrite what has been copied.
      if (flows.signals > 1 && &source == &getWeb(outside))
        continue;
      if (own.leaves || !own.changes.empty() || needed.hasAny(source.changes))
        continue;
      source.standsIn = cover(needed, source.standsIn.value_or(needed));
      found.push_back(copy);
    }
    return found;
  }

private:
  struct Web {
    unsigned size = 0;
    bool leaves = false;
    /// The positions at which its bytes may change.
    std::vector<unsigned> changes;
    /// Where it is read in place of a copy that goes.
    std::optional<Span> standsIn;
  };

  static Span cover(Span a, Span b) {
    return {std::min(a.first, b.first), std::max(a.last, b.last)};
  }

  Web &getWeb(Holder holder) { return facts[webs[holder]]; }

  bool mayChangeUnseen(Holder holder) const {
    Value root = flows.liveness.getRoot(holder);
    if (!root)
      return true;
    auto type = dyn_cast<stream::ResourceType>(root.getType());
    if (type && type.getLifetime() == stream::Lifetime::Constant &&
        root.getDefiningOp<util::GlobalLoadOp>())
      return false;
    auto argument = dyn_cast<BlockArgument>(root);
    return flows.marks[holder] & (StorageFlows::kLent | StorageFlows::kKept) ||
           (argument && argument.getOwner() ==
                            &FunctionOpInterface(flows.function).front());
  }

  const StorageFlows &flows;
  const Holder outside;
  llvm::IntEqClasses webs;
  std::vector<Web> facts;
};
} // namespace

void elideCopies(const Scope &scope) {
  elideLastReaders(scope);
  const CallConventions none;
  for (FunctionOpInterface function : scope.functions) {
    StorageFlows flows(function, Writes::AreInPlace, none);
    for (Operation *copy : ReadOnlyCopies(flows).find()) {
      if (auto slice = dyn_cast<stream::AsyncSliceOp>(copy))
        readSourceInstead(slice);
      else
        bypass(copy);
    }
  }
}

} // namespace weir
