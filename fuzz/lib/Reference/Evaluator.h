// The state of an evaluation, for the files that give ops their meaning. Ops
// are known by name, since those of a compiler's dumps are not registered.

#ifndef WEIR_FUZZ_EVALUATOR_H
#define WEIR_FUZZ_EVALUATOR_H

#include "Reference/Evaluate.h"

namespace weir::fuzz::reference {

using Memory = std::vector<std::optional<uint8_t>>;

/// A tensor, a scalar, or a place in memory. A buffer view and a kernel's
/// binding are places with the type and shape of `tensor`. A timepoint or a
/// device is nothing at all.
struct Datum {
  Tensor tensor;
  std::shared_ptr<Memory> memory;
  int64_t offset = 0;
};

using Data = SmallVector<Datum, 2>;

/// Some rows, columns and so on of a tensor.
struct Box {
  Shape offsets, sizes, strides;
};

class Evaluator;
using Rule = std::function<void(Evaluator &, Operation *)>;
using Rules = llvm::StringMap<Rule>;

void addScalarRules(Rules &rules);
void addTensorRules(Rules &rules);
void addKernelRules(Rules &rules);
void addStreamRules(Rules &rules);

/// An attribute or property of `op`, or null.
Attribute findAttribute(Operation *op, StringRef name);
template <typename AttrT>
AttrT getAttribute(Operation *op, StringRef name) {
  return dyn_cast_if_present<AttrT>(findAttribute(op, name));
}
/// One group of its operands. A negative `index` counts from the last.
ValueRange getSegment(Operation *op, int index);

class Evaluator {
public:
  explicit Evaluator(ModuleOp module) : module(module) {}

  /// The first problem stands. After one, values are not to be trusted.
  void fail(const Twine &problem,
            Evaluation::Outcome outcome = Evaluation::Undefined);
  void giveUp(const Twine &problem) { fail(problem, Evaluation::Unsupported); }
  bool hasFailed() const { return evaluation.outcome != Evaluation::Done; }

  Datum get(Value value) const { return values.lookup(value); }
  Data get(ValueRange range) const;
  Tensor getTensor(Value value) const { return get(value).tensor; }
  int64_t getInteger(Value value);
  Shape getIntegers(ValueRange range);
  void set(Value value, Datum datum) { values[value] = std::move(datum); }
  void set(ValueRange range, const Data &data);
  void setInteger(Value value, int64_t number);

  /// Gives the operands of the terminator that leaves `region`.
  Data run(Region &region, Data arguments);
  Data call(Operation *function, Data arguments);
  Operation *findSymbol(SymbolRefAttr name) {
    return symbols.lookupSymbolIn(module, name);
  }

  // TensorRules.cpp
  /// Unwritten, with `extents` for the dynamic ones of `type`.
  Tensor makeTensor(Type type, ArrayRef<int64_t> extents = {});
  /// From the offsets, sizes and strides that end the operands of `op`.
  Box getBox(Operation *op);
  /// The positions in a tensor of `shape`, in the order of the box.
  std::vector<size_t> locate(const Shape &shape, const Box &box);
  Tensor extract(const Tensor &source, const Box &box, Type type);
  Tensor insert(const Tensor &source, Tensor target, const Box &box);

  // StreamRules.cpp
  /// Fills the elements of `place.tensor` from its memory.
  Tensor load(const Datum &place);
  void store(const Tensor &tensor, const Datum &place);
  /// A copy of `tensor` in memory of its own.
  Datum materialise(const Tensor &tensor);
  /// Empty if the range is not all there.
  MutableArrayRef<Memory::value_type> getBytes(const Datum &place,
                                               int64_t length);

  ModuleOp module;
  Evaluation evaluation;
  llvm::StringMap<Datum> globals;
  /// The iteration of the `linalg` op that is running.
  Shape iteration;

private:
  void step(Operation *op);

  DenseMap<Value, Datum> values;
  SymbolTableCollection symbols;
  unsigned steps = 0, depth = 0;
};

/// The rule of an op whose first result is its first operand.
void passOn(Evaluator &evaluator, Operation *op);
/// The rule of an op that has no bearing on numbers.
void ignore(Evaluator &evaluator, Operation *op);

} // namespace weir::fuzz::reference

#endif // WEIR_FUZZ_EVALUATOR_H
