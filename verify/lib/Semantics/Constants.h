// The bytes of constant attributes.

#ifndef WEIR_SEMANTICS_CONSTANTS_H
#define WEIR_SEMANTICS_CONSTANTS_H

#include "Semantics/Step.h"

namespace weir::prover {

/// The bytes of the constant `value`, which has `size` of them.
Term getConstantBytes(Terms &terms, Attribute value, Term size);

/// The same for a resource, which may also name a parameter.
Term getResourceBytes(Step &step, Attribute value, Term size);

/// How many bytes a buffer of `value` has.
Term getConstantSize(Terms &terms, Attribute value);

} // namespace weir::prover

#endif // WEIR_SEMANTICS_CONSTANTS_H
