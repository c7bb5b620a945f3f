#include "Conventions/KernelSite.h"
#include "Conventions/Assumptions.h"
#include "Dialect/Stream/AsyncOps.h"
#include "Dialect/Stream/CmdOps.h"
#include "Dialect/Util/UtilOps.h"

namespace weir {

using namespace stream;

static constexpr StringLiteral kValues = "stream.values",
                               kAlignment = "stream.alignment";
static constexpr int kRead = 1, kWrite = 2;

namespace {
struct HostRange {
  /// The first is null for a result that is new.
  Value resource, size, offset, length;
  int access = 0;
};

/// What a dispatch passes.
struct Arguments {
  explicit Arguments(Operation *op);
  SmallVector<Value> workload, scalars;
  SmallVector<HostRange> ranges;
};
} // namespace

Arguments::Arguments(Operation *op) {
  if (auto command = dyn_cast<CmdDispatchOp>(op)) {
    workload = command.getWorkload();
    scalars = command.getUniformOperands();
    for (auto [resource, size, offset, length, access] : llvm::zip_equal(
             command.getResources(), command.getResourceSizes(),
             command.getResourceOffsets(), command.getResourceLengths(),
             command.getResourceAccesses()))
      ranges.push_back({resource, size, offset, length,
                        static_cast<int>(cast<IntegerAttr>(access).getInt())});
    return;
  }
  auto dispatch = cast<AsyncDispatchOp>(op);
  workload = dispatch.getWorkload();
  for (OpOperand &operand : dispatch.getResourceOperandsMutable()) {
    size_t index = ranges.size();
    bool isTied = llvm::any_of(op->getResults(), [&](Value result) {
      return getTiedOperand(result) == &operand;
    });
    if (isResource(operand.get()))
      ranges.push_back({operand.get(),
                        dispatch.getResourceOperandSizes()[index],
                        dispatch.getResourceOperandOffsets()[index],
                        dispatch.getResourceOperandLengths()[index],
                        isTied ? kRead | kWrite : kRead});
    else
      scalars.push_back(operand.get());
  }
  for (auto [result, size] :
       llvm::zip_equal(op->getResults(), dispatch.getResultSizes()))
    if (!getTiedOperand(result))
      ranges.push_back({{}, size, {}, size, kWrite});
}

static int getAccess(const KernelSpan &span) {
  return (span.reads ? kRead : 0) | (span.writes ? kWrite : 0);
}

/// Zero for a tensor that has a layout of its own.
static unsigned getElementBits(RankedTensorType type) {
  auto complex = dyn_cast<ComplexType>(type.getElementType());
  Type element = complex ? complex.getElementType() : type.getElementType();
  unsigned bits = element.isIntOrFloat() ? element.getIntOrFloatBitWidth() : 0;
  return type.getEncoding() || bits < 2 || !llvm::isPowerOf2_32(bits)
             ? 0
             : bits * (complex ? 2 : 1);
}

static bool isPromise(NamedAttribute named) {
  auto values = dyn_cast<ArrayAttr>(named.getValue());
  return named.getName() == kAlignment
             ? isa<IntegerAttr>(named.getValue())
             : named.getName() == kValues && values && !values.empty() &&
                   llvm::all_of(values, llvm::IsaPred<IntegerAttr>);
}

static size_t getBindingIndex(BlockArgument binding) {
  return llvm::count_if(
      binding.getOwner()->getArguments().take_front(binding.getArgNumber()),
      [](Value other) { return isa<BindingType>(other.getType()); });
}

bool canRunPrologue(Operation *dispatch, const KernelForm &kernel) {
  Arguments given(dispatch);
  FunctionOpInterface function = kernel.function;
  auto scalars =
      llvm::filter_to_vector(function.getArgumentTypes(),
                             [](Type type) { return !isa<BindingType>(type); });
  if (!llvm::equal(scalars, ValueRange(given.scalars).getTypes()) ||
      scalars.size() + given.ranges.size() != function.getNumArguments() ||
      (kernel.count.block &&
       !llvm::equal(kernel.count.block->getArgumentTypes(),
                    ValueRange(given.workload).getTypes())))
    return false;
  for (BlockArgument argument : function.getArguments()) {
    ArrayRef<NamedAttribute> promises =
        function_interface_impl::getArgAttrs(function, argument.getArgNumber());
    if (!llvm::all_of(promises, isPromise) ||
        (!promises.empty() && isa<FloatType>(argument.getType())))
      return false;
  }
  return llvm::all_of(kernel.code.spans, [&](const KernelSpan &span) {
    return getElementBits(span.type) &&
           !(getAccess(span) &
             ~given.ranges[getBindingIndex(span.binding)].access);
  });
}

namespace {
/// The values of a kernel's prologue, computed before one dispatch.
class HostPrologue {
public:
  HostPrologue(Operation *dispatch, const KernelForm &kernel)
      : given(dispatch), kernel(kernel), builder(findPlace(dispatch)),
        location(dispatch->getLoc()) {
    if (Block *count = kernel.count.block) {
      values.map(count->getArguments(), given.workload);
      run(kernel.count);
    }
    FunctionOpInterface function = kernel.function;
    const Value *scalar = given.scalars.begin();
    const HostRange *range = given.ranges.begin();
    for (BlockArgument argument : function.getArguments()) {
      Value value =
          isa<BindingType>(argument.getType()) ? (range++)->offset : *scalar++;
      values.map(argument, value);
      if (value)
        keepPromises(value,
                     function_interface_impl::getArgAttrs(
                         function, argument.getArgNumber()),
                     "argument " + Twine(argument.getArgNumber()));
    }
    run(kernel.code);
    // The runtime checks each binding, whatever the kernel takes of it.
    for (const HostRange &bound : given.ranges)
      if (!isWhole(bound))
        assumeWithin(bound.size, bound.offset, bound.length);
  }

