// Globals, calls and asserts. The host effects so far are one term, the trace:
// each effect is an unknown function of the trace before it and of all that it
// can see, and whatever it gives back is a function of the new trace.

#include "Dialect/HAL/HALOps.h"
#include "Dialect/Stream/TimepointOps.h"
#include "Dialect/Util/UtilOps.h"
#include "Prover/Executor.h"
#include "Structure/Structure.h"

#include "llvm/Support/SaveAndRestore.h"

namespace weir::prover {

void Executor::addObservation(const Sym &sym, Type type,
                              SmallVectorImpl<Term> &into) {
  if (sym.term) {
    into.push_back(sym.term->width == 1 ? heap.decide(sym.term) : sym.term);
  } else if (sym.ref.cell) {
    into.push_back(
        terms.window(heap.getBytes(sym.ref, terms.index(0)), sym.ref.size));
    if (isa<hal::BufferViewType>(type))
      into.push_back(sym.ref.shape);
  } else {
    // Of a fence: which of the caller's it is, or whether ours will be reached.
    bool isFence = stream::isFence(type) && sym.time && sym.time->isFence;
    into.push_back(
        isFence && !sym.time->op ? terms.apply(sym.time->outsideName, 1)
        : isFence ? heap.decide(fences[sym.time].isSignalled->value.term)
                  : terms.truth(true));
  }
}

LogicalResult Executor::runHostOp(Operation *op) {
  if (isa<hal::BufferViewBufferOp>(op)) {
    set(op->getResult(0), get(op->getOperand(0)));
    return success();
  }
  if (auto null = dyn_cast<util::NullOp>(op);
      null && isMoment(null.getType())) {
    set(null, Sym());
    return success();
  }
  if (auto constant = dyn_cast<util::BufferConstantOp>(op)) {
    Term name = getConstant(constant.getValue(), constant.getType());
    set(constant,
        createStorage(getOrigin(op), terms.apply("buffer", kBytes, name),
                      terms.apply("size", kIndexWidth, name)));
    return success();
  }
  if (auto load = dyn_cast<util::GlobalLoadOp>(op)) {
    Sym sym = globals.at(load.getGlobalAttr().getAttr())->value;
    sym.ref.version = heap.nextSerial();
    set(load, sym);
    return success();
  }
  if (isa<util::CmpEqOp, util::CmpNeOp>(op) &&
      isa<hal::DeviceType>(op->getOperand(0).getType())) {
    Term isSame =
        terms.equal(getTerm(op->getOperand(0)), getTerm(op->getOperand(1)));
    set(op->getResult(0),
        isa<util::CmpEqOp>(op) ? isSame : terms.negate(isSame));
    return success();
  }
  bool isFenceOp = isa<hal::FenceCreateOp, hal::FenceJoinOp, hal::FenceAwaitOp,
                       hal::FenceSignalOp>(op);
  if (!isFenceOp && isMemoryEffectFree(op))
    return runPure(op);
  if (where.time)
    return giveUp(op, "it has no model in this region");
  if (isFenceOp)
    return runTimepointOp(op);
  if (auto store = dyn_cast<util::GlobalStoreOp>(op)) {
    Sym sym = get(op->getOperands()).front();
    if (stream::isResource(store.getValue()))
      heap.noteStaleRead(sym.ref, {sym.ref.offset, sym.ref.size}, op);
    heap.assign(globals.at(store.getGlobalAttr().getAttr()), sym);
    return success();
  }
  if (isa<cf::AssertOp, hal::BufferViewAssertOp, util::StatusCheckOkOp>(op)) {
    runAssert(op);
    return success();
  }
  if (FunctionOpInterface callee =
          setting.bodies.findCallee(op, callStack.back())) {
    Syms results;
    if (failed(runFunction(op, callee,
                           get(cast<CallOpInterface>(op).getArgOperands()),
                           results)))
      return failure();
    set(op->getResults(), results);
    return success();
  }
  if (Value commandBuffer = hal::getPrivateRecording(op))
    return runRecording(op, commandBuffer);
  if (isa<hal::FenceFailOp, hal::FenceQueryOp>(op))
    return giveUp(op, "it has no model");
  return runUnseen(op);
}

LogicalResult Executor::runFunction(Operation *op, FunctionOpInterface callee,
                                    ArrayRef<Sym> arguments, Syms &results) {
  constexpr size_t kMaxDepth = 100;
  if (llvm::is_contained(callStack, callee) || callStack.size() == kMaxDepth)
    return giveUp(op, "the call is recursive, or too deep");
  Block *body = setting.bodies.getBlock(callee);
  if (!body || !body->back().hasTrait<OpTrait::ReturnLike>())
    return giveUp(op, "the callee's control flow has no model");
  llvm::SaveAndRestore outer(context, getOrigin(op));
  callStack.push_back(callee);
  if (failed(runBlock(*body, arguments, results)))
    return failure();
  callStack.pop_back();
  return success();
}

/// The value of such a command buffer is all that was recorded in it.
LogicalResult Executor::runRecording(Operation *op, Value commandBuffer) {
  SmallVector<Term> recorded;
  for (const Sym &sym : get(op->getOperands())) {
    if (sym.term)
      recorded.push_back(sym.term);
    else if (sym.ref.cell && !sym.ref.cell->outsideName.empty())
      recorded.append({sym.ref.shape, sym.ref.offset, sym.ref.size});
    else
      return giveUp(op, "only buffers from outside can be recorded");
  }
  Attribute layout = op->getAttr("operandSegmentSizes");
  recorded.push_back(
      terms.index(terms.getName("layout", layout.getAsOpaquePointer())));
  set(commandBuffer,
      terms.make(Kind::Apply, kIndexWidth, recorded, getFunctionName(op)));
  return success();
}

void Executor::runAssert(Operation *op) {
  SmallVector<Term> seen = {trace->value.term};
  for (const Sym &sym : get(op->getOperands()))
    seen.push_back(sym.term ? sym.term : sym.ref.shape);
  if ((isa<cf::AssertOp>(op) && seen.back()->isTrue()) ||
      (isa<util::StatusCheckOkOp>(op) && seen.back()->is(0)))
    return;
  heap.assign(trace,
              terms.make(Kind::Apply, kBytes, seen, getFunctionName(op)));
  lastAssert = summary.asserts.size();
  summary.asserts.push_back(trace->value.term);
}

void Executor::reassignGlobals(Operation *op, Term event) {
  for (auto &[name, global] : setting.globals) {
    if (!global.isMutable)
      continue;
    Slot *slot = globals[name];
    // Unseen code may have moved this storage into any other global.
    if (Cell *cell = slot->value.ref.cell) {
      SmallVector<Cell *> same(cell->aliases.keys());
      same.push_back(cell);
      for (Cell *one : same) {
        if (one->exposure.mayBeOutside)
          continue;
        mustRetry |= lessons.leakedCells.insert(one->origin).second;
        heap.expose(one, {false, /*mayBeOutside=*/true},
                    getLifetime(global.type));
      }
    }
    std::string text = "@" + name.str();
    heap.assign(slot,
                invent(global.type, {event, terms.apply(text, kIndexWidth)},
                       text + " after " + describe(op),
                       getOrigin(op, slot->origin), {true, true}));
  }
}

LogicalResult Executor::runUnseen(Operation *op) {
  if (!op->isRegistered() && llvm::any_of(op->getResultTypes(), isStorage)) {
    auto properties =
        dyn_cast_if_present<DictionaryAttr>(op->getPropertiesAsAttribute());
    if (op->hasAttr("tied_operands") ||
        (properties && properties.contains("tied_operands")))
      return giveUp(op, "its ties have no model");
  }
  auto aware = dyn_cast<TimelineAwareOpInterface>(op);
  Value signalFence = aware ? aware.getSignalFence() : Value();
  bool isAsync = signalFence || isa<stream::TestTimelineOp>(op);
  bool seesGlobals = isa<CallOpInterface>(op) || !op->isRegistered();

  SmallVector<Term> seen = {trace->value.term};
  SmallVector<Time> waits;
  SmallVector<Observer> observers;
  for (OpOperand &operand : op->getOpOperands()) {
    Value value = operand.get();
    bool isWait =
        isAsync && isMoment(value.getType()) &&
        (!aware || llvm::is_contained(aware.getWaitFences(), &operand));
    if (isWait)
      waits.push_back(get(value).time);
    else
      addObservation(get(value), value.getType(), seen);
    if (!isAsync && isMoment(value.getType()))
      observers.push_back(
          {"operand " + std::to_string(operand.getOperandNumber()),
           get(value).time});
  }
  if (seesGlobals)
    for (auto &[name, global] : setting.globals)
      if (global.isMutable)
        addObservation(globals[name]->value, global.type, seen);
  Term event = terms.make(Kind::Apply, kBytes, seen, getFunctionName(op));
  heap.assign(trace, event);

  Actor actor{op, event, isAsync ? submit(op, waits, {}) : nullptr};
  if (isAsync)
    checkWaits(op, event, {"the op", actor.time}, /*includeHost=*/false);
  for (const Observer &observer : observers)
    checkWaits(op, event, observer, /*includeHost=*/true);
  for (auto [index, value] : llvm::enumerate(op->getOperands())) {
    const Ref &ref = getRef(value);
    if (stream::isResource(value))
      heap.noteStaleRead(ref, {ref.offset, ref.size}, op);
    if (ref.cell && isAsync)
      heap.access(ref.cell, {ref.offset, ref.size}, Pending::Read, actor);
    else if (ref.cell)
      checkLeaving(op, event, "operand " + Twine(index), ref, observers);
  }
  if (seesGlobals) {
    for (auto &[name, global] : setting.globals)
      if (const Ref &ref = globals[name]->value.ref;
          ref.cell && global.isMutable)
        checkLeaving(op, event, "@" + name.str(), ref, observers, actor.time);
    reassignGlobals(op, event);
  }

  for (OpResult result : op->getResults()) {
    unsigned index = result.getResultNumber();
    Term key[] = {event, terms.index(index)};
    OpOperand *tied = getTiedOperand(result);
    if (tied && isStorage(result.getType()) && getRef(tied->get()).cell) {
      set(result, writeRange(actor, tied->get(),
                             {terms.index(0), getRef(tied->get()).size},
                             terms.apply("content", kBytes, key)));
    } else if (isAsync &&
               (result == signalFence || result == stream::getCompletion(op))) {
      set(result, actor.time);
    } else {
      Sym sym = invent(result.getType(), key,
                       "result " + Twine(index) + " of " + describe(op),
                       getOrigin(result.getAsOpaquePointer()));
      if (sym.ref.cell)
        heap.addPending(sym.ref.cell,
                        {Pending::Write, actor, {}, heap.getPath()});
      set(result, sym);
    }
  }
  for (const Observer &observer : observers)
    handOut(observer.time, observer.name + " of " + describe(op));
  addOutsideWrites();
  if (signalFence && signalFence.getDefiningOp() != op)
    return signal(op, get(signalFence).time, actor.time);
  return success();
}

} // namespace weir::prover
