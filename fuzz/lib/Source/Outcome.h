// The targets whose programs are source, and whose compiler is always a tool.

#ifndef WEIR_FUZZ_OUTCOME_H
#define WEIR_FUZZ_OUTCOME_H

#include "Compiler/Compiler.h"

namespace weir::fuzz {

/// What a program is called wherever a tool may name it.
constexpr StringLiteral kSourceName = "reduced.mlir";

/// What has come of one program.
struct Outcome {
  Result failure;
  /// Why it was not tested. Empty if it was.
  std::string refusal;
  /// Whether the checker has proved or refuted all steps that it came to.
  bool isDecided = false;
  /// Whether the passes under test changed it.
  bool isChanged = false;
  /// Hashes of the code that it has reached, if the tool tells.
  std::vector<uint64_t> coverage;
  /// Hashes of the passes that changed it.
  std::vector<uint64_t> features;
};

using Outcomes = llvm::Expected<std::vector<Outcome>>;

/// With `needsSymptom`, a program that gives right numbers passes at once. An
/// error is no fault of the compiler, and would come with any program.
using SourceCheck = Outcomes (*)(const Compiler &compiler,
                                 ArrayRef<std::string> programs,
                                 bool needsSymptom);

/// Compiles and runs each program, and checks each pass (CompileTarget.cpp).
Outcomes checkCompiles(const Compiler &compiler, ArrayRef<std::string> programs,
                       bool needsSymptom);

/// Checks `compiler.pass`. One launch takes many programs (PassTarget.cpp).
Outcomes checkPass(const Compiler &compiler, ArrayRef<std::string> programs,
                   bool needsSymptom);

} // namespace weir::fuzz

#endif // WEIR_FUZZ_OUTCOME_H
