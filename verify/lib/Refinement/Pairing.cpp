#include "Refinement/Pairing.h"
#include "Dialect/Stream/AsyncOps.h"
#include "Dialect/Stream/ResourceOps.h"
#include "Dialect/Stream/TimepointOps.h"
#include "Functions/Functions.h"
#include "Functions/GlobalMarks.h"
#include "Functions/TensorOps.h"
#include "Semantics/Step.h"
#include "Structure/Structure.h"
#include "Support/Location.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace weir::prover {

std::string describeAt(Operation *op) {
  return describe(op) + " at " + formatLocation(op->getLoc());
}

const AddedInitializers &Modules::getAddedInitializers(Operation *before,
                                                       Operation *after) {
  return initializers
      .try_emplace(after->getParentOp(), before->getParentOp(),
                   after->getParentOp(), bodies.symbols)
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

/// An attribute in which two declarations differ, other than `compared` and
/// those that only steer passes. Null if there is none.
static StringAttr findChangedAttribute(Operation *before, Operation *after,
                                       ArrayRef<StringRef> compared) {
  for (auto [one, other] : {std::pair(before, after), std::pair(after, before)})
    for (NamedAttribute named : one->getAttrDictionary()) {
      StringRef name = named.getName();
      if (!llvm::is_contained(compared, name) && !name.starts_with("stream.") &&
          name != "inlining_policy" && name != "sym_visibility" &&
          other->getAttr(name) != named.getValue())
        return named.getName();
    }
  return {};
}

static bool isDeclaration(Operation *op) {
  auto callee = dyn_cast_if_present<FunctionOpInterface>(op);
  return callee && callee.isExternal();
}

namespace {
/// Walks both functions and all that they call.
class Survey {
public:
  Survey(Pairing &pairing, bool skipsPureCallees)
      : pairing(pairing), interface(pairing.interface),
        modules(pairing.modules), skipsPureCallees(skipsPureCallees) {
    functions.insert(pairing.before);
    functions.insert(pairing.after);
  }

  void run() {
    for (size_t next = 0; next < functions.size(); ++next) {
      function = functions[next];
      isInAfter = !pairing.before->getParentOp()->isAncestor(function);
      for (Operation *op = function; op; op = op->getParentOp()) {
        addDevice(op->getAttr("stream.affinity"));
        compareNamed(op->getAttr("stream.affinity.default"));
      }
      function->getRegion(0).walk<WalkOrder::PreOrder>([&](Operation *op) {
        visit(op);
        return classifyTensorOp(op) == TensorOp::Pure ? WalkResult::skip()
                                                      : WalkResult::advance();
      });
      if (isInAfter || !isUnchanged)
        continue;
      Operation *twin =
          next == 0 ? pairing.after.getOperation()
                    : find(pairing.after, SymbolTable::getSymbolName(function));
      isUnchanged &= twin && modules.areEqual(function, twin);
    }
    for (Operation *a = pairing.before, *b = pairing.after; a && b;
         a = a->getParentOp(), b = b->getParentOp())
      isUnchanged &=
          a->getAttr("stream.affinity") == b->getAttr("stream.affinity");
    pairing.isUnchanged = isUnchanged;
    // Until an initializer ends, unseen code can reach what it assigns.
    for (GlobalInfo &global : interface.globals.values())
      global.isMutable |=
          hasUnseenCode && interface.isInitializer && global.isStored;
    isInAfter = false;
    ArrayRef<util::GlobalOp> state =
        modules.getState(pairing.before->getParentOp());
    if (hasUnseenCode)
      for (util::GlobalOp global : state)
        if (global.getIsMutable())
          addGlobal(global.getSymNameAttr(), global.getType(), true);
    for (util::GlobalOp global : state)
      if (global->hasAttr(kHoldsView))
        addView(global);
  }

private:
  Operation *find(Operation *from, StringAttr name) {
    return modules.bodies.symbols.lookupNearestSymbolFrom(from, name);
  }

  void object(const Twine &why) {
    if (pairing.obstacle.empty())
      pairing.obstacle = why.str();
  }

  void addDevice(Attribute affinity) {
    interface.hasDevices |= affinity != nullptr;
    compareNamed(affinity);
  }

  void visit(Operation *op) {
    // Branches between blocks become scf ops before anything runs.
    if (!Table::get().find(op) &&
        !isa<BranchOpInterface, util::UnreachableOp>(op)) {
      pairing.hasUnmodelledOp |= pairing.obstacle.empty();
      return object(describeAt(op) + ": it has no model");
    }
    interface.countsOwners |=
        isa<stream::ResourceRetainOp, stream::ResourceReleaseOp,
            stream::ResourceIsTerminalOp>(op);
    if (auto placed = dyn_cast<AffinityOpInterface>(op))
      addDevice(placed.getPlacement());
    if (auto transfer = dyn_cast<stream::AsyncTransferOp>(op))
      for (Attribute end :
           {transfer.getSourceAffinityAttr(), transfer.getTargetAffinityAttr()})
        addDevice(end);
    addDevice(op->getDiscardableAttr("stream.affinity"));
    interface.hasFences |= llvm::any_of(op->getOperandTypes(), stream::isFence);

    if (auto load = dyn_cast<util::GlobalLoadOp>(op)) {
      addGlobal(load.getGlobalAttr().getAttr(), load.getType(),
                !load.getIsImmutable());
    } else if (auto store = dyn_cast<util::GlobalStoreOp>(op)) {
      StringAttr name = store.getGlobalAttr().getAttr();
      addGlobal(name, store.getValue().getType(), true);
      interface.globals[name].isStored = true;
    } else if (auto value = dyn_cast<func::ConstantOp>(op)) {
      // One that has a body in both programs is checked by itself.
      StringAttr name = value.getValueAttr().getAttr();
      if (isDeclaration(find(pairing.before, name)) ||
          isDeclaration(find(pairing.after, name)))
        compareNamed(value.getValueAttr());
    } else if (FunctionOpInterface callee =
                   modules.bodies.findCallee(op, function)) {
      if (auto pure = modules.pureCallees.find(callee);
          skipsPureCallees && pure != modules.pureCallees.end()) {
        interface.pureCallees = &modules.pureCallees;
        isUnchanged &= pure->second.isUnchanged;
      } else {
        functions.insert(callee);
      }
    } else if (isa<CallOpInterface>(op) || !op->isRegistered()) {
      hasUnseenCode |= classifyTensorOp(op) == TensorOp::None;
      interface.hasMoments |= llvm::any_of(op->getOperands(), [](Value one) {
        return classify(one).isMoment();
      });
      compareNamed(op->getAttrDictionary());
      if (!op->isRegistered())
        compareNamed(op->getPropertiesAsAttribute());
    } else if (isa_and_present<stream::StreamDialect>(op->getDialect())) {
      for (StringRef name : {"entry_points", "callee"})
        if (op->getPropertiesStorageSize())
          compareNamed(op->getInherentAttr(name).value_or(nullptr));
    }
  }

  /// An op that is an unknown function of a name means the same only if that
  /// name does.
  void compareNamed(Attribute attribute) {
    if (!attribute || !seen[isInAfter].insert(attribute).second)
      return;
    attribute.walk<WalkOrder::PreOrder>(
        [&](SymbolRefAttr reference) {
          compareSymbol(reference.getRootReference());
          return WalkResult::skip();
        },
        [&](OpaqueAttr opaque) {
          for (StringRef rest :
               llvm::drop_begin(llvm::split(opaque.getAttrData(), '@')))
            compareNamed(
                FlatSymbolRefAttr::get(opaque.getContext(), takeSymbol(rest)));
        });
  }

  void compareSymbol(StringAttr name) {
    Operation *before = find(pairing.before, name),
              *after = find(pairing.after, name);
    if (before && !after && isInAfter)
      object("the output uses @" + name.getValue() +
             ", which it no longer declares");
    if (!before || !after)
      return;
    // A declaration has the types of its level, which each call repeats.
    bool isSame = modules.areEqual(before, after) ||
                  (isDeclaration(before) && isDeclaration(after) &&
                   !findChangedAttribute(before, after,
                                         {"function_type", "tied_operands",
                                          "arg_attrs", "res_attrs"}));
    if (!isSame)
      object("the two programs differ on @" + name.getValue());
    else if (auto global = dyn_cast<util::GlobalOp>(before))
      compareNamed(global.getInitialValueAttr());
  }

  /// A function that reaches one part of a view is judged on all of it.
  void addView(util::GlobalOp global) {
    StringAttr name = global.getSymNameAttr();
    auto parts = llvm::map_to_vector<0>(kViewSuffixes, [&](StringRef suffix) {
      return StringAttr::get(name.getContext(), name.getValue() + suffix);
    });
    auto isReached = [&](StringAttr one) {
      return interface.globals.contains(one);
    };
    if (!isReached(name) && llvm::none_of(parts, isReached))
      return;
    addGlobal(name, global.getType(), true);
    for (StringAttr part : parts) {
      addGlobal(part, IndexType::get(name.getContext()), true);
      interface.globals[part].describesView = true;
      interface.globals[part].isMutable = interface.globals[name].isMutable;
    }
    interface.globals[name].view = parts;
  }

  void addGlobal(StringAttr name, Type type, bool looksMutable) {
    auto before =
        dyn_cast_if_present<util::GlobalOp>(find(pairing.before, name));
    auto after = dyn_cast_if_present<util::GlobalOp>(find(pairing.after, name));
    auto [entry, isNew] =
        interface.globals.insert({name, {classify(type), looksMutable}});
    GlobalInfo &info = entry->second;
    Type first = types.try_emplace(name, type).first->second;
    info.type.isConstant |= classify(type).isConstant;
    bool isChanged = !isRefinedBy(first, type, before && before.isPrivate());
    // A name that BEFORE uses without declaring it is not new.
    if (!before && isPlainConstant(after) &&
        (isNew ? isInAfter : info.isAdded)) {
      info.isAdded = true;
      info.isMutable = false;
      FunctionOpInterface source =
          modules.getAddedInitializers(pairing.before, pairing.after)
              .findSource(name, pairing.after);
      if (source && functions.insert(source))
        pairing.addedInitializers.push_back(source);
      isChanged |= !isInAfter;
    } else if (!before) {
      info.isMutable |= looksMutable;
      isChanged |= after != nullptr;
    } else if (isNew) {
      info.isMutable = before.getIsMutable();
      info.type.isExclusive = before->hasAttr(kIsExclusive);
      Attribute value =
          info.isMutable || modules.isAssigned(before->getParentOp(), name)
              ? nullptr
              : before.getInitialValueAttr();
      if (isa_and_present<IntegerAttr, FloatAttr>(value) &&
          info.type.hasExactBits) {
        Terms scratch;
        info.value = getConstantScalar(scratch, value, type)->payload;
      }
      isChanged |= after && (findChangedAttribute(before, after, {"type"}) ||
                             before.isPrivate() != after.isPrivate() ||
                             !isRefinedBy(before.getType(), after.getType(),
                                          before.isPrivate()));
    }
    if (isChanged || (before && !after && isInAfter))
      object("the two programs differ on the global @" + name.getValue());
  }

  Pairing &pairing;
  Interface &interface;
  Modules &modules;
  const bool skipsPureCallees;
  SetVector<Operation *> functions;
  Operation *function = nullptr;
  bool isUnchanged = true, isInAfter = false, hasUnseenCode = false;
  std::array<DenseSet<Attribute>, 2> seen;
  DenseMap<StringAttr, Type> types;
};
} // namespace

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
  Survey(*this, skipsPureCallees).run();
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
