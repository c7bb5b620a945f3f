// A thin layer over Z3: one deadline, and a record of the queries.

#ifndef WEIR_SOLVER_SOLVER_H
#define WEIR_SOLVER_SOLVER_H

#include "Support/MLIR.h"

#include <chrono>
#include <z3++.h>

namespace weir {

class Solver {
public:
  Solver(double timeoutSeconds, StringRef smtDirectory);
  ~Solver();

  z3::context &getContext();
  bool isOutOfTime() const;
  /// When `share` of the time that is left will be used.
  std::chrono::steady_clock::time_point getDeadline(double share) const;

  struct Answer {
    z3::check_result result;
    /// If satisfiable.
    std::optional<z3::model> model;
    /// If not: the positions of the `tracked` formulas that conflict.
    SmallVector<unsigned> core;
  };

  /// Whether `facts` and `tracked` can all hold. `topic` names the query's
  /// file. It may take up to `share` of the time that is left.
  Answer check(StringRef topic, const z3::expr_vector &facts,
               ArrayRef<z3::expr> tracked = {}, double share = 1);

  /// Whether `witness` satisfies all of `facts`.
  bool confirm(StringRef topic, const z3::expr_vector &facts,
               const z3::model &witness);

  bool recordsQueries() const { return !smtDirectory.empty(); }
  /// Why a query could not be written. Empty if all were.
  StringRef getWriteError() const { return writeError; }

private:
  struct Session;
  void record(StringRef topic, const z3::expr_vector &facts,
              z3::check_result result);

  std::shared_ptr<Session> session;
  std::chrono::steady_clock::time_point deadline;
  std::string smtDirectory, writeError;
};

} // namespace weir

#endif // WEIR_SOLVER_SOLVER_H
