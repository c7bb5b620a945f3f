#include "Edit/Mutants.h"

#include "Compiler/Compiler.h"
#include "Edit/Edits.h"
#include "Edit/OperandNames.h"
#include "Generate/Generator.h"
#include "Support/Input.h"

#include "mlir/IR/Verifier.h"
#include "llvm/ADT/StringSet.h"
#include <gtest/gtest.h>

namespace weir::fuzz {
namespace {

OwningOpRef<ModuleOp> generate(MLIRContext &context, uint64_t seed,
                               Level level) {
  return parseQuietly(context, generateProgram(makeProgramBytes(seed, 15),
                                               {Profile::All, level}));
}

TEST(Mutants, AreValidAndDifferInEveryWay) {
  std::unique_ptr<MLIRContext> context = createContext();
  llvm::StringSet<> changes;
  for (uint64_t seed = 0; seed < 600; ++seed) {
    OwningOpRef<ModuleOp> original = generate(*context, seed, Level(seed % 3));
    std::string text = print(*original);
    std::optional<Mutant> mutant = makeMutant(*original, seed);
    if (!mutant)
      FAIL() << "seed " << seed;
    EXPECT_TRUE(succeeded(mlir::verify(*mutant->module)));
    EXPECT_NE(print(*mutant->module), text);
    EXPECT_EQ(print(*original), text);
    changes.insert(mutant->change);
  }
  for (StringRef change :
       {"deleted", "repeated", "moved", "result type", "value", "affinity",
        "entry_points", "await_timepoint", "target_offset"})
    EXPECT_TRUE(changes.contains(change)) << change.str();
}

TEST(Mutants, FollowFromTheirSeed) {
  std::unique_ptr<MLIRContext> context = createContext();
  OwningOpRef<ModuleOp> original = generate(*context, 1, Level::Cmd);
  auto mutate = [&](uint64_t seed) {
    std::optional<Mutant> mutant = makeMutant(*original, seed);
    return mutant ? print(*mutant->module) : "";
  };
  EXPECT_EQ(mutate(5), mutate(5));
  EXPECT_NE(mutate(5), mutate(6));
  EXPECT_FALSE(makeMutant(*parseQuietly(*context, ""), 0));
}

TEST(OperandNames, CoverTheStreamOpsThatAreGenerated) {
  std::unique_ptr<MLIRContext> context = createContext();
  for (uint64_t seed = 0; seed < 150; ++seed) {
    OwningOpRef<ModuleOp> program = generate(*context, seed, Level(seed % 3));
    for (Operation *op : listOps(*program))
      if (op->getName().getDialectNamespace() == "stream")
        for (OpOperand &operand : op->getOpOperands())
          EXPECT_NE(getOperandName(operand), "operand")
              << op->getName().getStringRef().str();
  }
}

} // namespace
} // namespace weir::fuzz
