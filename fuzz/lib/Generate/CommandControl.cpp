// Branches and loops around commands.

#include "Generate/CommandWriter.h"

#include "llvm/Support/SaveAndRestore.h"

namespace weir::fuzz {

CommandWriter::Frame CommandWriter::openFrame(bool isLoop) {
  Frame frame;
  frame.types = {"!stream.timepoint"};
  Names carried;
  if (step.oneIn(2)) {
    frame.size = pickSize();
    frame.types.append({"!stream.resource<transient>", "!stream.timepoint"});
    if (isLoop)
      carried = handOver(frame.size);
  }
  frame.written = {kParameter, kChannel, kFile};
  for (unsigned count = 1 + step.below(3); count; --count)
    if (unsigned storage = step.pick(buffers).storage;
        storages[storage].isWritable)
      frame.written.insert(storage);
  Accesses accesses;
  for (unsigned storage : frame.written)
    accesses.push_back({storage});
  frame.initial = {emitJoin(findConflicts(accesses))};
  llvm::append_range(frame.initial, carried);
  return frame;
}

/// An allocation that is used no more under its old names, and the timepoint
/// after which its next owner may use it.
CommandWriter::Names CommandWriter::handOver(const std::string &size) {
  SmallVector<Buffer> owned;
  for (const Storage &storage : llvm::drop_begin(storages, firstLocal))
    if (storage.allocation && storage.allocation->size == size)
      owned.push_back(*storage.allocation);
  Buffer given =
      owned.empty() ? emitFilled(size, "transient") : step.pick(owned);
  forget(given.storage);
  return {given.name, emitJoin(findConflicts(Access{given.storage}))};
}

/// Takes `names` as what a region of `frame` has passed on.
void CommandWriter::receive(const Frame &frame, ArrayRef<std::string> names) {
  for (unsigned storage : frame.written)
    record(Access{storage}, names.front());
  for (unsigned storage : frame.read)
    record(Access{storage, /*isWrite=*/false}, names.front());
  if (names.size() == 1)
    return;
  buffers.push_back(makeBuffer(names[1], frame.size, "transient", names[2]));
  storages.back().allocation = buffers.back();
}

/// Writes a few steps that start from `names`. Returns the values to pass on.
std::string CommandWriter::writeArm(Frame &frame, ArrayRef<std::string> names,
                                    function_ref<void()> start) {
  const std::vector<Storage> older = storages;
  llvm::SaveAndRestore keptStorages(storages);
  llvm::SaveAndRestore keptBuffers(buffers);
  llvm::SaveAndRestore keptScalars(scalars), keptConditions(conditions),
      keptOffsets(offsets), keptFrees(frees);
  llvm::SaveAndRestore keptFirst(firstLocal,
                                 static_cast<unsigned>(older.size())),
      keptDepth(depth, depth + 1);
  for (auto [index, storage] : llvm::enumerate(storages))
    storage.isWritable = frame.written.contains(index);
  receive(frame, names);
  if (start)
    start();
  writeSteps(1 + step.below(4));

  step = records.take(kRecordSize);
  Names carried = frame.size.empty() ? Names() : handOver(frame.size);
  for (unsigned storage = firstLocal; storage < storages.size(); ++storage)
    if (storages[storage].allocation && !step.oneIn(4))
      emitDealloca(storage);
  Names inFlight;
  for (unsigned storage = 0; storage < firstLocal; ++storage)
    for (const Access &access : storages[storage].pending) {
      bool isOlder =
          llvm::any_of(older[storage].pending, [&](const Access &one) {
            return one.timepoint == access.timepoint;
          });
      if (frame.written.contains(storage)) {
        inFlight.push_back(access.timepoint);
      } else if (!isOlder) {
        inFlight.push_back(access.timepoint);
        frame.read.insert(storage);
      }
    }
  carried.insert(carried.begin(), emitJoin(inFlight));
  return list("{0}", carried);
}

void CommandWriter::writeIf() {
  Frame frame = openFrame(/*isLoop=*/false);
  Names results = makeNames(frame.types.size());
  std::string types = list("{0}", frame.types);
  emit("{0} = scf.if {1} -> ({2}) {{", list("{0}", results),
       step.pick(conditions), types);
  for (const char *end : {"} else {{", "}"}) {
    emit("  scf.yield {0} : {1}", writeArm(frame, frame.initial), types);
    emit(end);
  }
  receive(frame, results);
}

void CommandWriter::writeFor() {
  Frame frame = openFrame(/*isLoop=*/true);
  Names results = makeNames(frame.types.size()),
        carried = makeNames(frame.types.size());
  std::string index = makeName(), types = list("{0}", frame.types);
  bool isCounted = step.oneIn(2);
  emit("{0} = scf.for {1} = {2} to {3} step {4} iter_args({5}) -> ({6}) {{",
       list("{0}", results), index, getConstant(0),
       isCounted ? getConstant(step.below(5)) : "%n", getConstant(1),
       list("{0} = {1}", carried, frame.initial), types);
  auto useIndex = [&] {
    scalars.push_back(emitValue("arith.index_cast {0} : index to i32", index));
    if (isCounted && has(kDynamicOffsets))
      offsets.push_back(
          emitValue("arith.muli {0}, {1} : index", index, getConstant(4)));
  };
  emit("  scf.yield {0} : {1}", writeArm(frame, carried, useIndex), types);
  emit("}");
  receive(frame, results);
}

void CommandWriter::writeWhile() {
  Frame frame = openFrame(/*isLoop=*/true);
  size_t count = frame.types.size();
  Names results = makeNames(count), before = makeNames(count),
        after = makeNames(count);
  std::string types = list("{0}", frame.types), trip = makeName();
  emit(
      "{0}, {1} = scf.while ({2}, {3} = {4}) : ({5}, index) -> ({5}, index) {{",
      list("{0}", results), makeName(),
      list("{0} = {1}", before, frame.initial), trip, getConstant(0), types);
  std::string passed = writeArm(frame, before);
  emit("  {0}_more = arith.cmpi slt, {0}, %n : index", trip);
  emit("  scf.condition({0}_more) {1}, {0} : {2}, index", trip, passed, types);
  emit("} do {{");
  emit("^body({0}, {1}: index):", list("{0}: {1}", after, frame.types), trip);
  passed = writeArm(frame, after);
  emit("  {0}_next = arith.addi {0}, {1} : index", trip, getConstant(1));
  emit("  scf.yield {0}, {1}_next : {2}, index", passed, trip, types);
  emit("}");
  receive(frame, results);
}

void CommandWriter::writeDiamond() {
  Frame frame = openFrame(/*isLoop=*/false);
  unsigned label = nameCount++;
  emit("cf.cond_br {0}, ^then{1}, ^else{1}", step.pick(conditions), label);
  for (const char *arm : {"then", "else"}) {
    emit("^{0}{1}:", arm, label);
    emit("  cf.br ^join{0}({1} : {2})", label, writeArm(frame, frame.initial),
         list("{0}", frame.types));
  }
  Names results = makeNames(frame.types.size());
  emit("^join{0}({1}):", label, list("{0}: {1}", results, frame.types));
  receive(frame, results);
}

void CommandWriter::writeBlockLoop() {
  Frame frame = openFrame(/*isLoop=*/true);
  Names results = makeNames(frame.types.size()),
        carried = makeNames(frame.types.size());
  unsigned label = nameCount++;
  std::string types = list("{0}", frame.types), trip = makeName();
  emit("cf.br ^loop{0}({1}, {2} : {3}, index)", label,
       list("{0}", frame.initial), getConstant(0), types);
  emit("^loop{0}({1}, {2}: index):", label,
       list("{0}: {1}", carried, frame.types), trip);
  std::string passed = writeArm(frame, carried);
  emit("  {0}_next = arith.addi {0}, {1} : index", trip, getConstant(1));
  emit("  {0}_more = arith.cmpi slt, {0}_next, %n : index", trip);
  emit(
      "  cf.cond_br {0}_more, ^loop{1}({2}, {0}_next : {3}, index), ^exit{1}({2} : {3})",
      trip, label, passed, types);
  emit("^exit{0}({1}):", label, list("{0}: {1}", results, frame.types));
  receive(frame, results);
}

} // namespace weir::fuzz
