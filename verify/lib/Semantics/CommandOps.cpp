// stream.cmd.*: commands on storage that is already allocated.

#include "Dialect/Stream/CmdOps.h"
#include "Semantics/Interpreter.h"
#include "Semantics/Kernels.h"

#include "llvm/Support/SaveAndRestore.h"

namespace weir::prover {

using namespace stream;

static void beginCommand(Step &s) {
  if (!s.machine.isInRegion())
    s.machine.giveUp("a command has no model outside an execute region");
  s.placeWork();
  s.machine.site.isCommand = true;
}

template <typename OpT>
static Place getTarget(Step &s, OpT op) {
  beginCommand(s);
  return s.place(
      op.getTargetMutable(), op.getTargetSizeMutable(),
      s.range(op.getTargetOffsetMutable(), op.getTargetLengthMutable()));
}

static Binding makeBinding(Place place, ArrayAttr accesses, size_t index) {
  int64_t access = cast<IntegerAttr>(accesses[index]).getInt();
  return {std::move(place), (access & 1) != 0, (access & 2) != 0};
}

template <typename OpT>
static SmallVector<Binding> getBindings(Step &s, OpT op) {
  beginCommand(s);
  auto accesses = s.attribute<ArrayAttr>("resource_accesses");
  SmallVector<Binding> bindings;
  for (auto [resource, size, offset, length] : llvm::zip_equal(
           Operands(op.getResources()), Operands(op.getResourceSizes()),
           Operands(op.getResourceOffsets()),
           Operands(op.getResourceLengths())))
    bindings.push_back(
        makeBinding(s.place(resource, size, s.range(offset, length)), accesses,
                    bindings.size()));
  return bindings;
}

static void runCommandCollective(Step &s, CmdCollectiveOp op) {
  SmallVector<Binding> bindings = getBindings(s, op);
  const Place *source = nullptr, *target = nullptr;
  for (const Binding &binding : bindings)
    if (target || !(binding.reads || binding.writes) ||
        std::exchange(binding.writes ? target : source, &binding.place))
      return s.machine.giveUp("its bindings are not a source, then a target");
  CollectiveKind kind = op.getOp().getKind();
  if ((kind == CollectiveKind::Recv && source) ||
      (kind == CollectiveKind::Send && target))
    return s.machine.giveUp("it has a binding that its kind does not use");
  runCollective(s, s.scalar(op.getChannelMutable()),
                s.scalar(op.getElementCountMutable()), op.getParamMutable(),
                source, target);
}

static void runCommandCall(Step &s, CmdCallOp op) {
  beginCommand(s);
  KernelCall call(s);
  auto accesses = s.attribute<ArrayAttr>("resource_operand_accesses");
  call.addOperands(
      op.getResourceOperands(), [&](OpOperand &operand, unsigned index) {
        auto at = [&](Operands list) -> OpOperand & { return list[index]; };
        call.addBinding(
            makeBinding(s.place(operand, at(op.getResourceOperandSizes()),
                                s.range(at(op.getResourceOperandOffsets()),
                                        at(op.getResourceOperandLengths()))),
                        accesses, index));
      });
  call.run(op, "call");
}

void addCommandOps(Table &table) {
  table.add<CmdFlushOp, CmdInvalidateOp>([](Step &s, auto op) {
    Place target = getTarget(s, op);
    // It needs its storage, but conflicts with no write to it.
    s.machine.read({target.view, {target.range.offset, s.terms.index(0)}},
                   s.machine.observe(target));

    SmallVector<Term> what = {s.machine.observe(target)};
    if (Term lent = target.view.cell->lentKey)
      what.append({lent, target.range.offset});
    s.machine.recordWork(Work::Effect,
                         s.terms.make(Kind::Call, kBytes, what,
                                      s.takeName(op->getName().getStringRef())),
                         s.machine.site.devices);
  });
  table.add<CmdDiscardOp>([](Step &s, CmdDiscardOp op) {
    Place target = getTarget(s, op);
    s.machine.write(target, s.terms.unwritten(),
                    s.terms.window(s.terms.unwritten(), target.range.length));
  });
  table.add<CmdFillOp>([](Step &s, CmdFillOp op) {
    s.machine.fill(getTarget(s, op),
                   s.terms.splat(s.scalar(op.getValueMutable())));
  });
  table.add<CmdCopyOp>([](Step &s, CmdCopyOp op) {
    beginCommand(s);
    s.machine.copy(
        s.place(op.getSourceMutable(), op.getSourceSizeMutable(),
                s.range(op.getSourceOffsetMutable(), op.getLengthMutable())),
        s.place(op.getTargetMutable(), op.getTargetSizeMutable(),
                s.range(op.getTargetOffsetMutable(), op.getLengthMutable())));
  });
  table.add<CmdCollectiveOp>(runCommandCollective);
  table.add<CmdDispatchOp>([](Step &s, CmdDispatchOp op) {
    KernelCall call(s);
    call.addWorkload(op.getWorkload());
    for (OpOperand &operand : Operands(op.getUniformOperands()))
      call.addScalar(operand);
    for (Binding &binding : getBindings(s, op))
      call.addBinding(std::move(binding));
    call.run(op, "dispatch");
  });
  table.add<CmdCallOp>(runCommandCall);

  table.add<CmdExecuteOp>([](Step &s, CmdExecuteOp op) {
    s.waive("once", "it only says that keeping the recording is pointless");
    llvm::SaveAndRestore outer(s.interpreter.regionDevice,
                               s.attribute("affinity"));
    Syms captures =
        s.allSized(op.getResourceOperands(), op.getResourceOperandSizes());
    s.define(op, s.machine.submit(s.moment(op.getAwaitTimepointMutable()), [&] {
      s.interpreter.runBlock(op.getBodyRegion().front(), captures);
    }));
  });
  table.add<CmdSerialOp>([](Step &s, CmdSerialOp op) {
    s.interpreter.runBlock(op.getBodyRegion().front(), {});
  });
  table.add<CmdConcurrentOp>([](Step &s, CmdConcurrentOp op) {
    s.interpreter.runWave(op.getBodyRegion().front(), {});
  });
}

} // namespace weir::prover
