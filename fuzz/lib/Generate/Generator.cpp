#include "Generate/CommandWriter.h"
#include "Generate/ProgramWriter.h"
#include "Generate/SourceBuilder.h"
#include "Generate/Templates.h"
#include "Generate/TensorWriter.h"

namespace weir::fuzz {

std::string Resource::getType() const { return "!stream.resource<transient>"; }

ProgramWriter::ProgramWriter(ArrayRef<uint8_t> bytes, Style style)
    : LineWriter(bytes), profile(style.profile),
      hasValueTies(style.hasValueTies) {
  // Half of the features are off in each program, so that those which are on
  // meet often (swarm testing).
  for (unsigned feature = 0; feature < kFeatureCount; feature += 8)
    features |= uint64_t{step.below(256)} << feature;
  features[kAlways] = true;
  features[kInPlace] = has(kInPlace) || step.oneIn(2);
  features[kStaleReads] = step.oneIn(256) && profile == Profile::All;
  features[kFoldShapes] = profile == Profile::Folds;
  features[kLowered] = has(kLowered) && profile == Profile::Folds;
  // Folds delete an unused await, which the later writes would lean on.
  features[kTestOps] = has(kTestOps) && profile == Profile::All;
  for (Feature rare : {kQueueMasks, kUnplaced, kInitializer})
    features[rare] = has(rare) && step.oneIn(2);
  if (profile == Profile::Iree)
    features[kSubviews] = features[kRegions] = false;
  if (hasValueTies) {
    features[kInPlace] = features[kStaleReads] = true;
    features[kRegions] = features[kTestOps] = features[kLowered] = false;
  }
  if (has(kDevices))
    deviceCount = step.pick(std::array{2U, 2U, 3U, 8U});
}

std::string ProgramWriter::getDeviceLines() const {
  std::string lines;
  for (unsigned device = 0; has(kDevices) && device < deviceCount; ++device)
    lines += formatv("util.global private @device{0} : !hal.device\n", device);
  return lines;
}

std::string ProgramWriter::getAffinity(unsigned device) const {
  if (has(kQueueMasks))
    return formatv("#hal.device.affinity<@device{0}{1}>", device / 3,
                   std::array{"", ", [0]", ", [1]"}[device % 3]);
  return formatv("#hal.device.affinity<@device{0}>", device);
}

std::string ProgramWriter::on(unsigned device) {
  return has(kDevices) && !(has(kUnplaced) && step.oneIn(4))
             ? "on(" + getAffinity(device) + ") "
             : "";
}

unsigned ProgramWriter::makeRoot() { return rootCount++; }

Resource &ProgramWriter::define(std::string name, std::string size,
                                unsigned device, ArrayRef<unsigned> roots) {
  Resource resource{std::move(name), std::move(size), device,
                    SmallVector<unsigned, 2>(roots)};
  if (roots.empty())
    resource.roots.push_back(makeRoot());
  llvm::sort(resource.roots);
  resource.roots.erase(llvm::unique(resource.roots), resource.roots.end());
  return resources.emplace_back(std::move(resource));
}

/// Prefers results that nothing uses yet, or else most work would be dead.
Resource *ProgramWriter::find(Filter filter) {
  constexpr size_t kMaxCandidates = 32;
  SmallVector<Resource *> all, unused;
  for (Resource &resource : llvm::reverse(resources)) {
    if (all.size() == kMaxCandidates)
      break;
    if (!resource.isLive || !filter(resource))
      continue;
    all.push_back(&resource);
    if (!resource.isUsed)
      unused.push_back(&resource);
  }
  unsigned choice = step.below(256);
  const SmallVector<Resource *> &from =
      choice % 2 || unused.empty() ? all : unused;
  if (from.empty())
    return nullptr;
  Resource *found = from[choice / 2 % from.size()];
  found->isUsed = true;
  return found;
}

Resource &ProgramWriter::pickResource() {
  if (Resource *found = find([](const Resource &) { return true; }))
    return *found;
  writeSplat();
  return resources.back();
}

Resource &ProgramWriter::pickResource(const std::string &size, Filter filter) {
  Resource *found = find(
      [&](const Resource &one) { return one.size == size && filter(one); });
  Resource &resource = found ? *found : emitDispatch(size);
  resource.isUsed = true;
  return resource;
}

bool isApart(const Resource &a, const Resource &b) {
  return llvm::none_of(a.roots, [&](unsigned root) {
    return llvm::is_contained(b.roots, root);
  });
}

bool ProgramWriter::isWritable(const Resource &resource) const {
  // What is older than the loop would be stale in its next trip.
  return has(kStaleReads) || llvm::none_of(resource.roots, [&](unsigned root) {
           return frozenRoots.contains(root) ||
                  (root != kGlobalRoot && root < firstLoopRoot);
         });
}

Resource &ProgramWriter::pickWritable() {
  Resource *found = find([&](const Resource &one) { return isWritable(one); });
  return found ? *found : emitClone(pickResource());
}

void ProgramWriter::retire(const Resource &resource) {
  for (Resource &other : resources)
    if (!has(kStaleReads) && !isApart(resource, other))
      other.isLive = false;
}

Resource &ProgramWriter::defineWritten(std::string name,
                                       const Resource &target) {
  if (hasValueTies)
    return define(std::move(name), target.size, target.device);
  retire(target);
  return define(std::move(name), target.size, target.device, target.roots);
}

std::string ProgramWriter::pickSize() {
  unsigned choice = step.below(4);
  return choice == 3 && has(kDynamicSizes) ? "%size"
                                           : getConstant(choice == 2 ? 16 : 32);
}

/// Every resource has at least 16 bytes.
ProgramWriter::Range ProgramWriter::pickSmallRange() {
  auto [offset, length] =
      step.pick(std::array<std::pair<unsigned, unsigned>, 6>{
          {{0, 16}, {0, 8}, {8, 8}, {4, 8}, {0, 4}, {12, 4}}});
  return {getConstant(offset), getConstant(offset + length),
          getConstant(length)};
}

ProgramWriter::Range ProgramWriter::pickRange(const Resource &resource) {
  if (has(kRanges) && step.oneIn(2))
    return pickSmallRange();
  return {getConstant(0), resource.size, resource.size};
}

void ProgramWriter::writeStep() {
  using W = ProgramWriter;
  takeStep<W>({
      {10, &W::writeDispatch},
      {3, &W::writeSplat},
      {5, &W::writeClone},
      {weigh(kRanges, 2), &W::writeSlice},
      {weigh(kInPlace, 6), &W::writeTiedDispatch},
      {weigh(kInPlace, 3), &W::writeFill},
      {weigh(kInPlace, 3), &W::writeUpdate},
      {weigh(kDevices, 5), &W::writeTransfer},
      {weigh(kBarriers, 3), &W::writeBarrier},
      {weigh(kSubviews, 2), &W::writeSubview},
      {weigh(kCollectives, 2), &W::writeCollective},
      {weigh(kParameters, 2), &W::writeParameter},
      {weigh(kHostAccess, 4), &W::writeLoad},
      {weigh(kHostAccess, 2), &W::writeStore},
      {weigh(kSelects, 3), &W::writeSelect},
      {weigh(kGlobals, 5), &W::writeGlobal},
      {weigh(kCalls, 3), &W::writeCall},
      {weigh(kAsserts, 2), &W::writeAssert},
      {weigh(kFences, 2), &W::writeFencedCall},
      {weigh(kRegions, 2), &W::writeRegion},
      {weigh(kFoldShapes, 10), &W::writeFoldShape},
      {weigh(kBranches, 5), &W::writeIf},
      {weigh(kForLoops, 5), &W::writeFor},
      {weigh(kWhileLoops, 3), &W::writeWhile},
      {weigh(kBlocks, 1), &W::writeDiamond},
      {weigh(kBlocks, 1), &W::writeBlockLoop},
      {weigh(kBlocks, 1), &W::writeUnreachable},
      {2, &W::writeTransfer},
      {1, &W::writeTwoResults},
      {weigh(kExternalCalls, 2), &W::writeExternalCall},
      {weigh(kBufferViews, 1), &W::writeBufferView},
      {weigh(kTestOps, 2), &W::writeTestOp},
  });
}

void ProgramWriter::writeSteps(unsigned count) {
  for (; count && !records.isEmpty(); --count)
    writeStep();
}

/// Returns the types of the results.
std::string ProgramWriter::writeReturn() {
  constexpr size_t kMaxResults = 6;
  step = ending;
  pickResource().isUsed = false;
  SmallVector<std::string> names, types, ready;
  bool isGuarded = has(kFences) && step.oneIn(2);
  for (Resource &resource : llvm::reverse(resources)) {
    if (!resource.isLive || resource.isUsed || names.size() == kMaxResults)
      continue;
    std::string name = resource.name;
    if (isGuarded) {
      name = makeName();
      ready.push_back(makeName());
      emit("{0}, {1} = stream.timepoint.barrier {2}{3} : {4} => "
           "!stream.timepoint",
           name, ready.back(), on(resource.device), resource.name,
           resource.getSizedType());
    }
    names.push_back(name);
    types.push_back(resource.getType());
  }
  if (isGuarded)
    emit("stream.timepoint.chain_external {0} => (%signal : !hal.fence)",
         emitValue("stream.timepoint.join max({0}) => !stream.timepoint",
                   llvm::join(ready, ", ")));
  names.push_back(scalars.back());
  types.emplace_back("i32");
  emit("util.return {0} : {1}", llvm::join(names, ", "),
       llvm::join(types, ", "));
  return llvm::join(types, ", ");
}

static constexpr StringLiteral kCallees =
    R"(util.func private @observe(!stream.resource<transient>, i32) -> i32
util.func private @mutate(%target: !stream.resource<transient>) -> %target
util.func private @step(%state: !stream.resource<transient>, %input: !stream.resource<transient>, %size: index) -> %state {
  %c0 = arith.constant 0 : index
  %c16 = arith.constant 16 : index
  %next = stream.async.dispatch @kernels::@step(%state[%c0 to %size for %size], %input[%c0 to %c16 for %c16]) : (!stream.resource<transient>{%size}, !stream.resource<transient>{%c16}) -> %state{%size}
  util.return %next : !stream.resource<transient>
}
)";

