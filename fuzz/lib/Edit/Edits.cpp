#include "Edit/Edits.h"
#include "Dialect/Common/Interfaces.h"
#include "Dialect/Stream/AsyncOps.h"
#include "Dialect/Stream/TimepointOps.h"

#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "mlir/Transforms/RegionUtils.h"

#include <map>

namespace weir::fuzz {

SmallVector<Operation *> listOps(ModuleOp module) {
  SmallVector<Operation *> ops;
  module.walk<WalkOrder::PreOrder>([&](Operation *op) { ops.push_back(op); });
  return ops;
}

bool isCounted(Operation *op) {
  return op->getParentOfType<FunctionOpInterface>() &&
         op->getParentOp()->getName().getDialectNamespace() != "linalg" &&
         !op->hasTrait<OpTrait::ConstantLike>() &&
         !op->hasTrait<OpTrait::IsTerminator>();
}

static Value findSize(Value resource) {
  if (Operation *op = resource.getDefiningOp())
    if (Value size = getStatedSize(op, resource))
      return size;
  for (Operation *user : resource.getUsers())
    if (Value size = getStatedSize(user, resource))
      return size;
  return {};
}

bool isInterchangeable(Value a, Value b) {
  if (a.getType() != b.getType() || !isa<stream::ResourceType>(a.getType()))
    return a.getType() == b.getType();
  Value first = findSize(a), second = findSize(b);
  return first && second && isEqualConstantIntOrValue(first, second);
}

static bool hasFreeSignature(FunctionOpInterface function) {
  auto ties =
      function ? function->getAttrOfType<ArrayAttr>("tied_operands") : nullptr;
  bool isTied =
      ties && llvm::any_of(ties.getAsValueRange<IntegerAttr>(),
                           [](const APInt &tie) { return !tie.isNegative(); });
  return function && !function.isExternal() &&
         function->hasAttr(SymbolTable::getSymbolAttrName()) && !isTied &&
         SymbolTable::symbolKnownUseEmpty(function, function->getParentOp());
}

Value addArgument(Operation *op, Type type) {
  auto function = op->getParentOfType<FunctionOpInterface>();
  // Looking for callers is slow, and the verifier finds those of a public
  // function.
  if (!function || op->getParentOfType<stream::AsyncExecuteOp>() ||
      (!function.isPublic() && !hasFreeSignature(function)) ||
      !function->hasAttr(SymbolTable::getSymbolAttrName()) ||
      failed(function.insertArgument(function.getNumArguments(), type, {},
                                     op->getLoc())))
    return {};
  return function.getArguments().back();
}

void addResult(Value value) {
  Block *block = value.getParentBlock();
  auto function = dyn_cast<FunctionOpInterface>(block->getParentOp());
  if (!hasFreeSignature(function) || !block->getParent()->hasOneBlock() ||
      failed(
          function.insertResult(function.getNumResults(), value.getType(), {})))
    return;
  function->removeAttr("tied_operands");
  block->back().insertOperands(block->back().getNumOperands(), value);
}

static Value findOperandFor(OpResult result) {
  if (OpOperand *tied = getTiedOperand(result);
      tied && isInterchangeable(tied->get(), result))
    return tied->get();
  for (Value operand : llvm::reverse(result.getOwner()->getOperands()))
    if (isInterchangeable(operand, result))
      return operand;
  return {};
}

bool removeOp(Operation *op, Substitute substitute) {
  if (!op->getParentOp() || op->hasTrait<OpTrait::IsTerminator>() ||
      op->hasTrait<OpTrait::ConstantLike>() ||
      (isa<SymbolOpInterface>(op) &&
       !SymbolTable::symbolKnownUseEmpty(op, op->getParentOp())))
    return false;
  SmallVector<std::pair<Value, Value>> replacements;
  for (OpResult result : op->getResults()) {
    if (result.use_empty())
      continue;
    Value other = substitute == Substitute::Operand
                      ? findOperandFor(result)
                      : addArgument(op, result.getType());
    if (!other)
      return false;
    replacements.emplace_back(result, other);
  }
  if (substitute == Substitute::Operand && replacements.empty())
    return false;
  for (auto [result, other] : replacements)
    result.replaceAllUsesWith(other);
  op->erase();
  return true;
}

/// One of `values` for each of `types`. Ops list what they pass on last.
static std::optional<SmallVector<Value>> matchByType(TypeRange types,
                                                     ValueRange values) {
  SmallVector<Value> matched;
  for (auto [index, type] : llvm::enumerate(types)) {
    size_t fromEnd = types.size() - index;
    bool isAligned = fromEnd <= values.size() &&
                     values[values.size() - fromEnd].getType() == type;
    ValueRange candidates = isAligned ? values.take_back(fromEnd) : values;
    auto found = llvm::find_if(
        candidates, [&](Value value) { return value.getType() == type; });
    if (found == candidates.end())
      return std::nullopt;
    matched.push_back(*found);
  }
  return matched;
}

bool takeBranch(Operation *op, unsigned index) {
  IRRewriter rewriter(op);
  if (auto branch = dyn_cast<BranchOpInterface>(op);
      branch && op->getNumSuccessors() > std::max(index, 1U)) {
    // Always going back would make a loop that never ends.
    if (DominanceInfo().dominates(op->getSuccessor(index), op->getBlock()))
      return false;
    rewriter.replaceOpWithNewOp<cf::BranchOp>(
        op, op->getSuccessor(index),
        branch.getSuccessorOperands(index).getForwardedOperands());
    return true;
  }
  if (index >= op->getNumRegions() || !op->getRegion(index).hasOneBlock() ||
      !op->getParentOfType<FunctionOpInterface>() ||
      op->hasTrait<OpTrait::IsIsolatedFromAbove>() ||
      !op->getRegion(index).front().mightHaveTerminator())
    return false;
  Block &body = op->getRegion(index).front();
  Operation *exit = &body.back();
  auto arguments = matchByType(body.getArgumentTypes(), op->getOperands());
  if (!arguments || !matchByType(op->getResultTypes(), exit->getOperands()))
    return false;
  rewriter.inlineBlockBefore(&body, op, *arguments);
  rewriter.replaceOp(op,
                     *matchByType(op->getResultTypes(), exit->getOperands()));
  rewriter.eraseOp(exit);
  return true;
}

static bool dropDispatchOperand(stream::AsyncDispatchOp dispatch,
                                unsigned index) {
  OperandRange operands = dispatch.getResourceOperands();
  SmallVector<int64_t> ties;
  for (unsigned result = 0; result < dispatch.getNumResults(); ++result)
    ties.push_back(getListedTie(dispatch.getTiedOperandsAttr(), result));
  if (index >= operands.size() || llvm::is_contained(ties, int64_t{index}))
    return false;
  using stream::isResource;
  if (isResource(operands[index])) {
    unsigned position = llvm::count_if(operands.take_front(index), isResource);
    dispatch.getResourceOperandLengthsMutable().erase(position);
    dispatch.getResourceOperandEndsMutable().erase(position);
    dispatch.getResourceOperandOffsetsMutable().erase(position);
    dispatch.getResourceOperandSizesMutable().erase(position);
  }
  dispatch.getResourceOperandsMutable().erase(index);
  for (int64_t &tie : ties)
    tie -= tie > index;
  dispatch.setTiedOperandsAttr(Builder(dispatch).getIndexArrayAttr(ties));
  return true;
}

bool dropOperand(Operation *op, unsigned index) {
  if (auto dispatch = dyn_cast<stream::AsyncDispatchOp>(op))
    return dropDispatchOperand(dispatch, index);
  if (index >= op->getNumOperands())
    return false;
  if (isa<stream::TimepointJoinOp>(op) && op->getNumOperands() > 1) {
    op->eraseOperand(index);
    return true;
  }
  auto function = dyn_cast<FunctionOpInterface>(op->getParentOp());
  if (!op->hasTrait<OpTrait::ReturnLike>() || !hasFreeSignature(function) ||
      failed(function.eraseResult(index)))
    return false;
  function->removeAttr("tied_operands");
  for (Block &block : function.getFunctionBody())
    if (block.back().getName() == op->getName())
      block.back().eraseOperand(index);
  return true;
}

bool dropUnusedArguments(Operation *op) {
  auto function = dyn_cast<FunctionOpInterface>(op);
  if (!hasFreeSignature(function))
    return false;
  llvm::BitVector unused;
  for (Value argument : function.getArguments())
    unused.push_back(argument.use_empty());
  return unused.any() && succeeded(function.eraseArguments(unused));
}

bool dropAffinities(Operation *root) {
  bool changed = false;
  root->walk([&](Operation *op) {
    for (StringRef name : {"affinity", "source_affinity", "target_affinity",
                           "execution_affinity"})
      if (op->getAttr(name)) {
        op->removeAttr(name);
        changed = true;
      }
  });
  return changed;
}

static void renumberOrders(scf::ForOp loop) {
  constexpr StringLiteral kOrder = "__test_pipelining_op_order__";
  std::multimap<int64_t, Operation *> ordered;
  for (Operation &op : *loop.getBody())
    if (auto order = op.getAttrOfType<IntegerAttr>(kOrder))
      ordered.emplace(order.getValue().trySExtValue().value_or(0), &op);
  for (auto [index, entry] : llvm::enumerate(ordered))
    entry.second->setAttr(
        kOrder, Builder(loop).getI64IntegerAttr(static_cast<int64_t>(index)));
}

void tidy(ModuleOp module) {
  IRRewriter rewriter(module.getContext());
  (void)eraseUnreachableBlocks(rewriter, module->getRegions());
  module.walk([&](Operation *op) {
    if (auto loop = dyn_cast<scf::ForOp>(op))
      renumberOrders(loop);
    if (op->hasTrait<OpTrait::ConstantLike>() && op->use_empty())
      op->erase();
  });
  SmallVector<cf::BranchOp> jumps;
  module.walk([&](cf::BranchOp jump) { jumps.push_back(jump); });
  for (cf::BranchOp jump : jumps)
    if (Block *from = jump->getBlock(), *to = jump.getDest();
        to != from && to->getSinglePredecessor()) {
      SmallVector<Value> arguments = jump.getDestOperands();
      rewriter.eraseOp(jump);
      rewriter.mergeBlocks(to, from, arguments);
    }
}

} // namespace weir::fuzz
