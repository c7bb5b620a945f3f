#include "Conventions/GlobalUses.h"
#include "Dialect/Stream/TimepointOps.h"
#include "Functions/Functions.h"

#include <map>

namespace weir {

static Attribute getImmediate(MLIRContext *context) {
  return stream::TimepointAttr::get(context,
                                    stream::TimepointType::get(context));
}

static Attribute matchConstant(Value value) {
  if (value.getDefiningOp<stream::TimepointImmediateOp>())
    return getImmediate(value.getContext());
  auto constant = value.getDefiningOp<arith::ConstantOp>();
  return constant ? constant.getValue() : nullptr;
}

/// Null if that is not known. Numbers start as zero.
static Attribute getInitialValue(util::GlobalOp global) {
  if (Attribute value = global.getInitialValueAttr())
    return value;
  return global.getType().isIntOrIndexOrFloat()
             ? Builder(global).getZeroAttr(global.getType())
             : nullptr;
}

Attribute GlobalUses::getConstant() const {
  bool showsStart = !isStoredFirst && !startsUndefined;
  Attribute value = showsStart ? getInitialValue(op) : nullptr;
  if (!isClosed || (showsStart && !value))
    return {};
  for (util::GlobalStoreOp store : stores) {
    Attribute stored = matchConstant(store.getValue());
    if (!stored || (value && value != stored))
      return {};
    value = stored;
  }
  return value;
}

/// A device is also named by affinities, and other objects may have identities.
static bool isData(Type type) {
  return type.isIntOrIndexOrFloat() ||
         isa<TensorType, stream::ResourceType, stream::TimepointType>(type);
}

/// Adds the functions that `op` names, and those that they name, to `reached`.
static void reachFrom(Operation *op, SymbolTable &symbols,
                      SetVector<Operation *> &reached) {
  auto visit = [&](Operation *user) {
    auto add = [&](StringAttr name) {
      if (auto callee = symbols.lookup<FunctionOpInterface>(name))
        reached.insert(callee);
    };
    forEachUnknownUse(user, add);
    if (!isa_and_present<arith::ArithDialect, stream::StreamDialect>(
            user->getDialect()))
      user->getAttrDictionary().walk(
          [&](FlatSymbolRefAttr name) { add(name.getAttr()); });
  };
  size_t next = reached.size();
  op->walk(visit);
  for (; next < reached.size(); ++next)
    reached[next]->walk(visit);
}

/// Whether IREE puts `suffix` after the name of a global and `__`.
static bool describesShape(StringRef suffix) {
  unsigned dimension = 0;
  return llvm::is_contained<std::initializer_list<StringRef>>(
             {"size", "storage_size", "offset", "length"}, suffix) ||
         (suffix.consume_front("d") && !suffix.getAsInteger(10, dimension));
}

ModuleGlobals::ModuleGlobals(ModuleOp module) : module(module) {
  for (auto global : module.getOps<util::GlobalOp>())
    globals[global.getSymNameAttr()] = {.op = global,
                                        .isClosed = global.isPrivate() &&
                                                    isData(global.getType())};
  for (auto &[name, global] : globals)
    if (auto [stem, suffix] = name.getValue().rsplit("__");
        GlobalUses *whole = find(StringAttr::get(name.getContext(), stem)))
      global.startsUndefined =
          describesShape(suffix) && global.op.getType().isIndex() &&
          !global.op.getInitialValueAttr() &&
          isa<TensorType, stream::ResourceType>(whole->op.getType());
  module.getBody()->walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (op->hasTrait<OpTrait::SymbolTable>())
      return WalkResult::skip();
    if (auto load = dyn_cast<util::GlobalLoadOp>(op)) {
      if (GlobalUses *global = find(load.getGlobalAttr().getAttr())) {
        global->loads.push_back(load);
        // No rewrite may hide that the load's promise is false.
        global->isClosed &=
            !load.getIsImmutable() || !global->op.getIsMutable();
      }
    } else if (auto store = dyn_cast<util::GlobalStoreOp>(op)) {
      if (GlobalUses *global = find(store.getGlobalAttr().getAttr()))
        global->stores.push_back(store);
    }
    forEachUnknownUse(op, [&](StringAttr name) {
      if (GlobalUses *global = find(name))
        global->isClosed = false;
    });
    return WalkResult::advance();
  });
  followInitializers();
}

