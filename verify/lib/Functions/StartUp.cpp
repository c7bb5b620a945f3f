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

Operation *addInitializer(OpBuilder &builder, Location location) {
  OperationState state(location, util::InitializerOp::getOperationName());
  state.addAttribute("function_type",
                     TypeAttr::get(builder.getFunctionType({}, {})));
  OpBuilder body(builder.getContext());
  body.setInsertionPointToEnd(&state.addRegion()->emplaceBlock());
  builder.create(state);
  return util::ReturnOp::create(body, location, ValueRange());
}

void joinInitializers(ModuleOp module, StringRef prefix) {
  auto initializers = llvm::to_vector(module.getOps<util::InitializerOp>());
  if (initializers.size() < 2)
    return;
  OpBuilder builder = OpBuilder::atBlockEnd(module.getBody());
  OpBuilder calls(addInitializer(builder, initializers.front().getLoc()));
  SymbolTable symbols(module);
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
}

} // namespace weir
