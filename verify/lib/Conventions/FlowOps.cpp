#include "Conventions/FlowOps.h"
#include "Dialect/HAL/HALOps.h"
#include "Dialect/Stream/AsyncOps.h"
#include "Dialect/Stream/ResourceOps.h"
#include "Dialect/Stream/TensorOps.h"
#include "Dialect/Stream/TimepointOps.h"

#include "mlir/AsmParser/AsmParser.h"

namespace weir {

using namespace stream;

static Type getResourceType(Builder &builder,
                            Lifetime lifetime = Lifetime::Unknown) {
  return builder.getType<ResourceType>(lifetime);
}

Value makeConstantResource(OpBuilder &builder, Location location,
                           Attribute value, Type type) {
  // Both dialects spell a parameter alike.
  if (auto opaque = dyn_cast<OpaqueAttr>(value);
      opaque && opaque.getAttrData().starts_with("parameter.named"))
    if (Attribute parameter = parseAttribute(
            ("#stream." + opaque.getAttrData()).str(), type.getContext(), type))
      value = parameter;
  return TensorConstantOp::create(builder, location, getResourceType(builder),
                                  value, type, ValueRange(), Attribute());
}

namespace {
struct Tensor {
  Value resource;
  RankedTensorType type;
  ValueRange dims;
  Value size;
};

/// One op. It hands out operands and attributes, so that none is passed over.
class Lowering {
public:
  Lowering(Operation *op, TensorTypes &types)
      : op(op), types(types), builder(op), rest(op->getOperands()),
        attributes(op->getAttrDictionary()) {
    if (auto properties = dyn_cast_if_present<DictionaryAttr>(
            op->isRegistered() ? nullptr : op->getPropertiesAsAttribute()))
      attributes.append(properties.getValue());
    if (auto sizes = take<DenseI32ArrayAttr>("operandSegmentSizes"))
      segments = sizes;
    affinity = take("stream.affinity");
    if (Attribute own = take("affinity"))
      affinity = own;
  }

  LogicalResult run() {
    using Rule = void (Lowering::*)();
    Rule rule = llvm::StringSwitch<Rule>(op->getName().getStringRef())
                    .Cases({"arith.constant", "flow.tensor.constant"},
                           &Lowering::lowerConstant)
                    .Cases({"flow.tensor.empty", "flow.tensor.alloca"},
                           &Lowering::lowerEmpty)
                    .Cases({"flow.tensor.reshape", "flow.tensor.bitcast"},
                           &Lowering::lowerReshape)
                    .Cases({"flow.tensor.clone", "flow.tensor.tie_shape"},
                           &Lowering::lowerClone)
                    .Case("flow.tensor.splat", &Lowering::lowerSplat)
                    .Case("flow.tensor.slice", &Lowering::lowerSlice)
                    .Case("flow.tensor.update", &Lowering::lowerUpdate)
                    .Case("flow.tensor.load", &Lowering::lowerLoad)
                    .Case("flow.tensor.store", &Lowering::lowerStore)
                    .Case("flow.tensor.barrier", &Lowering::lowerBarrier)
                    .Case("flow.tensor.transfer", &Lowering::lowerTransfer)
                    .Case("flow.tensor.trace", &Lowering::lowerTrace)
                    .Case("flow.dispatch", &Lowering::lowerDispatch)
                    .Case("hal.tensor.import", &Lowering::lowerImport)
                    .Case("hal.tensor.export", &Lowering::lowerExport)
                    .Case("hal.tensor.alias", &Lowering::lowerAlias)
                    .Case("hal.tensor.barrier", &Lowering::lowerSignal)
                    .Default(nullptr);
    if (!rule || (!op->getNumResults() && rule != &Lowering::lowerTrace))
      return failure();
    (this->*rule)();
    if (isMalformed || !rest.empty() || !attributes.empty() ||
        !llvm::equal(ValueRange(results).getTypes(), op->getResultTypes()))
      return failure();
    for (auto [old, now] : llvm::zip_equal(op->getResults(), results)) {
      if (RankedTensorType type = types.lookup(old))
        types[now] = type;
      types.erase(old);
    }
    op->replaceAllUsesWith(results);
    op->erase();
    return success();
  }

private:
  template <typename AttrT = Attribute>
  AttrT take(StringRef name) {
    return dyn_cast_if_present<AttrT>(attributes.erase(name));
  }

  /// The next operands.
  ValueRange take(size_t count) {
    ValueRange taken = rest.take_front(count);
    rest = rest.drop_front(taken.size());
    return taken;
  }

  Value takeOne() {
    isMalformed |= rest.empty();
    return rest.empty() ? index(0) : take(1).front();
  }