void ModuleGlobals::followInitializers() {
  SymbolTable symbols(module);
  auto getFunction = [&](Operation *op) {
    return module.getBody()->findAncestorOpInBlock(*op);
  };
  SetVector<Operation *> later;
  for (Operation &op : module.getOps())
    if (auto function = dyn_cast<FunctionOpInterface>(op);
        !isa<util::InitializerOp>(op) && !op.hasTrait<OpTrait::SymbolTable>() &&
        (!function || !function.isPrivate())) {
      later.insert(&op);
      reachFrom(&op, symbols, later);
    }
  for (GlobalUses &global : globals.values())
    global.isFinal = llvm::none_of(global.stores, [&](Operation *store) {
      return later.contains(getFunction(store));
    });

  SetVector<Operation *> earlier;
  DominanceInfo dominance;
  PostDominanceInfo postDominance;
  for (auto initializer : module.getOps<util::InitializerOp>()) {
    reachFrom(initializer, symbols, earlier);
    for (auto store : initializer.getOps<util::GlobalStoreOp>())
      if (GlobalUses *global = find(store.getGlobalAttr().getAttr());
          global && !global->isStoredFirst &&
          postDominance.postDominates(store->getBlock(), &initializer.front()))
        global->isStoredFirst =
            llvm::none_of(global->loads, [&](Operation *load) {
              Operation *function = getFunction(load);
              return function == initializer
                         ? !dominance.dominates(store.getOperation(), load)
                         : earlier.contains(function);
            });
    earlier.insert(initializer);
  }
}

GlobalUses *ModuleGlobals::findCopied(const GlobalUses &copy) {
  auto isSetOnce = [](const GlobalUses &global) {
    return global.stores.empty() ||
           (global.stores.size() == 1 && global.isStoredFirst &&
            !global.stores.front()->getBlock()->isReachable(
                global.stores.front()->getBlock()));
  };
  if (!copy.isClosed || copy.stores.empty() || !isSetOnce(copy))
    return nullptr;
  util::GlobalStoreOp store = copy.stores.front();
  auto load = store.getValue().getDefiningOp<util::GlobalLoadOp>();
  GlobalUses *source = load ? find(load.getGlobalAttr().getAttr()) : nullptr;
  return source && source != &copy && source->isClosed && isSetOnce(*source)
             ? source
             : nullptr;
}

/// Whether `op` can neither look at a global nor end the call.
static bool isQuiet(Operation *op) {
  return !op->walk([](Operation *inner) {
              return !isa<util::GlobalLoadOp>(inner) &&
                             (isa_and_present<stream::StreamDialect>(
                                  inner->getDialect()) ||
                              isMemoryEffectFree(inner))
                         ? WalkResult::advance()
                         : WalkResult::interrupt();
            }).wasInterrupted();
}

/// Twins start alike, and get one value in each run of ops that nothing can
/// interrupt.
SmallVector<SmallVector<GlobalUses *>> ModuleGlobals::findTwins() {
  using History = SmallVector<std::pair<size_t, const void *>>;
  DenseMap<StringAttr, History> histories;
  SetVector<Block *> blocks;
  for (GlobalUses &global : globals.values())
    for (Operation *store : global.stores)
      blocks.insert(store->getBlock());
  size_t run = 0;
  for (Block *block : blocks) {
    ++run;
    for (Operation &op : *block) {
      auto store = dyn_cast<util::GlobalStoreOp>(op);
      if (!store) {
        run += !isQuiet(&op);
        continue;
      }
      History &history = histories[store.getGlobalAttr().getAttr()];
      if (!history.empty() && history.back().first == run)
        history.pop_back();
      Attribute constant = matchConstant(store.getValue());
      history.emplace_back(run, constant
                                    ? constant.getAsOpaquePointer()
                                    : store.getValue().getAsOpaquePointer());
    }
  }

  using Key = std::tuple<const void *, const void *, History>;
  MapVector<Key, SmallVector<GlobalUses *>, std::map<Key, unsigned>> groups;
  for (auto &[name, global] : globals) {
    if (!global.isClosed)
      continue;
    Attribute start =
        global.isStoredFirst ? nullptr : getInitialValue(global.op);
    // Each initial value of storage is storage of its own.
    if (start && isa<stream::ResourceType>(global.op.getType()) &&
        global.op.getIsMutable())
      continue;
    groups[{global.op.getType().getAsOpaquePointer(),
            start.getAsOpaquePointer(), histories.lookup(name)}]
        .push_back(&global);
  }
  return llvm::to_vector(groups.values());
}

} // namespace weir
