// Transfers between storage and parameters, at any level.

#ifndef WEIR_SEMANTICS_PARAMETERS_H
#define WEIR_SEMANTICS_PARAMETERS_H

#include "Dialect/Stream/Stream.h"
#include "Semantics/Step.h"

namespace weir::prover {

/// `%scope::%key[%offset]`
struct ParameterPlace {
  Operands scope;
  OpOperand &key, &offset;
};

void readParameter(Step &step, const ParameterPlace &from, const Place &to);
/// The first `size` bytes of a constant, which are those at start-up.
Term getNamedParameter(Step &step, stream::NamedParameterAttr name, Term size);
void writeParameter(Step &step, const Place &from, const ParameterPlace &to);

} // namespace weir::prover

#endif // WEIR_SEMANTICS_PARAMETERS_H
