#include "Conventions/Globals.h"
#include "Conventions/GlobalUses.h"
#include "Dialect/Stream/TimepointOps.h"
#include "Functions/Functions.h"
#include "Functions/GlobalMarks.h"
#include "Functions/StartUp.h"

namespace weir {

bool havePrivateGlobalsChanged(ModuleOp before, ModuleOp after) {
  // Lifetimes get decided, and the other attributes only steer passes.
  DenseMap<std::tuple<Attribute, Attribute, Attribute>, int> surplus;
  for (auto [module, sign] : {std::pair(before, 1), std::pair(after, -1)})
    for (auto global : module.getOps<util::GlobalOp>())
      if (global.isPrivate())
        surplus[{global.getSymNameAttr(), global.getIsMutableAttr(),
                 global.getInitialValueAttr()}] += sign;
  return llvm::any_of(surplus.values(), [](int count) { return count != 0; });
}

/// Whether an op of a function can give `value`.
static bool canMaterialise(Attribute value, Type type) {
  auto typed = dyn_cast_if_present<TypedAttr>(value);
  return typed && typed.getType() == type &&
         (isa<stream::TimepointAttr>(value) || isa<TensorType>(type) ||
          arith::ConstantOp::isBuildableWith(value, type));
}

static Value materialise(OpBuilder &builder, Location location,
                         Attribute value) {
  auto typed = cast<TypedAttr>(value);
  if (isa<stream::TimepointAttr>(value))
    return stream::TimepointImmediateOp::create(builder, location);
  if (arith::ConstantOp::isBuildableWith(value, typed.getType()))
    return arith::ConstantOp::create(builder, location, typed);
  OperationState state(location, "flow.tensor.constant");
  state.addTypes(typed.getType());
  state.propertiesAttr =
      builder.getDictionaryAttr(builder.getNamedAttr("value", value));
  return builder.create(state)->getResult(0);
}

/// Erases `global`, and gives each of its loads the value of `replace`.
static void remove(GlobalUses &global,
                   function_ref<Value(OpBuilder &, Location)> replace) {
  for (util::GlobalLoadOp load : global.loads) {
    OpBuilder builder(load);
    if (!load->use_empty())
      load.replaceAllUsesWith(replace(builder, load.getLoc()));
    load.erase();
  }
  for (util::GlobalStoreOp store : global.stores)
    store.erase();
  global.op.erase();
  global = {};
}

static Attribute getFoldedValue(GlobalUses &global) {
  Attribute value = global.getConstant();
  return value && canMaterialise(value, global.op.getType()) &&
                 !global.op->hasAttr(kDescribesView)
             ? value
             : nullptr;
}

static bool foldConstants(ModuleGlobals &first, ModuleGlobals &second) {
  SmallVector<std::pair<GlobalUses *, Attribute>> constants;
  for (auto [own, other] :
       {std::pair(&first, &second), std::pair(&second, &first)})
    for (auto &[name, global] : own->globals)
      if (Attribute value = getFoldedValue(global))
        if (GlobalUses *twin = other->find(name);
            !twin || getFoldedValue(*twin) == value)
          constants.emplace_back(&global, value);
  for (auto [global, value] : constants)
    remove(*global, [&](OpBuilder &builder, Location location) {
      return materialise(builder, location, value);
    });
  return !constants.empty();
}

/// Whether nothing that matters depends on the results of `op`.
static bool isIdle(Operation *op, unsigned depth = 0) {
  constexpr unsigned kMaxDepth = 8;
  return llvm::all_of(op->getUsers(), [&](Operation *user) {
    return depth < kMaxDepth && !user->getNumRegions() &&
           wouldOpBeTriviallyDead(user) && isIdle(user, depth + 1);
  });
}

static void eraseUsers(Operation *op) {
  while (!op->use_empty()) {
    Operation *user = *op->user_begin();
    eraseUsers(user);
    user->erase();
  }
}

static bool dropUnread(ModuleGlobals &own, ModuleGlobals &other) {
  bool hasChanged = false;
  for (auto &[name, global] : own.globals)
    if (global.isClosed && !other.find(name) &&
        llvm::all_of(global.loads,
                     [](Operation *load) { return isIdle(load); })) {
      llvm::for_each(global.loads, eraseUsers);
      remove(global, nullptr);
      hasChanged = true;
    }
  return hasChanged;
}

static bool mergeTwins(ModuleGlobals &own, ModuleGlobals &other) {
  auto isKept = [&](GlobalUses *global) {
    return other.find(global->op.getSymNameAttr()) != nullptr;
  };
  if (llvm::all_of(llvm::make_pointer_range(own.globals.values()), isKept))
    return false;
  SmallVector<std::pair<GlobalUses *, util::GlobalOp>> merged;
  for (ArrayRef<GlobalUses *> twins : own.findTwins()) {
    const auto *kept = llvm::find_if(twins, isKept);
    for (GlobalUses *twin : llvm::make_filter_range(twins, std::not_fn(isKept)))
      if (GlobalUses *same =
              kept == twins.end() ? own.findCopied(*twin) : *kept;
          same && isKept(same))
        merged.emplace_back(twin, same->op);
  }
  for (auto [twin, same] : merged)
    remove(*twin, [&](OpBuilder &builder, Location location) -> Value {
      return util::GlobalLoadOp::create(builder, location, same.getType(),
                                        same.getSymName());
    });
  return !merged.empty();
}

void foldGlobals(ModuleOp before, ModuleOp after) {
  // One fold may make way for another, but only in short chains.
  constexpr unsigned kMaxRounds = 16;
  for (unsigned round = 0; round < kMaxRounds; ++round) {
    ModuleGlobals old(before), now(after);
    if (!foldConstants(old, now) && !dropUnread(old, now) &&
        !mergeTwins(old, now) && !mergeTwins(now, old))
      return;
  }
}

/// Makes the first initializer assign what `global` starts as.
static void storeInitialValue(GlobalUses &global, ModuleOp module) {
  Attribute value = global.op.getInitialValueAttr();
  if (!value)
    return;
  OpBuilder builder = OpBuilder::atBlockBegin(
      &(*module.getOps<util::InitializerOp>().begin()).front());
  util::GlobalStoreOp::create(builder, global.op.getLoc(),
                              materialise(builder, global.op.getLoc(), value),
                              global.op.getSymName());
  global.op.removeInitialValueAttr();
}

static void addInitializerIfNone(ModuleOp module) {
  if (!module.getOps<util::InitializerOp>().empty())
    return;
  OpBuilder builder = OpBuilder::atBlockEnd(module.getBody());
  addInitializer(builder, module.getLoc());
}

void alignDeclarations(ModuleOp before, ModuleOp after) {
  ModuleGlobals old(before), now(after);
  for (auto &[name, global] : old.globals) {
    GlobalUses *twin = now.find(name);
    if (!twin || !global.isClosed || !twin->isClosed)
      continue;
    std::array sides = {&global, twin};
    if (global.op.getInitialValueAttr() != twin->op.getInitialValueAttr() &&
        llvm::all_of(sides, [](GlobalUses *side) {
          Attribute value = side->op.getInitialValueAttr();
          return !value || canMaterialise(value, side->op.getType());
        }))
      for (auto [side, module] :
           llvm::zip_equal(sides, std::array{before, after})) {
        addInitializerIfNone(module);
        storeInitialValue(*side, module);
      }
    if (global.op.getIsMutable() == twin->op.getIsMutable() ||
        !global.isFinal || !twin->isFinal)
      continue;
    // Storage may still be written, which only a mutable global allows for.
    auto resource = dyn_cast<stream::ResourceType>(global.op.getType());
    bool isMutable =
        resource && resource.getLifetime() != stream::Lifetime::Constant;
    for (GlobalUses *side : sides) {
      side->op.setIsMutable(isMutable);
      for (util::GlobalLoadOp load : side->loads)
        load.setIsImmutable(false);
    }
  }
  if (getAddedInitializers(after, before).empty() &&
      after.getOps<util::InitializerOp>().empty() !=
          before.getOps<util::InitializerOp>().empty())
    for (ModuleOp module : {before, after})
      addInitializerIfNone(module);
}

} // namespace weir
