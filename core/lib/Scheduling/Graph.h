// The dependences among the ops of one block. An op with regions is one node.

#ifndef WEIR_SCHEDULING_GRAPH_H
#define WEIR_SCHEDULING_GRAPH_H

#include "Scheduling/Storage.h"

namespace weir {

using NodeId = unsigned;

enum class Role : uint8_t {
  /// Device work, which goes into a partition.
  Work,
  /// Done by the time the host goes on.
  Host,
  /// Already asynchronous: an execute region, or an op that fences order.
  Async,
  /// Ties storage to a timepoint: an await or a timepoint barrier.
  Guard,
};

struct Edge {
  enum Kind : uint8_t {
    /// The target uses a result of the source, or captures it.
    Use,
    /// Both touch `place` and one writes it, so the source must be *done*.
    Hazard,
    /// The host must reach the source first.
    Order,
    /// The source must be done, so that its storage is free. Only plans have
    /// these.
    Memory,
  };
  NodeId source;
  Kind kind;
  /// Whether it is the target that writes.
  bool overwrites = false;
  Place place;
};

struct Node {
  Operation *op;
  /// Null if the work may run anywhere.
  Attribute device;
  Role role;
  /// Cheap, and the same wherever in the block it runs.
  bool isRepeatable = false;
  /// If it is still running when the block ends, other code could race with it.
  bool isExposed = false;
  /// It may write a global's storage, which no fence of the caller's guards.
  bool writesGlobal = false;
  /// A host op that needs all its hazards finished, whatever its operands
  /// have waited for.
  bool needsHostWait = false;
  /// Its hazards must be finished even on a path where its operands are other
  /// storage: it reaches globals too, or later ops take it for those hazards.
  bool needsWaitOnEveryPath = false;
  /// The most transfers between devices and barriers on any path to it.
  unsigned round = 0;
  SmallVector<Edge, 2> predecessors;
};

/// The operands that a removed `stream.async.barrier` stood in front of.
using BarrierUses = DenseSet<std::pair<Operation *, unsigned>>;

struct DependenceGraph {
  Block *block;
  /// In program order. Constants are left out.
  std::vector<Node> nodes;
  llvm::SmallDenseMap<Operation *, NodeId, 8> ids;
  /// Whether the last node ends the block, and so stays last.
  bool hasTerminator = false;
  bool hasSeveralDevices = false;

  /// The node of the op that defines `value`, if it is in this block.
  std::optional<NodeId> getDefinition(Value value) const;
};

/// The attribute by which an op gives its device to the work inside it.
constexpr StringLiteral kInheritedDevice = "stream.affinity";

/// Whether `op` is device work that an execute region can hold.
bool isSchedulable(Operation *op);

/// Whether `op` is cheap and gives the same bytes whenever it runs.
bool isStableAndCheap(Operation *op, const StorageAnalysis &storage);

/// Calls `visit` on the operands of `op` and on the uses, at any depth, of
/// values that it captures.
void forEachInput(Operation *op, function_ref<void(OpOperand &)> visit);

bool endsFunction(Block *block);

DependenceGraph buildGraph(Block &block, const StorageAnalysis &storage,
                           const BarrierUses &barriers);

} // namespace weir

#endif // WEIR_SCHEDULING_GRAPH_H
