#include "Simulator/Program.h"

#include "Dialect/Stream/AsyncOps.h"
#include "Dialect/Stream/TimepointOps.h"
#include "Dialect/Util/UtilOps.h"
#include "Functions/Functions.h"

#include "mlir/IR/DialectResourceBlobManager.h"

namespace weir::sim {

bool isStorage(Type type) {
  return stream::refersToStorage(type) || isa<MemRefType>(type);
}

bool isEvent(Type type) {
  return stream::isFence(type) || isa<stream::TimepointType>(type);
}

unsigned getWidth(Type type) {
  constexpr int64_t kMostLanes = 1024;
  if (type.isIntOrFloat())
    return type.getIntOrFloatBitWidth();
  if (auto complex = dyn_cast<ComplexType>(type))
    return 2 * getWidth(complex.getElementType());
  if (auto vector = dyn_cast<VectorType>(type))
    if (vector.getNumElements() <= kMostLanes)
      return vector.getNumElements() * getWidth(vector.getElementType());
  return 64;
}

NamedAttrList getAttributes(Operation *op) {
  NamedAttrList attributes(op->getAttrDictionary());
  Attribute properties =
      op->isRegistered() ? Attribute() : op->getPropertiesAsAttribute();
  if (auto named = dyn_cast_if_present<DictionaryAttr>(properties))
    for (NamedAttribute property : named)
      attributes.set(property.getName(), property.getValue());
  else if (properties)
    attributes.set("properties", properties);
  return attributes;
}

Attribute findAffinity(Operation *op) {
  if (auto placed = dyn_cast<AffinityOpInterface>(op))
    if (Attribute own = placed.getPlacement())
      return own;
  for (; op; op = op->getParentOp())
    if (Attribute inherited = op->getDiscardableAttr("stream.affinity"))
      return inherited;
  return {};
}

Hash hashResource(StringRef key, Type type) {
  return mix(hashOf(key), hashOf(formatv("{0}", type).str()));
}

Program::Program(FunctionOpInterface function, bool hidesPrivateGlobals,
                 FunctionOpInterface reference)
    : function(function), module(SymbolTable::getNearestSymbolTable(function)) {
  if (!module)
    return;
  for (auto op : module->getRegion(0).getOps<util::GlobalOp>())
    globals[op.getSymName()] = {op.getSymName(),          op.getType(),
                                op.getIsMutable(),        op.isPublic(),
                                op.getInitialValueAttr(), op};
  for (auto &[name, global] : globals) {
    global.isHidden = hidesPrivateGlobals && !global.isPublic;
    if (global.isMutable && !global.isHidden)
      mutableGlobals.push_back(&global);
  }
  if (hidesPrivateGlobals)
    findGlobalUses();

  if (reference)
    addedInitializers = getAddedInitializers(
        module, SymbolTable::getNearestSymbolTable(reference));
  DenseSet<Operation *> added(addedInitializers.begin(),
                              addedInitializers.end());
  for (auto initializer : module->getRegion(0).getOps<util::InitializerOp>()) {
    initializers.push_back(initializer);
    initializer.walk([&](util::GlobalStoreOp store) {
      auto found = globals.find(store.getGlobal());
      if (found == globals.end())
        return;
      Global &global = found->second;
      global.isSetByAdded |= added.contains(initializer);
      if (global.lastSetter->isBeforeInBlock(initializer))
        global.lastSetter = initializer;
    });
  }
  if (isa<util::InitializerOp>(function) && !hidesPrivateGlobals)
    for (auto *list : {&initializers, &addedInitializers})
      llvm::erase_if(*list, [&](Operation *other) {
        return !other->isBeforeInBlock(function);
      });
}

void Program::findGlobalUses() {
  auto find = [&](StringRef name) {
    auto found = globals.find(name);
    return found == globals.end() ? nullptr : &found->second;
  };
  module->walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (op != module && op->hasTrait<OpTrait::SymbolTable>())
      return WalkResult::skip();
    if (auto load = dyn_cast<util::GlobalLoadOp>(op))
      if (Global *global = find(load.getGlobal()))
        global->loads.push_back(load);
    forEachUnknownUse(op, [&](StringAttr name) {
      if (Global *global = find(name))
        global->isAddressed = true;
    });
    return WalkResult::advance();
  });
}

