// The forms in which a user's program may come.

#ifndef WEIR_FUZZ_PROGRAMTEXT_H
#define WEIR_FUZZ_PROGRAMTEXT_H

#include "Support/MLIR.h"

namespace weir::fuzz {

/// `text` without a byte-order mark, and printed if it is valid bytecode.
std::string toPlainText(StringRef text);

/// Parses a user's file, and prints MLIR's diagnostics if that fails.
llvm::Expected<OwningOpRef<ModuleOp>>
parseProgram(MLIRContext &context, StringRef text, StringRef name);

} // namespace weir::fuzz

#endif // WEIR_FUZZ_PROGRAMTEXT_H
