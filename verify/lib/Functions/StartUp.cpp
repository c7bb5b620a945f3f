#include "Functions/StartUp.h"
#include "Dialect/Util/UtilOps.h"
#include "Functions/Functions.h"

namespace weir {

bool areInitializersRegrouped(ModuleOp before, ModuleOp after) {
  size_t old = llvm::range_size(before.getOps<util::InitializerOp>()),
         now = llvm::range_size(after.getOps<util::InitializerOp>());
  return old && now && old != now &&
         getAddedInitializers(after, before).empty();
}

OwningOpRef<ModuleOp> joinInitializers(ModuleOp module, StringRef prefix) {
  OwningOpRef<ModuleOp> copy = module.clone();
  auto initializers = llvm::to_vector(copy->getOps<util::InitializerOp>());
  OpBuilder builder = OpBuilder::atBlockEnd(copy->getBody());
  auto joined = cast<util::InitializerOp>(
      builder.cloneWithoutRegions(*initializers.front()));
  joined->setDiscardableAttrs(builder.getDictionaryAttr({}));
  OpBuilder calls = OpBuilder::atBlockEnd(&joined->getRegion(0).emplaceBlock());
  SymbolTable symbols(*copy);
  for (auto [number, initializer] : llvm::enumerate(initializers)) {
    OperationState state(initializer.getLoc(),
                         util::FuncOp::getOperationName());
    state.addAttributes(initializer->getDiscardableAttrDictionary().getValue());
    state.addAttribute("sym_name",
                       builder.getStringAttr(prefix + Twine(number)));
    state.addAttribute("sym_visibility", builder.getStringAttr("private"));
    state.addAttribute("function_type", initializer.getFunctionTypeAttr());
    state.addRegion()->takeBody(initializer->getRegion(0));
    StringAttr name = symbols.insert(Operation::create(state));
    calls.create(initializer.getLoc(),
                 builder.getStringAttr(util::CallOp::getOperationName()), {},
                 {},
                 builder.getNamedAttr("callee", FlatSymbolRefAttr::get(name)));
    initializer.erase();
  }
  util::ReturnOp::create(calls, joined.getLoc(), ValueRange());
  return copy;
}

} // namespace weir
