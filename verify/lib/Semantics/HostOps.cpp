// Globals, asserts, calls, channels, and the ops that Weir knows nothing of.

#include "Dialect/Stream/HostOps.h"
#include "Dialect/HAL/HALOps.h"
#include "Dialect/Stream/TensorOps.h"
#include "Dialect/Stream/TimepointOps.h"
#include "Dialect/Util/UtilOps.h"
#include "Functions/TensorOps.h"
#include "Semantics/Constants.h"
#include "Semantics/Interpreter.h"
#include "Semantics/Kernels.h"
#include "Semantics/PureOps.h"

namespace weir::prover {

/// The value of such a command buffer is all that was recorded in it.
static void runRecording(Step &s, Operation *op, Value commandBuffer) {
  SmallVector<Term> recorded;
  for (OpOperand &operand : op->getOpOperands()) {
    Sym sym = s.use(operand);
    if (sym.term)
      recorded.push_back(sym.term);
    else if (sym.ref.cell && sym.ref.cell->lentKey)
      recorded.append({sym.ref.cell->lentKey, sym.ref.offset, sym.ref.size});
    else
      return s.machine.giveUp("only the caller's buffers can be recorded");
    if (sym.ref.cell)
      s.machine.letKeep(sym.ref, sym.ref.cell->lentKey);
  }
  Term value =
      s.terms.make(Kind::Apply, kIndexWidth, recorded, takeOpName(s, op));
  if (op->getNumResults())
    s.define(commandBuffer, value);
  else
    s.interpreter.bind(commandBuffer, value);
}

static bool hasUnknownTies(Operation *op) {
  auto properties =
      dyn_cast_if_present<DictionaryAttr>(op->getPropertiesAsAttribute());
  return !op->isRegistered() &&
         (op->hasAttr("tied_operands") ||
          (properties && properties.contains("tied_operands")));
}

static void runUnseen(Step &s, Operation *op) {
  Machine &machine = s.machine;
  auto isStorage = [](Type type) { return classify(type).isStorage(); };
  if (!op->isRegistered() && llvm::any_of(op->getResultTypes(), isStorage) &&
      llvm::any_of(op->getOperandTypes(), isStorage))
    return machine.giveUp("its result may be the storage of an operand");
  bool isUnknown =
      !op->isRegistered() && classifyTensorOp(op) == TensorOp::None;
  if (isUnknown && hasUnknownTies(op))
    return machine.giveUp("its ties have no model");
  auto aware = dyn_cast<TimelineAwareOpInterface>(op);
  Value signal = aware ? aware.getSignalFence() : Value();
  bool mayWriteBuffers = !op->isRegistered() &&
                         op->getName().getStringRef() != "hal.tensor.import";
  Event event;
  event.keepsOperands = isUnknown;
  event.isAsynchronous = signal || isa<stream::TestTimelineOp>(op);
  event.seesGlobals = isa<CallOpInterface>(op) || isUnknown;
  for (OpOperand &operand : op->getOpOperands()) {
    Type type = operand.get().getType();
    Event::Operand &one =
        event.operands.emplace_back(s.use(operand), classify(type));
    one.isWait =
        event.isAsynchronous && one.type.isMoment() &&
        (!aware || llvm::is_contained(aware.getWaitFences(), &operand));
    if (event.isAsynchronous && one.type.isMoment() && !one.isWait &&
        operand.get() != signal)
      return machine.giveUp(
          "it is given a moment that it neither waits for nor signals");
    one.isWritten = isa<BaseMemRefType>(type) ||
                    (one.type.form == ValueType::Buffer && mayWriteBuffers &&
                     !machine.isConstant(one.sym.ref));
    if (Value size = one.type.form == ValueType::Resource
                         ? getStatedSize(op, operand.get())
                         : Value())
      machine.requireSize(one.sym.ref, s.interpreter.lookUp(size).term);
  }
  auto getTied = [&](OpResult result) -> Event::Operand * {
    OpOperand *tied = getTiedOperand(result);
    return tied ? &event.operands[tied->getOperandNumber()] : nullptr;
  };
  std::string ties;
  for (OpResult result : op->getResults()) {
    event.givesMoments |= classify(result).isMoment();
    Event::Operand *tied = getTied(result);
    ties += tied ? std::to_string(tied - event.operands.data()) + "," : ",";
    if (tied && tied->type.isStorage() &&
        !std::exchange(tied->isWritten, true) &&
        tied->type.form == ValueType::Resource)
      tied->sym = machine.tie(tied->sym.ref, tied->sym.ref.size,
                              /*isValue=*/false, result.getResultNumber());
  }
  s.attribute("tied_operands");
  if (Operation *callee = s.interpreter.findDeclaration(op);
      callee && callee->hasAttr("nosideeffects"))
    s.waive("nosideeffects", "the callee's declaration says so too");
  s.waive("await_limit", "it only says how many waits a pass may add");
  event.name =
      s.terms.getName(ties + std::to_string(takeOpName(s, op)),
                      s.attribute("stream.affinity").getAsOpaquePointer());
  auto [call, done] = machine.runEvent(event);
  if (machine.hasStopped())
    return;

  for (OpResult result : op->getResults()) {
    ValueType type = classify(result);
    if (Event::Operand *tied = getTied(result);
        tied && tied->type.isStorage() && type.isStorage())
      s.define(result, machine.markWritten(tied->sym.ref));
    else if (done && (result == signal || result == stream::getCompletion(op)))
      s.define(result, done);
    else
      s.define(result,
               machine.receive(type, call, result.getResultNumber(), done));
  }
  if (signal && signal.getDefiningOp() != op)
    machine.signal(s.interpreter.lookUp(signal).time, done, /*isByHost=*/false);
}

static void runEffect(Step &s, Operation *op) {
  if (FunctionOpInterface callee = s.interpreter.findCallee(op)) {
    s.attribute("callee");
    for (StringRef name : {"tied_operands", "arg_attrs", "res_attrs",
                           "no_inline", "hal.abi.convention"})
      s.waive(name, "the callee's body says what it does");
    Syms arguments = s.values(op->getOpOperands());
    const PureCallee *pure = s.machine.lookUpCallee(callee);
    s.define(op->getResults(),
             pure ? s.machine.callPure(*pure, arguments,
                                       llvm::map_to_vector(op->getResults(),
                                                           [](Value result) {
                                                             return classify(
                                                                 result);
                                                           }))
                  : s.interpreter.runFunction(callee, arguments));
  } else if (Value commandBuffer = hal::getPrivateRecording(op)) {
    runRecording(s, op, commandBuffer);
  } else {
    runUnseen(s, op);
  }
}

static void addAsserts(Table &table) {
  table.add<cf::AssertOp>([](Step &s, cf::AssertOp op) {
    s.machine.check(s.takeName("assert"), s.scalar(op.getArgMutable()));
  });
  table.add<util::SCFUnreachableOp>([](Step &s, Operation *) {
    s.machine.check(s.takeName("abort"), s.terms.truth(false));
  });
  table.add<util::StatusCheckOkOp>([](Step &s, util::StatusCheckOkOp op) {
    Term status = s.scalar(op.getStatusMutable());
    s.machine.check(s.takeName("status"),
                    s.terms.equal(status, s.terms.constant(32, 0)), status);
  });
  table.add<hal::BufferViewAssertOp>([](Step &s, Operation *op) {
    SmallVector<Term> inputs = s.scalars(op->getOpOperands().drop_front());
    inputs.push_back(s.storage(op->getOpOperand(0)).shape);
    s.machine.check(s.takeName("view assert"),
                    s.terms.apply("has shape", 1, inputs));
  });
}

void addHostOps(Table &table) {
  table.pureRow = runPure;
  table.unseenRow = runEffect;
  addAsserts(table);
  table.add<stream::ContextResolveOp, stream::ChannelCreateOp,
            stream::ChannelCountOp>(runPure);
  table.add<stream::ChannelRankOp>([](Step &s, stream::ChannelRankOp op) {
    s.define(op, getChannelRank(s.terms, s.scalar(op.getChannelMutable())));
  });
  table.add<stream::ChannelSplitOp>([](Step &s, Operation *op) {
    runUnseen(s, op);
    // All participants must reach it at the same point among the collectives.
    if (!s.machine.hasStopped())
      s.machine.orderWithCollectives();
  });
  table.add<stream::TensorTraceOp, stream::TestTimelineOp,
            stream::TestTimelineAwareOp>(runUnseen);

  table.add<util::GlobalLoadOp>([](Step &s, util::GlobalLoadOp op) {
    s.define(op, s.machine.loadGlobal(
                     s.attribute<FlatSymbolRefAttr>("global").getAttr(),
                     /*isImmutable=*/s.attribute("is_immutable") != nullptr));
  });
  table.add<util::GlobalStoreOp>([](Step &s, util::GlobalStoreOp op) {
    s.machine.storeGlobal(s.attribute<FlatSymbolRefAttr>("global").getAttr(),
                          s.use(op.getValueMutable()));
  });
  table.add<util::OptimizationBarrierOp, hal::BufferViewBufferOp>(
      [](Step &s, Operation *op) {
        s.define(op->getResults(), s.values(op->getOpOperands()));
      });
  table.add<util::NullOp>([](Step &s, util::NullOp op) {
    if (classify(op.getType()).isMoment())
      s.define(op, Sym());
    else
      runPure(s, op);
  });
  table.add<util::CmpEqOp, util::CmpNeOp>([](Step &s, Operation *op) {
    if (!isa<hal::DeviceType>(op->getOperand(0).getType()))
      return runPure(s, op);
    SmallVector<Term> sides = s.scalars(op->getOpOperands());
    Term isSame = s.terms.equal(sides[0], sides[1]);
    s.define(op->getResult(0),
             isa<util::CmpEqOp>(op) ? isSame : s.terms.negate(isSame));
  });
  table.add<util::BufferConstantOp>([](Step &s, util::BufferConstantOp op) {
    for (StringRef name : {"name", "alignment", "mime_type"})
      s.waive(name, "it changes no byte");
    Attribute value = s.attribute("value");
    Term size = getConstantSize(s.terms, value);
    s.define(op,
             s.machine.createConstant(getConstantBytes(s.terms, value, size),
                                      size, s.terms.truth(true)));
  });
  table.add<hal::BufferViewDimOp>([](Step &s, hal::BufferViewDimOp op) {
    runPure(s, op);
    if (s.machine.hasStopped())
      return;
    // No extent is as large as the largest size.
    s.define(op, s.terms.binary(Kind::And, s.interpreter.lookUp(op).term,
                                s.terms.index(kSizeLimit - 1)));
  });
  table.add<util::BufferSizeOp, hal::BufferLengthOp>(
      [](Step &s, Operation *op) {
        s.define(op->getResult(0), s.storage(op->getOpOperand(0)).size);
      });
}

} // namespace weir::prover
