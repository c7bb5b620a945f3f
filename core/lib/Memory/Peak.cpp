#include "Memory/Peak.h"
#include "Dialect/Util/UtilOps.h"
#include "Memory/Transients.h"
#include "Memory/Walk.h"
#include "Support/Callee.h"

namespace weir::memory {

FunctionOpInterface PeakAnalysis::findCallee(Operation *op) {
  return findDefinedCallee(op, op, symbols);
}

bool PeakAnalysis::mayCallUnseen(Operation *op) {
  if (auto call = dyn_cast<CallOpInterface>(op))
    return isa<Value>(call.getCallableForCallee());
  if (op->isRegistered())
    return false;
  auto findFunction = [&](SymbolRefAttr name) {
    auto named = symbols.lookupNearestSymbolFrom<FunctionOpInterface>(op, name);
    return named && !named.isExternal() ? WalkResult::interrupt()
                                        : WalkResult::skip();
  };
  return llvm::any_of(
      SmallVector<Attribute, 2>{op->getAttrDictionary(),
                                op->getPropertiesAsAttribute()},
      [&](Attribute all) {
        return all &&
               all.walk<WalkOrder::PreOrder>(findFunction).wasInterrupted();
      });
}

SmallVector<FunctionOpInterface>
PeakAnalysis::findEntries(ArrayRef<FunctionOpInterface> functions) {
  DenseMap<Operation *, SmallVector<Operation *, 2>> callees;
  DenseSet<Operation *> called;
  for (FunctionOpInterface function : functions)
    function.walk([&](Operation *op) {
      if (FunctionOpInterface callee = findCallee(op)) {
        callees[function].push_back(callee);
        called.insert(callee);
      }
    });
  SmallVector<FunctionOpInterface> entries;
  SetVector<Operation *> reached;
  auto addEntry = [&](FunctionOpInterface function) {
    entries.push_back(function);
    size_t next = reached.size();
    for (reached.insert(function); next < reached.size(); ++next)
      reached.insert_range(callees[reached[next]]);
  };
  for (FunctionOpInterface function : functions)
    if (!function.isPrivate() || !called.contains(function))
      addEntry(function);
  // Functions that only call each other would else be in no measure.
  for (FunctionOpInterface function : functions)
    if (!reached.contains(function))
      addEntry(function);
  return entries;
}

Operation *PeakAnalysis::findGlobal(Operation *op) {
  if (!isa<util::GlobalLoadOp, util::GlobalStoreOp>(op) ||
      !isTransient(op->getNumResults() ? op->getResult(0) : op->getOperand(0)))
    return nullptr;
  return symbols.lookupNearestSymbolFrom(
      op, cast<SymbolRefAttr>(*op->getInherentAttr("global")));
}

PeakAnalysis::Inventory
PeakAnalysis::takeInventory(FunctionOpInterface function) {
  Inventory found;
  SetVector<Operation *> functions;
  functions.insert(function);
  for (size_t next = 0; next < functions.size(); ++next)
    functions[next]->walk([&](Operation *op) {
      ++found.ops;
      if (Operation *global = op->getNumResults() ? nullptr : findGlobal(op))
        found.globals.try_emplace(global, found.globals.size());
      if (llvm::any_of(op->getResults(), isTransient))
        if (Attribute device = findStorageDevice(op))
          found.devices.insert(device);
      if (FunctionOpInterface callee = entersCallees ? findCallee(op) : nullptr)
        functions.insert(callee);
    });
  if (found.devices.empty())
    found.devices.insert({});
  return found;
}

Peak PeakAnalysis::measure(FunctionOpInterface function) {
  Inventory inventory = takeInventory(function);
  Peak worst;
  for (Attribute device : inventory.devices) {
    Peak peak = Walk(*this, entersCallees, device, inventory).run(function);
    if (peak.obstacle)
      return peak;
    if (peak.bytes > worst.bytes)
      worst = peak;
  }
  return worst;
}

std::vector<Share> PeakAnalysis::listLive(FunctionOpInterface function,
                                          const Peak &peak) {
  std::vector<Share> shares =
      Walk(*this, entersCallees, peak.device, takeInventory(function))
          .listAt(function, peak.bytes);
  std::multimap<uint64_t, Share, std::greater<>> bySize;
  for (const Share &share : shares)
    bySize.emplace(share.bytes, share);
  llvm::copy(llvm::make_second_range(bySize), shares.begin());
  return shares;
}

std::string describe(const Peak &peak) {
  return formatv("{0} transient bytes{1}", peak.bytes,
                 peak.device ? formatv(" on {0}", peak.device).str() : "");
}

std::string describe(const Share &share) {
  return formatv(share.isOfEarlierWork
                     ? "{0} bytes of work that may still be running, such as "
                       "the result of this '{1}'"
                     : "{0} bytes, the result of this '{1}'",
                 share.bytes, share.maker->getName());
}

} // namespace weir::memory
