#include "Conventions/KernelForm.h"
#include "Dialect/Util/UtilOps.h"
#include "Functions/TensorOps.h"

#include "mlir/AsmParser/AsmParser.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"

namespace weir {

static bool isNamed(Operation *op, StringRef suffix) {
  return op->getName().getStringRef().ends_with(suffix);
}

bool isWorkloadOrdinal(Operation *op) {
  return isNamed(op, ".dispatch.workload.ordinal") &&
         op->getNumOperands() == 1 && op->getNumResults() == 1;
}

/// Reads `dispatch.tensor<readonly:tensor<...>>`, which is kept as text.
static std::optional<KernelSpan> readSpanType(Type type) {
  auto opaque = dyn_cast<OpaqueType>(type);
  StringRef text = opaque ? opaque.getTypeData() : "";
  if (!text.consume_front("dispatch.tensor<") || !text.consume_back(">"))
    return std::nullopt;
  auto [access, tensor] = text.split(':');
  ScopedDiagnosticHandler quiet(type.getContext(), [](Diagnostic &) {});
  auto parsed = dyn_cast_if_present<RankedTensorType>(
      parseType(tensor, type.getContext()));
  if (!parsed || !llvm::is_contained<std::initializer_list<StringRef>>(
                     {"readonly", "writeonly", "readwrite"}, access))
    return std::nullopt;
  return KernelSpan{.type = parsed,
                    .reads = access != "writeonly",
                    .writes = access != "readonly"};
}

static bool hasProperty(Operation *op, StringRef name,
                        ArrayRef<int64_t> values) {
  auto properties =
      dyn_cast_if_present<DictionaryAttr>(op->getPropertiesAsAttribute());
  return properties && properties.get(name) ==
                           DenseI64ArrayAttr::get(op->getContext(), values);
}

/// Whether `op` stores a tensor of `shape`, unbroken and from the start.
static bool storesShape(Operation *op, ArrayRef<int64_t> shape) {
  return isNamed(op, ".dispatch.tensor.store") &&
         hasProperty(op, "static_sizes", shape) &&
         hasProperty(op, "static_offsets",
                     SmallVector<int64_t>(shape.size(), 0)) &&
         hasProperty(op, "static_strides",
                     SmallVector<int64_t>(shape.size(), 1));
}

namespace {
class Splitter {
public:
  Splitter(Block &block, SplitBlock &split)
      : block(block), split(split), builder(block.getParentOp()) {
    split.block = &block;
  }

  /// Gives the outline of the body, or null.
  Attribute run() {
    for (BlockArgument argument : block.getArguments())
      if (argument.getType().isIntOrIndexOrFloat()) {
        scalars.insert(argument);
      } else if (auto span = readSpanType(argument.getType())) {
        span->binding = argument;
        spans[argument] = *span;
      }
    findDead();
    for (Operation &op : block)
      if (!takeScalars(&op) && !takeSpan(&op) && !dead.contains(&op))
        split.work.push_back(&op);
    for (Operation *op : split.work)
      op->walk<WalkOrder::PreOrder>([&](Operation *inner) { outline(inner); });
    split.work.pop_back();
    parts.push_back(builder.getDenseI64ArrayAttr(links));
    return isModelled ? builder.getArrayAttr(parts) : nullptr;
  }

private:
  bool areScalars(ValueRange values) const {
    return llvm::all_of(values,
                        [&](Value value) { return scalars.contains(value); });
  }

  void findDead() {
    for (Operation &op : llvm::reverse(block))
      if (op.getNumResults() &&
          llvm::all_of(op.getUsers(),
                       [&](Operation *user) {
                         return dead.contains(
                             block.findAncestorOpInBlock(*user));
                       }) &&
          (isPure(&op) || classifyTensorOp(&op) == TensorOp::Pure ||
           isNamed(&op, ".dispatch.tensor.load")))
        dead.insert(&op);
  }

  bool takeScalars(Operation *op) {
    if ((!isa_and_present<arith::ArithDialect>(op->getDialect()) &&
         !isa<util::AssumeIntOp>(op) && !isWorkloadOrdinal(op)) ||
        !areScalars(op->getOperands()) ||
        !llvm::all_of(op->getResultTypes(),
                      [](Type type) { return type.isIntOrIndexOrFloat(); }))
      return false;
    split.prologue.push_back(op);
    scalars.insert_range(op->getResults());
    return true;
  }

