#include "Conventions/CarriedViews.h"
#include "Dialect/Stream/ResourceOps.h"

namespace weir {

using stream::ResourceSubviewOp;

/// In the order of a subview's operands.
enum Part : uint8_t { kStorage, kStorageSize, kOffset, kLength, kPartCount };

/// Only such a one may be erased: an attribute would go unchecked.
static bool isPlainSubview(Operation *op) {
  return isa<ResourceSubviewOp>(op) && op->getDiscardableAttrs().empty();
}

namespace {
/// The parts of views that control flow hands over, by the value that gets the
/// storage.
class PassedViews {
public:
  explicit PassedViews(ModuleOp module) {
    module.walk([&](ResourceSubviewOp view) {
      if (startsWithParts(view))
        views.try_emplace(view.getSource(), view);
    });
    if (views.empty())
      return;
    module.walk([&](Operation *op) { findReceivers(op); });
    for (size_t count = 0;
         std::exchange(count, views.size()) != views.size();) {
      DenseSet<Value> open;
      for (auto [storage, view] : views)
        if (!isOnlyViewed(view))
          open.insert(storage);
      views.remove_if([&](auto entry) { return open.contains(entry.first); });
    }
  }

  bool empty() const { return views.empty(); }

  /// Leaves the sizes and offsets where they are, though nothing needs them.
  void passWhole() {
    SetVector<OpOperand *> all;
    SmallVector<Operation *> wholeViews;
    for (Value storage : views.keys()) {
      all.insert_range(senders[storage]);
      for (Operation *user : storage.getUsers())
        if (isa<ResourceSubviewOp>(user))
          wholeViews.push_back(user);
    }
    for (OpOperand *sender : all) {
      if (views.contains(sender->get()))
        continue;
      Operation *op = sender->getOwner();
      ValueRange parts =
          op->getOperands().slice(sender->getOperandNumber(), kPartCount);
      OpBuilder builder(op);
      sender->set(ResourceSubviewOp::create(
          builder, op->getLoc(), parts[kStorage], parts[kStorageSize],
          parts[kOffset], parts[kLength]));
    }
    for (Operation *view : wholeViews)
      IRRewriter(view).replaceOp(view, view->getOperand(kStorage));
  }

private:
  /// Whether `view` is made of four results or block arguments in a row, as
  /// soon as those are there. Parts that do not fit are then a fault in any
  /// case.
  static bool startsWithParts(ResourceSubviewOp view) {
    Value storage = view.getSource();
    Operation *source = storage.getDefiningOp();
    if (storage.getParentBlock() != view->getBlock() ||
        !isa<scf::ForOp, scf::IfOp, scf::WhileOp, FunctionOpInterface>(
            source ? source : view->getParentOp()))
      return false;
    ValueRange row =
        source ? ValueRange(source->getResults())
                     .drop_front(cast<OpResult>(storage).getResultNumber())
               : ValueRange(view->getBlock()->getArguments())
                     .drop_front(cast<BlockArgument>(storage).getArgNumber());
    if (!llvm::equal(row.take_front(kPartCount), view->getOperands()))
      return false;
    Operation *previous = view->getPrevNode();
    while (previous != source &&
           isa<ResourceSubviewOp, arith::ConstantOp>(previous))
      previous = previous->getPrevNode();
    return previous == source;
  }

  void findReceivers(Operation *op) {
    auto link = [&](OpOperand &operand, Value receiver) {
      receivers[&operand].push_back(receiver);
      senders[receiver].push_back(&operand);
    };
    if (isa<scf::ForOp, scf::IfOp, scf::WhileOp>(op)) {
      RegionBranchSuccessorMapping passed;
      cast<RegionBranchOpInterface>(op).getSuccessorOperandInputMapping(passed);
      for (auto &[operand, inputs] : passed)
        for (Value input : inputs)
          link(*operand, input);
    } else if (isa<cf::BranchOp, cf::CondBranchOp>(op)) {
      for (OpOperand &operand : op->getOpOperands())
        if (auto argument =
                cast<BranchOpInterface>(op).getSuccessorBlockArgument(
                    operand.getOperandNumber()))
          link(operand, *argument);
    } else {
      for (Block *successor : op->getSuccessors())
        for (Value argument : successor->getArguments())
          views.erase(argument);
    }
  }

  /// Whether all that get `operand` are among `views`.
  bool feedsViewsOnly(OpOperand &operand) const {
    auto found = receivers.find(&operand);
    return found != receivers.end() &&
           llvm::all_of(found->second, [&](Value receiver) {
             return views.contains(receiver);
           });
  }

  /// Whether nothing could tell these parts from others of the same view.
  bool isOnlyViewed(ResourceSubviewOp view) const {
    for (Part part : {kStorage, kStorageSize, kOffset})
      for (OpOperand &use : view->getOperand(part).getUses()) {
        Operation *user = use.getOwner();
        if (use.getOperandNumber() < part)
          return false;
        unsigned first = use.getOperandNumber() - part;
        if (!llvm::equal(
                user->getOperands().drop_front(first).take_front(kPartCount),
                view->getOperands()) ||
            !(isPlainSubview(user) ||
              feedsViewsOnly(user->getOpOperand(first))))
          return false;
      }
    auto found = senders.find(view.getSource());
    return found != senders.end() &&
           llvm::all_of(found->second, [&](OpOperand *sender) {
             return feedsViewsOnly(*sender);
           });
  }

  MapVector<Value, ResourceSubviewOp> views;
  DenseMap<OpOperand *, SmallVector<Value, 2>> receivers;
  DenseMap<Value, SmallVector<OpOperand *, 2>> senders;
};
} // namespace

/// A view is to be made only on the way to the block that gets it.
static void splitEdges(ModuleOp module) {
  SmallVector<cf::CondBranchOp> branches;
  module.walk([&](cf::CondBranchOp branch) { branches.push_back(branch); });
  for (cf::CondBranchOp branch : branches)
    for (unsigned index : {0, 1}) {
      SuccessorOperands operands = branch.getSuccessorOperands(index);
      if (operands.size() < kPartCount)
        continue;
      Block *target = branch->getSuccessor(index);
      OpBuilder builder(branch);
      branch->setSuccessor(
          builder.createBlock(branch->getParentRegion(),
                              ++branch->getBlock()->getIterator()),
          index);
      cf::BranchOp::create(builder, branch.getLoc(), target,
                           operands.getForwardedOperands());
      operands.erase(0, operands.size());
    }
}

bool passesViewsInParts(ModuleOp module) {
  return !PassedViews(module).empty();
}

void passViewsWhole(ModuleOp module) {
  splitEdges(module);
  PassedViews(module).passWhole();
}

} // namespace weir
