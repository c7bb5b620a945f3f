// The ops that make, fill and free storage from the host.

#include "Generate/CommandWriter.h"

namespace weir::fuzz {

/// Its bytes are not written yet, so it is not among the `buffers`.
CommandWriter::Buffer CommandWriter::emitAlloca(const std::string &size,
                                                StringRef lifetime) {
  std::string name = makeName(), ready = makeName();
  std::string wait =
      !frees.empty() && step.oneIn(2) ? "await(" + frees.back() + ") =>" : ":";
  Buffer buffer = makeBuffer(name, size, lifetime, ready);
  emit(
      "{0}, {1} = stream.resource.alloca uninitialized {2}{3} {4} => !stream.timepoint",
      name, ready, on(), wait, buffer.getSizedType());
  if (lifetime == "transient" || lifetime == "staging")
    storages.back().allocation = buffer;
  return buffer;
}

CommandWriter::Buffer CommandWriter::emitFilled(const std::string &size,
                                                StringRef lifetime) {
  Buffer buffer = emitAlloca(size, lifetime);
  Range whole = getWhole(buffer, true);
  Commands commands;
  if (has(kKernels) && step.oneIn(2)) {
    addDispatch(commands, {pickRange(false, 0), whole}, "wo");
  } else {
    if (size != getConstant(16))
      addFill(commands, whole);
    addCopy(commands, pickRange(false, 16), getPart(buffer, true, 0, 16));
  }
  emitExecute(commands);
  return buffer;
}

void CommandWriter::forget(unsigned storage) {
  storages[storage].allocation.reset();
  llvm::erase_if(
      buffers, [&](const Buffer &buffer) { return buffer.storage == storage; });
}

void CommandWriter::emitDealloca(unsigned storage) {
  Buffer whole = *storages[storage].allocation;
  emitAsync(Access{storage}, "stream.resource.dealloca",
            whole.name + " : " + whole.getSizedType());
  frees.push_back(storages[storage].pending.back().timepoint);
  forget(storage);
}

void CommandWriter::writeAlloca() {
  std::string size = pickSize();
  if (!step.oneIn(6))
    return buffers.push_back(emitFilled(size, "transient"));
  Buffer buffer = makeBuffer(makeName(), size, "transient", "");
  emit("{0} = stream.resource.alloc uninitialized {1}: {2}", buffer.name, on(),
       buffer.getSizedType());
  Commands commands;
  addFill(commands, getWhole(buffer, true));
  emitExecute(commands);
  buffers.push_back(buffer);
}

/// The buffer is read once more, so that what was written to it is not lost.
void CommandWriter::writeDealloca() {
  SmallVector<Buffer> owned =
      llvm::filter_to_vector(buffers, [&](const Buffer &buffer) {
        return buffer.storage >= firstLocal &&
               storages[buffer.storage].allocation;
      });
  if (owned.empty())
    return writeAlloca();
  Buffer freed = step.pick(owned);
  Range source = getPart(freed, false, 4 * step.below(3), 8);
  if (std::optional<Range> target = findRange(true, 8, Access{freed.storage})) {
    Commands commands;
    addTransform(commands, source, *target);
    emitExecute(commands);
  }
  emitDealloca(freed.storage);
}

void CommandWriter::writeSubview() {
  Buffer source = step.pick(buffers), view = source;
  unsigned offset = source.size == getConstant(32) ? 8 * step.below(3) : 0;
  view.size = getConstant(16);
  view.base += offset;
  view.name = emitValue("stream.resource.subview {0}[{1}] : {2} -> {3}",
                        source.name, getConstant(offset), source.getSizedType(),
                        view.getSizedType());
  buffers.push_back(view);
}

/// Passes 16 bytes along a chain of slices, of which only neighbours are live
/// together.
void CommandWriter::writePack() {
  Range target = pickRange(true, 16), source = pickRange(false, 16);
  unsigned count = 2 + step.below(3);
  Names starts = makeNames(count), slices;
  for (unsigned index = 0; index < count; ++index)
    slices.push_back(formatv("[{0}, {1}] = {2}", index, index + 1, pickSize()));
  std::string total = makeName();
  emit("{0}, {1} = stream.resource.pack {2}slices({{{3}}) : index", total,
       list("{0}", starts), on(), list("{0}", slices));
  Buffer scratch = emitAlloca(total, "transient");
  Commands commands;
  for (const std::string &start : starts) {
    Range slice{scratch, start, getConstant(16), {scratch.storage}};
    addTransform(commands, source, slice);
    source = slice;
    source.access.isWrite = false;
  }
  addCopy(commands, source, target);
  emitExecute(commands);
  emitDealloca(scratch.storage);
}

std::string CommandWriter::pickBytes(unsigned count) {
  unsigned first = step.below(64);
  return formatv("dense<[{0}]> : tensor<{1}xi8>",
                 llvm::iterator_range(llvm::seq(first, first + count)), count);
}

void CommandWriter::writeConstants() {
  StringRef lifetime = step.oneIn(3) ? "variable" : "constant";
  Names names = makeNames(1 + step.below(2)), entries;
  std::string ready = makeName();
  for (const std::string &name : names) {
    unsigned size = step.oneIn(2) ? 16 : 32;
    buffers.push_back(makeBuffer(name, getConstant(size), lifetime, ready));
    entries.push_back(buffers.back().getSizedType() + " = " + pickBytes(size));
  }
  emit("{0}, {1} = stream.resource.constants {2}: {3} => !stream.timepoint",
       list("{0}", names), ready, on(), list("{0}", entries));
}

/// Of 32 bytes.
std::string CommandWriter::emitHostBuffer() {
  return emitValue("util.buffer.constant : !util.buffer = {0}", pickBytes(32));
}

/// Maps a constant, or else reads it into new storage.
void CommandWriter::writeMapping() {
  std::string bytes = emitHostBuffer(), size = getConstant(32),
              zero = getConstant(0), place = on();
  std::string isMapped = makeName(), mapped = makeName(), name = makeName(),
              ready = makeName();
  buffers.push_back(makeBuffer(name, size, "constant", ready));
  std::string type = buffers.back().getSizedType(),
              types = buffers.back().getType() + ", !stream.timepoint";
  emit(
      "{0}, {1} = stream.resource.try_map {2}{3}[{4}] : !util.buffer -> i1, {5}",
      isMapped, mapped, place, bytes, zero, type);
  emit("{0}, {1} = scf.if {2} -> ({3}) {{", name, ready, isMapped, types);
  ++depth;
  emit("scf.yield {0}, {1} : {2}", mapped, emitJoin({}), types);
  --depth;
  emit("} else {{");
  ++depth;
  std::string fresh =
      emitValue("stream.resource.alloc uninitialized {0}: {1}", place, type);
  std::string file = emitValue(
      "stream.file.constant {0}{1}[{2} for {3}] : !util.buffer{{{3}} -> !stream.file",
      place, bytes, zero, size);
  std::string start = emitValue("arith.constant 0 : i64"), now = emitJoin({});
  emit(
      "scf.yield {0}, {1} : {2}", fresh,
      emitValue(
          "stream.file.read {0}await({1}) => {2}[{3}], {4}[{5}], {6} : !stream.file -> {7} => !stream.timepoint",
          place, now, file, start, fresh, zero, size, type),
      types);
  --depth;
  emit("}");
}

void CommandWriter::writeFileAccess() {
  enum Kind : uint8_t { ReadConstant, Read, Write };
  auto kind = profile == Profile::Moves ? ReadConstant : Kind(step.below(3));
  Range range = pickRange(kind != Write, 4 * (1 + step.below(4)));
  Accesses accesses = {range.access};
  std::string file = "%file", type = range.buffer.getSizedType();
  if (kind == ReadConstant) {
    std::string bytes = emitHostBuffer();
    file = emitValue(
        "stream.file.constant {0}[{1} for {2}] : !util.buffer{{{3}} -> !stream.file",
        bytes, getConstant(8 * step.below(2)), getConstant(24),
        getConstant(32));
  } else {
    accesses.push_back({kFile, kind == Write});
  }
  std::string inFile =
      file + "[" + emitValue("arith.constant {0} : i64", 4 * step.below(3)) +
      "]";
  std::string inBuffer = range.buffer.name + "[" + range.offset + "]";
  std::string operands = kind == Write
                             ? formatv("{0}, {1}, {2} : {3} -> !stream.file",
                                       inBuffer, inFile, range.length, type)
                                   .str()
                             : formatv("{0}, {1}, {2} : !stream.file -> {3}",
                                       inFile, inBuffer, range.length, type)
                                   .str();
  std::string wait = emitJoin(findConflicts(accesses));
  record(accesses,
         emitValue("stream.file.{0} {1}await({2}) => {3} => !stream.timepoint",
                   kind == Write ? "write" : "read", on(), wait, operands));
}

void CommandWriter::writeParameter() {
  StringRef kind = step.pick(
      std::to_array<StringRef>({"load", "read", "gather", "write", "scatter"}));
  bool isOutward = kind == "write" || kind == "scatter";
  Access parameter{kParameter, isOutward};
  if (kind == "load") {
    std::string wait = emitWait(parameter), name = makeName(),
                ready = makeName();
    buffers.push_back(makeBuffer(name, pickSize(), "constant", ready));
    emit(
        "{0}, {1} = stream.cmd.parameter.load {2}{3}{{ %key[%at] : {4} } => !stream.timepoint",
        name, ready, on(), wait, buffers.back().getSizedType());
    return record(parameter, ready);
  }
  Range range = pickRange(!isOutward, 4 * step.below(5));
  std::string text = range.buffer.name + range.getExtent() + " : " +
                     range.buffer.getSizedType();
  text = isOutward ? text + " -> %key[%at]" : "%key[%at] -> " + text;
  emitAsync({range.access, parameter}, ("stream.cmd.parameter." + kind).str(),
            kind == "gather" || kind == "scatter" ? "{ " + text + " }" : text);
}

/// Copies 16 bytes to the host, which reads or changes a word.
void CommandWriter::writeStaging() {
  bool isStore = step.oneIn(2);
  Buffer staged = emitAlloca(getConstant(16), "staging");
  Commands download;
  addCopy(download, pickRange(false, 16), getWhole(staged, true));
  emitExecute(download);
  staged = emitHostWait(staged, isStore);
  storages[staged.storage].allocation = staged;
  std::string offset = !offsets.empty() && step.oneIn(3)
                           ? step.pick(offsets)
                           : getConstant(4 * step.below(4));
  if (isStore) {
    emit("stream.resource.store {0}, {1}[{2}] : i32 -> {3}", pickScalar(),
         staged.name, offset, staged.getSizedType());
    Commands upload;
    addCopy(upload, getWhole(staged, false), pickRange(true, 16));
    emitExecute(upload);
  } else {
    std::string loaded = emitValue("stream.resource.load {0}[{1}] : {2} -> i32",
                                   staged.name, offset, staged.getSizedType());
    scalars.push_back(
        emitValue("arith.addi {0}, {1} : i32", loaded, scalars.back()));
    if (step.oneIn(2))
      conditions.push_back(emitValue("arith.trunci {0} : i32 to i1", loaded));
  }
  if (step.oneIn(3))
    forget(staged.storage);
  else
    emitDealloca(staged.storage);
}

/// Storage gets a second owner, and whichever lets go of it last frees it.
void CommandWriter::writeOwners() {
  Range target = pickRange(true, 16);
  Buffer owned = emitFilled(getConstant(16), "transient");
  std::string operand = owned.name + " : " + owned.getSizedType();
  bool isShared = step.oneIn(2);
  if (isShared)
    emit("stream.resource.retain {0}", operand);
  conditions.push_back(emitValue("stream.resource.is_terminal {0}", operand));
  Commands commands;
  addTransform(commands, getWhole(owned, false), target);
  emitExecute(commands);
  std::string wait = emitWait(Access{owned.storage});
  for (unsigned owners = 1 + isShared; owners; --owners) {
    emit("scf.if {0} {{", emitValue("stream.resource.release {0}", operand));
    ++depth;
    emitValue("stream.resource.dealloca {0}{1} => !stream.timepoint", wait,
              operand);
    --depth;
    emit("}");
  }
  forget(owned.storage);
}

} // namespace weir::fuzz