  bool takeSpan(Operation *op) {
    auto subspan = dyn_cast<stream::BindingSubspanOp>(op);
    // In `flow`, the argument is the span, and another op gives its extents.
    bool isTie = isNamed(op, ".dispatch.tie_shape") && op->getNumOperands() &&
                 op->getNumResults() == 1 && spans.contains(op->getOperand(0));
    if (!subspan && !isTie)
      return false;
    std::optional<KernelSpan> span = readSpanType(op->getResult(0).getType());
    auto binding = dyn_cast<BlockArgument>(op->getOperand(0));
    if (!span || !binding || !areScalars(op->getOperands().drop_front()) ||
        !op->getDiscardableAttrs().empty())
      return false;
    span->binding = binding;
    span->isOverwritten = span->type.hasStaticShape() &&
                          llvm::any_of(op->getUsers(), [&](Operation *user) {
                            return user->getBlock() == &block &&
                                   storesShape(user, span->type.getShape());
                          });
    if (subspan && !matchPattern(subspan.getByteOffset(), m_Zero()))
      span->offset = subspan.getByteOffset();
    llvm::append_range(span->dims, op->getOperands().drop_front(isTie ? 1 : 2));
    spans[op->getResult(0)] = *span;
    return true;
  }

  /// Values and blocks are numbered in the order in which they are first met.
  bool link(const void *thing) {
    auto [entry, isNew] = numbers.try_emplace(thing, numbers.size());
    links.push_back(entry->second);
    return isNew;
  }

  void addUse(Value value) {
    constexpr int64_t kScalar = -1, kConstant = -2, kSpan = -3;
    Operation *source = value.getDefiningOp();
    bool isConstant = isa_and_present<arith::ConstantOp>(source);
    if (scalars.contains(value) ||
        (isConstant && value.getType().isIntOrIndexOrFloat())) {
      links.push_back(kScalar);
      split.scalars.push_back(value);
    } else if (isConstant) {
      links.push_back(kConstant);
      parts.push_back(cast<arith::ConstantOp>(source).getValue());
    } else if (auto span = spans.find(value); span != spans.end()) {
      links.push_back(kSpan);
      if (link(value.getAsOpaquePointer()))
        split.spans.push_back(span->second);
      isModelled &=
          span->second.type.getNumDynamicDims() == span->second.dims.size();
    } else {
      // What the body has not defined is a binding, or another argument.
      isModelled &= !link(value.getAsOpaquePointer());
    }
  }

  void outline(Operation *op) {
    if (isa<arith::ConstantOp>(op))
      return;
    // Each dialect has a name of its own for the terminator.
    parts.push_back(op == &block.back() ? builder.getUnitAttr()
                                        : outlineOp(op));
    link(op->getBlock());
    for (Value operand : op->getOperands())
      addUse(operand);
    for (Value result : op->getResults())
      link(result.getAsOpaquePointer());
    for (Block *successor : op->getSuccessors())
      link(successor);
    for (Region &region : op->getRegions()) {
      parts.push_back(builder.getIndexAttr(region.getBlocks().size()));
      for (Block &inner : region) {
        link(&inner);
        parts.push_back(builder.getTypeArrayAttr(inner.getArgumentTypes()));
        for (Value argument : inner.getArguments())
          link(argument.getAsOpaquePointer());
      }
    }
  }

