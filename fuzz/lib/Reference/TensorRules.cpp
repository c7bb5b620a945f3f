// Ops that move the elements of tensors, of the tensor and flow dialects.

#include "Reference/Evaluator.h"

#include "mlir/IR/TypeUtilities.h"

namespace weir::fuzz::reference {

/// `sizes`, with the next of `dynamic` for each that is not static.
static Shape resolve(ArrayRef<int64_t> sizes, ArrayRef<int64_t> dynamic) {
  Shape resolved(sizes);
  for (int64_t &size : resolved)
    if (ShapedType::isDynamic(size) && !dynamic.empty())
      size = dynamic.consume_front();
  return resolved;
}

Tensor Evaluator::makeTensor(Type type, ArrayRef<int64_t> extents) {
  constexpr uint64_t kMaxElements = 1 << 20;
  auto ranked = dyn_cast_if_present<RankedTensorType>(type);
  if (!ranked || ranked.getEncoding() ||
      !getBitWidth(ranked.getElementType())) {
    giveUp("a tensor has no plain type");
    return {};
  }
  Tensor tensor{ranked.getElementType(), resolve(ranked.getShape(), extents)};
  uint64_t count = 1;
  for (int64_t extent : tensor.shape)
    count = llvm::SaturatingMultiply<uint64_t>(count, extent);
  if (count > kMaxElements) {
    fail("a tensor is huge, or has a negative extent");
    return {};
  }
  tensor.elements.resize(count);
  return tensor;
}

Box Evaluator::getBox(Operation *op) {
  auto get = [&](StringRef name, int segment) {
    return resolve(getAttribute<DenseI64ArrayAttr>(op, name),
                   getIntegers(getSegment(op, segment)));
  };
  return {get("static_offsets", -3), get("static_sizes", -2),
          get("static_strides", -1)};
}

std::vector<size_t> Evaluator::locate(const Shape &shape, const Box &box) {
  if (shape.size() != box.offsets.size() || shape.size() != box.sizes.size())
    fail("a slice has another rank than its tensor");
  std::vector<size_t> positions = {0};
  for (size_t axis = 0; axis < shape.size() && !hasFailed(); ++axis) {
    int64_t first = box.offsets[axis], size = box.sizes[axis],
            stride = box.strides.empty() ? 1 : box.strides[axis];
    if (first < 0 || first > shape[axis] || size < 0 || size > shape[axis] ||
        stride < 0 || stride > shape[axis] + 1 ||
        (size && first + (size - 1) * stride >= shape[axis])) {
      fail("a slice leaves its tensor");
      break;
    }
    std::vector<size_t> finer;
    for (size_t outer : positions)
      for (int64_t index = 0; index < size; ++index)
        finer.push_back(outer * shape[axis] + first + index * stride);
    positions = std::move(finer);
  }
  return hasFailed() ? std::vector<size_t>() : positions;
}

Tensor Evaluator::extract(const Tensor &source, const Box &box, Type type) {
  Tensor part{source.elementType, box.sizes, {}, !isa<ShapedType>(type)};
  for (size_t position : locate(source.shape, box))
    part.elements.push_back(source.elements[position]);
  // The type may lack some axes of extent 1.
  ArrayRef<int64_t> wanted =
      part.isScalar ? ArrayRef<int64_t>() : cast<ShapedType>(type).getShape();
  for (size_t axis = 0; axis < part.shape.size();)
    if (part.shape.size() > wanted.size() && part.shape[axis] == 1 &&
        (axis == wanted.size() || wanted[axis] != 1))
      part.shape.erase(part.shape.begin() + axis);
    else
      ++axis;
  return part;
}

Tensor Evaluator::insert(const Tensor &source, Tensor target, const Box &box) {
  std::vector<size_t> positions = locate(target.shape, box);
  if (positions.size() != source.elements.size())
    fail("what is inserted has another size than its place");
  for (auto [position, element] : llvm::zip(positions, source.elements))
    target.elements[position] = element;
  return target;
}

static Box getPoint(Evaluator &evaluator, ValueRange indices) {
  return {evaluator.getIntegers(indices), Shape(indices.size(), 1)};
}

static Tensor reshape(Evaluator &evaluator, Tensor tensor, const Shape &shape) {
  Tensor reshaped = evaluator.makeTensor(
      RankedTensorType::get(Shape(shape.size(), ShapedType::kDynamic),
                            tensor.elementType),
      shape);
  if (reshaped.elements.size() != tensor.elements.size())
    evaluator.fail("a reshape changes the number of elements");
  reshaped.elements = std::move(tensor.elements);
  return reshaped;
}

static Tensor collapse(Evaluator &evaluator, Operation *op) {
  Tensor source = evaluator.getTensor(op->getOperand(0));
  Shape shape;
  for (auto group :
       getAttribute<ArrayAttr>(op, "reassociation").getAsRange<ArrayAttr>()) {
    shape.push_back(1);
    for (const APInt &axis : group.getAsValueRange<IntegerAttr>())
      shape.back() *= source.shape[axis.getZExtValue()];
  }
  return reshape(evaluator, source, shape);
}

static Tensor concatenate(Evaluator &evaluator, Operation *op) {
  int64_t axis = getAttribute<IntegerAttr>(op, "dim").getInt();
  Data parts = evaluator.get(op->getOperands());
  Tensor whole = parts.front().tensor;
  for (const Datum &part : llvm::drop_begin(parts))
    whole.shape[axis] += part.tensor.shape[axis];
  whole = evaluator.makeTensor(
      RankedTensorType::get(whole.shape, whole.elementType));
  Shape offsets(whole.shape.size(), 0);
  for (const Datum &part : parts) {
    if (evaluator.hasFailed())
      break;
    whole = evaluator.insert(part.tensor, whole, {offsets, part.tensor.shape});
    offsets[axis] += part.tensor.shape[axis];
  }
  if (!whole.isWritten() && llvm::all_of(parts, [](const Datum &part) {
        return part.tensor.isWritten();
      }))
    evaluator.fail("operands differ in shape");
  return whole;
}

static Tensor splat(Evaluator &evaluator, Tensor tensor, Value scalar) {
  llvm::fill(tensor.elements, evaluator.getTensor(scalar).elements.front());
  return tensor;
}

static Type getType(Operation *op) { return op->getResult(0).getType(); }

void addTensorRules(Rules &rules) {
  using E = Evaluator &;
  using Op = Operation *;
  auto define = [&](StringRef name, Tensor (*compute)(E, Op)) {
    rules[name] = [compute](E e, Op op) {
      e.set(op->getResult(0), {compute(e, op)});
    };
  };
  for (StringRef name :
       {"tensor.empty", "flow.tensor.empty", "flow.tensor.alloca"})
    define(name, [](E e, Op op) {
      return e.makeTensor(getType(op), e.getIntegers(op->getOperands()));
    });
  for (StringRef name : {"tensor.splat", "flow.tensor.splat"})
    define(name, [](E e, Op op) {
      Shape extents = e.getIntegers(op->getOperands().drop_front());
      return splat(e, e.makeTensor(getType(op), extents), op->getOperand(0));
    });
  define("linalg.fill", [](E e, Op op) {
    return splat(e, e.getTensor(op->getOperand(1)), op->getOperand(0));
  });
  define("tensor.from_elements", [](E e, Op op) {
    Tensor tensor = e.makeTensor(getType(op));
    for (auto [element, scalar] : llvm::zip(tensor.elements, op->getOperands()))
      element = e.getTensor(scalar).elements.front();
    return tensor;
  });

  define("tensor.extract_slice", [](E e, Op op) {
    return e.extract(e.getTensor(op->getOperand(0)), e.getBox(op), getType(op));
  });
  define("tensor.insert_slice", [](E e, Op op) {
    return e.insert(e.getTensor(op->getOperand(0)),
                    e.getTensor(op->getOperand(1)), e.getBox(op));
  });
  define("tensor.extract", [](E e, Op op) {
    return e.extract(e.getTensor(op->getOperand(0)),
                     getPoint(e, op->getOperands().drop_front()), getType(op));
  });
  define("tensor.insert", [](E e, Op op) {
    return e.insert(e.getTensor(op->getOperand(0)),
                    e.getTensor(op->getOperand(1)),
                    getPoint(e, op->getOperands().drop_front(2)));
  });
  define("flow.tensor.slice", [](E e, Op op) {
    return e.extract(
        e.getTensor(op->getOperand(0)),
        {e.getIntegers(getSegment(op, 2)), e.getIntegers(getSegment(op, 3))},
        getType(op));
  });
  define("flow.tensor.update", [](E e, Op op) {
    Tensor update = e.getTensor(getSegment(op, 3).front());
    return e.insert(update, e.getTensor(op->getOperand(0)),
                    {e.getIntegers(getSegment(op, 2)), update.shape});
  });
  define("flow.tensor.load", [](E e, Op op) {
    return e.extract(e.getTensor(op->getOperand(0)),
                     getPoint(e, getSegment(op, -1)), getType(op));
  });
  define("flow.tensor.store", [](E e, Op op) {
    return e.insert(e.getTensor(op->getOperand(0)),
                    e.getTensor(op->getOperand(1)),
                    getPoint(e, getSegment(op, -1)));
  });

  define("tensor.concat", concatenate);
  define("tensor.collapse_shape", collapse);
  define("tensor.expand_shape", [](E e, Op op) {
    return reshape(
        e, e.getTensor(op->getOperand(0)),
        resolve(getAttribute<DenseI64ArrayAttr>(op, "static_output_shape"),
                e.getIntegers(op->getOperands().drop_front())));
  });
  define("flow.tensor.reshape", [](E e, Op op) {
    return reshape(e, e.getTensor(op->getOperand(0)),
                   resolve(cast<ShapedType>(getType(op)).getShape(),
                           e.getIntegers(getSegment(op, -1))));
  });
  define("tensor.cast", [](E e, Op op) {
    Tensor tensor = e.getTensor(op->getOperand(0));
    if (failed(verifyCompatibleShape(tensor.shape,
                                     cast<ShapedType>(getType(op)).getShape())))
      e.fail("a cast changes the shape");
    return tensor;
  });
  rules["tensor.dim"] = [](E e, Op op) {
    Shape shape = e.getTensor(op->getOperand(0)).shape;
    size_t axis = e.getInteger(op->getOperand(1));
    if (axis >= shape.size())
      return e.fail("a tensor lacks an axis");
    e.setInteger(op->getResult(0), shape[axis]);
  };
  for (StringRef name : {"flow.tensor.clone", "flow.tensor.transfer",
                         "flow.tensor.barrier", "flow.tensor.tie_shape"})
    rules[name] = passOn;
}

} // namespace weir::fuzz::reference
