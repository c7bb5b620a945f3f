#include "Conventions/Kernels.h"
#include "Conventions/KernelSite.h"
#include "Dialect/Stream/AsyncOps.h"
#include "Dialect/Stream/CmdOps.h"
#include "Dialect/Stream/TensorOps.h"

namespace weir {

using namespace stream;

static bool isBuiltin(ExecutableOp executable) {
  return executable.getSymName().starts_with("__builtin_");
}

static bool hasOffsets(ExecutableOp executable) {
  return executable
      .walk([](BindingSubspanOp subspan) {
        return matchPattern(subspan.getByteOffset(), m_Zero())
                   ? WalkResult::advance()
                   : WalkResult::interrupt();
      })
      .wasInterrupted();
}

SetVector<StringAttr> findUnsettledKernels(ModuleOp before, ModuleOp after) {
  SetVector<StringAttr> names;
  DenseMap<StringAttr, ExecutableOp> seen;
  // Once bindings are fused, even one that starts at its span may reach past
  // it.
  bool areFused = llvm::any_of(before.getOps<ExecutableOp>(), hasOffsets);
  for (ModuleOp module : {before, after})
    for (ExecutableOp executable : module.getOps<ExecutableOp>()) {
      auto [twin, isNew] =
          seen.try_emplace(executable.getSymNameAttr(), executable);
      if (isNew ? areFused || isBuiltin(executable) || hasOffsets(executable)
                : !names.contains(twin->first) &&
                      !OperationEquivalence::isEquivalentTo(
                          twin->second, executable,
                          OperationEquivalence::IgnoreLocations))
        names.insert(twin->first);
    }
  return names;
}

namespace {
/// An executable of one module, and its dispatches.
struct Executable {
  /// Null if a dispatch does not name exactly one of its kernels.
  const KernelForm *findKernel(Operation *dispatch) const {
    auto names = dispatch->getAttrOfType<ArrayAttr>("entry_points");
    auto name = cast<SymbolRefAttr>(names[0]);
    const auto *entry = kernels.find(name.getLeafReference());
    return names.size() == 1 && name.getNestedReferences().size() == 1 &&
                   entry != kernels.end()
               ? &entry->second
               : nullptr;
  }

  void split() {
    for (auto entry : op.getOps<ExecutableExportOp>())
      if (std::optional<KernelForm> form = splitKernel(entry))
        kernels.try_emplace(entry.getSymNameAttr(), std::move(*form));
      else
        isSplit = false;
  }

  bool canRunAllPrologues() const {
    return isSplit && llvm::all_of(dispatches, [&](Operation *dispatch) {
             const KernelForm *kernel = findKernel(dispatch);
             return kernel && isa<CmdDispatchOp>(dispatch) &&
                    canRunPrologue(dispatch, *kernel);
           });
  }

  /// Other bodies may take other scalars for the same result.
  bool hasBodiesOf(const Executable &other) const {
    return llvm::all_of(kernels, [&](const auto &own) {
      const auto *twin = other.kernels.find(own.first);
      return twin == other.kernels.end() ||
             twin->second.body == own.second.body;
    });
  }

  bool onlyFills() const {
    return isSplit &&
           llvm::all_of(kernels.values(), [](const KernelForm &kernel) {
             return kernel.getFillValue() != nullptr;
           });
  }

  void replaceFills() {
    for (Operation *dispatch : dispatches)
      if (const KernelForm *kernel = findKernel(dispatch);
          kernel && !isa<TensorDispatchOp>(dispatch) &&
          canRunPrologue(dispatch, *kernel))
        replaceByFill(dispatch, *kernel);
  }

  /// A kernel that writes somewhere in a binding leaves the rest as it was.
  void keepUnwrittenParts() {
    constexpr int kRead = 1;
    for (Operation *dispatch : dispatches)
      if (auto command = dyn_cast<CmdDispatchOp>(dispatch))
        command.setResourceAccessesAttr(
            Builder(command).getI32ArrayAttr(llvm::map_to_vector(
                command.getResourceAccesses(), [](Attribute access) -> int32_t {
                  return cast<IntegerAttr>(access).getInt() | kRead;
                })));
  }

  void leaveOutlines(bool withPrologues) {
    for (auto entry : op.getOps<ExecutableExportOp>()) {
      const KernelForm &kernel = kernels[entry.getSymNameAttr()];
      // `public` may be spelled out or not.
      SymbolTable::setSymbolVisibility(entry,
                                       SymbolTable::getSymbolVisibility(entry));
      entry->setAttr("weir.body", kernel.body);
      if (withPrologues)
        entry->setAttr("weir.prologue", kernel.outlinePrologue());
      entry.getWorkgroupCount().dropAllReferences();
      entry.getWorkgroupCount().getBlocks().clear();
    }
    for (ModuleOp code : llvm::make_early_inc_range(op.getOps<ModuleOp>()))
      code.erase();
  }

  ExecutableOp op;
  SetVector<Operation *> dispatches;
  MapVector<StringAttr, KernelForm> kernels;
  bool isSplit = true;
};
} // namespace

static DenseMap<StringAttr, Executable> findExecutables(ModuleOp module) {
  DenseMap<StringAttr, Executable> found;
  for (ExecutableOp executable : module.getOps<ExecutableOp>())
    found[executable.getSymNameAttr()].op = executable;
  for (auto function : module.getOps<FunctionOpInterface>())
    function->walk([&](Operation *op) {
      if (isa<TensorDispatchOp, AsyncDispatchOp, CmdDispatchOp>(op))
        for (auto name : op->getAttrOfType<ArrayAttr>("entry_points")
                             .getAsRange<SymbolRefAttr>())
          found[name.getRootReference()].dispatches.insert(op);
    });
  return found;
}

Operation *settleKernels(ModuleOp before, ModuleOp after,
                         const SetVector<StringAttr> &executables) {
  std::array modules = {findExecutables(before), findExecutables(after)};
  for (StringAttr name : executables) {
    SmallVector<Executable *, 2> sides;
    for (auto &module : modules)
      if (Executable &side = module[name]; side.op) {
        side.split();
        sides.push_back(&side);
      }
    auto all = [&](auto test) {
      return llvm::all_of(sides, std::mem_fn(test));
    };
    if (isBuiltin(sides.front()->op) && all(&Executable::onlyFills)) {
      llvm::for_each(sides, std::mem_fn(&Executable::replaceFills));
      continue;
    }
    // A module that only names the kernel passes what its convention takes.
    bool runsPrologues = sides.size() == 2 &&
                         all(&Executable::canRunAllPrologues) &&
                         sides[0]->hasBodiesOf(*sides[1]);
    bool isSplit = all(&Executable::isSplit);
    // Its dispatches would seem to race wherever they share a binding.
    if (!runsPrologues && sides.size() == 2 &&
        (hasOffsets(sides[0]->op) || hasOffsets(sides[1]->op)) &&
        !OperationEquivalence::isEquivalentTo(
            sides[0]->op, sides[1]->op, OperationEquivalence::IgnoreLocations))
      return sides[1]->op;
    for (Executable *side : sides) {
      if (runsPrologues)
        for (Operation *dispatch : side->dispatches)
          passWhatReachesBody(dispatch, *side->findKernel(dispatch));
      else if (hasOffsets(side->op))
        side->keepUnwrittenParts();
      if (isSplit)
        side->leaveOutlines(/*withPrologues=*/!runsPrologues);
    }
  }
  return nullptr;
}

} // namespace weir
