// The shape and element type that go with the bytes of a buffer view.

#ifndef WEIR_SEMANTICS_BUFFERVIEWS_H
#define WEIR_SEMANTICS_BUFFERVIEWS_H

#include "Semantics/Step.h"

namespace weir::prover {

/// Zero for a type that is no dense tensor of whole bytes.
unsigned getElementBytes(Type type);

/// The Ref::shape of a tensor of `type` with these dynamic extents.
Term describeTensor(Terms &terms, Type type, ArrayRef<Term> dynamicExtents);

/// What the caller gets, if a function returns its buffer view `value`, which
/// is `whole`. Once an assert has fixed its shape, that is the bytes of that
/// shape, just as if they had been imported and exported again.
Ref returnArgument(Step &s, Value value, Ref whole);

} // namespace weir::prover

#endif // WEIR_SEMANTICS_BUFFERVIEWS_H
