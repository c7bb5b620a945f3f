#include "Transforms/LoopPasses.h"
#include "Support/SplitPoint.h"
#include "weir/Transforms/Loops.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
#include "mlir/Pass/Pass.h"

namespace weir {

#define GEN_PASS_DECL
#define GEN_PASS_DEF_FORUTILSPASS
#define GEN_PASS_DEF_IFUTILSPASS
#define GEN_PASS_DEF_PIPELININGPASS
#define GEN_PASS_DEF_SPLITPASS
#include "Transforms/LoopPasses.h.inc"

namespace {
#define GEN_PASS_REGISTRATION
#include "Transforms/LoopPasses.h.inc"
} // namespace

static constexpr StringLiteral kLoopMarker = "__test_pipelining_loop__",
                               kStageMarker = "__test_pipelining_stage__",
                               kOrderMarker = "__test_pipelining_op_order__";

/// Inner ones first, so that a transform never copies one that is still to do.
template <typename Op>
static LogicalResult
transformEach(Operation *root,
              function_ref<LogicalResult(IRRewriter &, Op)> transform) {
  SmallVector<Op> ops;
  root->walk([&](Op op) { ops.push_back(op); });
  IRRewriter rewriter(root->getContext());
  bool isAllDone = true;
  for (Op op : ops)
    isAllDone &= succeeded(transform(rewriter, op));
  return success(isAllDone);
}

static void markTripCount(scf::ForOp loop) {
  Builder builder(loop);
  Attribute mark = builder.getStringAttr("none");
  if (std::optional<APInt> trips = getTripCount(loop)) {
    // Integers print as signed, so a count that has the top bit needs a wider
    // type.
    unsigned width = trips->getBitWidth() *
                     (trips->isNegative() || trips->getBitWidth() == 1 ? 2 : 1);
    mark = builder.getIntegerAttr(builder.getIntegerType(width),
                                  trips->zext(width));
  }
  loop->setDiscardableAttr("test.trip-count", mark);
}

/// Gives each iter_arg a twin, which yields twice what it does.
static LogicalResult addYields(IRRewriter &rewriter, scf::ForOp loop) {
  if (!loop.getNumResults())
    return success();
  SmallVector<Value> initial = loop.getInitArgs(),
                     yielded = loop.getYieldedValues();
  auto twice = [&](OpBuilder &builder, Location location,
                   ArrayRef<BlockArgument>) {
    return llvm::map_to_vector(yielded, [&](Value value) -> Value {
      if (isa<FloatType>(value.getType()))
        return arith::AddFOp::create(builder, location, value, value);
      return value.getType().isSignlessIntOrIndex()
                 ? arith::AddIOp::create(builder, location, value, value)
                 : value;
    });
  };
  return loop.replaceWithAdditionalYields(
      rewriter, initial, /*replaceInitOperandUsesInLoop=*/false, twice);
}

static FailureOr<SmallVector<StagedOp>> readSchedule(scf::ForOp loop) {
  constexpr int64_t kMaxStage = 1023;
  auto ops = loop.getBody()->without_terminator();
  SmallVector<StagedOp> schedule(llvm::range_size(ops));
  for (Operation &op : ops) {
    auto stage = op.getAttrOfType<IntegerAttr>(kStageMarker),
         order = op.getAttrOfType<IntegerAttr>(kOrderMarker);
    if (!stage || !order)
      return op.emitError("in a loop that is marked for pipelining, each op "
                          "needs the integers ")
             << kStageMarker << " and " << kOrderMarker;
    if (stage.getValue().isNegative() || stage.getValue().ugt(kMaxStage))
      return op.emitError("the pipelining stage must be from 0 to ")
             << kMaxStage;
    if (order.getValue().isNegative() || order.getValue().uge(schedule.size()))
      return op.emitError(
                 "the pipelining order is out of range: it must be from 0 to ")
             << schedule.size() - 1;
    StagedOp &entry = schedule[order.getValue().getZExtValue()];
    if (entry.op) {
      op.emitError("duplicate pipelining order").attachNote(entry.op->getLoc())
          << "this op has it too";
      return failure();
    }
    entry = {&op, static_cast<unsigned>(stage.getValue().getZExtValue())};
  }
  return schedule;
}

static void annotatePart(Operation *op, PipelinePart part, unsigned iteration) {
  static constexpr std::array<StringLiteral, 3> kNames = {"prologue", "kernel",
                                                          "epilogue"};
  Builder builder(op);
  op->setDiscardableAttr(
      "__test_pipelining_part",
      builder.getStringAttr(kNames[static_cast<size_t>(part)]));
  op->setDiscardableAttr(
      "__test_pipelining_iteration",
      builder.getI32IntegerAttr(static_cast<int32_t>(iteration)));
}

static LogicalResult splitMarked(IRRewriter &rewriter, scf::ForOp loop) {
  Attribute position = loop->getDiscardableAttr(kSplitArgument);
  if (!position && !loop->hasAttr(kSplitAt))
    return success();
  auto function = loop->getParentOfType<FunctionOpInterface>();
  if (auto number = dyn_cast_if_present<IntegerAttr>(position);
      position && (!number || !function ||
                   number.getValue().uge(function.getNumArguments())))
    return loop.emitError("test.split_arg is out of range");
  llvm::Expected<scf::ForOp> first =
      splitLoop(rewriter, loop, getSplitPoint(loop));
  if (!first)
    return loop.emitError("failed to split scf.for: ")
           << llvm::toString(first.takeError());
  for (Operation *half : {*first, loop})
    for (StringRef marker : {kSplitAt, kSplitArgument})
      half->removeDiscardableAttr(marker);
  return success();
}

namespace {
struct ForUtilsPass : impl::ForUtilsPassBase<ForUtilsPass> {
  using Base::Base;

