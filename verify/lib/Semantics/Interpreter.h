// Runs a function on the Machine, op by op, through the Table.

#ifndef WEIR_SEMANTICS_INTERPRETER_H
#define WEIR_SEMANTICS_INTERPRETER_H

#include "Semantics/PreparedFunctions.h"
#include "Symbolic/Machine.h"

namespace weir::prover {

class Interpreter {
public:
  Interpreter(Machine &machine, PreparedFunctions &prepared,
              function_ref<bool()> isOutOfTime)
      : machine(machine), prepared(prepared), isOutOfTime(isOutOfTime) {}

  /// Runs `prelude`, which are initializers, and then `function`.
  void run(FunctionOpInterface function,
           ArrayRef<FunctionOpInterface> prelude = {});

  /// These give what the terminator yields, or nothing if the machine stops.
  Syms runBlock(Block &block, ArrayRef<Sym> arguments);
  Syms runFunction(FunctionOpInterface function, ArrayRef<Sym> arguments);
  /// Runs the ops of `block` in no order.
  Syms runWave(Block &block, ArrayRef<Sym> arguments);

  FunctionOpInterface findCallee(Operation *call) {
    return prepared.findCallee(call, callStack.back());
  }

  /// Whether the function that is running has no caller in the program.
  bool isOutermost() const { return callStack.size() == 1; }

  /// What `op` calls, if it is a call.
  Operation *findDeclaration(Operation *op);

  const Sym &lookUp(Value value) const { return values.at(value); }
  void bind(Value value, Sym sym) { values[value] = std::move(sym); }

  Machine &machine;
  /// The device of the enclosing region, and that of `stream.affinity`.
  Attribute regionDevice, inheritedDevice;

private:
  Syms runOp(Operation *op);

  PreparedFunctions &prepared;
  function_ref<bool()> isOutOfTime;
  DenseMap<Value, Sym> values;
  SmallVector<Operation *> callStack;
  uint64_t steps = 0;
};

} // namespace weir::prover

#endif // WEIR_SEMANTICS_INTERPRETER_H
