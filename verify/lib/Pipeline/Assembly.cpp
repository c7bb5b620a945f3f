#include "Pipeline/Assembly.h"
#include "Dialect/Util/UtilOps.h"
#include "Functions/Functions.h"

namespace weir {

/// By what dumps call them. A name that several have leads to null.
static llvm::StringMap<FunctionOpInterface> indexFunctions(ModuleOp module) {
  llvm::StringMap<FunctionOpInterface> functions;
  for (auto function : module.getOps<FunctionOpInterface>()) {
    std::string name;
    if (isa<util::InitializerOp>(function)) {
      SmallVector<StringRef> assigned;
      function.walk([&](util::GlobalStoreOp store) {
        assigned.push_back(store.getGlobal());
      });
      name = nameInitializer(assigned);
    } else {
      name = "@" + function.getName().str();
    }
    if (auto [entry, isNew] = functions.try_emplace(name, function); !isNew)
      entry->second = {};
  }
  return functions;
}

FunctionOpInterface findDumpedFunction(ModuleOp module, StringRef name) {
  if (name.starts_with("initializer#"))
    return getFunctions(module).lookup(name.str());
  return indexFunctions(module).lookup(name);
}

static void replace(Operation *old, Operation *source) {
  OpBuilder(old).clone(*source);
  old->erase();
}

llvm::Expected<OwningOpRef<ModuleOp>> assemble(const DumpedProgram &program) {
  if (!program.module) {
    auto &[name, dump] = *program.functions.begin();
    return OwningOpRef<ModuleOp>(dump->ir->clone());
  }
  OwningOpRef<ModuleOp> module = program.module->ir->clone();
  if (program.functions.empty())
    return module;
  llvm::StringMap<FunctionOpInterface> functions = indexFunctions(*module);
  for (const auto &[name, dump] : program.functions) {
    FunctionOpInterface old = functions.lookup(name),
                        source = findDumpedFunction(*dump->ir, name);
    if (!old || !source)
      return llvm::createStringError(
          formatv("{0} is not one function of the module that was dumped last; "
                  "add --mlir-print-ir-module-scope",
                  name));
    replace(old, source);
  }
  return module;
}

void takeKernels(ModuleOp module, ModuleOp source) {
  SymbolTable symbols(source);
  for (Operation &op : llvm::make_early_inc_range(module.getOps()))
    if (op.getName().getStringRef().ends_with(".executable"))
      if (auto name = dyn_cast_if_present<StringAttr>(op.getAttr("sym_name")))
        if (Operation *twin = symbols.lookup(name))
          replace(&op, twin);
}

bool haveSameOps(ModuleOp first, ModuleOp second) {
  // IREE notes on the module how a search for a fixed point is going.
  auto getMeant = [](ModuleOp module) {
    return llvm::filter_to_vector(module->getAttrs(), [](NamedAttribute named) {
      return !named.getName().getValue().starts_with("iree.fixedpoint.");
    });
  };
  return getMeant(first) == getMeant(second) &&
         OperationEquivalence::isRegionEquivalentTo(
             &first.getBodyRegion(), &second.getBodyRegion(),
             OperationEquivalence::IgnoreLocations);
}

} // namespace weir
