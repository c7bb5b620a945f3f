#include "Functions/Functions.h"
#include "Dialect/Util/UtilOps.h"

#include "llvm/ADT/StringSet.h"

#include <variant>

namespace weir {

SmallVector<FunctionOpInterface> getAddedInitializers(Operation *module,
                                                      Operation *original) {
  SmallVector<FunctionOpInterface> added;
  if (!module || !original || module == original ||
      module->getRegion(0).getOps<util::InitializerOp>().empty())
    return added;
  llvm::StringSet<> fresh;
  for (auto global : module->getRegion(0).getOps<util::GlobalOp>())
    fresh.insert(global.getSymName());
  for (auto global : original->getRegion(0).getOps<util::GlobalOp>())
    fresh.erase(global.getSymName());
  for (auto initializer : module->getRegion(0).getOps<util::InitializerOp>()) {
    bool assignsNew = false, assignsOld = false;
    initializer.walk([&](util::GlobalStoreOp store) {
      (fresh.contains(store.getGlobal()) ? assignsNew : assignsOld) = true;
    });
    if (assignsNew && !assignsOld)
      added.push_back(initializer);
  }
  return added;
}

static void addFunctions(ModuleOp module, const std::string &prefix,
                         const DenseSet<Operation *> &added,
                         NamedFunctions &functions) {
  llvm::StringMap<unsigned> counts;
  auto getName = [&](Operation *op, StringRef kind) -> std::string {
    auto name = op->getAttrOfType<StringAttr>(SymbolTable::getSymbolAttrName());
    if (!name)
      return formatv("{0}{1}#{2}", prefix, kind, counts[kind]++);
    // In quotes, it is like none of the names that are made up here.
    return name.getValue().find_first_of("#:\"") == StringRef::npos
               ? prefix + name.str()
               : formatv("{0}\"{1}\"", prefix, name.getValue()).str();
  };
  for (Operation &op : module.getOps()) {
    auto function = dyn_cast<FunctionOpInterface>(op);
    if (auto nested = dyn_cast<ModuleOp>(op))
      addFunctions(nested, getName(nested, "module") + "::", added, functions);
    else if (function && op.getNumRegions() && !function.isExternal())
      functions.insert(
          {getName(function, added.contains(function) ? "added-initializer"
                                                      : "initializer"),
           function});
  }
}

NamedFunctions getFunctions(ModuleOp module, ModuleOp original) {
  NamedFunctions functions;
  SmallVector<FunctionOpInterface> added =
      getAddedInitializers(module, original);
  addFunctions(module, "", {added.begin(), added.end()}, functions);
  return functions;
}

std::vector<size_t> sortCalleesFirst(const NamedFunctions &functions) {
  DenseMap<Operation *, size_t> unseen;
  for (auto [position, function] : llvm::enumerate(functions.values()))
    unseen[function] = position;
  SymbolTableCollection symbols;
  std::vector<size_t> order;
  // A position stands for a function whose callees are done once it is on top.
  SmallVector<std::variant<Operation *, size_t>> pending;
  for (Operation *function : llvm::reverse(functions.values()))
    pending.push_back(function);
  while (!pending.empty()) {
    std::variant<Operation *, size_t> next = pending.pop_back_val();
    if (const size_t *position = std::get_if<size_t>(&next)) {
      order.push_back(*position);
    } else if (auto entry = unseen.find(std::get<Operation *>(next));
               entry != unseen.end()) {
      pending.push_back(entry->second);
      entry->first->walk([&](CallOpInterface call) {
        pending.push_back(call.resolveCallableInTable(&symbols));
      });
      unseen.erase(entry);
    }
  }
  return order;
}

StringRef takeSymbol(StringRef text) {
  if (text.consume_front("\""))
    return text.split('"').first;
  return text.take_while(
      [](char c) { return llvm::isAlnum(c) || StringRef("_$.").contains(c); });
}

void forEachNamedSymbol(Attribute attribute,
                        function_ref<void(StringAttr)> visit) {
  auto scan = [&](StringRef text) {
    for (StringRef rest : llvm::drop_begin(llvm::split(text, '@')))
      visit(StringAttr::get(attribute.getContext(), takeSymbol(rest)));
  };
  if (attribute)
    attribute.walk<WalkOrder::PreOrder>(
        [&](SymbolRefAttr name) {
          visit(name.getRootReference());
          return WalkResult::skip();
        },
        [&](OpaqueAttr opaque) { scan(opaque.getAttrData()); },
        [&](OpaqueType opaque) { scan(opaque.getTypeData()); });
}

void forEachUnknownUse(Operation *op, function_ref<void(StringAttr)> visit) {
  if (!op->isRegistered()) {
    forEachNamedSymbol(op->getAttrDictionary(), visit);
    forEachNamedSymbol(op->getPropertiesAsAttribute(), visit);
  } else if (auto global = dyn_cast<util::GlobalOp>(op)) {
    forEachNamedSymbol(global.getInitialValueAttr(), visit);
  } else if (isa<util::UnfoldableConstantOp>(op)) {
    forEachNamedSymbol(op->getAttrDictionary(), visit);
  }
}

unsigned FunctionUses::find(FunctionOpInterface function) {
  if (!function.isPrivate() || isa<util::InitializerOp>(function))
    return kOther;
  auto [entry, isNew] = byModule.try_emplace(function->getParentOp());
  DenseMap<StringAttr, unsigned> &uses = entry->second;
  if (isNew)
    function->getParentRegion()->walk<WalkOrder::PreOrder>([&](Operation *op) {
      auto call = dyn_cast<CallOpInterface>(op);
      for (NamedAttribute named : op->getAttrDictionary()) {
        bool isCallee =
            call && dyn_cast<SymbolRefAttr>(call.getCallableForCallee()) ==
                        named.getValue();
        forEachNamedSymbol(named.getValue(), [&](StringAttr name) {
          uses[name] |= isCallee ? kCalled : kOther;
        });
      }
      forEachUnknownUse(op, [&](StringAttr name) { uses[name] |= kOther; });
      return op->hasTrait<OpTrait::SymbolTable>() ? WalkResult::skip()
                                                  : WalkResult::advance();
    });
  return uses.lookup(function.getNameAttr());
}

} // namespace weir
