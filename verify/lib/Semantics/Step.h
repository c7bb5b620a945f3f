// One op as its row sees it. A row can reach the op's operands and attributes
// only through this, which counts them. Whatever a row neither uses nor waives,
// with a reason, makes the function unknown.
//
// Types are used with the values that have them: the width of a scalar is part
// of its term. One waiver holds for all rows. The lifetime of a resource picks
// a kind of memory, which changes no bytes and says nothing of aliasing.

#ifndef WEIR_SEMANTICS_STEP_H
#define WEIR_SEMANTICS_STEP_H

#include "Semantics/Table.h"
#include "Symbolic/Machine.h"

namespace weir::prover {

class Interpreter;

ValueType classify(Type type);
inline ValueType classify(Value value) { return classify(value.getType()); }

/// Some operands of an op, however its accessor gives them.
struct Operands : MutableArrayRef<OpOperand> {
  using MutableArrayRef::MutableArrayRef;
  Operands(MutableArrayRef<OpOperand> operands) : MutableArrayRef(operands) {}
  Operands(OperandRange range)
      : MutableArrayRef(range.getBase(), range.size()) {}
  Operands(const MutableOperandRange &range)
      : Operands(range.getAsOperandRange()) {}
};

class Step {
public:
  Step(Interpreter &interpreter, Operation *op);

  Interpreter &interpreter;
  Machine &machine;
  Terms &terms;

  /// An operand as it is, poison and all.
  Sym value(OpOperand &operand);
  Syms values(Operands operands);
  /// A scalar, which must not be poison.
  Term scalar(OpOperand &operand) { return use(operand).term; }
  SmallVector<Term> scalars(Operands operands);
  /// Any value, which must not be poison.
  Sym use(OpOperand &operand);
  Ref storage(OpOperand &operand);
  /// The latest of some timepoints or fences.
  Time moment(Operands operands);

  /// A resource whose size the op only repeats.
  Ref sized(OpOperand &resource, OpOperand &size);
  Syms allSized(Operands resources, Operands sizes);

  Place place(OpOperand &resource, OpOperand &size, Range range) {
    return machine.locate(storage(resource), scalar(size), range);
  }
  Place whole(OpOperand &resource, OpOperand &size) {
    return place(resource, size, {terms.index(0), scalar(size)});
  }
  Range range(OpOperand &offset, OpOperand &length) {
    return {scalar(offset), scalar(length)};
  }
  /// A range whose end is given too.
  Range span(OpOperand &offset, OpOperand &end, OpOperand &length);
  /// The range that the tied `result` is written in. It defines that result.
  Place tied(Value result, OpOperand &resource, OpOperand &size, Range range,
             bool isValue = false);
  /// All of new storage. It defines `result`.
  Place fresh(Value result, Term size);
  /// For loaded bytes, which a result of the `constant` lifetime may map
  /// read-only.
  void protectIfMapped(Value result, const Place &place);

  /// Null if the op lacks it.
  template <typename AttrT = Attribute>
  AttrT attribute(StringRef name) {
    return dyn_cast_if_present<AttrT>(takeAttribute(name));
  }
  /// A name for the op as an unknown function: of its attributes that are not
  /// used yet, and of the types of its data.
  uint64_t takeName(StringRef text);
  /// Puts the op's work on its region's device, or else on the one that the
  /// attribute `name` or an enclosing op gives.
  void placeWork(StringRef name = "affinity");

  void waive(StringRef name, StringLiteral reason) { takeAttribute(name); }
  void waive(Operands operands, StringLiteral reason);

  void define(Value result, Sym sym);
  void define(ValueRange results, ArrayRef<Sym> syms);
  /// For a terminator: what its block gives.
  Syms yielded;

  /// Gives up unless all of the op has been accounted for.
  void finish();

private:
  Attribute takeAttribute(StringRef name);
  /// Visits the attributes that are not used yet.
  void forEachLeftover(function_ref<void(StringAttr, Attribute)> visit);

  Operation *op;
  llvm::SmallBitVector usedOperands, definedResults;
  SmallVector<StringRef, 6> usedAttributes;
  /// The tied results, which have seen the op's writes once it is done.
  SmallVector<std::pair<Value, Ref>, 1> written;
};

/// Whether `op` divides integers.
bool isDivision(Operation *op);
/// `result`, which is poison where `poison` holds or one of `operands` is.
Sym inheritPoison(Terms &terms, Term result, Term poison,
                  ArrayRef<Sym> operands);
/// `term` as a pattern of whole bytes.
Term toPattern(Terms &terms, Term term);
Term getConstantScalar(Terms &terms, Attribute value, Type type);
/// Host accesses of a scalar at an offset in a view.
Sym loadScalar(Step &step, const Ref &ref, Term size, Term offset, Type type);
void storeScalar(Step &step, const Place &place, Term value);
/// The bytes that a scalar of `type` takes in storage, or a reason to give up.
Term getScalarSize(Step &step, Type type);

} // namespace weir::prover

#endif // WEIR_SEMANTICS_STEP_H