  ValueRange takeSegment(size_t index) {
    return take(index < segments.size() ? segments[index] : 0);
  }

  template <typename OpT, typename... Parts>
  OpT make(Parts &&...parts) {
    return OpT::create(builder, op->getLoc(), std::forward<Parts>(parts)...);
  }

  Value index(int64_t value) { return make<arith::ConstantIndexOp>(value); }

  /// `value`, whose dynamic extents are the next operands.
  Tensor takeExtents(Value value) {
    RankedTensorType type = types.lookup(value);
    if (!type || type.getNumDynamicDims() > rest.size()) {
      isMalformed = true;
      type = RankedTensorType::get({}, builder.getI8Type());
    }
    ValueRange dims = take(type.getNumDynamicDims());
    return {value, type, dims, make<TensorSizeOfOp>(type, dims, Attribute())};
  }

  Tensor takeTensor() { return takeExtents(takeOne()); }
  Tensor takeResult() { return takeExtents(op->getResult(0)); }

  Value cast(Value resource, Value size, Lifetime lifetime) {
    return make<AsyncCastOp>(getResourceType(builder, lifetime), resource, size,
                             size, Attribute());
  }

  Value await(Value resource, Value size, ValueRange fence) {
    return fence.empty() ? resource
                         : make<TimepointAwaitOp>(
                               resource.getType(), resource, size,
                               make<TimepointImportOp>(fence, Attribute()))
                               .getResult(0);
  }

  void copy(const Tensor &from, const Tensor &to) {
    results.push_back(make<TensorCloneOp>(to.resource.getType(), from.resource,
                                          from.type, from.dims, from.size,
                                          to.type, to.dims, to.size, affinity));
  }

  void lowerConstant() {
    if (Attribute value = take("value"))
      results.push_back(makeConstantResource(builder, op->getLoc(), value,
                                             takeResult().type));
  }

  void lowerEmpty() {
    Tensor made = takeResult();
    results.push_back(make<TensorEmptyOp>(made.resource.getType(), made.type,
                                          made.dims, made.size, affinity));
  }

  void lowerSplat() {
    Value value = takeOne();
    Tensor made = takeResult();
    results.push_back(make<TensorSplatOp>(made.resource.getType(), value,
                                          made.type, made.dims, made.size,
                                          affinity));
  }

  void lowerReshape() {
    Tensor source = takeTensor();
    copy(source, takeResult());
  }

  void lowerClone() {
    Tensor source = takeTensor();
    copy(source, source);
  }

  void lowerSlice() {
    Tensor source = takeTensor();
    ValueRange starts = takeSegment(2), lengths = takeSegment(3);
    Tensor made = takeResult();
    results.push_back(make<TensorSliceOp>(
        made.resource.getType(), source.resource, source.type, source.dims,
        source.size, starts, lengths, made.type, made.dims, made.size,
        affinity));
  }

  void lowerUpdate() {
    Tensor target = takeTensor();
    ValueRange starts = takeSegment(2);
    Tensor update = takeTensor();
    results.push_back(make<TensorUpdateOp>(
        target.resource, target.type, target.dims, target.size, starts,
        update.resource, update.type, update.dims, update.size, affinity));
  }

  void lowerLoad() {
    Tensor source = takeTensor();
    results.push_back(make<TensorLoadOp>(
        op->getResult(0).getType(),
        cast(source.resource, source.size, Lifetime::Staging), source.type,
        source.dims, source.size, takeSegment(2)));
  }

  void lowerStore() {
    Value value = takeOne();
    Tensor target = takeTensor();
    ValueRange indices = takeSegment(3);
    results.push_back(make<TensorFillOp>(
        target.resource, target.type, target.dims, target.size, indices,
        SmallVector<Value>(indices.size(), index(1)), value, affinity));
  }

  void lowerBarrier() {
    Tensor source = takeTensor();
    results.push_back(
        make<AsyncBarrierOp>(source.resource, source.size, take("target")));
  }

  void lowerTransfer() {
    Tensor source = takeTensor();
    results.push_back(make<AsyncTransferOp>(
        source.resource.getType(), source.resource, source.size, source.size,
        Attribute(), take("target"), Attribute()));
  }

  void lowerTrace() {
    SmallVector<Value> resources, sizes, dims;
    SmallVector<Type> encodings;
    for (Value value : takeSegment(0)) {
      Tensor one = takeExtents(value);
      resources.push_back(cast(value, one.size, Lifetime::Staging));
      sizes.push_back(one.size);
      encodings.push_back(one.type);
      llvm::append_range(dims, one.dims);
    }
    make<TensorTraceOp>(take<StringAttr>("key"), resources, sizes,
                        builder.getTypeArrayAttr(encodings), dims);
  }