  /// A constant of the body is first met here.
  Value get(Value value) {
    if (!values.contains(value))
      builder.clone(*value.getDefiningOp(), values)->setLoc(location);
    return values.lookup(value);
  }

  SmallVector<Value> get(ArrayRef<Value> all) {
    return llvm::map_to_vector(all, [&](Value value) { return get(value); });
  }

  /// Where `span` is in its resource.
  HostRange locate(const KernelSpan &span) {
    HostRange bound = given.ranges[getBindingIndex(span.binding)];
    Value start = span.offset ? get(span.offset) : index(0),
          length = measure(span);
    // Whatever the span is used for must lie within the resource anyway.
    if (!isWhole(bound))
      assumeWithin(bound.length, start, length);
    return {bound.resource, bound.size,
            bound.offset ? make<arith::AddIOp>(bound.offset, start) : start,
            length, getAccess(span)};
  }

  template <typename OpT, typename... Operands>
  Value make(Operands... operands) {
    return builder.createOrFold<OpT>(location, operands...);
  }

  const Arguments given;

private:
  /// Regions hold work, so scalars go before them wherever they can.
  static Operation *findPlace(Operation *dispatch) {
    Operation *place = dispatch;
    auto isOutsideParent = [&](Value operand) {
      return isResource(operand) ||
             !place->getParentRegion()->isAncestor(operand.getParentRegion());
    };
    while (isa<CmdExecuteOp, CmdSerialOp, CmdConcurrentOp, AsyncExecuteOp,
               AsyncConcurrentOp>(place->getParentOp()) &&
           llvm::all_of(dispatch->getOperands(), isOutsideParent))
      place = place->getParentOp();
    return place;
  }

  Value index(int64_t value) { return make<arith::ConstantIndexOp>(value); }

  Value compare(arith::CmpIPredicate predicate, Value a, Value b) {
    return make<arith::CmpIOp>(predicate, a, b);
  }

  static bool isWhole(const HostRange &range) {
    return range.length == range.size &&
           (!range.offset || matchPattern(range.offset, m_Zero()));
  }

  void assumeWithin(Value size, Value offset, Value length) {
    assumeTrue(builder, location,
               compare(arith::CmpIPredicate::ule, length, size));
    assumeTrue(builder, location,
               compare(arith::CmpIPredicate::ule, offset,
                       make<arith::SubIOp>(size, length)));
  }

  void keepPromises(Value value, ArrayRef<NamedAttribute> promises,
                    const Twine &subject) {
    auto read = [](Attribute number) {
      return cast<IntegerAttr>(number).getValue().getLimitedValue();
    };
    FunctionOpInterface function = kernel.function;
    for (NamedAttribute named : promises) {
      SmallVector<Attribute> choices;
      if (auto listed = dyn_cast<ArrayAttr>(named.getValue()))
        for (Attribute number : listed)
          choices.push_back(isExactly(builder.getContext(), read(number)));
      else
        choices.push_back(
            util::IntAssumptionAttr::get(builder.getContext(), std::nullopt,
                                         std::nullopt, read(named.getValue())));
      // A report shows this op, which the user's program does not have.
      assume(builder, location, value, choices)
          ->setAttr("weir.stands_for",
                    builder.getStringAttr(named.getName().getValue() + " of " +
                                          subject + " of @" +
                                          function.getName()));
    }
  }

  /// The kernel counts its workgroups from the value that it calls this part of
  /// the workload.
  void keepOrdinal(Operation *op) {
    Value value = get(op->getOperand(0));
    values.map(op->getResult(0), value);
    auto properties =
        dyn_cast_if_present<DictionaryAttr>(op->getPropertiesAsAttribute());
    auto ordinal = properties ? properties.getAs<IntegerAttr>("ordinal")
                              : op->getAttrOfType<IntegerAttr>("ordinal");
    for (Operation *counter : kernel.count.work)
      if (counter->getName().getStringRef().ends_with("_count_from_slice") &&
          ordinal && ordinal.getValue().ult(counter->getNumOperands()))
        if (Value part = values.lookupOrNull(
                counter->getOperand(ordinal.getValue().getZExtValue()));
            part && part.getType() == value.getType())
          assumeTrue(builder, location,
                     compare(arith::CmpIPredicate::eq, value, part));
  }

