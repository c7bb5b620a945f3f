// Changes that make a source program simpler.

#ifndef WEIR_FUZZ_SOURCEEDITS_H
#define WEIR_FUZZ_SOURCEEDITS_H

#include "Edit/Reducer.h"

namespace weir::fuzz {

/// Each candidate costs a compile, so the edits that remove most come first.
Recipe getSourceRecipe();

} // namespace weir::fuzz

#endif // WEIR_FUZZ_SOURCEEDITS_H
