#ifndef WEIR_COPIES_ELISION_H
#define WEIR_COPIES_ELISION_H

#include "Copies/Scope.h"

namespace weir {

/// Removes copies from a program whose writes are in place.
void elideCopies(const Scope &scope);

} // namespace weir

#endif // WEIR_COPIES_ELISION_H