  Block &block;
  SplitBlock &split;
  Builder builder;
  DenseSet<Value> scalars;
  DenseMap<Value, KernelSpan> spans;
  DenseSet<Operation *> dead;
  SmallVector<Attribute> parts;
  SmallVector<int64_t> links;
  DenseMap<const void *, int64_t> numbers;
  bool isModelled = true;
};
} // namespace

static Attribute getAttributesBut(Operation *op, ArrayRef<StringRef> names) {
  NamedAttrList rest(op->getAttrDictionary());
  for (StringRef name : names)
    rest.erase(name);
  return rest.getDictionary(op->getContext());
}

std::optional<KernelForm> splitKernel(stream::ExecutableExportOp entry) {
  auto modules = entry->getBlock()->getOps<ModuleOp>();
  if (!llvm::hasSingleElement(modules))
    return std::nullopt;
  ModuleOp module = *modules.begin();
  KernelForm form{
      module.lookupSymbol<FunctionOpInterface>(entry.getFunctionRefAttr())};
  Region &count = entry.getWorkgroupCount();
  if (!form.function || !form.function.getFunctionBody().hasOneBlock() ||
      (!count.empty() && !count.hasOneBlock()))
    return std::nullopt;

  Builder builder(entry);
  SmallVector<Attribute> parts = {
      Splitter(form.function.front(), form.code).run(),
      count.empty() ? builder.getUnitAttr()
                    : Splitter(count.front(), form.count).run(),
      getAttributesBut(entry, {"sym_name", "sym_visibility", "function_ref"}),
      getAttributesBut(form.function, {"sym_name", "sym_visibility",
                                       "function_type", "arg_attrs"}),
      module->getAttrDictionary()};
  if (llvm::is_contained(parts, nullptr))
    return std::nullopt;
  // The body may call or load what stands beside it.
  for (Operation &other : module.getOps())
    if (&other != form.function)
      parts.append({outlineOp(&other), outlineRegions(&other).shape});
  form.body = builder.getArrayAttr(parts);
  return form;
}

/// What a dispatch gives `argument` by: its place among the scalars, or among
/// the bindings.
static int64_t getOperandPlace(BlockArgument argument) {
  bool isScalar = argument.getType().isIntOrIndexOrFloat();
  return llvm::count_if(
      argument.getOwner()->getArguments().take_front(argument.getArgNumber()),
      [&](Value other) {
        return other.getType().isIntOrIndexOrFloat() == isScalar;
      });
}

Attribute KernelForm::outlinePrologue() const {
  FunctionOpInterface kernel = function;
  Builder builder(kernel);
  DenseMap<Value, Attribute> known;
  auto outline = [&](auto &self, Value value) -> Attribute {
    if (Attribute done = known.lookup(value))
      return done;
    auto result = dyn_cast<OpResult>(value);
    if (!result)
      return builder.getIndexAttr(getOperandPlace(cast<BlockArgument>(value)));
    SmallVector<Attribute> tree = {
        outlineOp(result.getOwner()),
        builder.getIndexAttr(result.getResultNumber())};
    for (Value operand : result.getOwner()->getOperands())
      tree.push_back(self(self, operand));
    return known[value] = builder.getArrayAttr(tree);
  };
  SmallVector<Attribute> parts;
  auto add = [&](ValueRange values) {
    for (Value value : values)
      parts.push_back(value ? outline(outline, value) : builder.getUnitAttr());
  };
  for (const SplitBlock *split : {&code, &count}) {
    add(split->scalars);
    for (const KernelSpan &span : split->spans) {
      add({span.binding, span.offset});
      add(span.dims);
    }
    for (Operation *op : split->prologue)
      if (!isa<arith::ConstantOp>(op))
        add(op->getResults());
  }
  parts.push_back(builder.getTypeArrayAttr(
      llvm::filter_to_vector(kernel.getArgumentTypes(), [](Type type) {
        return type.isIntOrIndexOrFloat();
      })));
  if (ArrayAttr promises = kernel.getAllArgAttrs())
    parts.push_back(promises);
  return builder.getArrayAttr(parts);
}

/// Whether IREE picks the workgroups, so that they cover all of the work.
static bool countsFromSlice(const SplitBlock &count) {
  return count.work.size() == 1 &&
         isNamed(count.work.front(), "_count_from_slice") &&
         llvm::equal(count.block->back().getOperands(),
                     count.work.front()->getResults());
}

static bool yieldsFirstArgument(Operation *op) {
  if (op->getNumRegions() != 1 || !op->getRegion(0).hasOneBlock())
    return false;
  Block &body = op->getRegion(0).front();
  return llvm::hasSingleElement(body) &&
         llvm::equal(body.back().getOperands(),
                     body.getArguments().take_front());
}

Value KernelForm::getFillValue() const {
  if (code.work.size() != 3 || code.spans.size() != 1 ||
      !countsFromSlice(count))
    return {};
  const KernelSpan &span = code.spans.front();
  Operation *empty = code.work[0], *fill = code.work[1], *store = code.work[2];
  if (!isNamed(empty, "tensor.empty") || !isNamed(fill, "linalg.fill") ||
      !yieldsFirstArgument(fill) || !span.writes || span.type.getRank() != 1 ||
      span.dims.size() != 1 || fill->getNumOperands() != 2 ||
      store->getNumOperands() < 3)
    return {};
  // It stores `count` elements from the first on, and the span has that many.
  Value count = span.dims.front(), value = fill->getOperand(0);
  ValueRange sizes = store->getOperands().drop_front(3);
  std::optional<int64_t> fixed = getConstantIntValue(count);
  bool storesAll = sizes.empty() ? fixed && storesShape(store, *fixed)
                                 : storesShape(store, ShapedType::kDynamic) &&
                                       llvm::equal(sizes, ArrayRef(count));
  bool isFill = storesAll && value.getType() == span.type.getElementType() &&
                llvm::is_contained(code.scalars, value) &&
                llvm::equal(empty->getOperands(), sizes) &&
                fill->getOperand(1).getDefiningOp() == empty &&
                store->getOperand(0).getDefiningOp() == fill &&
                store->getOperand(2) == count;
  return isFill ? value : Value();
}

} // namespace weir
