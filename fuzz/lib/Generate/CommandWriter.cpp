#include "Generate/CommandWriter.h"

namespace weir::fuzz {

bool CommandWriter::Access::conflictsWith(const Access &other) const {
  return storage == other.storage && (isWrite || other.isWrite) &&
         begin < other.end && other.begin < end;
}

std::string CommandWriter::Buffer::getType() const {
  return formatv("!stream.resource<{0}>", lifetime);
}

std::string CommandWriter::Range::getExtent() const {
  return formatv("[{0} for {1}]", offset, length);
}

std::string CommandWriter::Range::getBinding() const {
  return buffer.getInnerName() + getExtent() + " : " + buffer.getSizedType();
}

CommandWriter::CommandWriter(ArrayRef<uint8_t> bytes, Profile profile)
    : LineWriter(bytes), profile(profile) {
  for (unsigned feature = 0; feature < kFeatureCount; feature += 8)
    features |= uint64_t{step.below(256)} << feature;
  features[kKernels] = true;
  if (profile == Profile::Moves)
    features &= (1U << kKernels) - 1;
}

std::string CommandWriter::on() {
  return has(kDevices)
             ? formatv("on(#hal.device.affinity<@device{0}>) ", step.below(2))
                   .str()
             : "";
}

std::string CommandWriter::pickSize() {
  unsigned choice = step.below(4);
  return choice == 3 && has(kDynamicSizes) ? "%size"
                                           : getConstant(choice == 2 ? 16 : 32);
}

/// New storage, which may be used after the timepoint `ready`, if there is one.
CommandWriter::Buffer CommandWriter::makeBuffer(std::string name,
                                                std::string size,
                                                StringRef lifetime,
                                                const std::string &ready) {
  Buffer buffer{std::move(name), std::move(size), lifetime,
                static_cast<unsigned>(storages.size())};
  storages.emplace_back().isWritable = lifetime != "constant";
  if (!ready.empty())
    record(Access{buffer.storage}, ready);
  return buffer;
}

/// The bytes of a buffer of this size. Nothing if it is dynamic.
static std::optional<unsigned> getStaticSize(StringRef size) {
  unsigned bytes = 0;
  return size.consume_front("%c") && llvm::to_integer(size, bytes)
             ? std::optional(bytes)
             : std::nullopt;
}

CommandWriter::Range CommandWriter::getWhole(const Buffer &buffer,
                                             bool isWrite) {
  if (std::optional<unsigned> size = getStaticSize(buffer.size))
    return getPart(buffer, isWrite, 0, *size);
  return {buffer,
          getConstant(0),
          buffer.size,
          {buffer.storage, isWrite, buffer.base}};
}

CommandWriter::Range CommandWriter::getPart(const Buffer &buffer, bool isWrite,
                                            unsigned offset, unsigned length) {
  return {buffer,
          getConstant(offset),
          getConstant(length),
          {buffer.storage, isWrite, buffer.base + offset,
           buffer.base + offset + length}};
}

/// A range of at most 16 bytes that conflicts with none of `avoided`. A
/// `length` of 0 asks for a whole buffer.
std::optional<CommandWriter::Range>
CommandWriter::findRange(bool isWrite, unsigned length,
                         ArrayRef<Access> avoided, unsigned alignment) {
  unsigned first = step.below(256), place = step.below(256);
  for (size_t index = 0; index < buffers.size(); ++index) {
    const Buffer &buffer =
        buffers[buffers.size() - 1 - (first + index) % buffers.size()];
    if (isWrite && !storages[buffer.storage].isWritable)
      continue;
    unsigned room = getStaticSize(buffer.size).value_or(16) - length;
    Range range =
        length ? getPart(buffer, isWrite,
                         place / 4 % (room / alignment + 1) * alignment, length)
               : getWhole(buffer, isWrite);
    if (length && place % 4 == 3 && buffer.size == "%size") {
      range.offset = "%extra";
      range.access = getWhole(buffer, isWrite).access;
    } else if (length && place % 4 == 2 && room >= 12 && !offsets.empty()) {
      range.offset = offsets[place / 4 % offsets.size()];
      range.access = getPart(buffer, isWrite, 0, 12 + length).access;
    }
    if (llvm::none_of(avoided, [&](const Access &other) {
          return other.conflictsWith(range.access);
        }))
      return range;
  }
  return std::nullopt;
}

CommandWriter::Range CommandWriter::pickRange(bool isWrite, unsigned length) {
  if (std::optional<Range> found = findRange(isWrite, length))
    return *found;
  // There is always an argument to read.
  buffers.push_back(emitFilled(getConstant(16), "transient"));
  return getPart(buffers.back(), isWrite, 0, length ? length : 16);
}

std::string CommandWriter::emitJoin(Names timepoints) {
  llvm::sort(timepoints);
  timepoints.erase(llvm::unique(timepoints), timepoints.end());
  if (timepoints.size() == 1)
    return timepoints.front();
  return timepoints.empty()
             ? emitValue("stream.timepoint.immediate => !stream.timepoint")
             : emitValue("stream.timepoint.join max({0}) => !stream.timepoint",
                         llvm::join(timepoints, ", "));
}

CommandWriter::Names
CommandWriter::findConflicts(ArrayRef<Access> accesses) const {
  Names timepoints;
  for (const Access &access : accesses)
    for (const Access &earlier : storages[access.storage].pending)
      if (earlier.conflictsWith(access))
        timepoints.push_back(earlier.timepoint);
  return timepoints;
}

/// The clause that an op with these accesses needs, if any.
std::string CommandWriter::emitWait(ArrayRef<Access> accesses) {
  Names timepoints = findConflicts(accesses);
  return timepoints.empty() ? "" : "await(" + emitJoin(timepoints) + ") => ";
}

void CommandWriter::record(ArrayRef<Access> accesses,
                           const std::string &timepoint) {
  for (Access access : accesses) {
    Accesses &pending = storages[access.storage].pending;
    // Whatever conflicts with these conflicts with the write too, which waited
    // for them.
    llvm::erase_if(pending, [&](const Access &earlier) {
      return access.isWrite && access.begin <= earlier.begin &&
             earlier.end <= access.end;
    });
    access.timepoint = timepoint;
    pending.push_back(access);
  }
}

/// An op whose only result is a timepoint.
void CommandWriter::emitAsync(ArrayRef<Access> accesses, StringRef op,
                              const std::string &rest) {
  std::string wait = emitWait(accesses);
  record(accesses,
         emitValue("{0} {1}{2}{3} => !stream.timepoint", op, on(), wait, rest));
}

/// `buffer`, as the host may use it.
CommandWriter::Buffer CommandWriter::emitHostWait(Buffer buffer, bool isWrite) {
  std::string ready = emitJoin(findConflicts(Access{buffer.storage, isWrite}));
  buffer.name = emitValue("stream.timepoint.await {0} => {1} : {2}", ready,
                          buffer.name, buffer.getSizedType());
  return buffer;
}

void CommandWriter::writeSteps(unsigned count) {
  using W = CommandWriter;
  constexpr unsigned kMaxDepth = 3;
  unsigned regions = depth < kMaxDepth, blocks = !depth;
  for (; count && !records.isEmpty(); --count)
    takeStep<W>({
        {10, &W::writeExecute},
        {6, &W::writeAlloca},
        {3, &W::writeDealloca},
        {weigh(kSubviews, 3), &W::writeSubview},
        {weigh(kPacks, 2), &W::writePack},
        {weigh(kConstants, 1), &W::writeConstants},
        {weigh(kConstants, 1), &W::writeMapping},
        {weigh(kFiles, 2), &W::writeFileAccess},
        {weigh(kParameters, 3), &W::writeParameter},
        {weigh(kHostAccess, 3), &W::writeStaging},
        {weigh(kOwners, 2), &W::writeOwners},
        {weigh(kBranches, 3 * regions), &W::writeIf},
        {weigh(kForLoops, 3 * regions), &W::writeFor},
        {weigh(kWhileLoops, 2 * regions), &W::writeWhile},
        {weigh(kBlocks, blocks), &W::writeDiamond},
        {weigh(kBlocks, blocks), &W::writeBlockLoop},
    });
}

void CommandWriter::writeArguments() {
  if (has(kDynamicSizes)) {
    emit("%extra = arith.muli %n, {0} : index", getConstant(4));
    emit("%size = arith.addi %extra, {0} : index", getConstant(16));
  }
  if (has(kDynamicOffsets))
    offsets.push_back(emitValue("arith.select %q, {0}, {1} : index",
                                getConstant(12), getConstant(4)));
  std::string ready =
      has(kFences)
          ? emitValue(
                "stream.timepoint.import %wait : (!hal.fence) => !stream.timepoint")
          : "";
  for (auto [argument, size] : {std::pair{"%a", 32U}, {"%b", 16U}})
    buffers.push_back(makeBuffer(
        emitValue(
            "stream.tensor.import {0}{1} : !hal.buffer_view -> tensor<{2}xi8> in !stream.resource<external>{{{3}}",
            on(), argument, size, getConstant(size)),
        getConstant(size), "external", ready));
  if (has(kGlobals))
    for (StringRef lifetime : {"variable", "constant"})
      buffers.push_back(makeBuffer(
          emitValue("util.global.load @{0} : !stream.resource<{0}>", lifetime),
          getConstant(32), lifetime, ""));
  firstOwn = storages.size();
}

/// Returns copies of the newest buffers, and so shows most of what was written.
/// Returns the types of the results.
std::string CommandWriter::writeResults() {
  constexpr size_t kMaxResults = 4;
  step = ending;
  SmallVector<Buffer> shown(ArrayRef(buffers).take_back(kMaxResults)), results;
  // Only results are compared with a real device's.
  if (profile == Profile::Moves)
    shown.assign(buffers.begin(), buffers.end());
  Commands copies;
  for (const Buffer &buffer : shown) {
    Range source =
        getPart(buffer, false, 0, getStaticSize(buffer.size).value_or(16));
    if (buffer.size == "%size" && step.oneIn(2))
      source = {buffer, "%extra", source.length,
                getWhole(buffer, false).access};
    results.push_back(emitAlloca(source.length, "external"));
    addCopy(copies, source, getWhole(results.back(), true));
  }
  emitExecute(copies);
  std::optional<Buffer> state;
  if (has(kGlobals) && step.oneIn(2))
    state = emitFilled(getConstant(32), "variable");
  for (unsigned storage = firstOwn; storage < storages.size(); ++storage)
    if (storages[storage].allocation && !step.oneIn(4))
      emitDealloca(storage);

  Accesses leaving;
  for (unsigned storage = 0; storage < firstOwn; ++storage)
    leaving.push_back({storage});
  for (const Buffer &result : results)
    leaving.push_back({result.storage});
  if (state)
    emit("util.global.store {0}, @variable : {1}",
         emitHostWait(*state, true).name, state->getType());
  std::string done = emitJoin(findConflicts(leaving));
  Names names, types;
  for (const Buffer &result : results) {
    names.push_back(result.name);
    types.push_back(result.getSizedType());
  }
  if (has(kFences)) {
    emit("stream.timepoint.chain_external {0} => (%signal : !hal.fence)", done);
  } else {
    Names raw = std::exchange(names, makeNames(names.size()));
    emit("{0} = stream.timepoint.await {1} => {2} : {3}", list("{0}", names),
         done, list("{0}", raw), list("{0}", types));
  }
  for (auto [name, result] : llvm::zip_equal(names, results))
    name = emitValue(
        "stream.tensor.export {0} : tensor<{1}xi8> in {2} -> !hal.buffer_view",
        name, result.size.substr(2), result.getSizedType());
  std::string signature = list("!hal.buffer_view", names) + ", i32";
  emit("util.return {0}, {1} : {2}", list("{0}", names), scalars.back(),
       signature);
  return signature;
}

std::string CommandWriter::write() {
  scalars = {"%seven", "%x"};
  conditions = {"%p", "%q"};
  writeArguments();
  writeSteps(~0U);
  std::string results = writeResults(), text;
  if (has(kDevices))
    text += "util.global private @device0 : !hal.device\n"
            "util.global private @device1 : !hal.device\n";
  if (has(kGlobals))
    text +=
        "util.global private mutable @variable : !stream.resource<variable>\n"
        "util.global private @constant : !stream.resource<constant>\n";
  if (has(kCalls))
    text +=
        "stream.cmd.func private @derive(%source[%source_offset for %source_length]: !stream.resource<*>, "
        "%value: i32, %target[%target_offset for %target_length]: !stream.resource<*>)\n";
  return text +
         "util.func public @main(%a: !hal.buffer_view, %b: !hal.buffer_view, %n: index, %x: i32, %p: i1, %q: i1" +
         (has(kFences) ? ", %wait: !hal.fence, %signal: !hal.fence" : "") +
         (has(kCollectives) ? ", %channel: !stream.channel" : "") +
         (has(kParameters) ? ", %key: !util.buffer, %at: i64" : "") +
         (has(kFiles) && profile != Profile::Moves ? ", %file: !stream.file"
                                                   : "") +
         ") -> (" + results + ") {\n" + getConstantLines() + body + "}\n";
}

} // namespace weir::fuzz
