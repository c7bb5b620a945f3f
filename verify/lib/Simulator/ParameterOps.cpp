// Parameters and files: bytes outside the device, moved by tasks of their own.

#include "Simulator/Work.h"

#include "Dialect/Stream/HostOps.h"
#include "Dialect/Stream/ParameterOps.h"

namespace weir::sim {

using namespace stream;

static Hash hashParameterName(Machine &machine, Value buffer) {
  if (!buffer)
    return hashOf("");
  Datum name = machine.get(buffer);
  return name.isSized ? name.getSpan().hash() : machine.hashScalar(buffer);
}

static Span getEndless(Machine &machine, Storage *storage, Value offset,
                       uint64_t length) {
  storage->isPersistent = true;
  Span span = {storage, machine.getIndex(offset), length};
  machine.extend(*storage, llvm::SaturatingAdd(span.offset, length));
  return span;
}

Span getParameter(Machine &machine, Value scope, Value key, Value offset,
                  uint64_t length) {
  Hash name = getParameterKey(hashParameterName(machine, scope),
                              hashParameterName(machine, key));
  return getEndless(machine, machine.getOutsideStorage(name, "a parameter"),
                    offset, length);
}

namespace {
enum class Direction : uint8_t { Read, Write };

/// The ranges that move between one resource and parameters.
struct Pieces {
  Value scope;
  ValueRange keys, parameterOffsets;
  Value resource, size;
  /// The cmd level has no ends.
  ValueRange offsets, ends, lengths;
};
} // namespace

static void movePieces(Machine &machine, Direction direction,
                       const Pieces &pieces, Value awaited) {
  size_t first = machine.device.commands.size();
  Value result = machine.current->getResult(0);
  bool isRead = direction == Direction::Read;
  Datum resource = machine.getResource(pieces.resource, pieces.size);
  bool isTied = isRead && isResource(result);
  for (auto [number, key] : llvm::enumerate(pieces.keys)) {
    Work work(machine, Command::Copy, Work::OnHost);
    // One copy of a value serves all pieces.
    if (isTied && (!number || machine.device.options.ties != Ties::Value))
      resource = work.tie(resource);
    Span near =
        machine.getSpan(resource, pieces.offsets[number],
                        pieces.ends.empty() ? Value() : pieces.ends[number],
                        pieces.lengths[number]);
    Span far = getParameter(machine, pieces.scope, key,
                            pieces.parameterOffsets[number], near.length);
    work.read(isRead ? far : near);
    work.write(isRead ? near : far);
    work.command.signature = mix(far.storage->key, isRead, far.offset);
    work.finish();
  }
  if (isResource(result))
    machine.set(result, resource);
  submitOp(machine, awaited, first);
}

static void loadPieces(Machine &machine, Value scope, ValueRange keys,
                       ValueRange offsets, ValueRange sizes, Value awaited) {
  size_t first = machine.device.commands.size();
  for (auto [key, offset, size, result] :
       llvm::zip(keys, offsets, sizes, machine.current->getResults())) {
    Work work(machine, Command::Copy, Work::OnHost);
    Span near = work.createResult(result, machine.getIndex(size));
    Span far = getParameter(machine, scope, key, offset, near.length);
    work.read(far);
    work.write(near);
    work.command.signature = mix(far.storage->key, true, far.offset);
    work.finish();
  }
  submitOp(machine, awaited, first);
}

static void runAsyncLoad(Machine &machine, AsyncParameterLoadOp op) {
  loadPieces(machine, op.getSourceScope(), op.getSourceKey(),
             op.getSourceOffset(), op.getResultSize(), op.getAwaitTimepoint());
}

static void runCmdLoad(Machine &machine, CmdParameterLoadOp op) {
  loadPieces(machine, op.getSourceScope(), op.getSourceKeys(),
             op.getSourceOffsets(), op.getResultSizes(),
             op.getAwaitTimepoint());
}

/// A range of one operand, which lives as long as its op.
static ValueRange only(OpOperand &operand) { return OperandRange(&operand, 1); }

template <typename Op>
static void runRead(Machine &machine, Op op) {
  ValueRange ends;
  if constexpr (requires { op.getTargetEnd(); })
    ends = only(op.getTargetEndMutable());
  movePieces(machine, Direction::Read,
             {op.getSourceScope(), only(op.getSourceKeyMutable()),
              only(op.getSourceOffsetMutable()), op.getTarget(),
              op.getTargetSize(), only(op.getTargetOffsetMutable()), ends,
              only(op.getTargetLengthMutable())},
             op.getAwaitTimepoint());
}

template <typename Op>
static void runWrite(Machine &machine, Op op) {
  ValueRange ends;
  if constexpr (requires { op.getSourceEnd(); })
    ends = only(op.getSourceEndMutable());
  movePieces(machine, Direction::Write,
             {op.getTargetScope(), only(op.getTargetKeyMutable()),
              only(op.getTargetOffsetMutable()), op.getSource(),
              op.getSourceSize(), only(op.getSourceOffsetMutable()), ends,
              only(op.getSourceLengthMutable())},
             op.getAwaitTimepoint());
}

template <typename Op>
static void runGather(Machine &machine, Op op) {
  ValueRange ends;
  if constexpr (requires { op.getTargetEnds(); })
    ends = op.getTargetEnds();
  movePieces(machine, Direction::Read,
             {op.getSourceScope(), op.getSourceKeys(), op.getSourceOffsets(),
              op.getTarget(), op.getTargetSize(), op.getTargetOffsets(), ends,
              op.getTargetLengths()},
             op.getAwaitTimepoint());
}

template <typename Op>
static void runScatter(Machine &machine, Op op) {
  ValueRange ends;
  if constexpr (requires { op.getSourceEnds(); })
    ends = op.getSourceEnds();
  movePieces(machine, Direction::Write,
             {op.getTargetScope(), op.getTargetKeys(), op.getTargetOffsets(),
              op.getSource(), op.getSourceSize(), op.getSourceOffsets(), ends,
              op.getSourceLengths()},
             op.getAwaitTimepoint());
}

static void runFileConstant(Machine &machine, FileConstantOp op) {
  Datum buffer = machine.getResource(op.getSource(), op.getSourceSize());
  machine.set(op, getSubview(machine, buffer, op.getSourceOffset(),
                             op.getSourceLength()));
}

static Span getFileRange(Machine &machine, Value value, Value offset,
                         Value length) {
  Datum file = machine.get(value);
  if (file.storage)
    return machine.getSpan(file, offset, nullptr, length);
  return getEndless(
      machine, machine.getOutsideStorage(machine.hashScalar(value), "a file"),
      offset, machine.getIndex(length));
}

static void copyAsTask(Machine &machine, Span from, Span to, Value awaited) {
  size_t first = machine.device.commands.size();
  Work work(machine, Command::Copy, Work::OnHost);
  work.read(from);
  work.write(to);
  work.finish();
  submitOp(machine, awaited, first);
}

static void runFileRead(Machine &machine, FileReadOp op) {
  Datum target = machine.getResource(op.getTarget(), op.getTargetSize());
  copyAsTask(
      machine,
      getFileRange(machine, op.getSource(), op.getSourceOffset(),
                   op.getLength()),
      machine.getSpan(target, op.getTargetOffset(), nullptr, op.getLength()),
      op.getAwaitTimepoint());
}

static void runFileWrite(Machine &machine, FileWriteOp op) {
  Datum source = machine.getResource(op.getSource(), op.getSourceSize());
  copyAsTask(
      machine,
      machine.getSpan(source, op.getSourceOffset(), nullptr, op.getLength()),
      getFileRange(machine, op.getTarget(), op.getTargetOffset(),
                   op.getLength()),
      op.getAwaitTimepoint());
}

void addParameterOps(Semantics &semantics) {
  semantics.add<AsyncParameterLoadOp, runAsyncLoad>();
  semantics.add<AsyncParameterReadOp, runRead<AsyncParameterReadOp>>();
  semantics.add<AsyncParameterWriteOp, runWrite<AsyncParameterWriteOp>>();
  semantics.add<AsyncParameterGatherOp, runGather<AsyncParameterGatherOp>>();
  semantics.add<AsyncParameterScatterOp, runScatter<AsyncParameterScatterOp>>();
  semantics.add<CmdParameterLoadOp, runCmdLoad>();
  semantics.add<CmdParameterReadOp, runRead<CmdParameterReadOp>>();
  semantics.add<CmdParameterWriteOp, runWrite<CmdParameterWriteOp>>();
  semantics.add<CmdParameterGatherOp, runGather<CmdParameterGatherOp>>();
  semantics.add<CmdParameterScatterOp, runScatter<CmdParameterScatterOp>>();
  semantics.add<FileConstantOp, runFileConstant>();
  semantics.add<FileReadOp, runFileRead>();
  semantics.add<FileWriteOp, runFileWrite>();
}

} // namespace weir::sim
