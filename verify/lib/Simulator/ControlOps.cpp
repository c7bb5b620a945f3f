// Structured control flow and calls.

#include "Simulator/Machine.h"

#include "Dialect/HAL/HALOps.h"
#include "Dialect/Util/UtilOps.h"
#include "Support/SplitPoint.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace weir::sim {

static void runFor(Machine &machine, scf::ForOp op) {
  bool isUnsigned = op.getUnsignedCmp();
  unsigned width = getWidth(op.getStep().getType());
  // With two more bits, no bound or increment wraps.
  auto widen = [&](OpFoldResult value) {
    APInt bits = isa<Value>(value)
                     ? machine.getBits(cast<Value>(value))
                     : cast<IntegerAttr>(cast<Attribute>(value)).getValue();
    return isUnsigned ? bits.zext(width + 2) : bits.sext(width + 2);
  };
  APInt index = widen(op.getLowerBound()), end = widen(op.getUpperBound()),
        step = widen(op.getStep());
  if (!step.isStrictlyPositive())
    return machine.stop(Cause::UndefinedOperation,
                        "has a step that is not positive");
  if (OpFoldResult marked = machine.device.options.isReference
                                ? getSplitPoint(op)
                                : OpFoldResult())
    if (APInt point = widen(marked); point.slt(index) || point.sge(end) ||
                                     !(point - index).urem(step).isZero())
      return machine.stop(Cause::UndefinedOperation,
                          "has a split point that is none of its trips");
  Data carried = machine.get(op.getInitArgs());
  for (; !machine.halt && index.slt(end); index += step) {
    carried.insert(carried.begin(), Datum(index.trunc(width)));
    carried = machine.runRegion(op.getRegion(), carried);
  }
  machine.set(op.getResults(), carried);
}

/// Whether `op` goes on while a counter differs from a bound that its steps can
/// never reach. It has just made a trip, so all its values are set.
static bool missesItsBound(Machine &machine, scf::WhileOp op) {
  auto test = op.getConditionOp().getCondition().getDefiningOp<arith::CmpIOp>();
  if (!test || test.getPredicate() != arith::CmpIPredicate::ne)
    return false;
  auto isInvariant = [&](Value value) {
    return !op->isAncestor(value.getParentRegion()->getParentOp()) ||
           matchPattern(value, m_Constant());
  };
  bool isFlipped = isInvariant(test.getLhs());
  auto counter = dyn_cast<BlockArgument>(test->getOperand(isFlipped));
  Value bound = test->getOperand(!isFlipped);
  if (!counter || counter.getOwner() != op.getBeforeBody() ||
      !isInvariant(bound))
    return false;
  auto next = op.getYieldOp()
                  ->getOperand(counter.getArgNumber())
                  .getDefiningOp<arith::AddIOp>();
  auto last = next ? dyn_cast<BlockArgument>(next.getLhs()) : BlockArgument();
  if (!last || last.getOwner() != op.getAfterBody() ||
      op.getConditionOp().getArgs()[last.getArgNumber()] != counter ||
      !isInvariant(next.getRhs()))
    return false;
  APInt distance = machine.get(bound).bits - machine.get(counter).bits;
  return distance.countr_zero() < machine.get(next.getRhs()).bits.countr_zero();
}

/// Whether a trip of a loop without effects has changed nothing.
static bool repeats(scf::WhileOp op, const Data &last, const Data &next) {
  return llvm::all_of(op.getInits().getTypes(),
                      [](Type type) { return type.isIntOrIndexOrFloat(); }) &&
         std::ranges::equal(last, next, {}, &Datum::bits, &Datum::bits) &&
         isMemoryEffectFree(op);
}

static void runWhile(Machine &machine, scf::WhileOp op) {
  Data carried = machine.get(op.getInits());
  while (!machine.halt) {
    Data tested = machine.runRegion(op.getBefore(), carried);
    if (machine.halt)
      return;
    if (tested.front().isPoison)
      return machine.stop(Cause::UndefinedOperation, "tests a poison value");
    ArrayRef<Datum> forwarded = ArrayRef(tested).drop_front();
    if (tested.front().bits.isZero())
      return machine.set(op.getResults(), forwarded);
    Data next = machine.runRegion(op.getAfter(), forwarded);
    if (machine.initializer && !machine.halt &&
        (missesItsBound(machine, op) || repeats(op, carried, next)))
      machine.stop(Cause::EndlessInitializer,
                   "never ends, so the module never loads");
    carried = std::move(next);
  }
}

static void enter(Machine &machine, Operation *op, Region &region) {
  machine.set(op->getResults(), machine.runRegion(region, {}));
}

static void runIf(Machine &machine, scf::IfOp op) {
  enter(machine, op,
        op->getRegion(machine.getBits(op.getCondition()).isZero()));
}

static void runSwitch(Machine &machine, scf::IndexSwitchOp op) {
  const int64_t *found =
      llvm::find(op.getCases(), machine.getBits(op.getArg()).getSExtValue());
  enter(machine, op,
        found == op.getCases().end()
            ? op.getDefaultRegion()
            : op.getCaseRegions()[found - op.getCases().begin()]);
}

static void runOnce(Machine &machine, Operation *op) {
  enter(machine, op, op->getRegion(0));
}

static void runCall(Machine &machine, Operation *op) {
  auto call = cast<CallOpInterface>(op);
  FunctionOpInterface callee = machine.program.findBody(
      dyn_cast<SymbolRefAttr>(call.getCallableForCallee()));
  if (!callee)
    return runOpaqueOp(machine, op);
  machine.set(op->getResults(),
              machine.call(callee, machine.get(call.getArgOperands())));
}

static void runUnreachable(Machine &machine, Operation *) {
  machine.stop(Cause::UndefinedOperation, "is reached");
}

void addControlOps(Semantics &semantics) {
  semantics.add<scf::ForOp, runFor>();
  semantics.add<scf::WhileOp, runWhile>();
  semantics.add<scf::IfOp, runIf>();
  semantics.add<scf::IndexSwitchOp, runSwitch>();
  semantics.addAll<runOnce, scf::ExecuteRegionOp, hal::DeviceMemoizeOp>();
  semantics.addAll<runCall, util::CallOp, func::CallOp>();
  semantics.addAll<runUnreachable, util::SCFUnreachableOp>();
}

} // namespace weir::sim
