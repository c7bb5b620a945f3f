// The cmd level: commands on storage that is already allocated.

#include "Simulator/Work.h"

#include "Dialect/Stream/CmdOps.h"

namespace weir::sim {

using namespace stream;

static Span getRange(Machine &machine, Value resource, Value size, Value offset,
                     Value length) {
  return machine.getSpan(machine.getResource(resource, size), offset, nullptr,
                         length);
}

template <typename Op>
static Span getTarget(Machine &machine, Op op) {
  return getRange(machine, op.getTarget(), op.getTargetSize(),
                  op.getTargetOffset(), op.getTargetLength());
}

/// All devices see the same bytes here, so only the range is checked.
template <typename Op>
static void runCacheOp(Machine &machine, Op op) {
  getTarget(machine, op);
}

static void runDiscard(Machine &machine, CmdDiscardOp op) {
  Work work(machine, Command::Discard);
  work.unpin();
  work.write(getTarget(machine, op));
  work.issue();
}

static void runFill(Machine &machine, CmdFillOp op) {
  Work work(machine, Command::Fill);
  work.command.isGuardedByAsserts = true;
  work.setPattern(op.getValue());
  work.write(getTarget(machine, op));
  work.issue();
}

static void runCopy(Machine &machine, CmdCopyOp op) {
  Work work(machine, Command::Copy);
  work.command.isGuardedByAsserts = true;
  work.read(getRange(machine, op.getSource(), op.getSourceSize(),
                     op.getSourceOffset(), op.getLength()));
  work.write(getRange(machine, op.getTarget(), op.getTargetSize(),
                      op.getTargetOffset(), op.getLength()));
  work.issue();
}

static bool isRead(Attribute access) {
  return cast<IntegerAttr>(access).getInt() & 1;
}

static bool isWritten(Attribute access) {
  return cast<IntegerAttr>(access).getInt() & 2;
}

template <typename Op>
static void forEachBinding(Machine &machine, Op op,
                           function_ref<void(Span, Attribute)> visit) {
  for (auto [resource, size, offset, length, access] : llvm::zip(
           op.getResources(), op.getResourceSizes(), op.getResourceOffsets(),
           op.getResourceLengths(), op.getResourceAccesses()))
    visit(getRange(machine, resource, size, offset, length), access);
}

static void runCollective(Machine &machine, CmdCollectiveOp op) {
  Work work(machine, Command::Collective);
  SmallVector<Span> sources, targets;
  forEachBinding(machine, op, [&](Span span, Attribute access) {
    // The kind says what is read. A target that may be read is no source.
    if (isRead(access) && (sources.empty() || !isWritten(access)))
      sources.push_back(span);

    if (isWritten(access))
      targets.push_back(span);
  });
  work.setCollective(op.getOp(), op.getChannel(), op.getElementCount(),
                     op.getParam(), sources, targets);
  work.issue();
}

static void runDispatch(Machine &machine, CmdDispatchOp op) {
  Work work(machine, Command::Kernel);
  work.setKernel(op.getEntryPoints(), op.getWorkload());
  for (Value scalar : op.getUniformOperands())
    work.addScalar(scalar);
  forEachBinding(machine, op, [&](Span span, Attribute access) {
    work.bind(span, isRead(access), isWritten(access));
  });
  work.issue();
}

static void runCall(Machine &machine, CmdCallOp op) {
  if (op->getNumResults())
    return machine.giveUp("has no model if it has results");
  Work work(machine, Command::Kernel);
  work.setCallee(op.getCalleeAttr());
  unsigned number = 0;
  for (Value operand : op.getResourceOperands()) {
    if (!isResource(operand)) {
      work.addScalar(operand);
      continue;
    }
    Attribute access = op.getResourceOperandAccesses()[number];
    work.bind(getRange(machine, operand, op.getResourceOperandSizes()[number],
                       op.getResourceOperandOffsets()[number],
                       op.getResourceOperandLengths()[number]),
              isRead(access), isWritten(access));
    ++number;
  }
  work.issue();
}

static void runExecute(Machine &machine, CmdExecuteOp op) {
  Data captures;
  for (auto [resource, size] :
       llvm::zip(op.getResourceOperands(), op.getResourceOperandSizes()))
    captures.push_back(machine.getResource(resource, size));
  machine.setEvent(
      op, recordTask(machine, op.getAffinityAttr(), op.getAwaitTimepoint(),
                     [&] { machine.runRegion(op.getBodyRegion(), captures); }));
}

static void runGroup(Machine &machine, Operation *op) {
  recordGroup(machine, isa<CmdSerialOp>(op),
              [&] { machine.runRegion(op->getRegion(0), {}); });
}

void addCmdOps(Semantics &semantics) {
  semantics.add<CmdFlushOp, runCacheOp<CmdFlushOp>>();
  semantics.add<CmdInvalidateOp, runCacheOp<CmdInvalidateOp>>();
  semantics.add<CmdDiscardOp, runDiscard>();
  semantics.add<CmdFillOp, runFill>();
  semantics.add<CmdCopyOp, runCopy>();
  semantics.add<CmdCollectiveOp, runCollective>();
  semantics.add<CmdDispatchOp, runDispatch>();
  semantics.add<CmdCallOp, runCall>();
  semantics.add<CmdExecuteOp, runExecute>();
  semantics.addAll<runGroup, CmdSerialOp, CmdConcurrentOp>();
}

} // namespace weir::sim
