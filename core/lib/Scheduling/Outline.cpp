#include "Scheduling/Outline.h"
#include "Support/ValueMap.h"

namespace weir {

using namespace stream;

using Captures = ValueMap<int64_t, 32>;

/// The capture whose storage each result of `body` is, or kUntied.
static Captures findCaptures(Block &body) {
  Captures captures;
  for (BlockArgument argument : body.getArguments())
    captures[argument] = argument.getArgNumber();
  for (Operation &op : body)
    for (Value result : op.getResults())
      if (OpOperand *tied = getTiedOperand(result))
        captures[result] = captures.lookup_or(tied->get(), kUntied);
  return captures;
}

template <typename RegionOp>
RegionOp outlineWork(OpBuilder &builder, ArrayRef<Operation *> ops,
                     ArrayRef<OpOperand *> inputs, ArrayRef<Value> outputs) {
  auto *body = new Block;
  SmallVector<Value, 16> operands, operandSizes, resultSizes;
  ValueMap<Value, 32> arguments(inputs.size());
  for (OpOperand *input : inputs) {
    Value outer = input->get();
    Value &inner = arguments[outer];
    if (!inner) {
      inner = body->addArgument(outer.getType(), outer.getLoc());
      operands.push_back(outer);
      operandSizes.push_back(getStatedSize(input->getOwner(), outer));
    }
    input->set(inner);
  }
  for (Operation *op : ops)
    op->moveBefore(body, body->end());

  SmallVector<Attribute, 16> ties;
  Attribute untied = builder.getIndexAttr(kUntied);
  SmallVector<Type, 16> types;
  // As in IREE, a wave states no ties: its results are what it yields. The
  // canonicalizer adds them, and must run before IREE's allocation.
  constexpr bool isExecute = std::is_same_v<RegionOp, AsyncExecuteOp>;
  Captures captures;
  if (isExecute)
    captures = findCaptures(*body);
  for (Value output : outputs) {
    int64_t tie = captures.lookup_or(output, kUntied);
    ties.push_back(tie == kUntied ? untied : builder.getIndexAttr(tie));
    types.push_back(output.getType());
    resultSizes.push_back(getStatedSize(output.getDefiningOp(), output));
  }

  // Fusing the locations of all members would make each of them as long as the
  // region, so the region stands where its last op stood.
  Location location = ops.back()->getLoc();
  ArrayAttr tiesAttr = ties.empty() ? nullptr : builder.getArrayAttr(ties);
  RegionOp region;
  if constexpr (isExecute)
    region = RegionOp::create(
        builder, location, types, builder.getType<TimepointType>(), operands,
        operandSizes, resultSizes, Value(), tiesAttr, Attribute());
  else
    region = RegionOp::create(builder, location, types, operands, operandSizes,
                              resultSizes, tiesAttr, Attribute());
  region.getRegion().push_back(body);
  for (auto [output, result] : llvm::zip(outputs, region->getResults()))
    Value(output).replaceUsesWithIf(result, [&](OpOperand &use) {
      return use.getOwner()->getBlock() != body;
    });
  OpBuilder inside = OpBuilder::atBlockEnd(body);
  YieldOp::create(inside, location, outputs, resultSizes);
  return region;
}

template AsyncExecuteOp outlineWork(OpBuilder &, ArrayRef<Operation *>,
                                    ArrayRef<OpOperand *>, ArrayRef<Value>);
template AsyncConcurrentOp outlineWork(OpBuilder &, ArrayRef<Operation *>,
                                       ArrayRef<OpOperand *>, ArrayRef<Value>);

} // namespace weir
