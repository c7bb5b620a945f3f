#include "Semantics/Restructure.h"
#include "Dialect/Util/UtilOps.h"

#include "mlir/Conversion/ControlFlowToSCF/ControlFlowToSCF.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
#include "mlir/Transforms/RegionUtils.h"

namespace weir::prover {

// The mark is a kind of location that no text can spell.
static Value createFiller(OpBuilder &builder, Location location, Type type) {
  return ub::PoisonOp::create(builder,
                              OpaqueLoc::get<ub::PoisonOp *>(nullptr, location),
                              type, nullptr);
}

bool isFiller(Operation *op) {
  auto location = dyn_cast<OpaqueLoc>(op->getLoc());
  return location &&
         location.getUnderlyingTypeID() == TypeID::get<ub::PoisonOp *>();
}

namespace {
struct Restructuring : ControlFlowToSCFTransformation {
  Value getUndefValue(Location location, OpBuilder &builder,
                      Type type) override {
    return createFiller(builder, location, type);
  }

  /// Only a loop without an exit needs one.
  FailureOr<Operation *> createUnreachableTerminator(Location, OpBuilder &,
                                                     Region &) override {
    return failure();
  }
};
} // namespace

bool hasBranches(FunctionOpInterface function) {
  return function
      ->walk([](Block *block) {
        return block->isEntryBlock() &&
                       (block->empty() ||
                        !isa<util::UnreachableOp>(block->back()))
                   ? WalkResult::advance()
                   : WalkResult::interrupt();
      })
      .wasInterrupted();
}

/// Turns each abort into an effect and a return, so that there is one way out.
static void returnAfterAborts(FunctionOpInterface function) {
  for (Block &block : function.getFunctionBody()) {
    auto abort = dyn_cast<util::UnreachableOp>(block.back());
    if (!abort)
      continue;
    OpBuilder builder(abort);
    Location location = abort.getLoc();
    util::SCFUnreachableOp::create(builder, location, abort.getMessageAttr());
    util::ReturnOp::create(
        builder, location,
        llvm::map_to_vector(function.getResultTypes(), [&](Type type) {
          return createFiller(builder, location, type);
        }));
    abort.erase();
  }
}

static bool isOnlyAfter(Block *block, Block *predecessor) {
  return block != predecessor && block->getSinglePredecessor() == predecessor;
}

/// Makes an scf.if of a branch whose arms meet again at once.
static bool foldDiamond(IRRewriter &rewriter, cf::CondBranchOp branch) {
  auto getExit = [&](unsigned arm) {
    Block *block = branch->getSuccessor(arm);
    return isOnlyAfter(block, branch->getBlock())
               ? dyn_cast<cf::BranchOp>(block->back())
               : nullptr;
  };
  std::array exits = {getExit(0), getExit(1)};
  auto getMeeting = [&](unsigned arm) {
    return exits[arm] ? exits[arm].getDest() : branch->getSuccessor(arm);
  };
  Block *meeting = getMeeting(0);
  if (meeting != getMeeting(1))
    return false;
  Location location = branch.getLoc();
  rewriter.setInsertionPoint(branch);
  auto choice =
      scf::IfOp::create(rewriter, location, meeting->getArgumentTypes(),
                        branch.getCondition(), /*addThenBlock=*/true,
                        /*addElseBlock=*/true);
  cf::BranchOp::create(rewriter, location, meeting, choice.getResults());
  std::array<SmallVector<Value>, 2> passed = {
      llvm::to_vector(branch.getTrueDestOperands()),
      llvm::to_vector(branch.getFalseDestOperands())};
  rewriter.eraseOp(branch);
  for (unsigned arm : {0, 1}) {
    Block *body = &choice->getRegion(arm).front();
    if (exits[arm]) {
      rewriter.mergeBlocks(exits[arm]->getBlock(), body, passed[arm]);
      passed[arm] = llvm::to_vector(exits[arm].getDestOperands());
      rewriter.eraseOp(exits[arm]);
    }
    rewriter.setInsertionPointToEnd(body);
    scf::YieldOp::create(rewriter, location, passed[arm]);
  }
  return true;
}

/// MLIR's general method is quadratic on a long chain of branches, so the plain
/// ones go first. This makes `block` as long as it can be.
static void extend(IRRewriter &rewriter, Block *block, unsigned depth) {
  constexpr unsigned kMaxDepth = 32;
  while (true) {
    if (auto jump = dyn_cast<cf::BranchOp>(block->back());
        jump && isOnlyAfter(jump.getDest(), block)) {
      Block *next = jump.getDest();
      SmallVector<Value> passed = jump.getDestOperands();
      rewriter.eraseOp(jump);
      rewriter.mergeBlocks(next, block, passed);
      continue;
    }
    auto branch = dyn_cast<cf::CondBranchOp>(block->back());
    if (!branch || depth == kMaxDepth)
      return;
    for (Block *arm : llvm::to_vector(branch->getSuccessors()))
      if (isOnlyAfter(arm, block))
        extend(rewriter, arm, depth + 1);
    if (!foldDiamond(rewriter, branch))
      return;
  }
}

LogicalResult restructure(FunctionOpInterface function) {
  ScopedDiagnosticHandler silence(function.getContext(), [](Diagnostic &) {});
  IRRewriter rewriter(function.getContext());
  (void)eraseUnreachableBlocks(rewriter, function->getRegions());
  returnAfterAborts(function);
  SmallVector<Region *> regions;
  function->walk([&](Region *region) {
    if (!region->hasOneBlock() && !region->empty())
      regions.push_back(region);
  });
  // The rows never see these ops, so nothing on them may go unread.
  auto isPlainBranch = [](Block &block) {
    // The cases of an scf.index_switch have 64 bits.
    if (auto choice = dyn_cast<cf::SwitchOp>(block.back());
        choice && choice.getFlag().getType().getWidth() > 64)
      return false;
    return block.hasNoSuccessors() ||
           (isa<cf::BranchOp, cf::CondBranchOp, cf::SwitchOp>(block.back()) &&
            block.back().getDiscardableAttrDictionary().empty());
  };
  for (Region *region : regions) {
    if (!llvm::all_of(*region, isPlainBranch))
      return failure();
    for (Block &block : *region)
      extend(rewriter, &block, 0);
    Restructuring restructuring;
    DominanceInfo dominance;
    if (failed(transformCFGToSCF(*region, restructuring, dominance)) ||
        !region->hasOneBlock())
      return failure();
  }
  return success();
}

} // namespace weir::prover
