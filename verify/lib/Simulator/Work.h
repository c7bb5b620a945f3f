// Builds the command of an op. The tensor, async and cmd levels all go through
// here, so that the same work is the same command at each.

#ifndef WEIR_SIMULATOR_WORK_H
#define WEIR_SIMULATOR_WORK_H

#include "Simulator/Machine.h"
#include "Simulator/Packing.h"

#include "Dialect/Stream/Stream.h"

namespace weir::sim {

Place toPlace(Machine &machine, Attribute affinity);

/// The command of the current op.
class Work {
public:
  enum Runner : uint8_t { OnDevice, OnHost };

  Work(Machine &machine, Command::Kind kind, Runner runner = OnDevice);

  /// Lets a transformation run it on any device.
  void unpin() { command.allowed[0] = command.allowed[1] = {}; }
  void setPattern(Value value);
  void setKernel(ArrayAttr entryPoints, ValueRange workload);
  void setCallee(Attribute callee);
  /// Reads `source` and writes `target`, as far as this rank does.
  void setCollective(stream::CollectiveAttr collective, Value channel,
                     Value count, Value parameter, ArrayRef<Span> sources,
                     ArrayRef<Span> targets);

  void read(Span span) { command.reads.push_back(span); }
  void write(Span span);
  void addScalar(Value value);
  void bind(Span span, bool isRead, bool isWritten);

  /// Gives `result` new storage.
  Span createResult(Value result, uint64_t size);
  /// The storage that a write to the tied operand `target` goes to: its own, or
  /// under value ties a copy.
  Datum tie(Datum target, bool isAlwaysValue = false);
  /// Runs it, or leaves it to the region that is being recorded.
  void issue();
  /// Checks it, and leaves it to a task that the caller submits.
  void finish();

  Machine &machine;
  Command &command;

private:
  void checkOverlap();

  /// Whether it is a fill or a copy that replaces all of its tied target.
  bool replacesTarget() const;

  Hash scalars = 0;
  std::optional<uint64_t> targetSize;
  bool isDroppable = false, isInPlace = false;
  /// The ranges that must not overlap, if one of them is written.
  SmallVector<std::pair<Span, bool>, 4> ranges;
};

/// The resource operands of a dispatch or call, with a size, and perhaps a
/// range, for each. Without ranges, each binding is a whole resource.
struct KernelOperands {
  MutableArrayRef<OpOperand> operands;
  ValueRange sizes, offsets, ends, lengths, resultSizes;
};

/// Binds the operands and then the untied results, and issues the work.
void runKernel(Work &work, const KernelOperands &kernel, bool isAlwaysValue);

/// Gives the current op's result the value that the host finds at `span`.
void load(Machine &machine, Span span);
void store(Work &work, Span span, Value value);
Datum getSubview(Machine &machine, Datum source, Value offset, Value length);
/// Those of a `resource.pack`, before they are laid out.
SmallVector<Slice> getSlices(Machine &machine, ArrayAttr intervals,
                             ValueRange sizes);
Span getParameter(Machine &machine, Value scope, Value key, Value offset,
                  uint64_t length);

/// Records a region that runs as a task of its own. `record` runs its body.
Event *recordTask(Machine &machine, Attribute affinity, Value awaited,
                  function_ref<void()> record);
/// Records a group of commands within such a region.
void recordGroup(Machine &machine, bool isSerial, function_ref<void()> record);
/// Submits the commands from `first` on as the work of the current op, and sets
/// its timepoint. Its resource results must be set already.
void submitOp(Machine &machine, Value awaited, size_t first);

} // namespace weir::sim

#endif // WEIR_SIMULATOR_WORK_H
