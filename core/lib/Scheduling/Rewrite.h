#ifndef WEIR_SCHEDULING_REWRITE_H
#define WEIR_SCHEDULING_REWRITE_H

#include "Scheduling/Plan.h"
#include "Scheduling/Waits.h"

namespace weir {

/// One block with what has been decided for it.
struct BlockSchedule {
  DependenceGraph graph;
  Plan plan;
  /// For each host op with hazards, its uses of resources, by their group.
  DenseMap<std::pair<NodeId, unsigned>,
           SmallVector<std::pair<OpOperand *, Place>, 1>>
      storageUses;
};

/// Plans `block`, and checks the plan. Changes nothing.
FailureOr<BlockSchedule> planBlock(Block &block, const StorageAnalysis &storage,
                                   const BarrierUses &barriers,
                                   SizeEstimates &sizes, Thrift thrift);

/// Moves the ops of a block as planned. An outer block must go before the
/// blocks nested in it.
void rewriteBlock(const BlockSchedule &schedule, StorageAnalysis &storage,
                  Waits &waits);

} // namespace weir

#endif // WEIR_SCHEDULING_REWRITE_H
