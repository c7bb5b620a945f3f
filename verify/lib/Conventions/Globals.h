// Passes add, fold and merge private globals, and do not say how. These
// rewrites give two modules the same globals again. Each keeps the meaning of
// its module as a whole program, for a reason that the text of that module
// shows.

#ifndef WEIR_CONVENTIONS_GLOBALS_H
#define WEIR_CONVENTIONS_GLOBALS_H

#include "Support/MLIR.h"

namespace weir {

/// Whether a private global is added, gone or declared in another way.
bool havePrivateGlobalsChanged(ModuleOp before, ModuleOp after);

/// Where AFTER keeps the size, the timepoint or the range of a resource in
/// globals of their own, gives BEFORE the same ones.
void addCompanions(ModuleOp before, ModuleOp after);

/// Removes the globals of one module that are constant or twins of another,
/// those of BEFORE that nothing reads, and those that are one constant in both.
void foldGlobals(ModuleOp before, ModuleOp after);

/// Makes the initial values and the mutability of the remaining ones agree.
void alignDeclarations(ModuleOp before, ModuleOp after);

/// The mutable globals whose storage nothing else can ever refer to.
SetVector<StringAttr> findExclusiveGlobals(ModuleOp module);

/// An op whose result may be written in place, and may be the storage of any
/// other global: its load, or a host op such as an indirect load. Null if there
/// is none.
Operation *findWrittenSharedGlobal(ModuleOp module);

} // namespace weir

#endif // WEIR_CONVENTIONS_GLOBALS_H
