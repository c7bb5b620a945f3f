// What Conventions/ has found out about a private global, for the prover.

#ifndef WEIR_FUNCTIONS_GLOBALMARKS_H
#define WEIR_FUNCTIONS_GLOBALMARKS_H

#include "llvm/ADT/StringRef.h"

#include <array>

namespace weir {

/// Of a resource: its value is the range that three other globals describe.
constexpr llvm::StringLiteral kHoldsView = "weir.holds_view";
/// Of each of those three, whose names are that of the resource and a suffix.
constexpr llvm::StringLiteral kDescribesView = "weir.describes_view";
constexpr std::array<llvm::StringLiteral, 3> kViewSuffixes = {
    "__storage_size", "__offset", "__length"};

/// Of a resource: nothing else refers to its storage between calls.
constexpr llvm::StringLiteral kIsExclusive = "weir.exclusive";

/// Of a resource: the tensor type that it had, if that has a static shape.
constexpr llvm::StringLiteral kStaticType = "weir.static_type";

/// Of a module: it had other private globals than its partner, so they may
/// rightly hold other values.
constexpr llvm::StringLiteral kHasOtherGlobals = "weir.other_globals";

} // namespace weir

#endif // WEIR_FUNCTIONS_GLOBALMARKS_H
