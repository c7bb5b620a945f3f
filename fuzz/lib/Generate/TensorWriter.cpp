// Shapes, boxes and the frame of a tensor program.

#include "Generate/TensorWriter.h"

namespace weir::fuzz {

bool TensorWriter::Shape::isStatic() const {
  return llvm::all_of(dims, [](const Dim &dim) { return dim.name.empty(); });
}

unsigned TensorWriter::Shape::countLeastElements() const {
  unsigned count = 1;
  for (const Dim &dim : dims)
    count *= dim.least;
  return count;
}

std::string TensorWriter::Shape::getType() const {
  std::string type = "tensor<";
  SmallVector<StringRef> names;
  for (const Dim &dim : dims) {
    type += dim.name.empty() ? std::to_string(dim.least) + "x" : "?x";
    if (!dim.name.empty())
      names.push_back(dim.name);
  }
  type += element.str() + ">";
  return names.empty() ? type : type + "{" + llvm::join(names, ", ") + "}";
}

TensorWriter::TensorWriter(ArrayRef<uint8_t> bytes, Profile profile)
    : ProgramWriter(bytes, {profile, Level::Tensor, /*hasValueTies=*/true}) {
  static constexpr auto kElements = std::to_array<StringRef>(
      {"i32", "f32", "i8", "i32", "i16", "f16", "i64", "i1"});
  Choices choices = records.take(kRecordSize);
  for (Shape *shape : {&common, &fixed}) {
    *shape = {{{4}}, choices.pick(kElements)};
    for (unsigned rank = choices.below(3); rank; --rank)
      shape->dims.push_back({2 + choices.below(2)});
  }
  if (has(kDynamicSizes) && common.dims.size() > 1 && choices.oneIn(3))
    common.dims.back() = {2, "%columns"};
  else if (choices.oneIn(2))
    fixed = common;
  hasFragileOps = profile != Profile::Iree || choices.oneIn(8);
}

std::string TensorWriter::getSize(const Shape &shape) {
  std::string type = shape.getType();
  for (const auto &[name, known] : shapes)
    if (known.getType() == type)
      return name;
  std::string name = "%size" + std::to_string(shapes.size());
  shapes[name] = shape;
  sizeLines +=
      formatv("  {0} = stream.tensor.sizeof {1} : index\n", name, type);
  return name;
}

std::string TensorWriter::getTensor(const std::string &size,
                                    StringRef lifetime) const {
  return formatv("{0} in !stream.resource<{1}>{{{2}}",
                 shapes.at(size).getType(), lifetime, size);
}

std::string TensorWriter::getTiedTensor(const Resource &target) const {
  return formatv("{0} in {1} as !stream.resource<*>{{{2}}",
                 shapes.at(target.size).getType(), target.name, target.size);
}

TensorWriter::Shape TensorWriter::withRows(Dim rows) const {
  Shape shape = common;
  shape.dims.front() = rows;
  return shape;
}

std::string TensorWriter::pickSize() {
  unsigned choice = step.below(6);
  if (choice == 5)
    return getSize(fixed);
  if (choice > 2 && has(kDynamicSizes))
    return getSize(withRows({2, "%rows"}));
  return getSize(choice == 2 ? withRows({2}) : common);
}

/// A box is contiguous if it has one element along the axes before some axis,
/// and all of them along those after it. IREE makes no others.
TensorWriter::Box TensorWriter::pickBox(const Shape &shape) {
  bool isContiguous = profile == Profile::Iree || !step.oneIn(4);
  size_t axis = step.oneIn(3) ? step.below(shape.dims.size()) : 0;
  Shape box = shape;
  SmallVector<std::string> starts, lengths;
  for (auto [index, dim] : llvm::enumerate(box.dims)) {
    unsigned extent = dim.least;
    if (index == axis || !isContiguous)
      dim = {std::min(extent, step.oneIn(4) ? 1U : 2U)};
    else if (index < axis)
      dim = {1};
    unsigned room = extent - dim.least, choice = step.below(256);
    starts.push_back(room && has(kRanges) && choice % 4 == 3
                         ? "%bit"
                         : getConstant(choice / 4 % (room + 1)));
    lengths.push_back(dim.name.empty() ? getConstant(dim.least)
                                       : dim.name.str());
  }
  return {llvm::join(starts, ", "), llvm::join(lengths, ", "), box};
}

std::string TensorWriter::pickIndices(const Shape &shape) {
  SmallVector<std::string> indices;
  for (const Dim &dim : shape.dims)
    indices.push_back(dim.least > 1 && has(kRanges) && step.oneIn(4)
                          ? "%bit"
                          : getConstant(step.below(dim.least)));
  return llvm::join(indices, ", ");
}

std::string TensorWriter::pickElement(StringRef type) {
  std::string value = pickScalar(), width = type.drop_front().str();
  if (width != "32")
    value = emitValue("arith.{0} {1} : i32 to i{2}",
                      width == "64" ? "extsi" : "trunci", value, width);
  return type.starts_with("f")
             ? emitValue("arith.bitcast {0} : i{1} to {2}", value, width, type)
             : value;
}

/// Changes the lifetime of a resource, by a `cast` or a `transfer`.
std::string TensorWriter::emitMove(StringRef op, const std::string &name,
                                   const std::string &size, StringRef from,
                                   StringRef to) {
  return emitValue(
      "stream.async.{0} {1} : !stream.resource<{2}>{{{4}} -> !stream.resource<{3}>{{{4}}",
      op, name, from, to, size);
}

/// `name` is `resource`, or what a barrier has made of it.
std::string TensorWriter::emitExport(const std::string &name,
                                     const Resource &resource) {
  std::string outside = emitMove("cast", name, resource.size, "*", "external");
  return emitValue("stream.tensor.export {0}{1} : {2} -> !hal.buffer_view",
                   on(resource.device), outside,
                   getTensor(resource.size, "external"));
}

void TensorWriter::writeStep() {
  using W = TensorWriter;
  takeStep<W>({
      {8, &W::writeDispatch},
      {3, &W::writeSplat},
      {1, &W::writeConstant},
      {3, &W::writeTensorClone},
      {4, &W::writeTensorSlice},
      {4, &W::writeTiedDispatch},
      {3, &W::writeTensorFill},
      {5, &W::writeTensorUpdate},
      {1, &W::writeConcatenation},
      {1, &W::writeTwoTensors},
      {weigh(kDevices, 3), &W::writeTensorTransfer},
      {weigh(kBarriers, 2), &W::writeTensorBarrier},
      {weigh(kHostAccess, 3), &W::writeElementLoad},
      {weigh(kHostAccess, 2), &W::writeElementStore},
      {weigh(kBufferViews, 1), &W::writeTrace},
      {weigh(kSelects, 2), &W::writeSelect},
      {weigh(kGlobals, 4), &W::writeTensorGlobal},
      {weigh(kCalls, 2), &W::writeTensorCall},
      {weigh(kParameters, hasFragileOps), &W::writeTensorParameter},
      {weigh(kAsserts, 1), &W::writeAssert},
      {weigh(kBranches, 4), &W::writeIf},
      {weigh(kForLoops, 4), &W::writeFor},
      {weigh(kWhileLoops, 2), &W::writeWhile},
      {weigh(kBlocks, 1), &W::writeDiamond},
      {weigh(kBlocks, 1), &W::writeBlockLoop},
  });
}

void TensorWriter::writeArguments() {
  if (has(kFences))
    emit(
        "%ready = stream.timepoint.import %wait : (!hal.fence) => !stream.timepoint");
  for (StringRef argument : {"%a", "%b"}) {
    std::string size = pickSize();
    unsigned device = step.below(deviceCount);
    StringRef ownership = step.oneIn(4) ? "consume " : "";
    std::string name =
        emitValue("stream.tensor.import {0}{1}{2} : !hal.buffer_view -> {3}",
                  on(device), ownership, argument, getTensor(size, "external"));
    if (has(kFences))
      name = emitValue(
          "stream.timepoint.await %ready => {0} : !stream.resource<external>{{{1}}",
          name, size);
    define(emitMove("cast", name, size, "external", "*"), size, device).isUsed =
        true;
  }
}

/// Returns the types of the results.
std::string TensorWriter::writeResults() {
  constexpr size_t kMaxResults = 4;
  step = ending;
  pickResource().isUsed = false;
  SmallVector<std::string> names, ready;
  for (Resource &resource : llvm::reverse(resources)) {
    if (resource.isUsed || names.size() == kMaxResults)
      continue;
    std::string name = resource.name;
    if (has(kFences)) {
      name = makeName();
      ready.push_back(makeName());
      emit(
          "{0}, {1} = stream.timepoint.barrier {2}{3} : !stream.resource<*>{{{4}} => !stream.timepoint",
          name, ready.back(), on(resource.device), resource.name,
          resource.size);
    }
    names.push_back(emitExport(name, resource));
  }
  if (has(kFences))
    emit("stream.timepoint.chain_external {0} => (%signal : !hal.fence)",
         emitValue("stream.timepoint.join max({0}) => !stream.timepoint",
                   llvm::join(ready, ", ")));
  std::string types = list("!hal.buffer_view", names) + ", i32";
  emit("util.return {0}, {1} : {2}", llvm::join(names, ", "), scalars.back(),
       types);
  return types;
}

std::string TensorWriter::getDeclarations() {
  std::string text = getDeviceLines();
  if (has(kGlobals))
    text += "util.global private mutable @g0 : !stream.resource<variable>\n"
            "util.global private mutable @g1 : !stream.resource<variable>\n";
  if (has(kCalls))
    text += formatv(R"(util.func private @observe(!hal.buffer_view, i32) -> i32
util.func private @step(%state: !stream.resource<*>) -> !stream.resource<*> {{
  %size = stream.tensor.sizeof {0} : index
  %next = stream.tensor.dispatch @kernels::@step(%state) : ({0} in !stream.resource<*>{{%size}) -> {0} in %state{{%size}
  util.return %next : !stream.resource<*>
}
)",
                    fixed.getType());
  return text;
}

std::string TensorWriter::write() {
  scalars = {"%seven", "%x"};
  conditions = {"%p", "%q"};
  std::string extents;
  if (has(kDynamicSizes))
    extents += formatv(
        "  %rows = arith.addi %n, {0} : index\n  %columns = arith.addi %m, {0} : index\n",
        getConstant(2));
  if (has(kRanges))
    extents += "  %bit = arith.index_castui %q : i1 to index\n";
  writeArguments();
  writeSteps(~0U);
  std::string results = writeResults();
  return getDeclarations() +
         "util.func public @main(%a: !hal.buffer_view, %b: !hal.buffer_view, %n: index, %x: i32, %p: i1, %q: i1" +
         (has(kDynamicSizes) ? ", %m: index" : "") +
         (has(kFences) ? ", %wait: !hal.fence, %signal: !hal.fence" : "") +
         (has(kParameters) ? ", %key: !util.buffer, %at: i64" : "") + ") -> (" +
         results + ") {\n" + getConstantLines() + extents + sizeLines + body +
         "}\n";
}

} // namespace weir::fuzz
