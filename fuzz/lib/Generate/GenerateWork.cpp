#include "Generate/ProgramWriter.h"

namespace weir::fuzz {

static constexpr StringLiteral kStaging = "!stream.resource<staging>";

static bool isAny(const Resource &) { return true; }

Resource &ProgramWriter::emitDispatch(const std::string &size, Resource *tied) {
  SmallVector<std::string> operands, types;
  auto add = [&](const Resource &resource) {
    operands.push_back(resource.name + pickRange(resource).getText());
    types.push_back(resource.getSizedType());
  };
  unsigned device = tied ? tied->device : step.below(deviceCount);
  if (tied)
    add(*tied);
  for (unsigned count = (tied ? 0 : 1) + step.below(2); count; --count) {
    Resource *input =
        find([&](const Resource &one) { return !tied || isApart(one, *tied); });
    if (!input)
      break;
    add(*input);
    if (operands.size() == 1 && !step.oneIn(4))
      device = input->device;
  }
  if (step.oneIn(3)) {
    operands.push_back(pickScalar());
    types.emplace_back("i32");
  }
  std::string name = emitValue(
      "stream.async.dispatch {0}@kernels::@k{1}({2}) : ({3}) -> {4}{{{5}}",
      on(device), kernelCount++, llvm::join(operands, ", "),
      llvm::join(types, ", "), tied ? tied->name : Resource().getType(), size);
  return tied ? defineWritten(name, *tied) : define(name, size, device);
}

void ProgramWriter::writeTiedDispatch() {
  Resource &target = pickWritable();
  emitDispatch(target.size, &target);
}

void ProgramWriter::writeTwoResults() {
  Resource &input = pickResource();
  Resource first{makeName(), pickSize()}, second{makeName(), pickSize()};
  emit("{0}, {1} = stream.async.dispatch {2}@kernels::@k{3}[%n]({4}{5}) : "
       "({6}) -> ({7}, {8})",
       first.name, second.name, on(input.device), kernelCount++, input.name,
       pickRange(input).getText(), input.getSizedType(), first.getSizedType(),
       second.getSizedType());
  define(first.name, first.size, input.device);
  define(second.name, second.size, input.device);
}

void ProgramWriter::writeSplat() {
  Resource made{"", pickSize(), step.below(deviceCount)};
  std::string placement = step.oneIn(2) ? on(made.device) : "";
  unsigned kind = step.below(8);
  if (kind == 7)
    made.name = emitValue("stream.async.alloca {0}: {1}", placement,
                          made.getSizedType());
  else if (kind == 6 && made.size != "%size")
    made.name = emitValue(
        "stream.async.constant {0}: {1} = dense<{2}> : tensor<{3}xi8>",
        placement, made.getSizedType(), step.below(4), made.size.substr(2));
  else
    made.name = emitValue(
        "stream.async.splat {0}{1}{2} : i32 -> {3}", placement,
        kind == 5 && !timepoints.empty() ? "await(" + timepoints.back() + ") "
                                         : "",
        pickScalar(), made.getSizedType());
  define(made.name, made.size, made.device);
}

Resource &ProgramWriter::emitClone(Resource &source) {
  return define(emitValue("stream.async.clone {0}{1} : {2} -> {2}",
                          on(source.device), source.name,
                          source.getSizedType()),
                source.size, source.device);
}

void ProgramWriter::writeSlice() {
  Resource &source = pickResource();
  unsigned offset = source.size == "%c32" ? 8 * step.below(3) : 0;
  define(emitValue("stream.async.slice {0}{1}[{2} to {3}] : {4} -> {5}{{{6}}",
                   on(source.device), source.name, getConstant(offset),
                   getConstant(offset + 16), source.getSizedType(),
                   source.getType(), getConstant(16)),
         getConstant(16), source.device);
}

void ProgramWriter::writeSubview() {
  Resource &source = pickResource();
  unsigned offset = source.size == "%c32" ? 8 * step.below(3) : 0;
  define(emitValue("stream.resource.subview {0}[{1}] : {2} -> {3}{{{4}}",
                   source.name, getConstant(offset), source.getSizedType(),
                   source.getType(), getConstant(16)),
         getConstant(16), source.device, source.roots);
}

void ProgramWriter::writeFill() {
  Resource &target = pickWritable();
  std::string range = pickRange(target).getText();
  defineWritten(
      emitValue("stream.async.fill {0}{1}, {2}{3} : i32 -> {2} as {4}",
                on(target.device), pickScalar(), target.name, range,
                target.getSizedType()),
      target);
}

void ProgramWriter::writeUpdate() {
  Resource &target = pickWritable();
  bool isWhole = step.oneIn(2);
  auto isOther = [&](const Resource &one) { return isApart(one, target); };
  Resource &source =
      pickResource(isWhole ? getConstant(16) : pickSize(), isOther);
  if (isWhole) {
    unsigned offset = target.size == "%c32" ? 8 * step.below(3) : 0;
    defineWritten(
        emitValue(
            "stream.async.update {0}{1}, {2}[{3} to {4}] : {5} -> {2} as {6}",
            on(target.device), source.name, target.name, getConstant(offset),
            getConstant(offset + 16), source.getSizedType(),
            target.getSizedType()),
        target);
    return;
  }
  Range to = pickSmallRange();
  defineWritten(emitValue("stream.async.copy {0}{1}[{2} to {3}], {4}[{5} to "
                          "{6}], {3} : {7} -> {4} as {8}",
                          on(target.device), source.name, getConstant(0),
                          to.length, target.name, to.offset, to.end,
                          source.getSizedType(), target.getSizedType()),
                target);
}

void ProgramWriter::writeTransfer() {
  Resource &source = pickResource();
  unsigned device = step.below(deviceCount);
  std::string placement = step.oneIn(4) ? on(step.below(deviceCount)) : "";
  std::string route =
      has(kDevices) ? formatv("from({0}) -> to({1})",
                              getAffinity(source.device), getAffinity(device))
                          .str()
                    : "->";
  define(emitValue("stream.async.transfer {0}{1} : {2} {3} {2}", placement,
                   source.name, source.getSizedType(), route),
         source.size, device);
}

void ProgramWriter::writeBarrier() {
  Resource &source = pickResource();
  define(step.oneIn(3)
             ? emitValue("util.optimization_barrier {0} : {1}", source.name,
                         source.getType())
             : emitValue("stream.async.barrier {0}{1} : {2}", on(source.device),
                         source.name, source.getSizedType()),
         source.size, source.device, source.roots);
}

void ProgramWriter::writeCollective() {
  Resource &target = pickWritable();
  Resource &source = pickResource(
      pickSize(), [&](const Resource &one) { return isApart(one, target); });
  std::string range =
      Range{getConstant(0), getConstant(16), getConstant(16)}.getText();
  defineWritten(
      emitValue("stream.async.collective<all_reduce with sum : f32>[{0}] {1}"
                "channel(%channel) {2}{3}, {4}{3} : {5} -> {4} as {6}",
                getConstant(4), on(target.device), source.name, range,
                target.name, source.getSizedType(), target.getSizedType()),
      target);
}

std::string ProgramWriter::emitStaging(Resource &source) {
  std::string route =
      has(kDevices)
          ? formatv("from({0}) -> to({0})", getAffinity(source.device)).str()
          : "->";
  return emitValue("stream.async.transfer {0} : {1} {2} {3}{{{4}}", source.name,
                   source.getSizedType(), route, kStaging, source.size);
}

void ProgramWriter::emitLoad(const std::string &staged,
                             const std::string &size) {
  scalars.push_back(emitValue("stream.async.load {0}[{1}] : {2}{{{3}} -> i32",
                              staged, getConstant(4 * step.below(4)), kStaging,
                              size));
}

void ProgramWriter::writeLoad() {
  Resource &source = pickResource();
  emitLoad(emitStaging(source), source.size);
  if (step.oneIn(2))
    conditions.push_back(
        emitValue("arith.trunci {0} : i32 to i1", scalars.back()));
  if (step.oneIn(3))
    scalars.push_back(
        emitValue("arith.addi {0}, {1} : i32", scalars.back(), pickScalar()));
}

void ProgramWriter::writeStore() {
  Resource &source = pickResource();
  std::string staged = emitStaging(source);
  std::string route =
      has(kDevices) ? "to(" + getAffinity(source.device) + ") " : "";
  auto upload = [&](const std::string &from) {
    define(emitValue("stream.async.transfer {0} : {1}{{{2}} -> {3}{4}", from,
                     kStaging, source.size, route, source.getSizedType()),
           source.size, source.device);
  };
  for (unsigned stores = 1 + step.below(2); stores; --stores) {
    // The store must wait for a transfer that is still reading.
    if (step.oneIn(2))
      upload(staged);
    staged =
        emitValue("stream.async.store {0}, {1}[{2}] : i32 -> {1} as {3}{{{4}}",
                  pickScalar(), staged, getConstant(4 * step.below(4)),
                  kStaging, source.size);
  }
  if (step.oneIn(3))
    emitLoad(staged, source.size);
  else
    upload(staged);
}

void ProgramWriter::writeSelect() {
  Resource &a = pickResource();
  Resource &b = pickResource(a.size, isAny);
  define(emitValue("arith.select {0}, {1}, {2} : {3}", step.pick(conditions),
                   a.name, b.name, getResourceType()),
         a.size, a.device,
         llvm::to_vector(llvm::concat<const unsigned>(a.roots, b.roots)));
}

void ProgramWriter::writeGlobal() {
  unsigned global = step.below(2), kind = step.below(6);
  std::string size = getConstant(32);
  if (kind < 2) {
    define(
        emitValue("util.global.load @g{0} : {1}", global, Resource().getType()),
        size, step.below(deviceCount), kGlobalRoot);
  } else if (kind < 4) {
    // From here on, a write through the global changes it.
    Resource &stored = pickResource(
        size, [&](const Resource &one) { return isWritable(one); });
    emit("util.global.store {0}, @g{1} : {2}", stored.name, global,
         stored.getType());
    for (Resource copy = stored; Resource &other : resources)
      if (!isApart(copy, other) && other.roots.front() != kGlobalRoot)
        other.roots.insert(other.roots.begin(), kGlobalRoot);
  } else if (kind == 4) {
    scalars.push_back(emitValue("util.global.load @count : i32"));
  } else {
    emit("util.global.store {0}, @count : i32", pickScalar());
  }
}

void ProgramWriter::writeCall() {
  // The other callees write their operand, whatever a tie means to the caller.
  unsigned kind = step.below(hasValueTies ? 2 : 4);
  if (kind < 2) {
    Resource &seen = pickResource();
    scalars.push_back(
        emitValue("util.call @observe({0}, {1}) : ({2}, i32) -> i32", seen.name,
                  pickScalar(), seen.getType()));
    return;
  }
  Resource &target = pickWritable();
  if (kind == 2) {
    defineWritten(emitValue("util.call @mutate({0}) : ({1}) -> {0}",
                            target.name, target.getType()),
                  target);
    return;
  }
  Resource &input = pickResource(getConstant(16), [&](const Resource &one) {
    return isApart(one, target);
  });
  defineWritten(
      emitValue("util.call @step({0}, {1}, {2}) : ({3}, {3}, index) -> {0}",
                target.name, input.name, target.size, target.getType()),
      target);
}

void ProgramWriter::writeAssert() {
  emit("cf.assert {0}, \"check {1}\"", step.pick(conditions), nameCount++);
}

/// Work that is already scheduled.
void ProgramWriter::writeRegion() {
  bool isTied = has(kInPlace) && step.oneIn(2);
  Resource *input = isTied ? &pickWritable() : &pickResource();
  if (profile == Profile::Folds) {
    input = &emitClone(*input);
    input->isLive = false;
  }
  std::string raw = makeName(), done = makeName(), inner = makeName();
  std::string type = input->getSizedType(), size = "{" + input->size + "}";
  emit("{0}, {1} = stream.async.execute {2}with({3} as {4}: {5}) -> {6} {{",
       raw, done, on(input->device), input->name, inner, type,
       isTied ? input->name + size : type);
  ++depth;
  emit("stream.yield {0} : {1}",
       emitValue("stream.async.dispatch @kernels::@k{0}({1}{2}) : ({3}) -> {4}",
                 kernelCount++, inner, pickRange(*input).getText(), type,
                 isTied ? inner + size : type),
       type);
  --depth;
  emit("} => !stream.timepoint");
  timepoints.push_back(done);
  std::string ready =
      emitValue("stream.timepoint.await {0} => {1} : {2}", done, raw, type);
  if (isTied)
    defineWritten(ready, *input);
  else
    define(ready, input->size, input->device);
}

/// Sequences that folds match, which chance alone would rarely line up.
void ProgramWriter::writeFoldShape() {
  unsigned kind = step.below(6);
  if (kind == 0) {
    scalars.push_back(
        emitValue("arith.constant {0} : i32",
                  step.pick(std::array{0, 0x01010101, 0x01020102})));
    return;
  }
  Resource &source = kind < 3 ? pickWritable() : pickResource();
  std::string type = source.getSizedType(), zero = getConstant(0);
  if (kind == 1) {
    std::string name = source.name, pattern = pickScalar();
    for (unsigned offset : {0, 8})
      name = emitValue("stream.async.fill {0}{1}, {2}[{3} to {4} for {5}] : "
                       "i32 -> {2} as {6}",
                       on(source.device), pattern, name, getConstant(offset),
                       getConstant(offset + 8), getConstant(8), type);
    defineWritten(name, source);
  } else if (kind == 2) {
    Resource &from = pickResource(source.size, isAny);
    std::string copy =
        emitValue("stream.async.slice {0}{1}[{2} to {3}] : {4} -> {4}",
                  on(source.device), from.name, zero, source.size, type);
    defineWritten(
        emitValue(
            "stream.async.update {0}{1}, {2}[{3} to {4}] : {5} -> {2} as {5}",
            on(source.device), copy, source.name, zero, source.size, type),
        source);
  } else if (kind == 3) {
    std::string other = "!stream.resource<*>{" + source.size + "}";
    std::string cast = emitValue("stream.async.cast {0} : {1} -> {2}",
                                 source.name, type, other);
    define(emitValue("stream.async.cast {0} : {1} -> {2}", cast, other, type),
           source.size, source.device, source.roots);
  } else {
    Resource &clone = emitClone(source);
    clone.isLive = kind == 4;
    std::string bits =
        emitValue("stream.async.load {0}[{1}] : {2}{{{3}} -> f32",
                  emitStaging(clone), getConstant(4), kStaging, clone.size);
    scalars.push_back(emitValue("arith.bitcast {0} : f32 to i32", bits));
  }
}

} // namespace weir::fuzz
