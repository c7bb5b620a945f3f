#include "Copies/Sharing.h"
#include "Dialect/Stream/TensorOps.h"

namespace weir {

static bool isConsumed(const StorageFlows &flows, Holder buffer) {
  auto imports = flows.imports.find(buffer);
  return imports != flows.imports.end() &&
         llvm::all_of(imports->second, [](Operation *op) {
           return cast<stream::TensorImportOp>(op).getConsume();
         });
}

Sharing::Sharing(const StorageFlows &flows,
                 const DenseSet<OpOperand *> &claimed,
                 const llvm::SmallBitVector &owned)
    : flows(&flows), leaders(flows.liveness.countHolders()),
      isLent(flows.liveness.countHolders()) {
  unsigned count = flows.liveness.countHolders();
  llvm::BitVector isGrouped(count);
  SmallVector<Holder> open;
  auto reach = [&](Holder holder, bool lends) {
    if (isGrouped[holder] && (isLent[holder] || !lends))
      return;
    isGrouped.set(holder);
    isLent[holder] = lends;
    open.push_back(holder);
  };
  for (BlockArgument argument :
       FunctionOpInterface(flows.function).getArguments())
    if (std::optional<Holder> holder = flows.find(argument);
        holder && !owned[argument.getArgNumber()] &&
        !isConsumed(flows, *holder))
      reach(*holder, /*lends=*/true);
  for (auto [holder, mark] : llvm::enumerate(flows.marks))
    if (mark & (StorageFlows::kLent | StorageFlows::kKept))
      reach(holder, mark & StorageFlows::kLent);

  std::vector<SmallVector<Holder, 2>> targets(count);
  for (const StorageFlows::Flow &flow : flows.flows) {
    if (claimed.contains(flow.use))
      continue;
    targets[flow.from].push_back(flow.to);
    bool isOfGlobal = !flow.use || !flows.liveness.getRoot(flow.to);
    if (!isGrouped[flow.from] &&
        (isOfGlobal || countAlike(*flow.use) > 1 ||
         flows.liveness.outlives(flow.from, *flow.use)))
      reach(flow.from, /*lends=*/false);
  }
  counted = nullptr;
  while (!open.empty()) {
    Holder holder = open.pop_back_val();
    for (Holder target : targets[holder]) {
      leaders.join(holder, target);
      reach(target, isLent[holder]);
    }
  }

  leaders.compress();
  isCompressed = true;
  for (Holder holder : isGrouped.set_bits()) {
    Group &group = groups[getLeader(holder)];
    group.marks |= flows.marks[holder];
    if (flows.liveness.getRoot(holder))
      group.values.push_back(holder);
  }
  for (const auto &[name, global] : flows.globals)
    groups[getLeader(global.holder)].globals.push_back(name);
}

const Sharing::Group *Sharing::findGroup(Holder holder) const {
  auto found = groups.find(getLeader(holder));
  return found == groups.end() ? nullptr : &found->second;
}

unsigned &Sharing::countAlike(OpOperand &use) {
  auto getKey = [&](OpOperand &one) {
    BlockArgument target = getBranchTarget(one);
    return std::pair(getLeader(flows->get(one.get())),
                     target ? target.getOwner() : nullptr);
  };
  if (std::exchange(counted, use.getOwner()) != use.getOwner()) {
    counts.clear();
    for (OpOperand &other : counted->getOpOperands())
      if (flows->find(other.get()))
        ++counts[getKey(other)];
  }
  return counts[getKey(use)];
}

bool Sharing::isLastReader(OpOperand &use, const GlobalNames *unshared) {
  // To look at a large group for each write would take quadratic time.
  constexpr size_t kLargestGroup = 64;
  Holder holder = flows->get(use.get());
  if (countAlike(use) > 1)
    return false;
  const Group *group = findGroup(holder);
  if (!group)
    return !flows->liveness.outlives(holder, use);
  return !isLent[holder] && !(group->marks & StorageFlows::kKept) &&
         group->values.size() + group->globals.size() <= kLargestGroup &&
         llvm::none_of(group->values,
                       [&](Holder member) {
                         return flows->liveness.outlives(member, use);
                       }) &&
         llvm::all_of(group->globals, [&](StringAttr global) {
           return (!unshared || unshared->contains(global)) &&
                  flows->isReplacedAfter(global, use.getOwner());
         });
}

bool Sharing::isKept(Holder holder) const {
  const Group *group = findGroup(holder);
  return group &&
         (!group->globals.empty() || group->marks & StorageFlows::kKept);
}

void Sharing::removeShared(GlobalNames &globals) const {
  for (const auto &[name, global] : flows->globals) {
    const Group &group = *findGroup(global.holder);
    if (isLent[global.holder] || group.globals.size() > 1 ||
        group.marks & (StorageFlows::kKept | StorageFlows::kReturned) ||
        llvm::any_of(group.values, [&](Holder member) {
          return flows->liveness.getLiveSpan(member).hasAny(flows->calls);
        }))
      globals.erase(name);
  }
}

} // namespace weir
