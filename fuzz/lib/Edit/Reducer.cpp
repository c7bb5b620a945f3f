#include "Edit/Reducer.h"
#include "Edit/Edits.h"
#include "Targets/Compiler.h"

#include "mlir/IR/Verifier.h"
#include "llvm/Support/xxhash.h"

namespace weir::fuzz {

namespace {
class Reducer {
public:
  Reducer(ModuleOp program, const Reduction &reduction)
      : reduction(reduction), best(program.clone()),
        deadline(getTime() + reduction.seconds) {}

  llvm::Error run() {
    seen.insert(llvm::xxh3_64bits(print(*best)));
    for (bool changed = true; changed && !isOver();) {
      changed = removeChunks();
      for (unsigned index : {0, 1})
        changed |=
            editEach([&](Operation *op) { return takeBranch(op, index); });
      changed |= editEach(
          [](Operation *op) { return removeOp(op, Substitute::Operand); });
      changed |= attempt([](ArrayRef<Operation *> ops) {
        return dropAffinities(ops.front());
      });
      for (unsigned index = getMostOperands(); index--;)
        changed |=
            editEach([&](Operation *op) { return dropOperand(op, index); });
      changed |= editEach(dropUnusedArguments);
    }
    return std::move(error);
  }

private:
  bool isOver() { return error || getTime() > deadline; }

  unsigned getMostOperands() {
    unsigned most = 0;
    for (Operation *op : listOps(*best))
      most = std::max(most, op->getNumOperands());
    return most;
  }

  /// Keeps an edit of a copy if the fault is still there.
  bool attempt(function_ref<bool(ArrayRef<Operation *>)> edit) {
    if (isOver())
      return false;
    OwningOpRef<ModuleOp> candidate = best->clone();
    FirstError ignored(*best->getContext());
    if (!edit(listOps(*candidate)) || failed(mlir::verify(*candidate)))
      return false;
    tidy(*candidate);
    std::string text = print(*candidate);
    if (!seen.insert(llvm::xxh3_64bits(text)).second)
      return false;
    llvm::Expected<bool> shows = reduction.showsFault(text);
    if (shows && !*shows)
      return false;
    error = shows ? reduction.keep(text) : shows.takeError();
    best = std::move(candidate);
    return true;
  }

  /// Last op first, so that an edit does not renumber those still to try.
  bool editEach(function_ref<bool(Operation *)> edit) {
    bool changed = false;
    for (size_t index = listOps(*best).size(); index-- && !isOver();)
      changed |= attempt([&](ArrayRef<Operation *> ops) {
        return index < ops.size() && edit(ops[index]);
      });
    return changed;
  }

  /// Halves, then quarters and so on, down to single ops.
  bool removeChunks() {
    auto listRemovable = [](ArrayRef<Operation *> ops) {
      return llvm::filter_to_vector(ops, [](Operation *op) {
        return isCounted(op) || isa_and_present<ModuleOp>(op->getParentOp());
      });
    };
    auto countRemovable = [&] { return listRemovable(listOps(*best)).size(); };
    bool changed = false;
    for (size_t size = countRemovable() / 2; size;
         size = std::min(size, countRemovable()) / 2)
      for (size_t end = countRemovable(); end && !isOver();
           end -= std::min(size, end))
        changed |= attempt([&](ArrayRef<Operation *> all) {
          SmallVector<Operation *> ops = listRemovable(all);
          bool removedAny = false;
          for (Operation *op :
               llvm::reverse(ArrayRef(ops).take_front(end).take_back(size)))
            // The function around a chunk would take the rest with it.
            if (size == 1 || !op->getNumRegions() || op->getRegion(0).empty() ||
                !isa<FunctionOpInterface>(op))
              removedAny |= removeOp(op, Substitute::Argument) ||
                            removeOp(op, Substitute::Operand);
          return removedAny;
        });
    return changed;
  }

  const Reduction &reduction;
  OwningOpRef<ModuleOp> best;
  double deadline;
  DenseSet<uint64_t> seen;
  llvm::Error error = llvm::Error::success();
};
} // namespace

llvm::Error reduce(ModuleOp program, const Reduction &reduction) {
  return Reducer(program, reduction).run();
}

} // namespace weir::fuzz