  void lowerDispatch() {
    struct Side {
      SmallVector<Value> sizes, dims;
      SmallVector<Type> encodings;
    };
    auto takeSide = [&](ValueRange values) {
      Side side;
      for (Value value : values) {
        side.encodings.push_back(value.getType());
        if (!types.contains(value))
          continue;
        Tensor one = takeExtents(value);
        side.encodings.back() = one.type;
        side.sizes.push_back(one.size);
        llvm::append_range(side.dims, one.dims);
      }
      return side;
    };
    ValueRange workload = takeSegment(0), operands = takeSegment(1);
    Side in = takeSide(operands), out = takeSide(op->getResults());
    results =
        make<TensorDispatchOp>(
            op->getResultTypes(), workload, take<ArrayAttr>("entry_points"),
            operands, in.sizes, builder.getTypeArrayAttr(in.encodings), in.dims,
            out.sizes, builder.getTypeArrayAttr(out.encodings), out.dims,
            take<ArrayAttr>("tied_operands"), affinity)
            .getResults();
  }

  /// A view must have the shape and the elements that the import states.
  void assertShape(Value view, RankedTensorType type, ValueRange dims,
                   StringAttr name) {
    SmallVector<Value> shape;
    for (auto [position, extent] : llvm::enumerate(type.getShape()))
      shape.push_back(ShapedType::isDynamic(extent)
                          ? dims[type.getDynamicDimIndex(position)]
                          : index(extent));
    make<hal::BufferViewAssertOp>(
        view, name ? name.getValue() : "tensor",
        make<hal::ElementTypeOp>(type.getElementType()),
        make<hal::EncodingTypeOp>(Attribute()), shape);
  }

  Value import(Value buffer, const Tensor &as, bool consumes,
               ValueRange fence) {
    return await(make<TensorImportOp>(getResourceType(builder), buffer, as.type,
                                      as.dims, as.size, consumes, Attribute()),
                 as.size, fence);
  }

  /// The type that the outside knows `tensor` by, if that has its extents.
  RankedTensorType takeEncoding(StringRef name, const Tensor &tensor) {
    auto stated = dyn_cast_if_present<TypeAttr>(attributes.get(name));
    auto type =
        stated ? dyn_cast<RankedTensorType>(stated.getValue()) : nullptr;
    if (!type || type.getNumDynamicDims() != tensor.dims.size())
      return tensor.type;
    attributes.erase(name);
    return type;
  }

  void lowerImport() {
    Value buffer = takeOne();
    Tensor made = takeResult();
    RankedTensorType encoding = takeEncoding("target_encoding", made);
    auto name = take<StringAttr>("name");
    if (isa<hal::BufferViewType>(buffer.getType()))
      assertShape(buffer, encoding, made.dims, name);
    results.push_back(
        import(buffer, made, take("consume") != nullptr, takeSegment(2)));
  }

  void lowerExport() {
    Tensor source = takeTensor();
    // A buffer view has no name.
    take("name");
    results.push_back(
        make<TensorExportOp>(op->getResult(0).getType(), source.resource,
                             takeEncoding("source_encoding", source),
                             source.dims, source.size, Attribute()));
  }

  /// The tensor is to end up in the caller's buffer.
  void lowerAlias() {
    Tensor source = takeTensor();
    Value buffer = takeOne(), zero = index(0);
    Value storage = import(buffer, source, /*consumes=*/true, takeSegment(3));
    Value filled = make<AsyncUpdateOp>(storage, source.size, zero, source.size,
                                       source.resource, source.size, affinity);
    results.push_back(make<AsyncSliceOp>(filled.getType(), filled, source.size,
                                         zero, source.size, source.size,
                                         affinity));
  }

  /// Signals a fence once the tensors are computed.
  void lowerSignal() {
    SmallVector<Value> timepoints;
    for (Value source : take(op->getNumResults())) {
      auto barrier = make<TimepointBarrierOp>(
          source, make<ResourceSizeOp>(source, Attribute()), Attribute());
      results.push_back(barrier.getResult());
      timepoints.push_back(barrier.getResultTimepoint());
    }
    make<TimepointChainExternalOp>(make<TimepointJoinOp>(timepoints), takeOne(),
                                   Attribute());
  }

  Operation *op;
  TensorTypes &types;
  OpBuilder builder;
  ValueRange rest;
  NamedAttrList attributes;
  ArrayRef<int32_t> segments;
  Attribute affinity;
  SmallVector<Value> results;
  bool isMalformed = false;
};
} // namespace

LogicalResult lowerFlowOp(Operation *op, TensorTypes &types) {
  return Lowering(op, types).run();
}

} // namespace weir
