#include "Refinement/Survey.h"
#include "Dialect/Stream/AsyncOps.h"
#include "Dialect/Stream/ResourceOps.h"
#include "Functions/Functions.h"
#include "Functions/GlobalMarks.h"
#include "Functions/TensorOps.h"
#include "Semantics/Step.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace weir::prover {

StringAttr findChangedAttribute(Operation *before, Operation *after,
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
    return modules.prepared.symbols.lookupNearestSymbolFrom(from, name);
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
                   modules.prepared.findCallee(op, function)) {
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
    forEachNamedSymbol(attribute, [&](StringAttr name) {
      if (seenSymbols[isInAfter].insert(name).second)
        compareSymbol(name);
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
  std::array<DenseSet<Attribute>, 2> seen, seenSymbols;
  DenseMap<StringAttr, Type> types;
};
} // namespace

void survey(Pairing &pairing, bool skipsPureCallees) {
  Survey(pairing, skipsPureCallees).run();
}

} // namespace weir::prover
