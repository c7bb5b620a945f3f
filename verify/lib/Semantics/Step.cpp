#include "Semantics/Step.h"
#include "Dialect/Stream/Stream.h"
#include "Semantics/Interpreter.h"

namespace weir::prover {

ValueType classify(Type type) {
  if (auto resource = dyn_cast<stream::ResourceType>(type))
    return {.form = ValueType::Resource,
            .lifetime = static_cast<unsigned>(resource.getLifetime()),
            .isConstant = resource.getLifetime() == stream::Lifetime::Constant};
  if (type.isIndex())
    return {ValueType::Scalar, kIndexWidth, /*hasExactBits=*/true};
  if (type.isIntOrFloat() && type.getIntOrFloatBitWidth() &&
      type.getIntOrFloatBitWidth() <= 64)
    return {ValueType::Scalar, type.getIntOrFloatBitWidth(),
            /*hasExactBits=*/true};
  if (stream::refersToStorage(type) ||
      isa<BaseMemRefType, stream::FileType>(type))
    return {.form = ValueType::Buffer,
            .lifetime = static_cast<unsigned>(stream::Lifetime::External)};
  return {isa<stream::TimepointType>(type) ? ValueType::Timepoint
          : stream::isFence(type)          ? ValueType::Fence
                                           : ValueType::Scalar};
}

Step::Step(Interpreter &interpreter, Operation *op)
    : interpreter(interpreter), machine(interpreter.machine),
      terms(machine.terms), op(op), usedOperands(op->getNumOperands()),
      definedResults(op->getNumResults()) {}

Sym Step::value(OpOperand &operand) {
  assert(operand.getOwner() == op);
  usedOperands.set(operand.getOperandNumber());
  Sym sym = interpreter.lookUp(operand.get());
  if (sym.term)
    sym.term = machine.simplify(sym.term);
  if (sym.poison && (sym.poison = machine.simplify(sym.poison))->isFalse())
    sym.poison = nullptr;
  return sym;
}

Syms Step::values(Operands operands) {
  return llvm::map_to_vector<4>(
      operands, [&](OpOperand &operand) { return value(operand); });
}

Sym Step::use(OpOperand &operand) {
  Sym sym = value(operand);
  if (Term poison = std::exchange(sym.poison, nullptr))
    machine.require(Claim::NoPoison, terms.negate(poison));
  return sym;
}

SmallVector<Term> Step::scalars(Operands operands) {
  return llvm::map_to_vector(
      operands, [&](OpOperand &operand) { return scalar(operand); });
}

Time Step::moment(Operands operands) {
  Time latest = nullptr;
  for (OpOperand &operand : operands) {
    ValueType type = classify(operand.get());
    if (!type.isMoment())
      machine.giveUp("only timepoints and fences have a model here");
    Time time = value(operand).time;
    latest = machine.timeline.join(latest, type.form == ValueType::Fence
                                               ? machine.importFence(time)
                                               : time);
  }
  return latest;
}

Ref Step::sized(OpOperand &resource, OpOperand &size) {
  Ref ref = storage(resource);
  machine.requireSize(ref, scalar(size));
  return ref;
}

Syms Step::allSized(Operands resources, Operands sizes) {
  Syms all;
  for (auto [resource, size] : llvm::zip_equal(resources, sizes))
    all.push_back(sized(resource, size));
  return all;
}

Range Step::span(OpOperand &offset, OpOperand &end, OpOperand &length) {
  Range given = range(offset, length);
  machine.require(
      Claim::StatedSize,
      terms.equal(scalar(end), terms.add(given.offset, given.length)));
  return given;
}

Place Step::tied(Value result, OpOperand &resource, OpOperand &size,
                 Range range, bool isValue) {
  Ref target = machine.tie(storage(resource), scalar(size), isValue,
                           cast<OpResult>(result).getResultNumber());
  written.emplace_back(result, target);
  return machine.locate(target, scalar(size), range);
}

Place Step::fresh(Value result, Term size) {
  Ref ref = machine.allocate(size, classify(result).lifetime,
                             cast<OpResult>(result).getResultNumber());
  written.emplace_back(result, ref);
  return {ref, ref.getRange()};
}

Ref Step::storage(OpOperand &operand) {
  Ref ref = value(operand).ref;
  // A mapping that has failed is null, and has not even a size.
  if (const Cell *cell = ref.cell.get())
    machine.require(
        Claim::NotFreed,
        terms.negate(terms.both(cell->get(kIsConstant), cell->get(kIsFreed))));
  return ref;
}

void Step::protectIfMapped(Value result, const Place &place) {
  if (classify(result).isConstant)
    machine.makeConstant(place.view);
}

Attribute Step::takeAttribute(StringRef name) {
  usedAttributes.push_back(name);
  return op->getAttr(name);
}

/// Attributes that any op may carry, and that change nothing that it does.
static bool isHint(Operation *op, StringRef name) {
  // The interpreter hands `stream.affinity` down. The others steer passes, or
  // are what passes have found out.
  return llvm::is_contained<std::initializer_list<StringRef>>(
             {"operandSegmentSizes", "stream.affinity", "stream.partitioning",
              "stream.resources"},
             name) ||
         name.starts_with("stream.affinities") ||
         name.starts_with(op->isRegistered() ? "test." : "test.move_") ||
         name.starts_with("__test_") || name.starts_with("weir.");
}

void Step::forEachLeftover(function_ref<void(StringAttr, Attribute)> visit) {
  auto isLeft = [&](StringAttr name) {
    return !llvm::is_contained(usedAttributes, name.getValue()) &&
           !isHint(op, name);
  };
  if (op->isRegistered() && op->getPropertiesStorageSize())
    for (StringAttr name : op->getName().getAttributeNames())
      if (isLeft(name))
        if (Attribute value = op->getInherentAttr(name).value_or(nullptr))
          visit(name, value);
  for (NamedAttribute named : op->getRawDictionaryAttrs())
    if (isLeft(named.getName()))
      visit(named.getName(), named.getValue());
}

uint64_t Step::takeName(StringRef text) {
  NamedAttrList attributes;
  forEachLeftover([&](StringAttr name, Attribute value) {
    attributes.append(name, value);
  });
  for (NamedAttribute named : attributes)
    usedAttributes.push_back(named.getName());
  if (!op->isRegistered())
    if (Attribute properties = op->getPropertiesAsAttribute())
      attributes.set("properties", properties);
  return terms.getName(
      text,
      attributes.empty()
          ? nullptr
          : attributes.getDictionary(op->getContext()).getAsOpaquePointer());
}

void Step::placeWork(StringRef name) {
  Attribute own = attribute(name);
  if (Attribute device = interpreter.regionDevice ? interpreter.regionDevice
                         : own                    ? own
                                                  : interpreter.inheritedDevice)
    machine.site.devices = {device};
}

void Step::waive(Operands operands, StringLiteral reason) {
  for (OpOperand &operand : operands)
    usedOperands.set(operand.getOperandNumber());
}

void Step::define(Value result, Sym sym) {
  definedResults.set(cast<OpResult>(result).getResultNumber());
  interpreter.bind(result, std::move(sym));
}

void Step::define(ValueRange results, ArrayRef<Sym> syms) {
  if (!machine.hasStopped())
    for (auto [result, sym] : llvm::zip_equal(results, syms))
      define(result, sym);
}

void Step::finish() {
  if (machine.hasStopped())
    return;
  for (auto &[result, ref] : written)
    define(result, machine.markWritten(ref));
  machine.site.op = op;
  if (int operand = usedOperands.find_first_unset(); operand >= 0)
    machine.giveUp(formatv("its operand {0} has no model", operand).str());
  if (int result = definedResults.find_first_unset(); result >= 0)
    machine.giveUp(formatv("its result {0} has no model", result).str());
  forEachLeftover([&](StringAttr name, Attribute) {
    machine.giveUp(formatv("its attribute {0} has no model", name).str());
  });
}

Term toPattern(Terms &terms, Term term) {
  return terms.resize(term,
                      std::max<uint64_t>(8, llvm::PowerOf2Ceil(term->width)));
}

Term getConstantScalar(Terms &terms, Attribute value, Type type) {
  ValueType form = classify(type);
  if (auto integer = dyn_cast<IntegerAttr>(value); integer && form.hasExactBits)
    return terms.constant(form.width, integer.getValue().getLimitedValue());
  if (auto number = dyn_cast<FloatAttr>(value); number && form.hasExactBits)
    return terms.constant(form.width,
                          number.getValue().bitcastToAPInt().getLimitedValue());
  return terms.make(Kind::Apply, form.width, {},
                    terms.getName("constant", value.getAsOpaquePointer()));
}

Term getScalarSize(Step &step, Type type) {
  ValueType form = classify(type);
  if (!form.hasExactBits)
    step.machine.giveUp("a value of this type has no model in storage");
  return step.terms.index(llvm::divideCeil(form.width, 8));
}

Sym loadScalar(Step &step, const Ref &ref, Term size, Term offset, Type type) {
  Machine &machine = step.machine;
  if (machine.isInRegion())
    machine.giveUp("it has no model in a region");
  Place place = machine.locate(ref, size, {offset, getScalarSize(step, type)});
  machine.site.isOnHost = true;
  Term bytes = machine.observe(place);
  machine.read(place, bytes);
  Term isPoison = step.terms.make(Kind::HasUnwritten, 1, bytes);
  return {step.terms.make(Kind::Load, classify(type).width, bytes),
          isPoison->isFalse() ? nullptr : isPoison};
}

void storeScalar(Step &step, const Place &place, Term value) {
  Machine &machine = step.machine;
  if (machine.isInRegion())
    machine.giveUp("it has no model in a region");
  if (machine.hasStopped())
    return;
  machine.site.isOnHost = true;
  Term bytes = step.terms.splat(toPattern(step.terms, value));
  machine.write(place, bytes, step.terms.window(bytes, place.range.length));
}

} // namespace weir::prover
