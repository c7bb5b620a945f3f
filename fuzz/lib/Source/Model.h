// A source program as IR, in whatever syntax its file has.

#ifndef WEIR_FUZZ_MODEL_H
#define WEIR_FUZZ_MODEL_H

#include "Compiler/Compiler.h"
#include "Reference/SourceCase.h"

namespace weir::fuzz {

struct Model {
  /// Its flags are `chosenFlags`, or else those of `text`, or else those of a
  /// plain compile for the CPU. If Weir lacks the syntax of some ops,
  /// `compiler` prints them in generic form.
  static llvm::Expected<Model> load(StringRef text, const Compiler &compiler,
                                    const Words &chosenFlags = {});

  SourceCase source;
  std::shared_ptr<MLIRContext> context;
  /// Null if it cannot be read. `problem` then says why.
  OwningOpRef<ModuleOp> module;
  std::string problem;
};

} // namespace weir::fuzz

#endif // WEIR_FUZZ_MODEL_H
