#include "Generate/ProgramWriter.h"

namespace weir::fuzz {

void ProgramWriter::writeParameter() {
  // Where folds run, parameters are only loaded: nothing can race with that.
  unsigned kind = profile == Profile::Folds ? 0 : step.below(3);
  Resource loaded{"", pickSize(), step.below(deviceCount)};
  Resource &resource = kind == 0   ? loaded
                       : kind == 1 ? pickWritable()
                                   : pickResource();
  std::string range = resource.name + pickSmallRange().getText();
  std::string raw = makeName(), done = makeName();
  std::string type = resource.getSizedType();
  bool isList = step.oneIn(3);
  emit("{0}, {1} = stream.async.parameter.{2} => !stream.timepoint", raw, done,
       kind == 0             ? "load %key[%at] : " + type
       : kind == 1 && isList ? "gather { %key[%at] -> " + range + " : " + type +
                                   " } : " + resource.getType()
       : kind == 1           ? "read %key[%at] -> " + range + " : " + type
       : isList              ? "scatter { " + range + " : " + type +
                                   " -> %key[%at] } : " + resource.getType()
                             : "write " + range + " -> %key[%at] : " + type);
  std::string ready = emitValue("stream.timepoint.await {0} => {1} : {2}", done,
                                raw, resource.getSizedType());
  if (kind == 1)
    defineWritten(ready, resource);
  else
    define(ready, resource.size, resource.device, resource.roots);
}

void ProgramWriter::writeFencedCall() {
  Resource *input = &pickResource();
  if (profile == Profile::Folds) {
    input = &emitClone(*input);
    input->isLive = false;
  }
  std::string fence = emitValue("hal.fence.create device(%device : "
                                "!hal.device) flags(\"None\") : !hal.fence");
  std::string raw =
      emitValue("util.call @launch({0}, %wait, {1}) {{hal.abi.convention = "
                "#hal.abi.convention<coarse_fences>} "
                ": ({2}, !hal.fence, !hal.fence) -> {2}",
                input->name, fence, input->getType());
  timepoints.push_back(emitValue(
      "stream.timepoint.import {0} : (!hal.fence) => !stream.timepoint",
      fence));
  define(emitValue("stream.timepoint.await {0} => {1} : {2}", timepoints.back(),
                   raw, input->getSizedType()),
         input->size, input->device);
  if (step.oneIn(3))
    emitValue(
        "hal.fence.await until([%wait]) timeout_millis({0}) flags(\"None\") : i32",
        emitValue("arith.constant -1 : i32"));
}

/// Opaque work that a timepoint or a fence orders.
void ProgramWriter::writeTestOp() {
  Resource &input = pickResource();
  std::string raw = makeName(), done = makeName();
  if (!depth && !std::exchange(hasUsedTestFence, true) && step.oneIn(2)) {
    emit("{0} = stream.test.timeline_aware({1}) waits(%before) signals(%after) "
         ": ({2}) -> {2}",
         raw, input.name, input.getType());
    emit("{0} = stream.timepoint.import %after : (!stream.test.fence) => "
         "!stream.timepoint",
         done);
  } else {
    emit("{0}, {1} = stream.test.timeline_op {2}with({3}) : ({4}) -> {4} => "
         "!stream.timepoint",
         raw, done,
         timepoints.empty() ? "" : "await(" + step.pick(timepoints) + ") => ",
         input.name, input.getSizedType());
  }
  timepoints.push_back(done);
  define(emitValue("stream.timepoint.await {0} => {1} : {2}", done, raw,
                   input.getSizedType()),
         input.size, input.device);
}

void ProgramWriter::writeExternalCall() {
  bool isTied = has(kInPlace) && step.oneIn(2);
  Resource &input = isTied ? pickWritable() : pickResource();
  std::string name = emitValue(
      "stream.async.call {0}@{1}({2}{3}, {4}) : ({5}, i32) -> {6}",
      on(input.device), isTied ? "rewrite" : "derive", input.name,
      pickRange(input).getText(), pickScalar(), input.getSizedType(),
      isTied ? input.name + "{" + input.size + "}" : input.getSizedType());
  if (isTied)
    defineWritten(name, input);
  else
    define(name, input.size, input.device);
}

void ProgramWriter::writeBufferView() {
  Resource &source = pickResource();
  std::string tensor =
      formatv("tensor<?xi8>{{{0}} in {1}", source.size, source.getSizedType());
  std::string view =
      emitValue("stream.tensor.export {0}{1} : {2} -> !hal.buffer_view",
                on(source.device), source.name, tensor);
  define(emitValue("stream.tensor.import {0}{1} : !hal.buffer_view -> {2}",
                   on(source.device), view, tensor),
         source.size, source.device, source.roots);
}

} // namespace weir::fuzz
