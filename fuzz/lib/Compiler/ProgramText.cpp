#include "Compiler/ProgramText.h"
#include "Compiler/Compiler.h"
#include "Support/Input.h"

#include "mlir/Bytecode/BytecodeReader.h"
#include "mlir/Support/ToolUtilities.h"
#include "llvm/Support/SourceMgr.h"

namespace weir::fuzz {

std::string toPlainText(StringRef text) {
  if (isBytecode(llvm::MemoryBufferRef(text, ""))) {
    std::unique_ptr<MLIRContext> context = createContext();
    FirstError ignored(*context);
    if (OwningOpRef<ModuleOp> program = parseModule(*context, text, ""))
      return print(*program);
  }
  text.consume_front("\xEF\xBB\xBF");
  return text.str();
}

llvm::Expected<OwningOpRef<ModuleOp>>
parseProgram(MLIRContext &context, StringRef text, StringRef name) {
  llvm::SourceMgr sources;
  SourceMgrDiagnosticHandler diagnostics(sources, &context);
  if (OwningOpRef<ModuleOp> program = parseModule(context, text, name))
    return program;
  return llvm::createStringError(
      name + " is not a valid program" +
      (text.contains(kDefaultSplitMarker)
           ? "; it is read whole, so split it at its `// -----` lines into a "
             "file for each program"
           : ""));
}

} // namespace weir::fuzz
