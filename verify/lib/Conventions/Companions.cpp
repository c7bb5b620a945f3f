// BEFORE's new globals say what was true of it all along: a resource that it
// stores has its own size, is all of its view, and is ready.

#include "Conventions/Assumptions.h"
#include "Conventions/GlobalUses.h"
#include "Conventions/Globals.h"
#include "Dialect/Stream/ResourceOps.h"
#include "Dialect/Stream/TensorOps.h"
#include "Dialect/Stream/TimepointOps.h"
#include "Functions/GlobalMarks.h"

#include "llvm/ADT/ScopeExit.h"

namespace weir {

using namespace stream;

namespace {
/// A resource of BEFORE that gets companions.
class Accompanied {
public:
  Accompanied(GlobalUses &global, ModuleGlobals &before, ModuleGlobals &after)
      : global(global), before(before), after(after), builder(global.op) {}

  void addSize() {
    if (auto size = adopt({"__size"}, builder.getIndexType()); !size.empty())
      rewrite(
          size,
          [&](Value resource, ArrayRef<Value> parts) -> Value {
            assumeStaticSize(parts[0]);
            return ResourceSubviewOp::create(builder, resource.getLoc(),
                                             resource, parts[0],
                                             getZero(resource), parts[0]);
          },
          [&](Value resource) { return SmallVector{getSize(resource)}; });
  }

  void addView() {
    auto view = adopt(kViewSuffixes, builder.getIndexType());
    if (view.empty())
      return;
    rewrite(
        view,
        [&](Value resource, ArrayRef<Value> parts) -> Value {
          return ResourceSubviewOp::create(builder, resource.getLoc(), resource,
                                           parts[0], parts[1], parts[2]);
        },
        [&](Value resource) {
          Value size = getSize(resource);
          return SmallVector{size, getZero(resource), size};
        });
    auto mark = [&](util::GlobalOp own, StringRef name) {
      for (Operation *op : {own, after.find(own.getSymNameAttr())->op})
        op->setAttr(name, builder.getUnitAttr());
    };
    mark(global.op, kHoldsView);
    for (util::GlobalOp part : view)
      mark(part, kDescribesView);
  }

  void addTimepoint() {
    auto guard = adopt({"__timepoint"}, builder.getType<TimepointType>());
    if (!guard.empty())
      rewrite(
          guard,
          [&](Value resource, ArrayRef<Value> parts) {
            return TimepointAwaitOp::create(builder, resource.getLoc(),
                                            resource.getType(), resource,
                                            findSize(resource), parts[0])
                .getResult(0);
          },
          [&](Value resource) {
            return SmallVector<Value>{
                TimepointImmediateOp::create(builder, resource.getLoc())};
          });
  }

private:
  /// Declares them in BEFORE, if all are new in AFTER.
  SmallVector<util::GlobalOp> adopt(ArrayRef<StringLiteral> suffixes,
                                    Type type) {
    SmallVector<util::GlobalOp> companions;
    for (StringRef suffix : suffixes) {
      StringAttr name = builder.getStringAttr(global.op.getSymName() + suffix);
      GlobalUses *added = after.find(name);
      if (!added || !added->isClosed || added->op.getType() != type ||
          before.find(name))
        return {};
      companions.push_back(added->op);
    }
    builder.setInsertionPoint(global.op);
    for (util::GlobalOp &companion : companions)
      companion = cast<util::GlobalOp>(builder.clone(*companion));
    return companions;
  }

  void rewrite(ArrayRef<util::GlobalOp> companions,
               function_ref<Value(Value, ArrayRef<Value>)> combine,
               function_ref<SmallVector<Value>(Value)> describe) {
    for (util::GlobalLoadOp load : global.loads) {
      auto uses = llvm::to_vector(llvm::make_pointer_range(load->getUses()));
      builder.setInsertionPointAfter(load);
      SmallVector<Value> parts;
      for (util::GlobalOp companion : companions)
        parts.push_back(util::GlobalLoadOp::create(builder, load.getLoc(),
                                                   companion.getType(),
                                                   companion.getSymName()));
      Value value = combine(load, parts);
      for (OpOperand *use : uses)
        use->set(value);
    }
    for (util::GlobalStoreOp store : global.stores) {
      builder.setInsertionPoint(store);
      for (auto [value, companion] :
           llvm::zip_equal(describe(store.getValue()), companions))
        util::GlobalStoreOp::create(builder, store.getLoc(), value,
                                    SymbolTable::getSymbolName(companion));
    }
  }

  /// Each tensor that was stored in the global had its type.
  void assumeStaticSize(Value size) {
    auto type = global.op->getAttrOfType<TypeAttr>(kStaticType);
    if (!type)
      return;
    Location location = size.getLoc();
    assumeTrue(builder, location,
               arith::CmpIOp::create(
                   builder, location, arith::CmpIPredicate::eq, size,
                   TensorSizeOfOp::create(builder, location, type.getValue(),
                                          ValueRange(), Attribute())));
  }

  Value getSize(Value resource) {
    return ResourceSizeOp::create(builder, resource.getLoc(), resource,
                                  Attribute());
  }

  /// Lent storage has the size that BEFORE states for it, on whichever path.
  /// What the function may have stored itself has not.
  Value findSize(Value loaded) {
    for (Operation *user : loaded.getUsers())
      if (Value size = getStatedSize(user, loaded);
          size && matchPattern(size, m_Constant()) &&
          (user->getBlock() == loaded.getParentBlock() ||
           (global.isFinal && !user->getParentOfType<util::InitializerOp>())))
        return builder.clone(*size.getDefiningOp())->getResult(0);
    return getSize(loaded);
  }

  Value getZero(Value near) {
    return arith::ConstantIndexOp::create(builder, near.getLoc(), 0);
  }

  GlobalUses &global;
  ModuleGlobals &before, &after;
  OpBuilder builder;
};
} // namespace

void addCompanions(ModuleOp before, ModuleOp after) {
  ModuleGlobals old(before), now(after);
  for (auto &[name, global] : old.globals) {
    llvm::scope_exit unmark([&] { global.op->removeAttr(kStaticType); });
    GlobalUses *twin = now.find(name);
    if (!twin || !global.isClosed || !twin->isClosed ||
        !isa<ResourceType>(global.op.getType()) ||
        global.op.getInitialValueAttr())
      continue;
    Accompanied resource(global, old, now);
    resource.addSize();
    resource.addView();
    resource.addTimepoint();
  }
}

} // namespace weir
