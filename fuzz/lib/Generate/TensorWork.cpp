// The steps of a tensor program.

#include "Generate/TensorWriter.h"

namespace weir::fuzz {

Resource &TensorWriter::emitDispatch(const std::string &size, Resource *tied) {
  SmallVector<std::string> operands, types;
  auto add = [&](const Resource &resource) {
    operands.push_back(resource.name);
    types.push_back(getTensor(resource.size));
  };
  unsigned device = tied ? tied->device : step.below(deviceCount);
  if (tied)
    add(*tied);
  // With values, a kernel may also read the tensor that it is tied to.
  bool mayRepeat = !tied || step.oneIn(16);
  for (unsigned count = (tied ? 0 : 1) + step.below(2); count; --count)
    if (Resource *input = find(
            [&](const Resource &one) { return mayRepeat || &one != tied; }))
      add(*input);
  if (step.oneIn(3)) {
    operands.push_back(pickScalar());
    types.emplace_back("i32");
  }
  std::string result =
      tied ? formatv("{0} in {1}{{{2}}", shapes.at(size).getType(), tied->name,
                     size)
                 .str()
           : getTensor(size);
  return define(
      emitValue("stream.tensor.dispatch {0}@kernels::@k{1}({2}) : ({3}) -> {4}",
                on(device), kernelCount++, llvm::join(operands, ", "),
                llvm::join(types, ", "), result),
      size, device);
}

void TensorWriter::writeTwoTensors() {
  Resource &input = pickResource();
  Resource first{makeName(), pickSize()}, second{makeName(), pickSize()};
  emit(
      "{0}, {1} = stream.tensor.dispatch {2}@kernels::@k{3}[%n]({4}) : ({5}) -> ({6}, {7})",
      first.name, second.name, on(input.device), kernelCount++, input.name,
      getTensor(input.size), getTensor(first.size), getTensor(second.size));
  define(first.name, first.size, input.device);
  define(second.name, second.size, input.device);
}

Resource &TensorWriter::emitEmpty(const std::string &size) {
  unsigned device = step.below(deviceCount);
  return define(
      emitValue("stream.tensor.empty {0}: {1}", on(device), getTensor(size)),
      size, device);
}

void TensorWriter::writeSplat() {
  std::string size = pickSize();
  if (step.oneIn(12)) {
    emitEmpty(size);
    return;
  }
  unsigned device = step.below(deviceCount);
  StringRef element = shapes.at(size).element;
  std::string value = pickElement(element);
  define(emitValue("stream.tensor.splat {0}{1} : {2} -> {3}", on(device), value,
                   element, getTensor(size)),
         size, device);
}

void TensorWriter::writeConstant() {
  std::string size = getSize(fixed), value;
  unsigned first = step.below(4), device = step.below(deviceCount);
  bool isUniform = step.oneIn(2);
  for (unsigned index = 0; index < fixed.countLeastElements(); ++index) {
    unsigned number = first + (isUniform ? 0 : index), stride = 1;
    std::string opening, closing;
    for (const Dim &dim : llvm::reverse(fixed.dims)) {
      stride *= dim.least;
      opening += index % stride ? "" : "[";
      closing += (index + 1) % stride ? "" : "]";
    }
    value += formatv("{0}{1}{2}{3}{4}", index ? ", " : "", opening,
                     fixed.element == "i1" ? number % 2 : number,
                     fixed.element.starts_with("f") ? ".0" : "", closing);
  }
  std::string constant = emitValue(
      "stream.tensor.constant {0}: {1} in !stream.resource<constant> = dense<{2}> : {1}",
      on(device), fixed.getType(), value);
  define(emitMove("transfer", constant, size, "constant", "*"), size, device);
}

/// Some are reshapes, which IREE converts to clones.
void TensorWriter::writeTensorClone() {
  Resource &source = pickResource();
  Shape shape = shapes.at(source.size);
  if (step.oneIn(4)) {
    if (shape.isStatic())
      shape.dims = {{shape.countLeastElements()}};
    else
      std::swap(shape.dims.front(), shape.dims.back());
  }
  std::string size = getSize(shape);
  define(emitValue("stream.tensor.clone {0}{1} : {2} -> {3}", on(source.device),
                   source.name, getTensor(source.size), getTensor(size)),
         size, source.device);
}

void TensorWriter::writeTensorSlice() {
  Resource &source = pickResource();
  Box box = pickBox(shapes.at(source.size));
  std::string size = getSize(box.shape);
  define(emitValue("stream.tensor.slice {0}{1}[{2} for {3}] : {4} -> {5}",
                   on(source.device), source.name, box.starts, box.lengths,
                   getTensor(source.size), getTensor(size)),
         size, source.device);
}

void TensorWriter::writeTensorFill() {
  Resource &target = pickResource();
  if (shapes.at(target.size).dims.size() > 1 && !hasFragileOps) {
    emitDispatch(target.size, &target);
    return;
  }
  Box box = pickBox(shapes.at(target.size));
  std::string value = pickElement(box.shape.element);
  defineWritten(
      emitValue("stream.tensor.fill {0}{1}, {2}[{3} for {4}] : {5} -> {6}",
                on(target.device), value, target.name, box.starts, box.lengths,
                box.shape.element, getTiedTensor(target)),
      target);
}

Resource &TensorWriter::emitUpdate(Resource &target, const std::string &starts,
                                   Resource &update) {
  target.isUsed = update.isUsed = true;
  return defineWritten(
      emitValue("stream.tensor.update {0}{1}, {2}[{3}] : {4} -> {5}",
                on(update.device), update.name, target.name, starts,
                getTensor(update.size), getTiedTensor(target)),
      target);
}

void TensorWriter::writeTensorUpdate() {
  Resource &target = pickResource();
  Box box = pickBox(shapes.at(target.size));
  std::string size = getSize(box.shape);
  // A result that nothing else uses is one that can be emplaced.
  emitUpdate(target, box.starts,
             step.oneIn(2) ? emitDispatch(size)
                           : pickResource(size, [&](const Resource &one) {
                               return &one != &target;
                             }));
}

void TensorWriter::writeConcatenation() {
  SmallVector<std::string> starts(common.dims.size(), getConstant(0));
  std::string half = getSize(withRows({2}));
  std::array<Resource *, 2> parts = {&emitDispatch(half), &emitDispatch(half)};
  Resource *whole = &emitEmpty(getSize(common));
  unsigned row = 2 * step.below(2);
  for (Resource *part : parts) {
    starts.front() = getConstant(std::exchange(row, 2 - row));
    whole = &emitUpdate(*whole, llvm::join(starts, ", "), *part);
  }
}

void TensorWriter::writeTensorTransfer() {
  Resource &source = pickResource();
  unsigned device = step.below(deviceCount);
  define(
      emitValue(
          "stream.async.transfer {0} : {1}{{{2}} from({3}) -> to({4}) {1}{{{2}}",
          source.name, getResourceType(), source.size,
          getAffinity(source.device), getAffinity(device)),
      source.size, device);
}

void TensorWriter::writeTensorBarrier() {
  Resource &source = pickResource();
  define(step.oneIn(2) ? emitValue("util.optimization_barrier {0} : {1}",
                                   source.name, getResourceType())
                       : emitValue("stream.async.barrier {0}{1} : {2}{{{3}}",
                                   on(source.device), source.name,
                                   getResourceType(), source.size),
         source.size, source.device);
}

void TensorWriter::writeElementLoad() {
  Resource &source = pickResource();
  const Shape &shape = shapes.at(source.size);
  std::string staged =
      emitMove("transfer", source.name, source.size, "*", "staging");
  std::string value = emitValue(
      "stream.tensor.load {0}[{1}] : {2} -> {3}", staged, pickIndices(shape),
      getTensor(source.size, "staging"), shape.element);
  StringRef width = shape.element.drop_front();
  if (shape.element.starts_with("f"))
    value = emitValue("arith.bitcast {0} : {1} to i{2}", value, shape.element,
                      width);
  if (width != "32")
    value = emitValue("arith.{0} {1} : i{2} to i32",
                      width == "64" ? "trunci" : "extui", value, width);
  scalars.push_back(value);
  if (step.oneIn(2))
    conditions.push_back(emitValue("arith.trunci {0} : i32 to i1", value));
}

void TensorWriter::writeElementStore() {
  Resource &source = pickResource();
  const Shape &shape = shapes.at(source.size);
  std::string staged =
      emitMove("transfer", source.name, source.size, "*", "staging");
  std::string value = pickElement(shape.element);
  std::string stored = emitValue(
      "stream.tensor.store {0}, {1}[{2}] : {3} -> {4} in {1} as !stream.resource<staging>{{{5}}",
      value, staged, pickIndices(shape), shape.element, shape.getType(),
      source.size);
  defineWritten(emitMove("transfer", stored, source.size, "staging", "*"),
                source);
}

void TensorWriter::writeTrace() {
  Resource &source = pickResource();
  std::string staged =
      emitMove("transfer", source.name, source.size, "*", "staging");
  emit("stream.tensor.trace \"trace {0}\" = [{1} : {2}]", nameCount++, staged,
       getTensor(source.size, "staging"));
}

void TensorWriter::writeTensorGlobal() {
  unsigned global = step.below(2);
  std::string size = getSize(fixed);
  if (step.oneIn(2)) {
    Resource &stored =
        pickResource(size, [](const Resource &) { return true; });
    emit("util.global.store {0}, @g{1} : !stream.resource<variable>",
         emitMove("transfer", stored.name, size, "*", "variable"), global);
    return;
  }
  std::string loaded =
      emitValue("util.global.load @g{0} : !stream.resource<variable>", global);
  define(emitMove("transfer", loaded, size, "variable", "*"), size,
         step.below(deviceCount));
}

void TensorWriter::writeTensorCall() {
  if (step.oneIn(2)) {
    Resource &state =
        pickResource(getSize(fixed), [](const Resource &) { return true; });
    defineWritten(emitValue("util.call @step({0}) : ({1}) -> {1}", state.name,
                            getResourceType()),
                  state);
    return;
  }
  Resource &seen = pickResource();
  std::string view = emitExport(seen.name, seen);
  scalars.push_back(
      emitValue("util.call @observe({0}, {1}) : (!hal.buffer_view, i32) -> i32",
                view, pickScalar()));
}

void TensorWriter::writeTensorParameter() {
  if (step.oneIn(3)) {
    Resource &source = pickResource();
    defineWritten(
        emitValue("stream.tensor.parameter.write {0}{1} -> %key[%at] : {2}",
                  on(source.device), source.name, getTensor(source.size)),
        source);
    return;
  }
  std::string size = pickSize();
  unsigned device = step.below(deviceCount);
  define(emitValue("stream.tensor.parameter.load {0}%key[%at] : {1}",
                   on(device), getTensor(size)),
         size, device);
}

} // namespace weir::fuzz
