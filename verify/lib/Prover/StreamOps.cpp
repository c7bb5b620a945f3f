// Device work, and the host's loads and stores.

#include "Dialect/Stream/AsyncOps.h"
#include "Dialect/Stream/HostOps.h"
#include "Dialect/Stream/ParameterOps.h"
#include "Dialect/Stream/ResourceOps.h"
#include "Dialect/Stream/TensorOps.h"
#include "Prover/Executor.h"

#include "llvm/Support/SaveAndRestore.h"

namespace weir::prover {

using namespace stream;

Actor Executor::makeActor(Operation *op, Term fingerprint) const {
  return {op, fingerprint, where.time, where.wave};
}

Actor Executor::recordWork(Operation *op, Term fingerprint, bool writes) {
  WorkRecord record{op, fingerprint, device};
  auto transfer = dyn_cast<AsyncTransferOp>(op);
  if (!record.device || isBefore())
    if (Attribute own = cast<AffinityOpInterface>(op).getPlacement();
        own && (!record.device || !transfer))
      record.device = own;
  if (transfer && !device && !transfer.getExecutionAffinityAttr()) {
    record.device = transfer.getSourceAffinityAttr();
    record.otherDevice = transfer.getTargetAffinityAttr();
    // An end that names no device may be any.
    if (!record.otherDevice)
      record.device = nullptr;
  }
  record.assertsBefore = summary.asserts.size();
  record.lastAssert = lastAssert;
  record.writes = writes;
  record.isUnused = setting.bodies.isUnused(op);
  record.path = heap.getPath();
  summary.work.push_back(record);
  return makeActor(op, fingerprint);
}

void Executor::checkRange(Operation *op, Value resource, Range range) {
  Term size = getRef(resource).size;
  require(op, "a range leaves its resource", {range.offset, range.length, size},
          terms.both(terms.atMost(range.length, size),
                     terms.atMost(range.offset, terms.binary(Kind::Sub, size,
                                                             range.length))));
}

Term Executor::peek(Value resource, Range range) const {
  return heap.getBytes(getRef(resource), range.offset);
}

void Executor::readRange(const Actor &actor, Value resource, Range range) {
  checkRange(actor.op, resource, range);
  const Ref &ref = getRef(resource);
  range.offset = terms.add(ref.offset, range.offset);
  if (isResource(resource))
    heap.noteStaleRead(ref, range, actor.op);
  if (ref.cell->getContent()->isOpen && !setting.bodies.isUnused(actor.op))
    summary.reads.push_back(ref.cell->getContent());
  heap.access(ref.cell, range, Pending::Read, actor);
}

Ref Executor::writeRange(const Actor &actor, Value resource, Range range,
                         Term source) {
  checkRange(actor.op, resource, range);
  Term isKept = terms.truth(true);
  if (isBefore() && setting.bodies.isUnused(actor.op)) {
    isKept = terms.makeVariable(Kind::Choice, 1, {}, terms.getAll().size(), 0);
    summary.optionalWrites.push_back({isKept, actor.fingerprint, source});
  }
  Ref ref = getRef(resource);
  heap.write(ref, range, source, actor, isKept);
  ref.version = heap.nextSerial();
  return ref;
}

void Executor::defineFresh(const Actor &actor, Value result, Term content,
                           Term size) {
  Origin origin = getOrigin(result.getAsOpaquePointer());
  Ref ref = createStorage(origin, content, size);
  ref.cell->extent = size;
  if (lessons.leakedCells.contains(origin))
    heap.expose(ref.cell, {false, /*mayBeOutside=*/true},
                getLifetime(result.getType()));
  heap.addPending(ref.cell, {Pending::Write, actor, {}, heap.getPath()});
  set(result, ref);
}

static std::optional<unsigned> getByteCount(Type type) {
  if (!hasExactBits(type))
    return std::nullopt;
  return llvm::divideCeil(getWidth(type), 8);
}

LogicalResult Executor::loadScalar(Operation *op, Value resource, Term offset) {
  Type type = op->getResult(0).getType();
  std::optional<unsigned> bytes = getByteCount(type);
  if (!bytes)
    return giveUp(op, "loading this type has no model");
  Range range{offset, terms.index(*bytes)};
  Term value = terms.make(Kind::Load, getWidth(type), peek(resource, range));
  readRange(makeActor(op, value), resource, range);
  set(op->getResult(0), value);
  return success();
}

LogicalResult Executor::storeScalar(Operation *op, Value resource, Term offset,
                                    Value value) {
  std::optional<unsigned> bytes = getByteCount(value.getType());
  if (!bytes)
    return giveUp(op, "storing this type has no model");
  Term source = terms.splat(terms.resize(getTerm(value), 64));
  Range range{offset, terms.index(*bytes)};
  Term fingerprint = terms.apply("store", 1, {source, peek(resource, range)});
  Actor actor = makeActor(op, fingerprint);
  summary.work.push_back(
      {op, fingerprint, {}, {}, 0, std::nullopt, /*writes=*/true});
  Ref written = writeRange(actor, resource, range, source);
  if (op->getNumResults())
    set(op->getResult(0), written);
  return success();
}

template <typename OpT>
void Executor::runKernel(OpT op, uint64_t name) {
  SmallVector<Term> inputs;
  if constexpr (std::is_same_v<OpT, AsyncDispatchOp>) {
    inputs.push_back(terms.index(op.getWorkload().size()));
    for (Value extent : op.getWorkload())
      inputs.push_back(getTerm(extent));
  }
  llvm::SmallMapVector<OpOperand *, Range, 4> ranges;
  for (OpOperand &operand : op.getResourceOperandsMutable()) {
    if (!isResource(operand.get())) {
      addObservation(get(operand.get()), operand.get().getType(), inputs);
      continue;
    }
    Range range{getTerm(op.getResourceOperandOffsets()[ranges.size()]),
                getTerm(op.getResourceOperandLengths()[ranges.size()])};
    inputs.push_back(terms.window(peek(operand.get(), range), range.length));
    ranges[&operand] = range;
  }
  Term call = terms.make(Kind::Apply, kBytes, inputs, name);
  Actor actor =
      recordWork(op, call, llvm::any_of(op->getResults(), getTiedOperand));
  for (auto [operand, range] : ranges)
    readRange(actor, operand->get(), range);

  unsigned sized = 0;
  for (OpResult result : op->getResults()) {
    Term number = terms.index(result.getResultNumber());
    if (!isResource(result)) {
      set(result,
          terms.apply("scalar", getWidth(result.getType()), {call, number}));
      continue;
    }
    Term size = getTerm(op.getResultSizes()[sized++]);
    Term bytes =
        number->is(0) ? call : terms.apply("output", kBytes, {call, number});
    if (OpOperand *tied = getTiedOperand(result))
      set(result, writeRange(actor, tied->get(), ranges[tied], bytes));
    else
      defineFresh(actor, result, bytes, size);
  }
}

LogicalResult Executor::runRegion(Operation *op, OperandRange captures) {
  llvm::SaveAndRestore outer(where);
  llvm::SaveAndRestore outerDevice(device);
  if (Attribute own = cast<AffinityOpInterface>(op).getPlacement())
    device = own;
  if (auto execute = dyn_cast<AsyncExecuteOp>(op)) {
    Value start = execute.getAwaitTimepoint();
    where.time = submit(op, start ? get(start).time : nullptr, captures);
    set(execute.getResultTimepoint(), where.time);
  } else if (!where.wave) {
    where.wave = op;
  }

  Syms yielded;
  if (failed(runBlock(op->getRegion(0).front(), get(captures), yielded)))
    return failure();
  for (auto [result, sym] : llvm::zip(op->getResults(), yielded)) {
    if (!isResource(result))
      break;
    OpOperand *tied = getTiedOperand(result);
    if (tied && getRef(tied->get()).cell == sym.ref.cell &&
        getRef(tied->get()).offset != sym.ref.offset)
      return giveUp(op, "a tied result starts elsewhere than its operand");
    if (tied && getRef(tied->get()).cell != sym.ref.cell) {
      Term bytes = heap.getBytes(sym.ref, terms.index(0));
      Term length = getTerm(getStatedSize(op, result));
      require(op, "a region yields less than its result",
              {length, sym.ref.size}, terms.atMost(length, sym.ref.size));
      sym = writeRange(makeActor(op, bytes), tied->get(),
                       {terms.index(0), length}, bytes);
    }
    set(result, sym);
  }
  return success();
}

/// `resource` is the target of a read, or the source of a write.
void Executor::runParameterOp(Operation *op, Value scope, ValueRange keys,
                              ValueRange parameterOffsets, OpOperand *resource,
                              ValueRange offsets, ValueRange lengths) {
  auto timeline = cast<TimelineOpInterface>(op);
  SmallVector<Time> waits;
  for (Value start : timeline.getAwaited().getAsOperandRange())
    waits.push_back(get(start).time);
  llvm::SaveAndRestore outer(where);
  where.time =
      submit(op, waits, resource ? ValueRange(resource->get()) : ValueRange());
  set(getCompletion(op), where.time);

  bool isWrite = isa<AsyncParameterWriteOp, AsyncParameterScatterOp>(op);
  Ref ref = resource ? getRef(resource->get()) : Ref();
  for (auto [index, key, at] : llvm::enumerate(keys, parameterOffsets)) {
    SmallVector<Term> place = {parameters->getContent()};
    for (Value part : {scope, key})
      if (part)
        addObservation(get(part), part.getType(), place);
    Term bytes =
        terms.shift(terms.apply("parameter", kBytes, place), getTerm(at));
    Range range{resource ? getTerm(offsets[index]) : nullptr,
                getTerm(lengths[index])};
    if (isWrite) {
      place.append({getTerm(at),
                    terms.window(peek(resource->get(), range), range.length)});
      bytes = terms.apply("parameter write", kBytes, place);
    }
    Actor actor = makeActor(op, bytes);
    heap.access(parameters, {}, isWrite ? Pending::Write : Pending::Read,
                actor);
    if (!resource)
      return defineFresh(actor, op->getResult(0), bytes, range.length);
    if (isWrite) {
      readRange(actor, resource->get(), range);
      heap.assign(parameters, bytes);
    } else {
      summary.work.push_back(
          {op, bytes, {}, {}, 0, std::nullopt, /*writes=*/true});
      ref = writeRange(actor, resource->get(), range, bytes);
    }
  }
  set(op->getResult(0), ref);
}

LogicalResult Executor::runStreamOp(Operation *op) {
  // Stated sizes are promises of the input. Wrong constants are always a fault.
  if (auto sized = dyn_cast<SizedOpInterface>(op);
      sized && op->getNumOperands() < 64)
    for (Value operand :
         llvm::make_filter_range(op->getOperands(), isResource)) {
      Value stated = sized.getSizeOf(operand);
      if (!stated)
        continue;
      Term size = getRef(operand).size;
      Term agrees = terms.equal(size, getTerm(stated));
      if (agrees->isFalse())
        require(op, "a stated size is wrong", {size, getTerm(stated)}, agrees);
      else if (!agrees->isTrue() && isBefore() && loopDepth == 0)
        summary.preconditions.insert(terms.implies(heap.getPath(), agrees));
    }

  auto span = [&](Value offset, Value length) {
    return Range{offset ? getTerm(offset) : terms.index(0), getTerm(length)};
  };
  auto copyOut = [&](Value source, Range range, Value size) {
    Term bytes = peek(source, range);
    Actor actor = recordWork(op, terms.window(bytes, range.length), false);
    readRange(actor, source, range);
    defineFresh(actor, op->getResult(0), bytes, getTerm(size));
  };
  auto overwrite = [&](Value target, Range range, Term bytes, Value source = {},
                       Range from = {}) {
    Term fingerprint = terms.apply(
        "write", 1, {terms.window(bytes, range.length), peek(target, range)});
    // A write of everything may become a splat or a clone, on its own device.
    if (isBefore() && range.offset->is(0) &&
        range.length == getRef(target).cell->extent) {
      recordWork(op, terms.window(bytes, range.length), false);
      summary.work.back().isUnused = true;
    }
    Actor actor = recordWork(op, fingerprint, true);
    if (source)
      readRange(actor, source, from);
    set(op->getResult(0), writeRange(actor, target, range, bytes));
  };
  auto create = [&](Term bytes, Value size) {
    if (auto timeline = dyn_cast<TimelineOpInterface>(op))
      for (Value start : timeline.getAwaited().getAsOperandRange())
        blockHost(op, get(start).time);
    Term length = getTerm(size);
    defineFresh(recordWork(op, terms.window(bytes, length), false),
                op->getResult(0), bytes, length);
  };
  auto passOn = [&](auto edit) {
    Ref ref = getRef(op->getOperand(0));
    edit(ref);
    set(op->getResult(0), ref);
  };
  auto describeTensor = [&](Type encoding, ValueRange dims) {
    return terms.make(
        Kind::Apply, kIndexWidth,
        llvm::map_to_vector(dims, [&](Value dim) { return getTerm(dim); }),
        terms.getName("tensor", encoding.getAsOpaquePointer()));
  };

  if (where.time && (!isa<StreamableOpInterface, AsyncConcurrentOp>(op) ||
                     (where.wave && isa<TimelineOpInterface>(op) &&
                      !cast<TimelineOpInterface>(op).getAwaited().empty())))
    return giveUp(op, "it has no model in this region");

  LogicalResult status = success();
  TypeSwitch<Operation *>(op)
      .Case([&](AsyncDispatchOp op) {
        runKernel(op, terms.getName("dispatch",
                                    op.getEntryPoints().getAsOpaquePointer()));
      })
      .Case([&](AsyncCallOp op) {
        if (llvm::any_of(op.getResultTypes(), [](Type type) {
              return isMoment(type) ||
                     (isStorage(type) && !isa<ResourceType>(type));
            }))
          status = giveUp(op, "its results have no model");
        else
          runKernel(op, terms.getName("call",
                                      op.getCalleeAttr().getAsOpaquePointer()));
      })
      .Case<AsyncExecuteOp, AsyncConcurrentOp>(
          [&](auto op) { status = runRegion(op, op.getResourceOperands()); })
      .Case([&](AsyncAllocaOp op) {
        Term undefined = terms.apply("undefined", kBytes);
        defineFresh(makeActor(op, undefined), op, undefined,
                    getTerm(op.getStorageSize()));
      })
      .Case([&](AsyncSplatOp op) {
        create(terms.splat(getTerm(op.getValue())), op.getResultSize());
      })
      .Case([&](AsyncConstantOp op) {
        auto splat = dyn_cast<SplatElementsAttr>(op.getValue());
        Type element = splat ? splat.getElementType() : Type();
        bool isPattern = element && element.isIntOrFloat() &&
                         llvm::is_contained({8U, 16U, 32U, 64U},
                                            element.getIntOrFloatBitWidth());
        create(
            isPattern
                ? terms.splat(
                      getConstant(splat.getSplatValue<Attribute>(), element))
                : terms.make(Kind::Apply, kBytes, {},
                             terms.getName("data",
                                           op.getValue().getAsOpaquePointer())),
            op.getResultSize());
      })
      .Case<AsyncCloneOp, AsyncTransferOp>([&](auto op) {
        copyOut(op.getSource(), span({}, op.getResultSize()),
                op.getResultSize());
      })
      .Case([&](AsyncSliceOp op) {
        copyOut(op.getSource(), span(op.getSourceOffset(), op.getResultSize()),
                op.getResultSize());
      })
      .Case([&](AsyncFillOp op) {
        overwrite(op.getTarget(),
                  span(op.getTargetOffset(), op.getTargetLength()),
                  terms.splat(getTerm(op.getValue())));
      })
      .Case([&](AsyncUpdateOp op) {
        Range from = span({}, op.getUpdateSize());
        overwrite(op.getTarget(),
                  span(op.getTargetOffset(), op.getUpdateSize()),
                  peek(op.getUpdate(), from), op.getUpdate(), from);
      })
      .Case([&](AsyncCopyOp op) {
        Range from = span(op.getSourceOffset(), op.getLength());
        overwrite(op.getTarget(), span(op.getTargetOffset(), op.getLength()),
                  peek(op.getSource(), from), op.getSource(), from);
      })
      .Case([&](AsyncCollectiveOp op) {
        Range from = span(op.getSourceOffset(), op.getSourceLength());
        Term bytes = terms.make(
            Kind::Apply, kBytes,
            {channels->getContent(), getTerm(op.getChannel()),
             getTerm(op.getElementCount()),
             op.getParam() ? getTerm(op.getParam()) : terms.index(0),
             terms.window(peek(op.getSource(), from), from.length)},
            terms.getName("collective", op.getOp().getAsOpaquePointer()));
        // Within a wave, collectives are issued in the order of the text.
        heap.access(channels, {}, Pending::Write,
                    {op, bytes, where.time, nullptr});
        heap.assign(channels, bytes);
        overwrite(op.getTarget(),
                  span(op.getTargetOffset(), op.getTargetLength()), bytes,
                  op.getSource(), from);
      })
      .Case<AsyncBarrierOp, AsyncCastOp>(
          [&](Operation *) { passOn([](Ref &) {}); })
      .Case([&](ResourceSubviewOp op) {
        Range range = span(op.getSourceOffset(), op.getResultSize());
        checkRange(op, op.getSource(), range);
        passOn([&](Ref &ref) {
          ref.offset = terms.add(ref.offset, range.offset);
          ref.size = range.length;
        });
      })
      .Case([&](TensorImportOp op) {
        if (!isStorage(op.getSource().getType())) {
          status = giveUp(op, "importing this type has no model");
          return;
        }
        passOn([&](Ref &ref) {
          ref.size = getTerm(op.getResultSize());
          ref.version = heap.nextSerial();
        });
      })
      .Case([&](TensorExportOp op) {
        if (!isStorage(op.getType())) {
          status = giveUp(op, "exporting to this type has no model");
          return;
        }
        passOn([&](Ref &ref) {
          heap.noteStaleRead(ref, {ref.offset, ref.size}, op);
          ref.size = getTerm(op.getSourceSize());
          ref.shape = describeTensor(op.getSourceEncoding(),
                                     op.getSourceEncodingDims());
        });
      })
      .Case<AsyncLoadOp, ResourceLoadOp>([&](auto op) {
        status = loadScalar(op, op.getSource(), getTerm(op.getSourceOffset()));
      })
      .Case<AsyncStoreOp, ResourceStoreOp>([&](auto op) {
        status = storeScalar(op, op.getTarget(), getTerm(op.getTargetOffset()),
                             op.getValue());
      })
      .Case([&](ResourceSizeOp op) { set(op, getRef(op.getResource()).size); })
      .Case([&](ResourceAllocOp op) {
        Term bytes = op.getUninitialized() ? terms.apply("undefined", kBytes)
                                           : terms.splat(terms.index(0));
        defineFresh(makeActor(op, bytes), op, bytes,
                    getTerm(op.getStorageSize()));
      })
      .Case([&](AsyncParameterLoadOp op) {
        runParameterOp(op, op.getSourceScope(), op.getSourceKey(),
                       op.getSourceOffset(), nullptr, {}, op.getResultSize());
      })
      .Case([&](AsyncParameterReadOp op) {
        runParameterOp(op, op.getSourceScope(), op.getSourceKey(),
                       op.getSourceOffset(), &op.getTargetMutable(),
                       op.getTargetOffset(), op.getTargetLength());
      })
      .Case([&](AsyncParameterGatherOp op) {
        runParameterOp(op, op.getSourceScope(), op.getSourceKeys(),
                       op.getSourceOffsets(), &op.getTargetMutable(),
                       op.getTargetOffsets(), op.getTargetLengths());
      })
      .Case([&](AsyncParameterWriteOp op) {
        runParameterOp(op, op.getTargetScope(), op.getTargetKey(),
                       op.getTargetOffset(), &op.getSourceMutable(),
                       op.getSourceOffset(), op.getSourceLength());
      })
      .Case([&](AsyncParameterScatterOp op) {
        runParameterOp(op, op.getTargetScope(), op.getTargetKeys(),
                       op.getTargetOffsets(), &op.getSourceMutable(),
                       op.getSourceOffsets(), op.getSourceLengths());
      })
      .Case<TensorSizeOfOp, ChannelCreateOp, ChannelRankOp, ChannelCountOp,
            ContextResolveOp>([&](Operation *op) { status = runPure(op); })
      .Case<TensorTraceOp, ChannelSplitOp>(
          [&](Operation *op) { status = runUnseen(op); })
      .Default([&](Operation *op) { status = runTimepointOp(op); });
  return status;
}

} // namespace weir::prover
