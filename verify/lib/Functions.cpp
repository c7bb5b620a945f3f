#include "Functions.h"

namespace weir {

static void addFunctions(Operation *module, const std::string &prefix,
                         NamedFunctions &functions) {
  unsigned initializers = 0, modules = 0;
  for (Region &region : module->getRegions())
    for (Operation &op : region.getOps()) {
      auto name =
          op.getAttrOfType<StringAttr>(SymbolTable::getSymbolAttrName());
      auto function = dyn_cast<FunctionOpInterface>(op);
      if (isa<ModuleOp>(op))
        addFunctions(
            &op,
            prefix +
                (name ? name.str() : formatv("module#{0}", modules++).str()) +
                "::",
            functions);
      else if (function && op.getNumRegions() && !function.isExternal())
        functions.insert(
            {prefix + (name ? name.str()
                            : formatv("initializer#{0}", initializers++).str()),
             function});
    }
}

NamedFunctions getFunctions(ModuleOp module) {
  NamedFunctions functions;
  addFunctions(module, "", functions);
  return functions;
}

} // namespace weir
