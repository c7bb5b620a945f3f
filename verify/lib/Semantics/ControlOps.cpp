// Branches, loops and terminators.

#include "Dialect/HAL/HALOps.h"
#include "Dialect/Util/UtilOps.h"
#include "Semantics/BufferViews.h"
#include "Semantics/Interpreter.h"
#include "Support/SplitPoint.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "llvm/Support/SaveAndRestore.h"

namespace weir::prover {

static Syms runRegion(Step &s, Region &region) {
  return region.empty() ? Syms() : s.interpreter.runBlock(region.front(), {});
}

static Syms runSwitch(Step &s, scf::IndexSwitchOp op, ArrayRef<int64_t> cases) {
  if (cases.empty())
    return runRegion(s, op.getDefaultRegion());
  size_t position = op.getNumCases() - cases.size();
  llvm::SaveAndRestore outer(s.machine.site.context,
                             s.machine.getOrigin(position));
  return s.machine.branch(
      s.terms.equal(s.scalar(op.getArgMutable()), s.terms.index(cases.front())),
      [&] { return runRegion(s, op.getCaseRegions()[position]); },
      [&] { return runSwitch(s, op, cases.drop_front()); });
}

/// A marker promises that the loop is split at one of its trips.
static void requireSplitPoint(Step &s, scf::ForOp op, Term lower, Term upper,
                              Term step, Kind less) {
  OpFoldResult marked = getSplitPoint(op);
  if (!marked)
    return;
  Terms &terms = s.terms;
  Term point = isa<Value>(marked)
                   ? s.interpreter.lookUp(cast<Value>(marked)).term
                   : getConstantScalar(terms, cast<Attribute>(marked),
                                       op.getStep().getType());
  Term isInside = terms.both(terms.negate(terms.make(less, 1, {point, lower})),
                             terms.make(less, 1, {point, upper}));
  Term isOnStep =
      terms.equal(terms.binary(Kind::URem, terms.subtract(point, lower), step),
                  terms.constant(step->width, 0));
  s.machine.require(Claim::Arithmetic, terms.both(isInside, isOnStep));
}

/// Whether `value` is plainly storage that `loop` allocates.
static bool isMadeAnew(Value value, Operation *loop) {
  Operation *source = getTiedBase(value).getDefiningOp();
  return source && loop->isProperAncestor(source) &&
         isa<SizedOpInterface>(source);
}

static void runFor(Step &s, scf::ForOp op) {
  Terms &terms = s.terms;
  if (!classify(op.getStep()).hasExactBits)
    return s.machine.giveUp("its bounds are too wide");
  Term lower = s.scalar(op.getLowerBoundMutable()),
       upper = s.scalar(op.getUpperBoundMutable()),
       step = s.scalar(op.getStepMutable());
  Kind less = s.attribute("unsignedCmp") ? Kind::Ult : Kind::Slt;
  s.machine.require(
      Claim::Arithmetic,
      terms.make(less, 1, {terms.constant(step->width, 0), step}));
  requireSplitPoint(s, op, lower, upper, step, less);
  auto test = [&](ArrayRef<Sym> head, Syms &passed) {
    passed.assign(head.begin(), head.end());
    passed.front().poison = nullptr;
    return terms.make(less, 1, {head.front().term, upper});
  };
  auto body = [&](ArrayRef<Sym> passed) {
    Syms next = s.interpreter.runBlock(*op.getBody(), passed);
    // A step past the end of the type ends the loop, and does not wrap.
    Term index = passed.front().term, stepped = terms.add(index, step);
    bool cannotWrap =
        step->is(1) ||
        (upper->isConstant() && step->isConstant() &&
         terms.make(less, 1, {upper, terms.add(upper, step)})->isTrue());
    next.insert(next.begin(),
                cannotWrap ? stepped
                           : terms.ite(terms.make(less, 1, {stepped, index}),
                                       upper, stepped));
    return next;
  };
  Syms initial = s.values(op.getInitArgs());
  initial.insert(initial.begin(), lower);
  auto seemsToChange = [&](size_t index) {
    return isMadeAnew(op.getYieldedValues()[index - 1], op);
  };
  Machine::Loop loop{test, body, terms.make(less, 1, {lower, upper}),
                     seemsToChange};
  // Canonicalization removes loops of no trip or one, so these do not pair.
  bool isShort =
      loop.hasTrips->isFalse() ||
      (lower->isConstant() && upper->isConstant() && step->isConstant() &&
       terms.atMost(terms.subtract(upper, lower), step)->isTrue());
  Syms results = isShort ? s.machine.unroll(loop, initial, 0)
                         : s.machine.runLoop(loop, initial);
  if (!s.machine.hasStopped())
    s.define(op.getResults(), ArrayRef(results).drop_front());
}

static void runWhile(Step &s, scf::WhileOp op) {
  auto test = [&](ArrayRef<Sym> head, Syms &passed) -> Term {
    passed = s.interpreter.runBlock(*op.getBeforeBody(), head);
    if (s.machine.hasStopped())
      return nullptr;
    Term goesOn = passed.front().term;
    passed.erase(passed.begin());
    return goesOn;
  };
  auto body = [&](ArrayRef<Sym> passed) {
    return s.interpreter.runBlock(*op.getAfterBody(), passed);
  };
  auto seemsToChange = [&](size_t index) {
    return isMadeAnew(op.getYieldedValues()[index], op);
  };
  s.define(op.getResults(),
           s.machine.runLoop({test, body, nullptr, seemsToChange},
                             s.values(op.getInits())));
}

void addControlOps(Table &table) {
  table.add<scf::IfOp>([](Step &s, scf::IfOp op) {
    s.define(op.getResults(),
             s.machine.branch(
                 s.scalar(op.getConditionMutable()),
                 [&] { return runRegion(s, op.getThenRegion()); },
                 [&] { return runRegion(s, op.getElseRegion()); }));
  });
  table.add<scf::IndexSwitchOp>([](Step &s, scf::IndexSwitchOp op) {
    s.scalar(op.getArgMutable());
    s.define(op.getResults(),
             runSwitch(s, op, s.attribute<DenseI64ArrayAttr>("cases")));
  });
  table.add<scf::ExecuteRegionOp>([](Step &s, scf::ExecuteRegionOp op) {
    s.waive("no_inline", "it only keeps the region in place");
    s.define(op.getResults(), runRegion(s, op.getRegion()));
  });
  table.add<hal::DeviceMemoizeOp>([](Step &s, hal::DeviceMemoizeOp op) {
    SmallVector<Term> kept = s.scalars(op->getOpOperands());
    if (llvm::any_of(op.getResults(), [](Value one) {
          return classify(one).form != ValueType::Scalar;
        }))
      return s.machine.giveUp(
          "later calls would share the storage or moment that it yields");
    // Each region has a cache of its own, which all callers of its function
    // share.
    auto function = op->getParentOfType<FunctionOpInterface>();
    kept.push_back(s.terms.make(
        Kind::Apply, kIndexWidth, {},
        s.terms.getName("function",
                        function->getAttr("sym_name").getAsOpaquePointer())));
    Syms results;
    // Later calls would go without its effects, so no region of BEFORE vouches
    // for it.
    if (s.machine.isChangedBy([&] { results = runRegion(s, op.getBody()); }))
      kept.push_back(s.terms.makeUnique("effects"));

    if (s.machine.hasStopped())
      return;
    // Later calls may get these results, which is right only where BEFORE says
    // so.
    for (auto [sym, type] : llvm::zip_equal(results, op.getResultTypes()))
      s.machine.addObservation(sym, classify(type), kept);
    s.machine.recordWork(Work::Kernel, s.terms.apply("memoize", kBytes, kept),
                         {});
    s.define(op.getResults(), results);
  });
  table.add<scf::ForOp>(runFor);
  table.add<scf::WhileOp>(runWhile);
  table.add<scf::ConditionOp>([](Step &s, scf::ConditionOp op) {
    s.yielded = s.values(op.getArgs());
    s.yielded.insert(s.yielded.begin(), s.use(op.getConditionMutable()));
  });
  table.add<scf::YieldOp, hal::ReturnOp, util::ReturnOp, func::ReturnOp>(
      [](Step &s, Operation *op) {
        s.yielded = s.values(op->getOpOperands());
        auto function = dyn_cast<FunctionOpInterface>(op->getParentOp());
        if (!function || !function.isPublic() || !s.interpreter.isOutermost())
          return;
        for (auto [value, sym] : llvm::zip(op->getOperands(), s.yielded))
          if (isa<BlockArgument>(value) && sym.ref.cell)
            sym.ref = returnArgument(s, value, sym.ref);
      });
}

} // namespace weir::prover
