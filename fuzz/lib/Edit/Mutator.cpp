#include "Edit/Mutator.h"
#include "Compiler/Compiler.h"
#include "Dialect/Common/Interfaces.h"
#include "Dialect/Stream/AsyncOps.h"
#include "Edit/Edits.h"
#include "Generate/Choices.h"

#include "mlir/IR/Verifier.h"
#include "mlir/Transforms/RegionUtils.h"

namespace weir::fuzz {

/// Ops that mean the same wherever they stand. Waits, fences and the inside of
/// an execute region are left alone: a change there makes a faulty program.
static bool isFree(Operation *op) {
  if (!isCounted(op) || op->getParentOfType<stream::AsyncExecuteOp>())
    return false;
  auto isPlain = [](Type type) {
    return type.isIntOrIndexOrFloat() ||
           isa<stream::ResourceType, MemRefType>(type);
  };
  return !op->walk([&](Operation *nested) {
              return llvm::all_of(nested->getOperandTypes(), isPlain) &&
                             llvm::all_of(nested->getResultTypes(), isPlain)
                         ? WalkResult::advance()
                         : WalkResult::interrupt();
            }).wasInterrupted();
}

/// A value before `op` that can take the place of `old`. Null if there is none.
static Value pickEarlier(Value old, Operation *op, Choices &choices) {
  SmallVector<Value> found;
  auto consider = [&](ValueRange values) {
    for (Value value : values)
      if (value != old && isInterchangeable(value, old))
        found.push_back(value);
  };
  for (; !op->hasTrait<OpTrait::IsIsolatedFromAbove>();
       op = op->getParentOp()) {
    for (Operation *earlier = op->getPrevNode(); earlier;
         earlier = earlier->getPrevNode())
      if (isFree(earlier) || isa<arith::ConstantOp>(earlier))
        consider(earlier->getResults());
    consider(op->getBlock()->getArguments());
  }
  return found.empty() ? Value() : choices.pick(found);
}

static bool rewire(Operation *op, Choices &choices) {
  if (!op->getNumOperands())
    return false;
  OpOperand &use = op->getOpOperand(choices.below(op->getNumOperands()));
  // An index is a size or a range, which must stay true.
  Value other = use.get().getType().isIndex()
                    ? Value()
                    : pickEarlier(use.get(), op, choices);
  if (other)
    use.set(other);
  return bool(other);
}

/// Has a later op use a result of `op`, so that it is not dead.
static bool giveUser(Operation *op, Choices &choices) {
  for (Operation *later = op->getNextNode(); later && op->getNumResults();
       later = later->getNextNode())
    for (OpOperand &use : later->getOpOperands())
      if (!use.get().getType().isIndex() &&
          isInterchangeable(use.get(), op->getResult(0)) && choices.oneIn(2)) {
        use.set(op->getResult(0));
        return true;
      }
  return true;
}

static bool repeat(Operation *op, Choices &choices) {
  return giveUser(OpBuilder(op).clone(*op), choices);
}

static bool moveUp(Operation *op, Choices &) {
  if (op->getPrevNode() && isFree(op->getPrevNode()))
    op->moveBefore(op->getPrevNode());
  return true;
}

static bool changeDevice(Operation *op, Choices &choices) {
  SetVector<Attribute> devices;
  op->getParentOfType<ModuleOp>().walk(
      [&](AffinityOpInterface other) { devices.insert(other.getPlacement()); });
  auto placed = dyn_cast<AffinityOpInterface>(op);
  if (placed)
    placed.setPlacement(choices.pick(devices));
  return bool(placed);
}

/// Puts `op` in a branch, whose other side gives earlier values.
static bool wrapInBranch(Operation *op, Choices &choices) {
  SmallVector<Value> others;
  for (Value result : op->getResults())
    if (!others.emplace_back(result.getType().isIndex()
                                 ? Value()
                                 : pickEarlier(result, op, choices)))
      return false;
  OpBuilder builder(op);
  Value condition = addArgument(op, builder.getI1Type());
  if (!condition || others.empty())
    return false;
  auto branch = scf::IfOp::create(builder, op->getLoc(), op->getResultTypes(),
                                  condition, /*withElseRegion=*/true);
  op->replaceAllUsesWith(branch);
  op->moveBefore(branch.thenBlock(), branch.thenBlock()->end());
  for (auto [block, values] :
       {std::pair<Block *, ValueRange>{branch.thenBlock(), op->getResults()},
        {branch.elseBlock(), others}}) {
    builder.setInsertionPointToEnd(block);
    scf::YieldOp::create(builder, op->getLoc(), values);
  }
  return true;
}

static bool simplify(Operation *op, Choices &choices) {
  return op->getNumRegions() ? takeBranch(op, choices.below(2))
                             : removeOp(op, Substitute::Operand);
}

/// Copies `gift` from another program to just before `op`.
static bool graft(Operation *gift, Operation *op, Choices &choices) {
  SetVector<Value> inputs(gift->operand_begin(), gift->operand_end());
  getUsedValuesDefinedAbove(gift->getRegions(), inputs);
  OpBuilder builder(op);
  IRMapping mapping;
  for (Value input : inputs) {
    Value local = matchPattern(input, m_Constant())
                      ? builder.clone(*input.getDefiningOp())->getResult(0)
                  : input.getType().isIndex() ? Value()
                                              : pickEarlier(input, op, choices);
    if (!local && !(local = addArgument(op, input.getType())))
      return false;
    mapping.map(input, local);
  }
  // Its symbols might mean something else here.
  bool namesSymbols =
      gift->walk([](Operation *nested) {
            return isa<SymbolUserOpInterface, CallOpInterface>(nested) ||
                           nested->getName().getDialectNamespace() == "util"
                       ? WalkResult::interrupt()
                       : WalkResult::advance();
          })
          .wasInterrupted();
  if (namesSymbols)
    return false;
  Operation *copy = builder.clone(*gift, mapping);
  dropAffinities(copy);
  return giveUser(copy, choices);
}

std::optional<std::string> mutate(ModuleOp program, ModuleOp donor,
                                  uint64_t seed) {
  constexpr unsigned kTries = 16;
  static constexpr std::array kMutations = {
      rewire, rewire, repeat, moveUp, changeDevice, wrapInBranch, simplify};
  FirstError ignored(*program.getContext());
  std::mt19937_64 random(seed);
  auto pickFree = [&](ModuleOp module) {
    SmallVector<Operation *> ops =
        llvm::filter_to_vector(listOps(module), isFree);
    return ops.empty() ? nullptr : ops[random() % ops.size()];
  };
  std::string original = print(program);
  for (unsigned tries = 0; tries < kTries; ++tries) {
    OwningOpRef<ModuleOp> copy = program.clone();
    Bytes bytes = makeBytes(random(), 32);
    Choices choices(bytes);
    Operation *op = pickFree(*copy), *gift = donor ? pickFree(donor) : nullptr;
    if (!op ||
        !(gift ? graft(gift, op, choices)
               : choices.pick(kMutations)(op, choices)) ||
        failed(mlir::verify(*copy)))
      continue;
    if (std::string text = print(*copy); text != original)
      return text;
  }
  return std::nullopt;
}

} // namespace weir::fuzz