  void run(const SplitBlock &split) {
    for (Operation *op : split.prologue) {
      if (isWorkloadOrdinal(op)) {
        keepOrdinal(op);
        continue;
      }
      Operation *copy = builder.clone(*op, values);
      copy->setLoc(location);
      auto promises =
          llvm::filter_to_vector(op->getDiscardableAttrs(), isPromise);
      if (copy->getNumResults() != 1 ||
          !copy->getResult(0).getType().isIntOrIndex())
        continue;
      keepPromises(copy->getResult(0), promises, "a value");
      for (NamedAttribute named : promises)
        copy->removeAttr(named.getName());
    }
  }

  Value measure(const KernelSpan &span) {
    constexpr unsigned kByte = 8;
    unsigned bits = getElementBits(span.type);
    uint64_t fixed = std::max(bits / kByte, 1U);
    for (int64_t dim : span.type.getShape())
      fixed *= ShapedType::isDynamic(dim) ? 1 : dim;
    Value length = index(static_cast<int64_t>(fixed));
    for (Value dim : span.dims)
      length = make<arith::MulIOp>(get(dim), length);
    return bits >= kByte
               ? length
               : make<arith::CeilDivUIOp>(length, index(kByte / bits));
  }

  const KernelForm &kernel;
  OpBuilder builder;
  Location location;
  IRMapping values;
};
} // namespace

void passWhatReachesBody(Operation *dispatch, const KernelForm &kernel) {
  HostPrologue prologue(dispatch, kernel);
  SmallVector<Value> scalars = prologue.get(kernel.code.scalars), resources,
                     sizes, offsets, lengths;
  SmallVector<int32_t> accesses;
  for (const KernelSpan &span : kernel.code.spans) {
    HostRange range = prologue.locate(span);
    resources.push_back(range.resource);
    sizes.push_back(range.size);
    offsets.push_back(range.offset);
    lengths.push_back(range.length);
    // What a kernel leaves of a span stays as it was.
    accesses.push_back(range.access | (span.isOverwritten ? 0 : kRead));
    llvm::append_range(scalars, prologue.get(span.dims));
  }
  auto command = cast<CmdDispatchOp>(dispatch);
  if (kernel.count.block)
    command.getWorkloadMutable().assign(prologue.get(kernel.count.scalars));
  command.getUniformOperandsMutable().assign(scalars);
  command.getResourcesMutable().assign(resources);
  command.getResourceSizesMutable().assign(sizes);
  command.getResourceOffsetsMutable().assign(offsets);
  command.getResourceLengthsMutable().assign(lengths);
  command.setResourceAccessesAttr(Builder(dispatch).getI32ArrayAttr(accesses));
}

void replaceByFill(Operation *dispatch, const KernelForm &kernel) {
  const KernelSpan &span = kernel.code.spans.front();
  Arguments given(dispatch);
  bool isNew = given.ranges.size() == 1 && !given.ranges.front().resource;
  if (given.ranges.size() != 1 || (isNew && span.offset) ||
      !span.type.getElementType().isSignlessInteger() ||
      span.type.getElementTypeBitWidth() % 8 ||
      span.type.getElementTypeBitWidth() > 64)
    return;
  HostPrologue prologue(dispatch, kernel);
  HostRange range = prologue.locate(span);
  Value value = prologue.get(kernel.getFillValue());
  OpBuilder builder(dispatch);
  Location location = dispatch->getLoc();
  Attribute affinity = dispatch->getAttr("affinity");
  if (isNew)
    assumeTrue(builder, location,
               builder.createOrFold<arith::CmpIOp>(location,
                                                   arith::CmpIPredicate::eq,
                                                   range.length, range.size));
  Operation *fill = nullptr;
  if (isa<CmdDispatchOp>(dispatch))
    fill = CmdFillOp::create(builder, location, range.resource, range.size,
                             range.offset, range.length, value);
  else if (isNew)
    fill = AsyncSplatOp::create(builder, location, dispatch->getResultTypes(),
                                Value(), value, range.length, affinity);
  else
    fill = AsyncFillOp::create(
        builder, location, range.resource, range.size, range.offset,
        prologue.make<arith::AddIOp>(range.offset, range.length), range.length,
        value, affinity);
  fill->setDiscardableAttrs(dispatch->getDiscardableAttrDictionary());
  dispatch->replaceAllUsesWith(fill);
  dispatch->erase();
}

} // namespace weir
