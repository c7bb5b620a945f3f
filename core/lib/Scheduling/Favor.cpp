#include "Scheduling/Favor.h"

namespace weir {

using stream::Favor;

static Favor defaultFavor = Favor::MinPeakMemory;

Favor getFavor(Operation *op) {
  for (; op; op = op->getParentOp())
    if (auto config = dyn_cast_if_present<stream::PartitioningConfigAttr>(
            op->getDiscardableAttr("stream.partitioning")))
      return config.getFavor();
  return defaultFavor;
}

void registerFavorFlag() {
  namespace cl = llvm::cl;
  static cl::opt<Favor, true> flag(
      "iree-stream-partitioning-favor", cl::location(defaultFavor),
      cl::desc(
          "What schedules favour, where no stream.partitioning attribute says"),
      cl::values(clEnumValN(Favor::Debug, "debug", "No waves"),
                 clEnumValN(Favor::MinPeakMemory, "min-peak-memory",
                            "Waves of neighbouring ops (the default)"),
                 clEnumValN(Favor::MaxConcurrency, "max-concurrency",
                            "The fewest waves")));
}

} // namespace weir
