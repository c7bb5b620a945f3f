#include "Dialect/Stream/AsyncOps.h"
#include "Structure/Structure.h"

namespace weir {

std::string describe(Operation *op) {
  std::string text = op->getName().getStringRef().str();
  for (StringRef key : {"entry_points", "callee", "global", "sym_name"}) {
    Attribute name = op->getAttr(key);
    if (auto list = dyn_cast_if_present<ArrayAttr>(name); list && !list.empty())
      name = list[0];
    if (auto symbol = dyn_cast_if_present<StringAttr>(name))
      name = FlatSymbolRefAttr::get(symbol);
    if (name)
      return formatv("{0} {1}", text, name);
  }
  return text;
}

std::vector<Fault> checkScheduled(Operation *function) {
  Fault fault{"unscheduled", "device work is outside every execute region"};
  function->walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (isa<stream::AsyncExecuteOp>(op))
      return WalkResult::skip();
    // A region can give only resources, so a call with other results stays out.
    auto streamable = dyn_cast<StreamableOpInterface>(op);
    if (streamable && !streamable.isMetadata() &&
        llvm::all_of(op->getResults(), stream::isResource))
      fault.steps.push_back(makeStep(op));
    return WalkResult::advance();
  });
  if (fault.steps.empty())
    return {};
  return {fault};
}

} // namespace weir
