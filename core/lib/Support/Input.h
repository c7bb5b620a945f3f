// Reading IR, for every tool.

#ifndef WEIR_SUPPORT_INPUT_H
#define WEIR_SUPPORT_INPUT_H

#include "Support/MLIR.h"

#include "llvm/Support/MemoryBuffer.h"

namespace weir {

using Buffer = std::unique_ptr<llvm::MemoryBuffer>;

/// A context that has our dialects and accepts unregistered ones.
std::unique_ptr<MLIRContext> createContext();

/// Reads a file, or standard input for "-". If that fails or it is past a
/// limit, prints why to standard error and returns null. The brackets of a log
/// need not match, so its nesting is left to be checked dump by dump.
Buffer readInput(StringRef path, bool checksNesting = true);

/// Makes a text ready for MLIR's parser. Line numbers do not change.
///
/// It drops a byte-order mark. It also spells out the aliases inside dialect
/// attributes and types: those that we do not know are kept as text, and the
/// printer would not write the definitions that this text refers to.
Buffer prepareInput(Buffer input);

enum class Verification : uint8_t { Full, None };

/// Parses `text`, which starts at line `firstLine` of the file `name`. Errors
/// go to the context's diagnostic handlers.
OwningOpRef<ModuleOp>
parseModule(MLIRContext &context, StringRef text, StringRef name,
            Verification verification = Verification::Full,
            unsigned firstLine = 1);

/// What to try, if `diagnostic` comes from custom syntax that we lack.
std::optional<StringRef> getSyntaxAdvice(const Diagnostic &diagnostic);

/// A pass pipeline without the `builtin.module(...)` that may be around it.
StringRef stripAnchor(StringRef pipeline);

/// Sets what `--version` prints.
void registerVersion();

} // namespace weir

#endif // WEIR_SUPPORT_INPUT_H