bool Program::isHidden(StringRef global) const {
  auto found = globals.find(global);
  return found != globals.end() && found->second.isHidden;
}

std::string Program::getConvention(StringRef name) {
  Operation *executable =
      module ? symbols.lookupSymbolIn(
                   module, StringAttr::get(module->getContext(), name))
             : nullptr;
  if (!executable)
    return "";
  std::string text = "executable";
  llvm::raw_string_ostream stream(text);
  executable->walk([&](Operation *op) {
    if (!isa<SymbolOpInterface>(op))
      return;
    for (Region &region : op->getRegions())
      if (!region.empty() && region.getNumArguments())
        llvm::interleaveComma(region.getArgumentTypes(), stream << ';');
  });
  return text;
}

Hash Program::hashAttributes(Operation *op) {
  auto [entry, isNew] = attributeHashes.try_emplace(op);
  if (!isNew)
    return entry->second;
  NamedAttrList attributes = getAttributes(op);
  Hash hash = 0;
  if (isa<AffinityOpInterface>(op)) {
    attributes.erase("affinity");
    hash = hashAttribute(findAffinity(op));
  }
  DictionaryAttr rest = attributes.getDictionary(op->getContext());
  rest.walk([&](FlatSymbolRefAttr name) {
    auto found = globals.find(name.getValue());
    if (found != globals.end() && !found->second.isMutable)
      hash = mix(hash, hashAttribute(found->second.initialValue));
  });
  return entry->second = mix(hash, hashAttribute(rest));
}

FunctionOpInterface Program::findBody(SymbolRefAttr name) {
  if (!module || !name)
    return {};
  auto callee = symbols.lookupSymbolIn<FunctionOpInterface>(module, name);
  return callee && !callee.isExternal() ? callee : FunctionOpInterface();
}

Hash Program::hashAttribute(Attribute attribute) {
  if (!attribute)
    return 0;
  if (auto found = hashes.find(attribute); found != hashes.end())
    return found->second;
  Hash hash = computeHash(attribute);
  return hashes[attribute] = hash;
}

// Printing would do for all, but is too slow for the common kinds.
Hash Program::computeHash(Attribute attribute) {
  if (auto text = dyn_cast<StringAttr>(attribute))
    return hashOf(text.getValue());
  if (auto integer = dyn_cast<IntegerAttr>(attribute))
    return hashBits(integer.getValue());
  if (auto dense = dyn_cast<DenseIntOrFPElementsAttr>(attribute))
    return mix(hashOf(llvm::toStringRef(dense.getRawData())),
               dense.getNumElements());
  if (auto resource = dyn_cast<DenseResourceElementsAttr>(attribute))
    return hashResource(resource.getRawHandle().getKey(), resource.getType());
  Hash hash = 0;
  if (auto symbol = dyn_cast<SymbolRefAttr>(attribute)) {
    hash = hashOf(symbol.getRootReference().getValue());
    for (FlatSymbolRefAttr nested : symbol.getNestedReferences())
      hash = mix(hash, hashOf(nested.getValue()));
  } else if (auto array = dyn_cast<ArrayAttr>(attribute)) {
    for (Attribute element : array)
      hash = mix(hash, hashAttribute(element));
  } else if (auto dictionary = dyn_cast<DictionaryAttr>(attribute)) {
    for (NamedAttribute entry : dictionary)
      hash = mix(hash, hashOf(entry.getName().getValue()),
                 hashAttribute(entry.getValue()));
  } else {
    hash = hashOf(formatv("{0}", attribute).str());
  }
  return hash;
}

