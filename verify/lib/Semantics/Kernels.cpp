#include "Semantics/Kernels.h"
#include "Dialect/Stream/Stream.h"

namespace weir::prover {

void KernelCall::addWorkload(Operands workload) {
  scalars.push_back(step.terms.index(workload.size()));
  llvm::append_range(scalars, step.scalars(workload));
}

void KernelCall::addScalar(OpOperand &operand) {
  if (classify(operand.get()).form != ValueType::Scalar)
    return step.machine.giveUp("only resources and scalars can reach a kernel");
  scalars.push_back(step.scalar(operand));
}

void KernelCall::addOperands(
    Operands operands, function_ref<void(OpOperand &, unsigned)> onResource) {
  unsigned index = 0;
  for (OpOperand &operand : operands)
    if (stream::isResource(operand.get()))
      onResource(operand, index++);
    else
      addScalar(operand);
}

void KernelCall::addResource(OpOperand &resource, OpOperand &size, Range range,
                             bool isValue) {
  std::optional<Place> place;
  for (OpResult result : resource.getOwner()->getResults()) {
    // The custom syntax names a tie by its value. So where several operands are
    // one value, the results that are tied to the first take them in turn.
    OpOperand *tied = getTiedOperand(result);
    if (place || !tied || tiedSizes.contains(result.getResultNumber()) ||
        tied->get() != resource.get() ||
        tied->getOperandNumber() > resource.getOperandNumber())
      continue;
    place = step.tied(result, resource, size, range, isValue);
    tiedSizes[result.getResultNumber()] = step.scalar(size);
  }
  addBinding({place ? *place : step.place(resource, size, range),
              /*reads=*/true, /*writes=*/place.has_value()});
}

void KernelCall::run(Operation *op, StringRef kind, Operands sizes) {
  Terms &terms = step.terms;
  Machine &machine = step.machine;
  OpOperand *size = sizes.begin();
  for (OpResult result : op->getResults()) {
    if (!stream::isResource(result) || size == sizes.end())
      continue;
    Term stated = step.scalar(*size++);
    if (Term tied = tiedSizes.lookup(result.getResultNumber()))
      machine.require(Claim::StatedSize, terms.equal(stated, tied));
    else if (getTiedOperand(result))
      machine.giveUp("two of its results are tied to one operand");
    else
      addBinding(
          {step.fresh(result, stated), /*reads=*/false, /*writes=*/true});
  }
  // The bindings say which operands are tied.
  step.attribute("tied_operands");
  for (StringRef name : {"arg_attrs", "res_attrs"})
    step.waive(name, "the callee's declaration gives the convention");
  Term call = machine.runKernel(step.takeName(kind), scalars, bindings);
  // A callee with no output is there for its effect, so the number and order of
  // such calls count.
  if (kind == "call" && !op->getNumResults() &&
      llvm::none_of(bindings, std::mem_fn(&Binding::writes)))
    machine.accessShared(
        Machine::kCalls,
        terms.apply("then", kBytes,
                    {machine.peekShared(Machine::kCalls), call}),
        /*writes=*/true);
  for (OpResult result : op->getResults()) {
    ValueType type = classify(result);
    if (type.form != ValueType::Scalar)
      continue;
    if (machine.isInWave())
      machine.giveUp("a scalar result has no model in a wave");
    step.define(result,
                terms.apply("scalar", type.width,
                            {call, terms.index(result.getResultNumber())}));
  }
}

Term getChannelRank(Terms &terms, Term channel) {
  return terms.apply("rank", kIndexWidth, channel);
}

void runCollective(Step &step, Term channel, Term count, Operands parameter,
                   const Place *source, const Place *target) {
  using enum stream::CollectiveKind;
  Terms &terms = step.terms;
  Machine &machine = step.machine;
  auto collective = step.attribute<stream::CollectiveAttr>("op");
  stream::CollectiveKind kind = collective.getKind();
  if (kind == Recv)
    source = nullptr;
  if (kind == Send)
    target = nullptr;
  if ((!source && kind != Recv) || (!target && kind != Send))
    return machine.giveUp("it lacks a source or a target");

  SmallVector<Term> inputs = {machine.peekShared(Machine::kChannels), channel,
                              count};
  llvm::append_range(inputs, step.scalars(parameter));
  Term writes = terms.truth(true);
  if ((kind == Reduce || kind == Broadcast) && !parameter.empty()) {
    Term isRoot = terms.equal(getChannelRank(terms, channel),
                              terms.resize(inputs.back(), kIndexWidth));
    writes = kind == Reduce ? isRoot : terms.negate(isRoot);
  }
  if (target)
    inputs.push_back(target->range.length);
  if (source) {
    inputs.push_back(machine.observe(*source));
    machine.recordWork(Work::Operand, inputs.back(), machine.site.devices);
  }
  Term call =
      terms.make(Kind::Call, kBytes, inputs,
                 terms.getName("collective", collective.getAsOpaquePointer()));
  machine.recordWork(Work::Kernel, call, machine.site.devices);
  machine.accessShared(Machine::kChannels, call, /*writes=*/true);
  if (source)
    machine.read(*source, call);
  if (!target)
    return;
  // A collective may work in place, on exactly one range.
  if (source)
    machine.requireApart(*target, *source, /*mayBeInPlace=*/true);
  machine.write(*target,
                terms.ite(writes, terms.apply("output", kBytes, call),
                          machine.peek(*target)),
                call);
}

} // namespace weir::prover
