// Control flow, calls and globals.

#include "Reference/Evaluator.h"

#include "llvm/Support/SaveAndRestore.h"

namespace weir::fuzz {
namespace reference {

Attribute findAttribute(Operation *op, StringRef name) {
  if (Attribute attribute = op->getAttr(name))
    return attribute;
  auto properties =
      op->isRegistered()
          ? nullptr
          : dyn_cast_if_present<DictionaryAttr>(op->getPropertiesAsAttribute());
  return properties ? properties.get(name) : nullptr;
}

ValueRange getSegment(Operation *op, int index) {
  auto attribute = getAttribute<DenseI32ArrayAttr>(op, "operandSegmentSizes");
  ArrayRef<int32_t> sizes = attribute ? attribute : ArrayRef<int32_t>();
  size_t at = index < 0 ? sizes.size() + index : index;
  if (at >= sizes.size())
    return {};
  return op->getOperands().slice(llvm::sum_of(sizes.take_front(at)), sizes[at]);
}

void Evaluator::fail(const Twine &problem, Evaluation::Outcome outcome) {
  if (!hasFailed())
    evaluation = {outcome, problem.str()};
}

Data Evaluator::get(ValueRange range) const {
  return llvm::map_to_vector<2>(range, [&](Value value) { return get(value); });
}

int64_t Evaluator::getInteger(Value value) {
  Tensor scalar = getTensor(value);
  if (!scalar.isScalar || !scalar.isWritten()) {
    fail("a number that nothing has written is used");
    return 0;
  }
  return llvm::SignExtend64(*scalar.elements[0],
                            getBitWidth(scalar.elementType));
}

Shape Evaluator::getIntegers(ValueRange range) {
  return llvm::map_to_vector<2>(range,
                                [&](Value value) { return getInteger(value); });
}

void Evaluator::set(ValueRange range, const Data &data) {
  for (auto [value, datum] : llvm::zip(range, data))
    set(value, datum);
}

void Evaluator::setInteger(Value value, int64_t number) {
  set(value, {Tensor::makeScalar(value.getType(),
                                 number & llvm::maskTrailingOnes<uint64_t>(
                                              getBitWidth(value.getType())))});
}

void passOn(Evaluator &evaluator, Operation *op) {
  evaluator.set(op->getResult(0), evaluator.get(op->getOperand(0)));
}

void ignore(Evaluator &, Operation *) {}

static void runFor(Evaluator &evaluator, Operation *op) {
  auto loop = cast<scf::ForOp>(op);
  Data carried = evaluator.get(loop.getInitArgs());
  int64_t end = evaluator.getInteger(loop.getUpperBound()),
          stride = evaluator.getInteger(loop.getStep());
  if (stride <= 0 || loop.getUnsignedCmp())
    return evaluator.giveUp("a loop is unsigned, or has no positive step");
  for (int64_t index = evaluator.getInteger(loop.getLowerBound());
       index < end && !evaluator.hasFailed();) {
    evaluator.setInteger(loop.getInductionVar(), index);
    carried.insert(carried.begin(), evaluator.get(loop.getInductionVar()));
    carried = evaluator.run(loop.getRegion(), carried);
    if (llvm::AddOverflow(index, stride, index))
      break;
  }
  evaluator.set(loop.getResults(), carried);
}

static void runWhile(Evaluator &evaluator, Operation *op) {
  auto loop = cast<scf::WhileOp>(op);
  Data carried = evaluator.get(loop.getInits());
  while (true) {
    carried = evaluator.run(loop.getBefore(), carried);
    if (evaluator.hasFailed())
      return;
    carried.erase(carried.begin());
    if (!evaluator.getInteger(loop.getConditionOp().getCondition()))
      return evaluator.set(loop.getResults(), carried);
    carried = evaluator.run(loop.getAfter(), carried);
  }
}

static void runIf(Evaluator &evaluator, Operation *op) {
  Region &arm = op->getRegion(evaluator.getInteger(op->getOperand(0)) ? 0 : 1);
  evaluator.set(op->getResults(), evaluator.run(arm, {}));
}

static void runSwitch(Evaluator &evaluator, Operation *op) {
  auto choice = cast<scf::IndexSwitchOp>(op);
  ArrayRef<int64_t> cases = choice.getCases();
  size_t at =
      llvm::find(cases, evaluator.getInteger(choice.getArg())) - cases.begin();
  Region &arm = at == cases.size() ? choice.getDefaultRegion()
                                   : choice.getCaseRegions()[at];
  evaluator.set(op->getResults(), evaluator.run(arm, {}));
}

static void runCall(Evaluator &evaluator, Operation *op) {
  evaluator.set(op->getResults(),
                evaluator.call(evaluator.findSymbol(
                                   getAttribute<SymbolRefAttr>(op, "callee")),
                               evaluator.get(op->getOperands())));
}

static StringRef getGlobalName(Operation *op) {
  return getAttribute<FlatSymbolRefAttr>(op, "global").getValue();
}

static void loadGlobal(Evaluator &evaluator, Operation *op) {
  auto stored = evaluator.globals.find(getGlobalName(op));
  if (stored != evaluator.globals.end())
    return evaluator.set(op->getResult(0), stored->second);
  Attribute initial = findAttribute(
      evaluator.findSymbol(getAttribute<SymbolRefAttr>(op, "global")),
      "initial_value");
  Type type = op->getResult(0).getType();
  if (std::optional<Tensor> tensor = getTensor(initial))
    evaluator.set(op->getResult(0), {*tensor});
  else if (initial && isa<TensorType>(type))
    evaluator.giveUp("a global holds a parameter or a resource");
  else if (isa<TensorType>(type) || getBitWidth(type))
    evaluator.fail("a global is read before it has a value");
}

static void passAllOn(Evaluator &evaluator, Operation *op) {
  evaluator.set(op->getResults(), evaluator.get(op->getOperands()));
}

static const Rules &getRules() {
  static const Rules all = [] {
    Rules rules = {
        {"scf.for", runFor},
        {"scf.while", runWhile},
        {"scf.if", runIf},
        {"scf.index_switch", runSwitch},
        {"util.call", runCall},
        {"func.call", runCall},
        {"util.global.load", loadGlobal},
        {"util.global.store",
         [](Evaluator &evaluator, Operation *op) {
           evaluator.globals[getGlobalName(op)] =
               evaluator.get(op->getOperand(0));
         }},
        {"util.optimization_barrier", passAllOn},
        {"util.assume.int", passAllOn},
        {"hal.tensor.barrier", passAllOn},
        {"stream.timepoint.await", passAllOn},
    };
    addScalarRules(rules);
    addTensorRules(rules);
    addKernelRules(rules);
    addStreamRules(rules);
    return rules;
  }();
  return all;
}

void Evaluator::step(Operation *op) {
  StringRef name = op->getName().getStringRef();
  auto rule = getRules().find(name);
  if (rule == getRules().end())
    giveUp("the evaluator lacks " + name);
  else
    rule->second(*this, op);
}

/// The successor that a terminator takes.
static unsigned chooseSuccessor(Evaluator &evaluator, Operation *op) {
  if (auto choice = dyn_cast<cf::SwitchOp>(op);
      choice && choice.getCaseValues())
    for (auto [index, value] :
         llvm::enumerate(choice.getCaseValues()->getValues<APInt>()))
      if (value.getSExtValue() == evaluator.getInteger(choice.getFlag()))
        return index + 1;
  return isa<cf::CondBranchOp>(op) && !evaluator.getInteger(op->getOperand(0));
}

Data Evaluator::run(Region &region, Data arguments) {
  constexpr unsigned kMaxSteps = 500'000;
  for (Block *block = region.empty() ? nullptr : &region.front(); block;) {
    if ((steps += block->getOperations().size()) > kMaxSteps)
      fail("it does not end");
    set(block->getArguments(), arguments);
    for (Operation &op : llvm::drop_end(*block))
      if (!hasFailed())
        step(&op);
    if (hasFailed())
      break;
    auto branch = dyn_cast<BranchOpInterface>(block->back());
    if (!branch)
      return get(block->back().getOperands());
    unsigned taken = chooseSuccessor(*this, branch);
    arguments = get(branch.getSuccessorOperands(taken).getForwardedOperands());
    block = branch->getSuccessor(taken);
  }
  return {};
}

Data Evaluator::call(Operation *function, Data arguments) {
  constexpr unsigned kMaxDepth = 64;
  if (!function || function->getRegion(0).empty() || depth == kMaxDepth) {
    giveUp("a callee has no body, or calls nest deeply");
    return {};
  }
  llvm::SaveAndRestore deeper(depth, depth + 1);
  llvm::SaveAndRestore frame(values, DenseMap<Value, Datum>());
  return run(function->getRegion(0), std::move(arguments));
}

} // namespace reference

FunctionOpInterface findEntry(ModuleOp module) {
  for (auto function : module.getOps<FunctionOpInterface>())
    if (function->hasAttr(SymbolTable::getSymbolAttrName()) &&
        function.isPublic() && !function.isExternal())
      return function;
  return nullptr;
}

Evaluation evaluate(ModuleOp module, ArrayRef<Tensors> inputs) {
  using namespace reference;
  Evaluator evaluator(module);
  for (Operation &op : *module.getBody())
    if (op.getName().getStringRef() == "util.initializer")
      evaluator.call(&op, {});
  FunctionOpInterface entry = findEntry(module);
  // A later call may harm the results of an earlier one, so all are read last.
  SmallVector<Data> returned;
  for (const Tensors &call : inputs) {
    Data arguments;
    for (auto [input, type] :
         llvm::zip(call, entry ? entry.getArgumentTypes() : ArrayRef<Type>()))
      arguments.push_back(input.isScalar || isa<TensorType>(type)
                              ? Datum{input}
                              : evaluator.materialise(input));
    returned.push_back(evaluator.call(entry, arguments));
  }
  std::vector<Tensors> results(returned.size());
  for (auto [data, tensors] : llvm::zip_equal(returned, results))
    for (const Datum &datum : data) {
      tensors.push_back(datum.memory ? evaluator.load(datum) : datum.tensor);
      if (!tensors.back().elementType)
        evaluator.giveUp("a result holds no numbers");
      else if (!tensors.back().isWritten())
        evaluator.fail("a result has numbers that nothing has written");
    }
  if (!evaluator.hasFailed())
    evaluator.evaluation.results = std::move(results);
  return evaluator.evaluation;
}

} // namespace weir::fuzz