/// Adds the values that a terminator hands `use` to. False if it is observed.
static bool followTerminator(OpOperand &use, SmallVectorImpl<Value> &next) {
  Operation *op = use.getOwner(), *parent = op->getParentOp();
  unsigned number = use.getOperandNumber();
  if (auto branch = dyn_cast<BranchOpInterface>(op)) {
    std::optional<BlockArgument> argument =
        branch.getSuccessorBlockArgument(number);
    if (argument)
      next.push_back(*argument);
    return argument.has_value();
  }
  if (auto loop = dyn_cast<scf::WhileOp>(parent)) {
    if (isa<scf::YieldOp>(op))
      next.push_back(loop.getBeforeArguments()[number]);
    else if (number == 0)
      return false;
    else
      next.append(
          {loop.getAfterArguments()[number - 1], loop.getResult(number - 1)});
    return true;
  }
  if (!isa<scf::YieldOp, stream::YieldOp>(op) ||
      number >= parent->getNumResults())
    return false;
  next.push_back(parent->getResult(number));
  if (auto loop = dyn_cast<scf::ForOp>(parent))
    next.push_back(loop.getRegionIterArg(number));
  return true;
}

bool Program::follow(OpOperand &use, SmallVectorImpl<Value> &next) {
  Operation *op = use.getOwner();
  unsigned number = use.getOperandNumber();
  if (op->hasTrait<OpTrait::IsTerminator>())
    return followTerminator(use, next);
  if (auto store = dyn_cast<util::GlobalStoreOp>(op);
      store && isHidden(store.getGlobal())) {
    const Global &global = globals.at(store.getGlobal());
    next.append(global.loads);
    return !global.isAddressed;
  }
  if (isa<stream::AsyncExecuteOp, stream::AsyncConcurrentOp, scf::WhileOp>(
          op)) {
    if (number >= op->getRegion(0).getNumArguments())
      return false;
    next.push_back(op->getRegion(0).getArgument(number));
    return true;
  }
  if (auto loop = dyn_cast<scf::ForOp>(op)) {
    if (number < loop.getNumControlOperands())
      return false;
    next.append(
        {loop.getTiedLoopRegionIterArg(&use), loop.getTiedLoopResult(&use)});
    return true;
  }
  if (isa<stream::TimepointAwaitOp>(op) && number < op->getNumResults()) {
    next.push_back(op->getResult(number));
    return true;
  }
  if (op->getNumRegions() || isa<stream::AsyncCollectiveOp>(op) ||
      !(isa<StreamableOpInterface, stream::AsyncLoadOp, stream::AsyncStoreOp,
            stream::TimepointBarrierOp>(op) ||
        op->getName().getStringRef() == "stream.tensor.export" ||
        op->getName().getStringRef() == "stream.tensor.import" ||
        isMemoryEffectFree(op)))
    return false;
  llvm::append_range(next, op->getResults());
  return true;
}

static bool canRun(Operation *op, const DominanceInfo &dominance) {
  for (; op->getBlock(); op = op->getParentOp())
    if (!dominance.isReachableFromEntry(op->getBlock()))
      return false;
  return true;
}

bool Program::isUsed(Value start) {
  if (auto found = used.find(start); found != used.end())
    return found->second;
  // Each value that the search has met, and the one that led to it.
  llvm::SmallDenseMap<Value, Value, 16> ledFrom = {{start, Value()}};
  SmallVector<Value> work = {start}, next;
  while (!work.empty()) {
    Value value = work.pop_back_val();
    auto known = used.find(value);
    if (known != used.end() && !known->second)
      continue;
    next.clear();
    if (known != used.end() ||
        !llvm::all_of(value.getUses(), [&](OpOperand &use) {
          return !canRun(use.getOwner(), dominance) || follow(use, next);
        })) {
      for (; value; value = ledFrom.lookup(value))
        used[value] = true;
      return true;
    }
    for (Value dependent : next)
      if (ledFrom.try_emplace(dependent, value).second)
        work.push_back(dependent);
  }
  for (auto [value, source] : ledFrom)
    used[value] = false;
  return false;
}

} // namespace weir::sim
