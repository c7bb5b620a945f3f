#include "Semantics/Interpreter.h"
#include "Semantics/Step.h"

#include "llvm/Support/SaveAndRestore.h"

namespace weir::prover {

static constexpr StringLiteral kAffinity = "stream.affinity";

Syms Interpreter::runOp(Operation *op) {
  constexpr uint64_t kStepsPerClockRead = 16, kMaxSteps = 20'000'000;
  llvm::SaveAndRestore outer(machine.site);
  machine.begin({op, outer.get().context, prepared.isUnused(op)});
  const Table::Row *row = Table::get().find(op);
  if (!row)
    machine.giveUp("it has no model");
  if (++steps % kStepsPerClockRead == 0 && isOutOfTime())
    machine.giveUp("time ran out");
  if (steps > kMaxSteps)
    machine.giveUp("calls and unrolling make the function too large");
  if (machine.hasStopped())
    return {};

  llvm::SaveAndRestore outerDevice(inheritedDevice);
  if (Attribute own = op->getDiscardableAttr(kAffinity))
    inheritedDevice = own;
  Step step(*this, op);
  (*row)(step, op);
  step.finish();
  for (Value value : prepared.getDying(op))
    values.erase(value);
  return std::move(step.yielded);
}

Operation *Interpreter::findDeclaration(Operation *op) {
  auto name = op->getAttrOfType<FlatSymbolRefAttr>("callee");
  return name ? prepared.symbols.lookupNearestSymbolFrom(callStack.back(), name)
              : nullptr;
}

Syms Interpreter::runBlock(Block &block, ArrayRef<Sym> arguments) {
  if (machine.hasStopped())
    return {};
  for (auto [value, sym] : llvm::zip_equal(block.getArguments(), arguments))
    bind(value, sym);
  for (Operation &op : llvm::drop_end(block))
    if (runOp(&op), machine.hasStopped())
      return {};
  return runOp(&block.back());
}

Syms Interpreter::runWave(Block &block, ArrayRef<Sym> arguments) {
  for (auto [value, sym] : llvm::zip_equal(block.getArguments(), arguments))
    bind(value, sym);
  auto members =
      llvm::to_vector(llvm::make_pointer_range(llvm::drop_end(block)));
  machine.runWave(members.size(), [&](size_t index) { runOp(members[index]); });
  return machine.hasStopped() ? Syms() : runOp(&block.back());
}

Syms Interpreter::runFunction(FunctionOpInterface function,
                              ArrayRef<Sym> arguments) {
  constexpr size_t kMaxDepth = 100;
  Block *body = prepared.getBlock(function);
  if (llvm::is_contained(callStack, function) || callStack.size() == kMaxDepth)
    machine.giveUp("the call is recursive, or too deep");
  else if (!body)
    machine.giveUp("its branches cannot be made structured");
  if (machine.hasStopped())
    return {};

  llvm::SaveAndRestore outer(machine.site.context,
                             machine.getOrigin(callStack.size()));
  llvm::SaveAndRestore outerDevice(inheritedDevice, Attribute());
  for (Operation *op = function; op && !inheritedDevice; op = op->getParentOp())
    inheritedDevice = op->getDiscardableAttr(kAffinity);
  callStack.push_back(function);
  Syms results = runBlock(*body, arguments);
  callStack.pop_back();
  return results;
}

void Interpreter::run(FunctionOpInterface function,
                      ArrayRef<FunctionOpInterface> prelude) {
  machine.begin({function});
  Syms arguments = machine.enter();
  for (FunctionOpInterface initializer : prelude) {
    machine.begin({initializer});
    runFunction(initializer, {});
  }
  machine.summary.startUpObligations = machine.summary.obligations.size();
  machine.begin({function});
  Syms results = runFunction(function, arguments);
  if (machine.hasStopped())
    return;
  machine.begin({&prepared.getBlock(function)->back()});
  if (function.isPrivate())
    machine.summary.asCallee = machine.findPureCallee(results);
  machine.leave(results);
}

} // namespace weir::prover
