// Compares what two runs leave behind: results, globals and lent storage.

#include "Simulator/Compare.h"

#include "Dialect/Stream/TensorOps.h"

namespace weir::sim {

static bool isAsynchronous(Operation *op) {
  auto aware = dyn_cast_if_present<TimelineAwareOpInterface>(op);
  return stream::getCompletion(op) || (aware && aware.getSignalFence());
}

/// Whether a command past the first `commands` has written `span`.
static bool isWrittenSince(Span span, size_t commands) {
  bool isWritten = false;
  if (span.storage)
    span.storage->forEachHistory(
        span.offset, span.length, [&](History &history, Range) {
          for (const Command *write : history.writes)
            isWritten |= write->commandsBefore >= commands;
        });
  return isWritten;
}

static bool isWrittenSinceStore(const Machine::Variable &global) {
  return isWrittenSince(global.datum.getSpan(), global.storedAfter);
}

/// They are read at the end, to find a later call that changes one. Where the
/// reference does that too, or a copy may yet be put between, nothing is fixed.
static void pairEarlierResults(Machine &before, Machine &after,
                               std::vector<Output> &outputs) {
  for (auto [left, right] :
       llvm::zip(before.past.results, after.past.results)) {
    const Machine::Variable &wanted = left.second, &found = right.second;
    bool isCast = found.datum.storage && found.datum.storage->isCast;
    if (!isWrittenSinceStore(wanted) && !(isCast && isWrittenSinceStore(found)))
      outputs.push_back({.name = left.first,
                         .type = wanted.type,
                         .before = wanted.datum,
                         .after = found.datum,
                         .isEarlier = true});
  }
}

std::vector<Output> pairOutputs(Machine &before, Machine &after) {
  std::vector<Output> outputs;
  for (auto [position, datum] : llvm::enumerate(before.results)) {
    Value result = before.returnOp->getOperand(position);
    Type type = result.getType();
    if (auto exported = result.getDefiningOp<stream::TensorExportOp>())
      result = exported.getSource();
    outputs.push_back({"result " + std::to_string(position), type, datum,
                       after.results[position], /*isHandedOver=*/true,
                       isAsynchronous(result.getDefiningOp()) ||
                           (datum.barrier && datum.barrier == datum.event)});
  }
  if (!before.isAborted())
    pairEarlierResults(before, after, outputs);
  auto isHidden = [&](StringRef name) {
    return (before.program.globals.contains(name) ? before : after)
        .program.isHidden(name);
  };
  for (auto &[name, global] : after.globals)
    if (!isHidden(name))
      before.getGlobal(name, global.type);
  for (auto &[name, global] : before.globals) {
    if (isHidden(name))
      continue;
    Datum other = after.getGlobal(name, global.type);
    auto declared = after.program.globals.find(name);
    bool isMutable =
        declared != after.program.globals.end() && declared->second.isMutable;
    if (!before.isAborted() || (isMutable && !isWrittenSinceStore(global)))
      outputs.push_back(
          {("@" + name).str(), global.type, global.datum, other,
           global.isStored || after.globals[name].isStored,
           global.source && isAsynchronous(global.source.getDefiningOp()),
           isMutable});
  }
  return outputs;
}

/// Byte 0 of the spans is byte `start` of what `name` stands for.
static bool compareBytes(const Twine &name, Span wanted, Span found,
                         uint64_t start, Operation *returnOp, Faults &faults) {
  std::optional<uint64_t> at =
      wanted.storage->findDifference(wanted.offset, found);
  if (!at)
    return true;
  Span byte = {found.storage, found.offset + *at, 1};
  Operation *writer = nullptr;
  byte.storage->forEachHistory(byte.offset, 1, [&](History &history, Range) {
    writer = history.writes.empty() ? nullptr : history.writes.back()->op;
  });
  bool isWritten = byte.getUnwritten().empty();
  std::string value =
      isWritten ? formatv("{0:x2}", byte.read()[0]).str() : "unwritten";
  faults.push_back(
      {isWritten ? Cause::OtherValue : Cause::UnwrittenBytes,
       formatv("byte {0} of {1} is {2} instead of {3:x2}", start + *at,
               name.str(), value,
               wanted.storage->contents.read(wanted.offset + *at, 1)[0]),
       {writer, returnOp}});
  return false;
}

static void compareStorage(const Twine &name, const Datum &before,
                           const Datum &after, Operation *returnOp,
                           Faults &faults) {
  // Outside storage is as long as either run says. If neither does, a few bytes
  // tell one pattern from another.
  uint64_t size = before.isSized || (after.isSized && before.size) ? before.size
                  : after.isSized
                      ? after.size
                      : std::max({before.storage->extent, after.storage->extent,
                                  uint64_t(8)});
  if (after.isSized && after.size != size)
    faults.push_back({Cause::OtherValue,
                      formatv("{0} has {1} bytes instead of {2}", name.str(),
                              after.size, size),
                      {returnOp}});
  else if (before.view && after.view &&
           before.view->hash() != after.view->hash())
    faults.push_back({Cause::OtherValue,
                      (name + " has another shape or element type").str(),
                      {returnOp}});
  else
    compareBytes(name, {before.storage, before.offset, size},
                 {after.storage, after.offset, size}, 0, returnOp, faults);
}

/// Of storage that is given away, only what the reference writes counts.
static void compareWrittenBytes(const Twine &name, Storage &before,
                                Storage &after, Operation *returnOp,
                                Faults &faults) {
  bool isSame = true;
  before.forEachHistory(0, before.extent, [&](History &history, Range range) {
    uint64_t length = range.end - range.begin;
    if (isSame && !history.writes.empty() &&
        !history.writes.back()->isDroppable())
      isSame = compareBytes(name, {&before, range.begin, length},
                            {&after, range.begin, length}, range.begin,
                            returnOp, faults);
  });
}

static void compareLentStorage(Machine &before, Machine &after,
                               Faults &faults) {
  for (const auto &[storage, name] : after.callerStorage)
    before.getOutsideStorage(storage->key, name);
  for (const auto &[storage, name] : before.callerStorage) {
    Datum wanted, found;
    wanted.storage = storage;
    found.storage = after.getOutsideStorage(storage->key);
    std::string title = "the storage of " + name;
    if (found.storage->consumer && !storage->consumer)
      faults.push_back({Cause::OtherOwnership,
                        title + " is consumed, though it is only lent",
                        {found.storage->consumer}});
    else if (!storage->consumer && found.storage->owners != storage->owners)
      faults.push_back({Cause::OtherOwnership,
                        title + " is left with another number of owners",
                        {after.returnOp}});

    // Parameters and files are no values, whatever ties mean.
    bool isValue =
        before.device.options.ties == Ties::Value && !storage->isPersistent;
    if (isValue || storage->isScratch || storage->release)
      continue;
    // A later call wrote it through a global, to which a pass may give a copy.
    if (storage->lentUntil &&
        isWrittenSince(wanted.getSpan(), *storage->lentUntil))
      continue;
    if (storage->consumer)
      compareWrittenBytes(title, *storage, *found.storage, after.returnOp,
                          faults);
    else if (storage->writtenEnd || found.storage->writtenEnd ||
             storage->contents.getPattern() !=
                 found.storage->contents.getPattern())
      compareStorage(title, wanted, found, after.returnOp, faults);
  }
}

namespace {
/// Something through which a later call can reach storage.
struct Holder {
  StringRef name;
  Span before, after;
  bool isMutableGlobal;
};
} // namespace

/// A later write to a mutable global would show through whatever shares its
/// bytes.
static void compareSharing(Machine &before, Machine &after,
                           ArrayRef<Output> outputs, Faults &faults) {
  MapVector<Storage *, SmallVector<Holder, 1>> holders;
  for (const Output &output : outputs)
    if (output.before.storage && output.after.storage &&
        !output.after.storage->isReadOnly)
      holders[output.after.storage].push_back(
          {output.name, output.before.getSpan(), output.after.getSpan(),
           output.isMutableGlobal});
  if (before.device.options.ties == Ties::Reference)
    for (auto [wanted, found] :
         llvm::zip(before.argumentStorage, after.argumentStorage))
      if (!wanted->consumer && holders.contains(found))
        holders[found].push_back({after.callerStorage[found],
                                  {wanted, 0, kUnbounded},
                                  {found, 0, kUnbounded},
                                  /*isMutableGlobal=*/false});

  for (auto &[storage, list] : holders) {
    llvm::sort(list, [](const Holder &left, const Holder &right) {
      return std::tie(left.after.offset, left.name) <
             std::tie(right.after.offset, right.name);
    });
    for (const Holder *first = list.begin(); first != list.end(); ++first)
      for (const Holder *second = first + 1;
           second != list.end() &&
           second->after.offset < first->after.offset + first->after.length;
           ++second)
        if ((first->isMutableGlobal || second->isMutableGlobal) &&
            first->after.overlaps(second->after) &&
            !first->before.overlaps(second->before))
          return faults.push_back(
              {Cause::NewSharing,
               formatv("{0} and {1} share storage, so a later write to one "
                       "changes the other",
                       first->name, second->name),
               {after.returnOp}});
  }
}

void compareValues(Machine &before, Machine &after, ArrayRef<Output> outputs,
                   Faults &faults) {
  for (const Output &output : outputs) {
    if (isEvent(output.type) || output.before.isPoison || output.before.isUnset)
      continue;
    // With value ties, a global that is not assigned must keep its bytes.
    if (!output.isHandedOver && before.device.options.ties != Ties::Value)
      continue;
    if (output.before.storage && output.after.storage)
      compareStorage(output.name, output.before, output.after, after.returnOp,
                     faults);
    else if (output.isHandedOver &&
             (output.before.storage || output.after.storage ||
              !APInt::isSameValue(
                  canonicalize(output.before.bits, output.type),
                  canonicalize(output.after.bits, output.type))))
      faults.push_back({Cause::OtherValue,
                        formatv("{0} is {1} instead of {2}", output.name,
                                print(output.after, output.type),
                                print(output.before, output.type)),
                        {after.returnOp}});
  }
  if (before.isAborted())
    return;
  compareLentStorage(before, after, faults);
  if (faults.empty() && after.device.options.ties == Ties::Reference)
    compareSharing(before, after, outputs, faults);
}

Operation *findFirstDifference(Machine &before, Machine &after) {
  DenseSet<Hash> computed;
  for (const Command &command : before.device.commands)
    computed.insert(command.fingerprint);
  for (const Command &command : after.device.commands)
    if (command.isDeviceWork && command.hasRun() &&
        !computed.contains(command.fingerprint))
      return command.op;
  return nullptr;
}

} // namespace weir::sim
