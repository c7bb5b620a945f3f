// Puts the program on one side of a step together from its dumps.

#ifndef WEIR_PIPELINE_ASSEMBLY_H
#define WEIR_PIPELINE_ASSEMBLY_H

#include "Pipeline/Steps.h"

namespace weir {

/// The function that dumps call `name`. Null unless there is just one.
FunctionOpInterface findDumpedFunction(ModuleOp module, StringRef name);

/// A module of its own, from dumps that are parsed.
llvm::Expected<OwningOpRef<ModuleOp>> assemble(const DumpedProgram &program);

/// Gives `module` the executables that `source` has under the same names.
void takeKernels(ModuleOp module, ModuleOp source);

/// Whether the two have the same ops, wherever those come from.
bool haveSameOps(ModuleOp first, ModuleOp second);

} // namespace weir

#endif // WEIR_PIPELINE_ASSEMBLY_H
