// Reads programs of the source tree, and gives their `@main` to the prover.

#ifndef WEIR_TEST_UNIT_FIXTURE_H
#define WEIR_TEST_UNIT_FIXTURE_H

#include "Refinement/Prover.h"
#include "Support/Input.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

namespace weir::prover {

/// Empty if there is no such file.
inline std::string readSource(const Twine &path) {
  auto buffer = llvm::MemoryBuffer::getFile(WEIR_SOURCE_DIR "/" + path);
  return buffer ? (*buffer)->getBuffer().str() : "";
}

inline Proof proveMain(ModuleOp before, ModuleOp after) {
  Modules modules;
  VerifyOptions options;
  Solver solver(options.timeoutSeconds, "");
  return prove(Pairing(modules,
                       before.lookupSymbol<FunctionOpInterface>("main"),
                       after.lookupSymbol<FunctionOpInterface>("main")),
               options, solver);
}

} // namespace weir::prover

#endif // WEIR_TEST_UNIT_FIXTURE_H