  void runOnOperation() override {
    getOperation()->walk(markTripCount);
    if (addsYields &&
        failed(transformEach<scf::ForOp>(getOperation(), addYields)))
      signalPassFailure();
  }
};

struct IfUtilsPass : impl::IfUtilsPassBase<IfUtilsPass> {
  void runOnOperation() override {
    if (failed(transform(getOperation())))
      signalPassFailure();
  }

  LogicalResult transform(ModuleOp module) {
    SymbolTableCollection symbols;
    unsigned count = 0;
    return transformEach<scf::IfOp>(
        module, [&](IRRewriter &rewriter, scf::IfOp branch) -> LogicalResult {
          SymbolTable &taken = symbols.getSymbolTable(
              SymbolTable::getNearestSymbolTable(branch));
          std::string thenName, elseName;
          do {
            thenName = "outlined_then" + std::to_string(count);
            elseName = "outlined_else" + std::to_string(count++);
          } while (taken.lookup(thenName) || taken.lookup(elseName));
          if (failed(outlineBranches(rewriter, branch, thenName, elseName)))
            return branch.emitError(
                "cannot outline a branch that is in no function");
          return success();
        });
  }
};

struct PipeliningPass : impl::PipeliningPassBase<PipeliningPass> {
  using Base::Base;

  void runOnOperation() override {
    if (failed(transform(getOperation())))
      signalPassFailure();
  }

  LogicalResult transform(Operation *root) {
    return transformEach<scf::ForOp>(
        root, [&](IRRewriter &rewriter, scf::ForOp loop) -> LogicalResult {
          if (!loop->hasAttr(kLoopMarker))
            return success();
          FailureOr<SmallVector<StagedOp>> schedule = readSchedule(loop);
          if (failed(schedule))
            return failure();
          auto finishCopy = [&](Operation *op, PipelinePart part,
                                unsigned iteration) {
            op->removeDiscardableAttr(kStageMarker);
            op->removeDiscardableAttr(kOrderMarker);
            if (annotates)
              annotatePart(op, part, iteration);
          };
          if (loop->hasAttr(kStageMarker))
            emitWarning(loop.getLoc(), "the loop is left as it is: it is one "
                                       "op in the schedule of another");
          else if (llvm::Error refusal = pipelineLoop(
                       rewriter, loop, *schedule, {!keepsEpilogue, finishCopy}))
            emitWarning(loop.getLoc(), "the loop is left as it is: ")
                << llvm::toString(std::move(refusal));
          return success();
        });
  }
};

struct SplitPass : impl::SplitPassBase<SplitPass> {
  void runOnOperation() override {
    if (failed(transformEach<scf::ForOp>(getOperation(), splitMarked)))
      signalPassFailure();
  }
};
} // namespace

void registerLoopPasses() { registerPasses(); }

} // namespace weir
