// The steps of a source program that make regions, blocks, calls and globals.

#include "Functions/StartUp.h"
#include "Generate/SourceBuilder.h"

#include "mlir/AsmParser/AsmParser.h"
#include "llvm/Support/SaveAndRestore.h"

namespace weir::fuzz {

static constexpr unsigned kMaxStepsInBody = 4;

SourceBuilder::Values SourceBuilder::pickCarried() {
  // Without a result, a region can still store to a global.
  Values carried(has(kGlobals) ? step.below(3) : 1 + step.below(5) / 2);
  for (Value &value : carried)
    value = pickTensor();
  return carried;
}

Value SourceBuilder::pickTripCount() {
  return step.oneIn(4) ? getIndex(1 + step.below(kIndexLimit - 1))
                       : get(builder.getIndexType());
}

SourceBuilder::Values
SourceBuilder::fillBlock(Block *block, ValueRange arguments, TypeRange types) {
  llvm::SaveAndRestore outer(pool);
  llvm::SaveAndRestore deeper(depth, depth + 1);
  builder.setInsertionPointToEnd(block);
  llvm::append_range(pool, arguments);
  size_t first = pool.size();
  addSteps((2 + step.below(kMaxStepsInBody * 3)) / 3);
  // Mostly, the work of the block is for its results.
  Values results;
  for (Type type : types) {
    auto made = llvm::reverse(ArrayRef(pool).drop_front(first));
    auto unused = llvm::find_if(made, [&](Value value) {
      return value.getType() == type && value.use_empty() &&
             !llvm::is_contained(results, value);
    });
    results.push_back(unused == made.end() || step.oneIn(5) ? get(type)
                                                            : *unused);
  }
  return results;
}

void SourceBuilder::addFor() {
  Value count = pickTripCount();
  Values initial = pickCarried();
  Value zero = getIndex(0), one = getIndex(1);
  auto loop =
      scf::ForOp::create(builder, zero, count, one, initial,
                         [](OpBuilder &, Location, Value, ValueRange) {});
  Block *body = loop.getBody();
  scf::YieldOp::create(
      builder, fillBlock(body, body->getArguments(), loop.getResultTypes()));
  builder.setInsertionPointAfter(loop);
  llvm::append_range(pool, loop.getResults());
}

/// Its first value counts the trips. Its work may come before its test.
void SourceBuilder::addWhile() {
  Value count = pickTripCount();
  Values initial = pickCarried();
  initial.insert(initial.begin(), getIndex(0));
  TypeRange all = ValueRange(initial).getTypes(), types = all.drop_front();
  auto loop = scf::WhileOp::create(builder, all, initial, nullptr, nullptr);

  Block *before = loop.getBeforeBody(), *after = loop.getAfterBody();
  builder.setInsertionPointToEnd(before);
  Values passed(before->getArguments().drop_front());
  if (step.oneIn(3))
    passed = fillBlock(before, before->getArguments(), types);
  passed.insert(passed.begin(), before->getArgument(0));
  scf::ConditionOp::create(builder,
                           arith::CmpIOp::create(builder,
                                                 arith::CmpIPredicate::ult,
                                                 passed[0], count),
                           passed);

  Values next = fillBlock(after, after->getArguments(), types);
  next.insert(next.begin(), arith::AddIOp::create(
                                builder, after->getArgument(0), getIndex(1)));
  scf::YieldOp::create(builder, next);
  builder.setInsertionPointAfter(loop);
  llvm::append_range(pool, loop.getResults());
}

void SourceBuilder::fillArms(Operation *op, MutableArrayRef<Region> arms) {
  for (Region &arm : arms)
    scf::YieldOp::create(
        builder, fillBlock(&arm.emplaceBlock(), {}, op->getResultTypes()));
  builder.setInsertionPointAfter(op);
  llvm::append_range(pool, op->getResults());
}

void SourceBuilder::addIf() {
  Value condition = pickCondition();
  Values like = pickCarried();
  auto branch =
      scf::IfOp::create(builder, ValueRange(like).getTypes(), condition,
                        /*addThenBlock=*/false, /*addElseBlock=*/false);
  fillArms(branch, branch->getRegions());
}

void SourceBuilder::addSwitch() {
  Value choice = get(builder.getIndexType());
  Values like = pickCarried();
  auto branch = scf::IndexSwitchOp::create(builder, ValueRange(like).getTypes(),
                                           choice, ArrayRef<int64_t>{1, 2}, 2);
  fillArms(branch, branch->getRegions());
}

Block *SourceBuilder::addBlock(TypeRange arguments) {
  Block &block = builder.getBlock()->getParent()->emplaceBlock();
  for (Type type : arguments)
    block.addArgument(type, builder.getLoc());
  return &block;
}

static bool mayHaveBlocks(Block *block) {
  return isa<FunctionOpInterface>(block->getParentOp());
}

void SourceBuilder::addDiamond() {
  if (!mayHaveBlocks(builder.getBlock()))
    return addIf();
  Value condition = pickCondition();
  Values like = pickCarried();
  TypeRange types = ValueRange(like).getTypes();
  Block *first = addBlock({}), *second = addBlock({}), *merge = addBlock(types);
  cf::CondBranchOp::create(builder, condition, first, second);
  for (Block *arm : {first, second})
    cf::BranchOp::create(builder, merge, fillBlock(arm, {}, types));
  builder.setInsertionPointToEnd(merge);
  llvm::append_range(pool, merge->getArguments());
}

void SourceBuilder::addBlockLoop() {
  if (!mayHaveBlocks(builder.getBlock()))
    return addFor();
  Value count = pickTripCount();
  Values initial = pickCarried();
  initial.insert(initial.begin(), getIndex(0));
  TypeRange all = ValueRange(initial).getTypes();
  Block *head = addBlock(all), *body = addBlock({}), *exit = addBlock({});
  cf::BranchOp::create(builder, head, initial);
  builder.setInsertionPointToEnd(head);
  Value trip = head->getArgument(0);
  cf::CondBranchOp::create(
      builder,
      arith::CmpIOp::create(builder, arith::CmpIPredicate::ult, trip, count),
      body, exit);
  llvm::append_range(pool, head->getArguments());
  Values next = fillBlock(body, {}, all.drop_front());
  next.insert(next.begin(), arith::AddIOp::create(builder, trip, getIndex(1)));
  cf::BranchOp::create(builder, head, next);
  builder.setInsertionPointToEnd(exit);
}

void SourceBuilder::addCall() {
  if (callees.empty() || step.oneIn(3)) {
    SmallVector<Type> arguments(1 + step.below(2));
    for (Type &type : arguments)
      type = pickTensor().getType();
    arguments.push_back(builder.getIndexType());
    llvm::SaveAndRestore deeper(depth, depth + 1);
    bool isInlined = step.oneIn(3);
    util::FuncOp callee =
        addFunction("callee" + Twine(symbolCount++), arguments,
                    1 + step.below(kMaxStepsInBody), /*isPublic=*/false);
    if (!isInlined)
      callee.setInliningPolicyAttr(
          parseAttribute("#util.inline.never", builder.getContext()));
    callees.push_back(callee);
  }
  util::FuncOp callee = step.pick(llvm::to_vector(llvm::reverse(callees)));
  llvm::append_range(
      pool, util::CallOp::create(
                builder, callee.getResultTypes(), callee.getSymName(),
                get(callee.getArgumentTypes()), nullptr, nullptr, nullptr)
                .getResults());
}

/// Some get their value from an initializer, as one of a dynamic shape must.
util::GlobalOp SourceBuilder::addGlobal(Type type, bool isMutable) {
  OpBuilder::InsertionGuard guard(builder);
  builder.setInsertionPointToStart(module->getBody());
  auto tensor = dyn_cast<RankedTensorType>(type);
  bool isComputed = tensor && (!tensor.hasStaticShape() || step.oneIn(5));
  auto global = util::GlobalOp::create(
      builder, builder.getStringAttr("private"),
      formatv("{0}{1}", isMutable ? "state" : "weight", symbolCount++).str(),
      type, isMutable, isComputed ? nullptr : makeNumbers(type), nullptr);
  if (!isComputed)
    return global;
  builder.setInsertionPoint(addInitializer(builder, builder.getLoc()));
  llvm::SaveAndRestore outer(pool, {});
  Value value = get(type);
  util::GlobalStoreOp::create(builder, combine(value, value),
                              global.getSymName());
  return global;
}

util::GlobalOp SourceBuilder::pickState() {
  if (states.empty() || step.oneIn(5))
    states.push_back(addGlobal(step.oneIn(6) ? builder.getIndexType()
                                             : pickTensor().getType(),
                               /*isMutable=*/true));
  return step.pick(llvm::to_vector(llvm::reverse(states)));
}

void SourceBuilder::addGlobalLoad() {
  util::GlobalOp global = pickState();
  keep(util::GlobalLoadOp::create(builder, global.getType(),
                                  global.getSymName()));
}

void SourceBuilder::addGlobalStore() {
  util::GlobalOp global = pickState();
  util::GlobalStoreOp::create(builder, get(global.getType()),
                              global.getSymName());
}

void SourceBuilder::addWeight() {
  util::GlobalOp global =
      addGlobal(getType(step.oneIn(3) ? 2 : rows, elementTypes[0]),
                /*isMutable=*/false);
  keep(util::GlobalLoadOp::create(builder, global.getType(),
                                  global.getSymName()));
}

} // namespace weir::fuzz
