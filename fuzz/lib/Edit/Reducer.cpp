#include "Edit/Reducer.h"
#include "Compiler/Compiler.h"
#include "Edit/Edits.h"

#include "mlir/IR/Verifier.h"
#include "llvm/Support/xxhash.h"

namespace weir::fuzz {

/// With `returnsInputs`, what only the chunk used is returned, so that a wrong
/// value stays in sight.
static bool removeChunk(Operation *module, ArrayRef<Operation *> chunk,
                        bool returnsInputs) {
  DenseSet<StringAttr> usedSymbols;
  if (llvm::any_of(chunk, llvm::IsaPred<SymbolOpInterface>))
    module->walk([&](Operation *op) {
      op->getAttrDictionary().walk([&](SymbolRefAttr use) {
        usedSymbols.insert(use.getRootReference());
      });
    });
  SetVector<Value> inputs;
  llvm::SmallPtrSet<Operation *, 16> inside(llvm::from_range, chunk);
  for (Operation *op : chunk)
    for (Value input : op->getOperands())
      if (Operation *source = input.getDefiningOp();
          returnsInputs && source && isCounted(source) &&
          !inside.contains(source) &&
          isa<FunctionOpInterface>(source->getParentOp()) &&
          !inside.contains(source->getParentOp()))
        inputs.insert(input);
  bool removedAny = false;
  for (Operation *op : llvm::reverse(chunk)) {
    // The function around a chunk would take the rest with it.
    if (chunk.size() > 1 && isa<FunctionOpInterface>(op) &&
        !op->getRegion(0).empty())
      continue;
    if (!isa<SymbolOpInterface>(op) || isa<ModuleOp>(op)) {
      removedAny |= removeOp(op, Substitute::Argument) ||
                    removeOp(op, Substitute::Operand);
    } else if (!usedSymbols.contains(SymbolTable::getSymbolName(op))) {
      op->erase();
      removedAny = true;
    }
  }
  for (Value input : inputs)
    if (input.use_empty())
      addResult(input);
  return removedAny;
}

namespace {
class Reducer {
public:
  Reducer(ModuleOp program, const Reduction &reduction, const Recipe &recipe)
      : reduction(reduction), recipe(recipe), best(program.clone()),
        deadline(getTime() + reduction.seconds) {}

  llvm::Expected<bool> run() {
    seen.insert(llvm::xxh3_64bits(print(*best)));
    for (bool changed = true; changed && !isOver();) {
      changed = applyAll(recipe.first);
      changed |= removeChunks();
      changed |= applyAll(recipe.edits);
    }
    if (error)
      return std::move(error);
    return !isOutOfTime;
  }

private:
  bool isOver() {
    isOutOfTime = getTime() > deadline;
    return error || isOutOfTime;
  }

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
    recipe.tidy(*candidate);
    std::string text = print(*candidate);
    if (!seen.insert(llvm::xxh3_64bits(text)).second)
      return false;
    llvm::Expected<bool> shows = reduction.showsFault(*candidate, text);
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

  bool applyAll(ArrayRef<Edit> edits) {
    bool changed = false;
    for (const Edit &edit : edits) {
      bool isOfOperands = edit.variants == Edit::kEachOperand;
      unsigned count = isOfOperands ? getMostOperands() : edit.variants;
      // Last operand first, so that none is renumbered.
      for (unsigned turn = 0; turn < count; ++turn)
        changed |= editEach([&](Operation *op) {
          return edit.apply(op, isOfOperands ? count - 1 - turn : turn);
        });
    }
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
    for (size_t size = countRemovable() / 2; size >= recipe.smallestChunk;
         size = std::min(size, countRemovable()) / 2)
      for (size_t end = countRemovable(); end && !isOver();
           end -= std::min(size, end))
        changed |=
            llvm::any_of(std::array{false, true}, [&](bool returnsInputs) {
              return attempt([&](ArrayRef<Operation *> all) {
                SmallVector<Operation *> ops = listRemovable(all);
                return removeChunk(
                    all.front(), ArrayRef(ops).take_front(end).take_back(size),
                    returnsInputs);
              });
            });
    return changed;
  }

  const Reduction &reduction;
  const Recipe &recipe;
  OwningOpRef<ModuleOp> best;
  double deadline;
  bool isOutOfTime = false;
  DenseSet<uint64_t> seen;
  llvm::Error error = llvm::Error::success();
};
} // namespace

Recipe getStreamRecipe() {
  return {.edits = {{takeBranch, 2},
                    {[](Operation *op, unsigned) {
                      return removeOp(op, Substitute::Operand);
                    }},
                    {[](Operation *op, unsigned) {
                      return !op->getParentOp() && dropAffinities(op);
                    }},
                    {dropOperand, Edit::kEachOperand},
                    {[](Operation *op, unsigned) {
                      return dropUnusedArguments(op);
                    }}},
          .tidy = tidy};
}

llvm::Expected<bool> reduce(ModuleOp program, const Reduction &reduction,
                            const Recipe &recipe) {
  return Reducer(program, reduction, recipe).run();
}

} // namespace weir::fuzz
