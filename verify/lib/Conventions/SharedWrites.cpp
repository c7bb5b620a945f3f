#include "Conventions/Globals.h"
#include "Dialect/Stream/Stream.h"
#include "Dialect/Util/UtilOps.h"
#include "Support/Incoming.h"

namespace weir {

Operation *findWrittenSharedGlobal(ModuleOp module) {
  SetVector<Value> written;
  DenseMap<Operation *, SmallVector<CallOpInterface>> callers;
  SymbolTableCollection symbols;
  auto findCallee = [&](CallOpInterface call) {
    return dyn_cast_if_present<FunctionOpInterface>(
        call.resolveCallableInTable(&symbols));
  };
  module.walk([&](Operation *op) {
    if (auto call = dyn_cast<CallOpInterface>(op))
      callers[findCallee(call)].push_back(call);
    for (Value result : op->getResults())
      if (OpOperand *tied = getTiedOperand(result);
          tied && (isa<CallOpInterface>(op) ||
                   hasEffect<MemoryEffects::Write>(op, tied->get())))
        written.insert(tied->get());
  });

  SetVector<StringAttr> exclusive = findExclusiveGlobals(module);
  for (size_t next = 0; next < written.size(); ++next) {
    Value value = written[next];
    Operation *source = value.getDefiningOp();
    if (auto load = dyn_cast_if_present<util::GlobalLoadOp>(source)) {
      if (!exclusive.contains(load.getGlobalAttr().getAttr()))
        return load;
    } else if (OpOperand *tied = getTiedOperand(value)) {
      written.insert(tied->get());
    } else if (auto call = dyn_cast_if_present<CallOpInterface>(source)) {
      if (FunctionOpInterface callee = findCallee(call))
        for (Block &block : callee.getFunctionBody())
          if (block.back().hasTrait<OpTrait::ReturnLike>())
            written.insert(block.back().getOperand(
                cast<OpResult>(value).getResultNumber()));
    } else if (std::optional<SmallVector<Value>> incoming =
                   getIncomingValues(value)) {
      written.insert_range(*incoming);
    } else if (auto argument = dyn_cast<BlockArgument>(value)) {
      for (CallOpInterface caller :
           callers.lookup(argument.getOwner()->getParentOp()))
        written.insert(caller.getArgOperands()[argument.getArgNumber()]);
    } else if (!isa_and_present<stream::StreamDialect>(source->getDialect())) {
      return source;
    }
  }
  return nullptr;
}

} // namespace weir
