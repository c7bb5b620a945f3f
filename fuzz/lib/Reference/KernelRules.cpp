// Kernels: the loops of linalg, and the dispatches that IREE wraps them in.
// Before code generation, one run of a kernel does the work of all workgroups.

#include "Reference/Evaluator.h"

#include "mlir/AsmParser/AsmParser.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"

namespace weir::fuzz::reference {

/// Each loop runs over the first axis that it indexes.
static Shape findLoopBounds(ArrayRef<AffineMap> maps, const Data &operands) {
  Shape bounds(maps.front().getNumDims(), -1);
  for (auto [map, operand] : llvm::zip(maps, operands))
    for (auto [index, extent] :
         llvm::zip(map.getResults(), operand.tensor.shape))
      if (auto loop = dyn_cast<AffineDimExpr>(index);
          loop && bounds[loop.getPosition()] < 0)
        bounds[loop.getPosition()] = extent;
  return bounds;
}

static void runLoops(Evaluator &evaluator, Operation *op) {
  auto listed = getAttribute<ArrayAttr>(op, "indexing_maps");
  Data operands = evaluator.get(op->getOperands());
  if (!listed || !op->getNumResults())
    return evaluator.giveUp("a linalg op has no maps or no results");
  auto maps = llvm::to_vector(listed.getAsValueRange<AffineMapAttr>());
  Shape bounds = findLoopBounds(maps, operands);
  if (llvm::is_contained(bounds, -1))
    return evaluator.giveUp("a loop of a linalg op has no plain bound");
  for (auto [map, operand] : llvm::zip(maps, operands))
    if (map.isProjectedPermutation() &&
        ArrayRef(map.compose(bounds)) != ArrayRef(operand.tensor.shape))
      return evaluator.fail("operands differ in shape");
  size_t firstOutput = operands.size() - op->getNumResults();
  SmallVector<int64_t> strides = computeStrides(bounds);
  for (int64_t count : llvm::seq(computeProduct(bounds))) {
    evaluator.iteration = delinearize(count, strides);
    SmallVector<Element *> places;
    Data arguments;
    for (auto [map, operand] : llvm::zip(maps, operands)) {
      Tensor &tensor = operand.tensor;
      std::vector<size_t> position = evaluator.locate(
          tensor.shape, {Shape(map.compose(evaluator.iteration)),
                         Shape(tensor.shape.size(), 1)});
      if (evaluator.hasFailed())
        return;
      places.push_back(&tensor.elements[position.front()]);
      arguments.push_back(
          {Tensor::makeScalar(tensor.elementType, *places.back())});
    }
    for (auto [place, yielded] :
         llvm::zip(llvm::drop_begin(places, firstOutput),
                   evaluator.run(op->getRegion(0), arguments)))
      *place = yielded.tensor.elements.front();
  }
  evaluator.set(op->getResults(),
                Data(llvm::drop_begin(operands, firstOutput)));
}

static void callKernel(Evaluator &evaluator, Operation *dispatch,
                       Data arguments) {
  auto entry = cast<SymbolRefAttr>(
      getAttribute<ArrayAttr>(dispatch, "entry_points").getValue().front());
  Operation *kernel = nullptr;
  // An executable of the flow dialect is no symbol that MLIR knows.
  for (Operation &executable : *evaluator.module.getBody())
    if (findAttribute(&executable, "sym_name") == entry.getRootReference())
      executable.walk([&](FunctionOpInterface function) {
        if (function.getNameAttr() == entry.getLeafReference())
          kernel = function;
      });
  if (!kernel)
    return evaluator.giveUp("a kernel has no body");
  // Bindings and scalars each keep their order, but not their places.
  Data ordered;
  for (Type type : kernel->getRegion(0).getArgumentTypes()) {
    Datum *next = llvm::find_if(arguments, [&](const Datum &one) {
      return !one.memory == (getBitWidth(type) != 0);
    });
    if (next == arguments.end())
      return evaluator.fail("a kernel gets too few arguments");
    ordered.push_back(*next);
    arguments.erase(next);
  }
  evaluator.call(kernel, ordered);
}

static void dispatchOnTensors(Evaluator &evaluator, Operation *op) {
  Data arguments = evaluator.get(getSegment(op, 1));
  for (Datum &argument : arguments)
    if (!argument.tensor.isScalar)
      argument = evaluator.materialise(argument.tensor);
  Shape allExtents = evaluator.getIntegers(getSegment(op, -1));
  ArrayRef<int64_t> extents = allExtents;
  auto ties = getAttribute<ArrayAttr>(op, "tied_operands");
  Data results;
  for (auto [index, type] : llvm::enumerate(op->getResultTypes())) {
    int64_t tie = ties ? cast<IntegerAttr>(ties[index]).getInt() : -1;
    results.push_back(
        evaluator.materialise(evaluator.makeTensor(type, extents)));
    extents = extents.drop_front(cast<ShapedType>(type).getNumDynamicDims());
    if (tie < 0)
      arguments.push_back(results.back());
    else
      results.back().memory = arguments[tie].memory;
  }
  if (!evaluator.hasFailed())
    callKernel(evaluator, op, arguments);
  for (auto [result, place] : llvm::zip_equal(op->getResults(), results))
    evaluator.set(result, {evaluator.load(place)});
}

static void dispatchOnMemory(Evaluator &evaluator, Operation *op) {
  Data arguments = evaluator.get(getSegment(op, 1));
  for (auto [resource, offset] :
       llvm::zip(getSegment(op, 2), getSegment(op, 4))) {
    arguments.push_back(evaluator.get(resource));
    arguments.back().offset += evaluator.getInteger(offset);
  }
  callKernel(evaluator, op, arguments);
}

/// The binding that `op` reads or writes. Its type is opaque to us, and has the
/// tensor type in its text.
static Datum getBinding(Evaluator &evaluator, Operation *op, int segment) {
  Value binding = getSegment(op, segment).front();
  auto type = dyn_cast<OpaqueType>(binding.getType());
  Datum place = evaluator.get(binding);
  place.tensor = evaluator.makeTensor(
      type ? parseType(type.getTypeData().split(':').second.drop_back(),
                       op->getContext())
           : Type(),
      evaluator.getIntegers(getSegment(op, segment + 1)));
  return place;
}

void addKernelRules(Rules &rules) {
  using E = Evaluator &;
  using Op = Operation *;
  rules["linalg.generic"] = rules["linalg.matmul"] = runLoops;
  rules["linalg.index"] = [](E e, Op op) {
    e.setInteger(op->getResult(0),
                 e.iteration[getAttribute<IntegerAttr>(op, "dim").getInt()]);
  };
  rules["flow.dispatch"] = dispatchOnTensors;
  rules["stream.cmd.dispatch"] = dispatchOnMemory;
  rules["iree_tensor_ext.dispatch.tensor.load"] = [](E e, Op op) {
    e.set(op->getResult(0),
          {e.extract(e.load(getBinding(e, op, 0)), e.getBox(op),
                     op->getResult(0).getType())});
  };
  rules["iree_tensor_ext.dispatch.tensor.store"] = [](E e, Op op) {
    Datum place = getBinding(e, op, 1);
    e.store(
        e.insert(e.getTensor(op->getOperand(0)), e.load(place), e.getBox(op)),
        place);
  };
  rules["iree_tensor_ext.dispatch.workload.ordinal"] =
      rules["flow.dispatch.tie_shape"] = passOn;
}

} // namespace weir::fuzz::reference
