#include "Copies/Scope.h"
#include "Dialect/Stream/Stream.h"
#include "Dialect/Util/UtilOps.h"

namespace weir {

Scope::Scope(ModuleOp module) {
  struct Node {
    FunctionOpInterface function;
    SmallVector<unsigned> callers;
    unsigned openCalls = 0;
  };
  std::vector<Node> nodes;
  DenseMap<Attribute, unsigned> byName;
  for (auto function : module.getOps<FunctionOpInterface>()) {
    if (function.isExternal())
      continue;
    if (!isa<util::InitializerOp>(function))
      byName[FlatSymbolRefAttr::get(function.getNameAttr())] = nodes.size();
    nodes.push_back({function});
  }

  bool hasUnknownOps = false, hasUnseenCalls = false;
  for (auto [caller, node] : llvm::enumerate(nodes))
    node.function.getFunctionBody().walk([&](Operation *op) {
      auto call = dyn_cast<CallOpInterface>(op);
      if (!call) {
        // Such an op may name a function or a global.
        hasUnknownOps |=
            !op->isRegistered() ||
            (isa<SymbolUserOpInterface>(op) &&
             !isa<stream::StreamDialect, util::UtilDialect>(op->getDialect()));
        return;
      }
      auto callee =
          byName.find(dyn_cast<SymbolRefAttr>(call.getCallableForCallee()));
      hasUnseenCalls |= callee == byName.end();
      if (callee != byName.end()) {
        nodes[callee->second].callers.push_back(caller);
        ++node.openCalls;
      }
    });

  SmallVector<Node *> order;
  for (Node &node : nodes)
    if (!node.openCalls)
      order.push_back(&node);
  for (size_t next = 0; next < order.size(); ++next) {
    FunctionOpInterface function = order[next]->function;
    functions.push_back(function);
    if (function.isPrivate() && !hasUnknownOps && !order[next]->callers.empty())
      internal.insert(function);
    for (unsigned caller : order[next]->callers)
      if (!--nodes[caller].openCalls)
        order.push_back(&nodes[caller]);
  }
  for (const Node &node : nodes)
    if (node.openCalls)
      functions.push_back(node.function);

  if (!hasUnknownOps && !hasUnseenCalls)
    for (auto global : module.getOps<util::GlobalOp>())
      if (global.isPrivate() && global.getIsMutable() &&
          !global.getInitialValueAttr())
        variables.insert(global.getSymNameAttr());
}

} // namespace weir