static constexpr StringLiteral kExternalFunctions =
    R"(stream.async.func private @derive(%input: !stream.resource<transient>, %value: i32) -> !stream.resource<transient>
stream.async.func private @rewrite(%target: !stream.resource<transient>, %value: i32) -> %target
)";

static constexpr StringLiteral kInitializerText = R"(util.initializer {
  %c0 = arith.constant 0 : index
  %c32 = arith.constant 32 : index
  %seed = arith.constant 1 : i32
  %ones = stream.async.splat %seed : i32 -> !stream.resource<transient>{%c32}
  %state = stream.async.dispatch @kernels::@start(%ones[%c0 to %c32 for %c32]) : (!stream.resource<transient>{%c32}) -> !stream.resource<transient>{%c32}
  util.global.store %state, @g0 : !stream.resource<transient>
  util.return
}
)";

std::string ProgramWriter::write() {
  if (has(kLowered))
    return generateLowered(records);
  StringRef favor = step.pick(std::to_array<StringRef>(
      {"", "", "", "max-concurrency", "max-concurrency", "min-peak-memory", "",
       "debug"}));
  scalars = {"%seven", "%x"};
  conditions = {"%p", "%q"};
  std::string arguments;
  for (auto [name, size] :
       {std::pair<const char *, std::string>{"%a", getConstant(32)},
        {"%b", has(kDynamicSizes) ? "%size" : getConstant(16)}}) {
    Resource &argument = define(name, size, step.below(deviceCount));
    argument.isUsed = true;
    arguments += argument.name + ": " + argument.getType() + ", ";
  }
  if (has(kDynamicSizes))
    emit("%size = arith.addi %n, {0} : index", getConstant(16));
  if (has(kFences)) {
    timepoints.push_back(emitValue(
        "stream.timepoint.import %wait : (!hal.fence) => !stream.timepoint"));
    Resource &first = resources.front();
    first.name = emitValue("stream.timepoint.await {0} => %a : {1}",
                           timepoints.back(), first.getSizedType());
  }
  writeSteps(~0U);
  std::string results = writeReturn();

  std::string text = getDeviceLines();
  llvm::raw_string_ostream stream(text);
  if (has(kGlobals))
    stream << "util.global private mutable @g0 : !stream.resource<transient>\n"
              "util.global private mutable @g1 : !stream.resource<transient>\n"
              "util.global private mutable @count : i32\n";
  if (has(kGlobals) && has(kInitializer))
    stream << kInitializerText;
  if (has(kCalls))
    stream << kCallees;
  if (has(kExternalCalls))
    stream << kExternalFunctions;
  if (has(kFences))
    stream << "util.func private @launch(!stream.resource<transient>, "
              "!hal.fence, !hal.fence) "
              "-> !stream.resource<transient>\n";
  stream
      << "util.func public @main(" << arguments
      << "%n: index, %x: i32, %p: i1, %q: i1"
      << (has(kFences)
              ? ", %device: !hal.device, %wait: !hal.fence, %signal: !hal.fence"
              : "")
      << (has(kCollectives) ? ", %channel: !stream.channel" : "")
      << (has(kParameters) ? ", %key: !util.buffer, %at: i64" : "")
      << (has(kTestOps)
              ? ", %before: !stream.test.fence, %after: !stream.test.fence"
              : "")
      << ") -> (" << results << ") ";
  if (!favor.empty())
    stream << "attributes {stream.partitioning = #stream.partitioning_config<\""
           << favor << "\">} ";
  stream << "{\n" << getConstantLines() << body << "}\n";
  return text;
}

std::string generateProgram(ArrayRef<uint8_t> bytes, Profile profile) {
  return generateProgram(bytes, Style{profile});
}

std::string generateProgram(ArrayRef<uint8_t> bytes, Style style) {
  Choices records(bytes);
  switch (style.profile) {
  case Profile::Source:
    return generateSource(bytes);
  case Profile::Values:
    return generateProgram(bytes, Style{.hasValueTies = true});
  case Profile::Motion:
    return generateMotion(records);
  case Profile::Memoize:
    return generateMemoize(records);
  case Profile::Loops:
  case Profile::MlirLoops:
    return generateLoops(records, style.profile == Profile::MlirLoops);
  default:
    break;
  }
  if (style.level == Level::Cmd || style.profile == Profile::Moves)
    return CommandWriter(bytes, style.profile).write();
  return style.level == Level::Tensor
             ? TensorWriter(bytes, style.profile).write()
             : ProgramWriter(bytes, style).write();
}

} // namespace weir::fuzz
