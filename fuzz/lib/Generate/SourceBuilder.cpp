#include "Generate/SourceBuilder.h"

#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "llvm/Support/SaveAndRestore.h"
#include "llvm/Support/xxhash.h"

namespace weir::fuzz {

SourceBuilder::SourceBuilder(MLIRContext &context, ArrayRef<uint8_t> bytes)
    : records(bytes), step(records.take(2 * kRecordSize)),
      seed(llvm::xxh3_64bits(bytes.take_front(2 * kRecordSize))),
      module(ModuleOp::create(UnknownLoc::get(&context))),
      builder(UnknownLoc::get(&context), &context) {
  // With few features to a program, the steps of each meet more often.
  for (unsigned feature = kAlways + 1; feature < kFeatureCount; ++feature)
    features[feature] = step.oneIn(feature == kUpdates || feature == kLoops ? 2
                                   : feature >= kScalarResults ? 7
                                                               : 3);
  features[kAlways] = true;
  features[kWeights] = has(kWeights) || has(kParameters);
  rows = step.pick(std::array{4, 4, 6, 8});
  elementTypes.fill(builder.getI32Type());
  if (has(kTypes))
    for (Type &type : elementTypes)
      type = step.pick(std::array<Type, 5>{
          builder.getF32Type(), builder.getI8Type(), builder.getI16Type(),
          builder.getI64Type(), builder.getI32Type()});
}

RankedTensorType SourceBuilder::getType(int64_t count, Type element) const {
  return has(kMatrices) ? RankedTensorType::get({count, 2}, element)
                        : RankedTensorType::get({count}, element);
}

Value SourceBuilder::keep(Value value) {
  pool.push_back(value);
  return value;
}

Value SourceBuilder::pick(function_ref<bool(Type)> suits) {
  auto suitable = llvm::filter_to_vector(
      llvm::reverse(pool), [&](Value value) { return suits(value.getType()); });
  if (suitable.empty())
    return {};
  unsigned choice = step.below(256);
  return suitable[choice % 3 ? choice / 3 % suitable.size() : 0];
}

Value SourceBuilder::pickTensor() {
  return pick(llvm::IsaPred<RankedTensorType>);
}

TypedAttr SourceBuilder::makeNumbers(Type type) {
  auto tensor = dyn_cast<RankedTensorType>(type);
  Type element = getElementTypeOrSelf(type);
  unsigned first = step.below(type.isIndex() ? kIndexLimit : 64);
  SmallVector<Attribute> numbers;
  for (int64_t index :
       llvm::seq<int64_t>(tensor && first % 2 ? tensor.getNumElements() : 1)) {
    int64_t number = (first + 3 * index) % 100;
    numbers.push_back(isa<FloatType>(element)
                          ? Attribute(builder.getFloatAttr(
                                element, static_cast<double>(number)))
                          : builder.getIntegerAttr(element, number));
  }
  return tensor ? DenseElementsAttr::get(tensor, numbers)
                : cast<TypedAttr>(numbers.front());
}

Value SourceBuilder::get(Type type) {
  if (Value known = pick([&](Type other) { return other == type; }))
    return known;
  auto tensor = dyn_cast<RankedTensorType>(type);
  if (!tensor || tensor.hasStaticShape())
    return arith::ConstantOp::create(builder, makeNumbers(type));
  SmallVector<int64_t> shape(tensor.getShape());
  shape.front() = rows;
  return tensor::CastOp::create(builder, type, get(tensor.clone(shape)));
}

SourceBuilder::Values SourceBuilder::get(TypeRange types) {
  return llvm::map_to_vector<4>(types, [&](Type type) { return get(type); });
}

Value SourceBuilder::getIndex(int64_t constant) {
  return arith::ConstantIndexOp::create(builder, constant);
}

OpFoldResult SourceBuilder::pickPosition(int64_t limit) {
  unsigned choice = step.below(256);
  // In a region, most positions move from trip to trip.
  if (limit == 1 || choice % (depth ? 4 : 2) == 0)
    return builder.getIndexAttr(choice / 4 % limit);
  Value index = get(builder.getIndexType());
  return limit >= kIndexLimit
             ? index
             : arith::RemUIOp::create(builder, index, getIndex(limit));
}

Value SourceBuilder::pickCondition() {
  unsigned choice = step.below(256);
  return arith::CmpIOp::create(
      builder,
      choice % 2 ? arith::CmpIPredicate::ult : arith::CmpIPredicate::eq,
      get(builder.getIndexType()), getIndex(1 + choice / 2 % 2));
}

Value SourceBuilder::addFlowOp(StringRef name, Value operand, Value like,
                               ArrayRef<NamedAttribute> attributes) {
  Values operands = {operand};
  if (auto count = dyn_cast<Value>(getRows(like)))
    operands.push_back(count);
  return builder
      .OpBuilder::create(builder.getLoc(), builder.getStringAttr(name),
                         operands, like.getType(), attributes)
      ->getResult(0);
}

void SourceBuilder::addSteps(unsigned count) {
  struct Step {
    void (SourceBuilder::*add)();
    Feature feature;
    unsigned weight;
    bool nests = false;
  };
  constexpr unsigned kMaxDepth = 3;
  using B = SourceBuilder;
  static constexpr Step kSteps[] = {
      {&B::addArithmetic, kAlways, 4},
      {&B::addConstant, kFills, 1},
      {&B::addFill, kFills, 3},
      {&B::addAccumulation, kAccumulators, 3},
      {&B::addUpdate, kAlways, 1},
      {&B::addUpdate, kUpdates, 5},
      {&B::addColumnUpdate, kMatrices, 1},
      {&B::addSlice, kSlices, 3},
      {&B::addElementRead, kElements, 2},
      {&B::addElementWrite, kElements, 2},
      {&B::addConversion, kTypes, 1},
      {&B::addReshape, kReshapes, 2},
      {&B::addConcatenation, kReshapes, 1},
      {&B::addSelect, kSelects, 2},
      {&B::addBarrier, kBarriers, 3},
      {&B::addTransfer, kDevices, 4},
      {&B::addGlobalLoad, kGlobals, 3},
      {&B::addGlobalStore, kGlobals, 3},
      {&B::addWeight, kWeights, 2},
      {&B::addFor, kLoops, 3, true},
      {&B::addWhile, kWhiles, 2, true},
      {&B::addIf, kBranches, 3, true},
      {&B::addSwitch, kSwitches, 1, true},
      {&B::addDiamond, kBlocks, 1, true},
      {&B::addBlockLoop, kBlocks, 1, true},
      {&B::addCall, kCalls, 3, true},
  };
  SmallVector<const Step *> options;
  for (const Step &one : kSteps)
    if (has(one.feature) && (!one.nests || depth < kMaxDepth))
      options.append(one.weight, &one);
  llvm::SaveAndRestore outer(step);
  for (; count && !records.isEmpty(); --count) {
    step = records.take(kRecordSize);
    (this->*step.pick(options)->add)();
  }
}

/// What nothing else uses, and old values that an update must have left alone.
SourceBuilder::Values SourceBuilder::pickResults(bool isPublic) {
  Values results;
  for (Value value : llvm::reverse(pool))
    if (value.use_empty() && value.getDefiningOp() &&
        isa<TensorType>(value.getType()) && results.size() < (isPublic ? 4 : 2))
      results.push_back(value);
  for (unsigned more = step.below(3) + results.empty(); more--;)
    results.push_back(pickTensor());
  if (has(kScalarResults))
    results.push_back(get(builder.getI32Type()));
  return results;
}

util::FuncOp SourceBuilder::addFunction(const Twine &name, TypeRange arguments,
                                        unsigned steps, bool isPublic) {
  OpBuilder::InsertionGuard guard(builder);
  builder.setInsertionPointToEnd(module->getBody());
  auto function = util::FuncOp::create(
      builder, name.str(), builder.getFunctionType(arguments, {}), nullptr,
      builder.getStringAttr(isPublic ? "public" : "private"), nullptr, nullptr,
      nullptr);
  Block *entry = function.addEntryBlock();
  builder.setInsertionPointToEnd(entry);
  llvm::SaveAndRestore outer(
      pool, std::vector<Value>(entry->args_begin(), entry->args_end()));
  addSteps(steps);
  Values results = pickResults(isPublic);
  util::ReturnOp::create(builder, results);
  function.setFunctionType(
      builder.getFunctionType(arguments, ValueRange(results).getTypes()));
  // Callees, and the globals that they use, come before their callers.
  function->moveBefore(module->getBody(), module->getBody()->end());
  return function;
}

Words SourceBuilder::getFlags() const {
  Words flags = {"--iree-hal-target-device=local"};
  if (has(kDevices))
    flags = {"--iree-hal-target-device=device0=local[0]",
             "--iree-hal-target-device=device1=local[1]"};
  flags.push_back(formatv("--iree-hal-local-target-device-backends={0}",
                          has(kNativeCode) ? "llvm-cpu" : "vmvx"));
  if (has(kNativeCode))
    flags.emplace_back("--iree-llvmcpu-target-cpu=generic");
  if (has(kFences))
    flags.emplace_back("--iree-execution-model=async-external");
  if (has(kParameters) && llvm::any_of(module.get().getOps<util::GlobalOp>(),
                                       [](util::GlobalOp global) {
                                         return !global.getIsMutable();
                                       }))
    llvm::append_values(flags, "--iree-parameter-export=model=weights.irpa",
                        "--iree-parameter-export-minimum-size=0");
  return flags;
}

/// Each constant is made once, at the start of its function.
static void gatherConstants(ModuleOp module) {
  for (auto function : module.getOps<FunctionOpInterface>()) {
    DenseMap<Attribute, Value> known;
    Block &entry = function.front();
    function.walk([&](arith::ConstantOp constant) {
      auto [first, isNew] = known.try_emplace(constant.getValue(), constant);
      if (isNew)
        return constant->moveBefore(&entry, entry.begin());
      constant.replaceAllUsesWith(first->second);
      constant.erase();
    });
  }
}

std::string SourceBuilder::build() {
  Type whole = getType(rows, elementTypes[0]);
  SmallVector<Type> arguments = {whole, getType(2, elementTypes[0])};
  if (step.oneIn(2))
    arguments.push_back(getType(rows, elementTypes[1]));
  if (has(kDynamic))
    arguments.push_back(getType(ShapedType::kDynamic, elementTypes[0]));
  if (has(kFills) || has(kElements))
    arguments.push_back(builder.getI32Type());
  arguments.append(1 + step.below(2), builder.getIndexType());
  util::FuncOp entry = addFunction("main", arguments, UINT_MAX, true);
  gatherConstants(*module);

  SourceCase source{.flags = getFlags(), .program = printSource(*module)};
  [[maybe_unused]] Evaluation evaluation = source.setCalls(
      *module, *inventCalls(entry, states.empty() ? 1 : 3, seed));
  assert(evaluation.outcome == Evaluation::Done && "a program is undefined");
  return source.toText();
}

std::string generateSource(ArrayRef<uint8_t> bytes) {
  std::shared_ptr<MLIRContext> context = shareSourceContext();
  return SourceBuilder(*context, bytes).build();
}

} // namespace weir::fuzz
