// The meaning of each op: a row that says what it does in the primitives of the
// Machine. There is a file of rows for each family of ops.

#ifndef WEIR_SEMANTICS_TABLE_H
#define WEIR_SEMANTICS_TABLE_H

#include "Support/MLIR.h"

namespace weir::prover {

class Step;

class Table {
public:
  using Row = std::function<void(Step &, Operation *)>;

  static const Table &get();

  /// `row` takes a Step and an op of any of `Ops`.
  template <typename... Ops, typename Function>
  void add(Function row) {
    (rows.try_emplace(
         TypeID::get<Ops>(),
         [row](Step &step, Operation *op) { row(step, cast<Ops>(op)); }),
     ...);
  }

  /// Null for an op without a model.
  const Row *find(Operation *op) const;
  bool hasOwnRow(OperationName name) const {
    return rows.contains(name.getTypeID());
  }

  /// For the ops that have no row of their own: one without effects, which is
  /// an unknown function, and any other, which is unseen code.
  Row pureRow, unseenRow;

private:
  DenseMap<TypeID, Row> rows;
};

void addAffineOps(Table &table);
void addAsyncOps(Table &table);
void addCommandOps(Table &table);
void addControlOps(Table &table);
void addHostOps(Table &table);
void addParameterOps(Table &table);
void addResourceOps(Table &table);
void addScalarOps(Table &table);
void addTensorOps(Table &table);
void addTimepointOps(Table &table);

} // namespace weir::prover

#endif // WEIR_SEMANTICS_TABLE_H
