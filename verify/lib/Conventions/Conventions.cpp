#include "Conventions/Conventions.h"
#include "Conventions/CarriedViews.h"
#include "Conventions/Flow.h"
#include "Conventions/Globals.h"
#include "Conventions/Kernels.h"
#include "Dialect/HAL/HAL.h"
#include "Dialect/Util/UtilOps.h"
#include "Functions/Functions.h"
#include "Functions/GlobalMarks.h"
#include "Functions/StartUp.h"
#include "Support/FirstError.h"
#include "Support/Location.h"

#include "mlir/IR/Verifier.h"

namespace weir {

static void markExclusiveGlobals(ModuleOp before, ModuleOp after) {
  SetVector<StringAttr> old = findExclusiveGlobals(before);
  SetVector<StringAttr> now = old.empty() ? old : findExclusiveGlobals(after);
  for (ModuleOp module : {before, after})
    for (auto global : module.getOps<util::GlobalOp>())
      if (old.contains(global.getSymNameAttr()) &&
          now.contains(global.getSymNameAttr()))
        global->setAttr(kIsExclusive, UnitAttr::get(global.getContext()));
}

static bool hasState(ModuleOp module) {
  return llvm::any_of(module.getOps<util::GlobalOp>(), [](auto global) {
    return global.isPrivate() && !isa<hal::DeviceType>(global.getType());
  });
}

/// Such a module is no whole program.
static bool usesDroppedGlobal(ModuleOp before, ModuleOp after) {
  SymbolTable old(before), now(after);
  bool isUsed = false;
  after.walk([&](Operation *op) {
    TypeSwitch<Operation *>(op).Case<util::GlobalLoadOp, util::GlobalStoreOp>(
        [&](auto access) {
          isUsed |=
              old.lookup(access.getGlobal()) && !now.lookup(access.getGlobal());
        });
  });
  return isUsed;
}

std::optional<CommonForm> findCommonForm(ModuleOp before, ModuleOp after,
                                         const VerifyOptions &options) {
  bool isAll = !options.onlyWithin || options.onlyWithin == after;
  bool isFromFlow = isAll && isConversionFromFlow(before, after);
  bool changesGlobals = isAll && havePrivateGlobalsChanged(before, after) &&
                        !usesDroppedGlobal(before, after);
  bool isWhole = options.areWholePrograms || isFromFlow || changesGlobals;
  bool isRegrouped = isAll && areInitializersRegrouped(before, after);
  bool splitsViews =
      isAll && passesViewsInParts(after) && !passesViewsInParts(before);
  SetVector<StringAttr> kernels = findUnsettledKernels(before, after);
  if (!isFromFlow && !changesGlobals && !(isWhole && hasState(before)) &&
      !isRegrouped && !splitsViews && kernels.empty())
    return std::nullopt;
  FirstError error(*before.getContext());
  if (failed(verify(after)))
    return std::nullopt;

  IRMapping copies;
  CommonForm form{before.clone(), cast<ModuleOp>(after->clone(copies)),
                  options};
  form.options.onlyWithin = isAll ? nullptr : copies.lookup(options.onlyWithin);
  form.options.areWholePrograms = isWhole;
  ModuleOp old = *form.before, now = *form.after;
  if (Operation *op = isFromFlow ? lowerFlow(old) : nullptr) {
    form.obstacle = formatv("{0} at {1}: it has no model", op->getName(),
                            formatLocation(op->getLoc()));
    return form;
  }
  if (Operation *op = settleKernels(
          old, now, isFromFlow ? findUnsettledKernels(old, now) : kernels)) {
    form.obstacle =
        formatv("the kernels of @{0} have changed in a way that has no model",
                SymbolTable::getSymbolName(op).getValue());
    return form;
  }
  if (splitsViews)
    passViewsWhole(now);
  if (isFromFlow || changesGlobals) {
    old->setAttr(kHasOtherGlobals, UnitAttr::get(old.getContext()));
    addCompanions(old, now);
  }
  if (isWhole) {
    foldGlobals(old, now);
    markExclusiveGlobals(old, now);
  }
  if (isFromFlow || changesGlobals)
    alignDeclarations(old, now);
  if (isAll && (isFromFlow || changesGlobals || isRegrouped) &&
      getAddedInitializers(now, old).empty()) {
    joinInitializers(old, "old initializer ");
    joinInitializers(now, "new initializer ");
  }
  if (failed(verify(old)))
    form.obstacle = "the input has no valid Stream form: " + error.explanation;
  return form;
}

} // namespace weir
