#include "Refinement/Pairing.h"
#include "Dialect/Stream/AsyncOps.h"
#include "Dialect/Stream/TimepointOps.h"
#include "Functions/Functions.h"
#include "Functions/GlobalMarks.h"
#include "Refinement/Survey.h"
#include "Semantics/Step.h"
#include "Structure/Structure.h"
#include "Support/Location.h"

namespace weir::prover {

std::string describeAt(Operation *op) {
  return describe(op) + " at " + formatLocation(op->getLoc());
}

const AddedInitializers &Modules::getAddedInitializers(Operation *before,
                                                       Operation *after) {
  return initializers
      .try_emplace(after->getParentOp(), before->getParentOp(),
                   after->getParentOp(), prepared.symbols)
      .first->second;
}

bool Modules::areEqual(Operation *before, Operation *after) {
  auto [entry, isNew] = equal.try_emplace({before, after}, false);
  if (isNew)
    entry->second = OperationEquivalence::isEquivalentTo(
        before, after, OperationEquivalence::IgnoreLocations);
  return entry->second;
}

bool Modules::isAssigned(Operation *module, StringAttr global) {
  auto [entry, isNew] = assigned.try_emplace(module);
  auto note = [&](StringAttr name) { entry->second.insert(name); };
  if (isNew)
    module->walk([&](Operation *op) {
      if (auto store = dyn_cast<util::GlobalStoreOp>(op))
        note(store.getGlobalAttr().getAttr());
      forEachUnknownUse(op, note);
    });
  return entry->second.contains(global);
}

ArrayRef<util::GlobalOp> Modules::getState(Operation *module) {
  auto [entry, isNew] = state.try_emplace(module);
  if (isNew)
    for (auto global : module->getRegion(0).getOps<util::GlobalOp>())
      if (global.getIsMutable() || global->hasAttr(kHoldsView))
        entry->second.push_back(global);
  return entry->second;
}

bool isRefinedBy(Type before, Type after, bool isPrivate) {
  auto resource = dyn_cast<stream::ResourceType>(before);
  return before == after ||
         (resource && isa<stream::ResourceType>(after) &&
          (isPrivate || resource.getLifetime() == stream::Lifetime::Unknown));
}

bool haveOneSignature(FunctionOpInterface before, FunctionOpInterface after) {
  auto agree = [&](ArrayRef<Type> first, ArrayRef<Type> second) {
    return llvm::equal(first, second, [&](Type a, Type b) {
      return isRefinedBy(a, b, before.isPrivate());
    });
  };
  return agree(before.getArgumentTypes(), after.getArgumentTypes()) &&
         agree(before.getResultTypes(), after.getResultTypes());
}

/// Takes the sizes that the plain work at the start of `entry` states. A run
/// would find them too, but would then have to be made again.
static void findStatedSizes(Block &entry, Interface &interface) {
  DenseSet<StringAttr> stored;
  DenseMap<Value, ValueType *> lent;
  for (auto [argument, type] :
       llvm::zip_equal(entry.getArguments(), interface.arguments))
    if (type.form == ValueType::Resource)
      lent[argument] = &type;
  for (Operation &op : entry) {
    if (auto store = dyn_cast<util::GlobalStoreOp>(op)) {
      stored.insert(store.getGlobalAttr().getAttr());
    } else if (auto load = dyn_cast<util::GlobalLoadOp>(op)) {
      if (StringAttr name = load.getGlobalAttr().getAttr();
          !stored.contains(name))
        lent[load] = &interface.globals[name].type;
    } else if (isa<stream::AsyncDispatchOp, stream::AsyncCloneOp,
                   stream::AsyncSliceOp, stream::AsyncTransferOp,
                   stream::AsyncUpdateOp, stream::TimepointAwaitOp>(op)) {
      for (Value operand : op.getOperands()) {
        ValueType *type = lent.lookup(operand);
        Value stated =
            type && !type->size ? getStatedSize(&op, operand) : Value();
        if (APInt size; stated && matchPattern(stated, m_ConstantInt(&size)))
          type->size = size.getZExtValue();
      }
    } else if (!isPure(&op) &&
               !isa_and_present<stream::StreamDialect>(op.getDialect())) {
      // It may abort, and then no later statement is reached.
      return;
    }
  }
}

Pairing::Pairing(Modules &modules, FunctionOpInterface before,
                 FunctionOpInterface after, bool skipsPureCallees)
    : modules(modules), before(before), after(after) {
  for (Type type : before.getArgumentTypes())
    interface.arguments.push_back(classify(type));
  for (Type type : before.getResultTypes())
    interface.results.push_back(classify(type));
  interface.isInitializer = isa<util::InitializerOp>(before);
  if (Operation *op = modules.getAddedInitializers(before, after).getObstacle())
    obstacle = "an added initializer does more than compute constants: " +
               describeAt(op);
  survey(*this, skipsPureCallees);
  interface.hasMoments |=
      interface.hasFences ||
      llvm::any_of(interface.results, std::mem_fn(&ValueType::isMoment)) ||
      llvm::any_of(interface.globals.values(), [](const GlobalInfo &global) {
        return global.type.isMoment();
      });
  for (auto &[name, global] : interface.globals)
    if (StringRef stem = name.getValue();
        global.isMutable && global.type.form == ValueType::Timepoint &&
        stem.consume_back("__timepoint"))
      if (auto *other =
              interface.globals.find(StringAttr::get(name.getContext(), stem));
          other != interface.globals.end() && other->second.isMutable &&
          other->second.type.isStorage())
        global.guarded = other->first;
  // A callee's proof takes its constants as final, and speaks of no moment.
  if (interface.pureCallees && obstacle.empty() &&
      (interface.hasMoments || interface.isInitializer ||
       !addedInitializers.empty() ||
       llvm::any_of(interface.globals.values(), [](const GlobalInfo &global) {
         return global.isStored && !global.isMutable;
       })))
    obstacle = "the proofs of its callees do not cover its calls";
  if (obstacle.empty())
    findStatedSizes(before.front(), interface);
  for (const auto &entry : interface.globals)
    if (entry.second.isMutable || entry.second.isStored)
      interface.state.insert(entry);

  llvm::sort(addedInitializers,
             [](Operation *a, Operation *b) { return a->isBeforeInBlock(b); });
  if (StringAttr name = findChangedAttribute(before, after, {"function_type"});
      name && obstacle.empty() && !before.isPrivate())
    obstacle = formatv("its attribute {0} has changed", name);
}

} // namespace weir::prover
