#include "Generate/Generator.h"

#include "Dialect/Interfaces.h"
#include "Dialect/Stream/AsyncOps.h"
#include "Support/Input.h"

#include "mlir/Dialect/SCF/IR/SCF.h"
#include <gtest/gtest.h>

namespace weir::fuzz {
namespace {

/// How many ops of each interesting kind some programs hold.
struct Census {
  unsigned deep = 0, captures = 0, iterArgs = 0, inPlace = 0, crossDevice = 0;

  void add(Operation *op) {
    auto isResource = [](Value value) {
      return isa<stream::ResourceType>(value.getType());
    };
    if (auto loop = dyn_cast<scf::ForOp>(op))
      iterArgs += llvm::any_of(loop.getRegionIterArgs(), isResource);
    if (!op->getName().getStringRef().starts_with("stream.async."))
      return;
    unsigned depth = 0;
    for (Operation *parent = op->getParentOp(); parent;
         parent = parent->getParentOp())
      depth += isa<scf::ForOp, scf::IfOp, scf::WhileOp>(parent);
    deep += depth >= 3;
    captures += llvm::any_of(op->getOperands(), [&](Value operand) {
      return isResource(operand) &&
             operand.getParentRegion() != op->getParentRegion();
    });
    inPlace +=
        isa<stream::AsyncFillOp, stream::AsyncUpdateOp, stream::AsyncCopyOp>(
            op);
    if (auto transfer = dyn_cast<stream::AsyncTransferOp>(op))
      crossDevice +=
          transfer.getSourceAffinity() && transfer.getTargetAffinity() &&
          transfer.getSourceAffinity() != transfer.getTargetAffinity();
  }
};

TEST(Generator, TenThousandProgramsAreValidAndVaried) {
  std::unique_ptr<MLIRContext> context = createContext();
  Census census;
  for (uint64_t seed = 0; seed < 10000; ++seed) {
    std::string text =
        generateProgram(makeProgramBytes(seed, 20), Profile(seed % 3));
    OwningOpRef<ModuleOp> module =
        parseModule(*context, text, "generated.mlir");
    ASSERT_TRUE(module) << "seed " << seed << "\n" << text;
    module->walk([&](Operation *op) { census.add(op); });
  }
  EXPECT_GT(census.deep, 100U);
  EXPECT_GT(census.captures, 1000U);
  EXPECT_GT(census.iterArgs, 1000U);
  EXPECT_GT(census.inPlace, 1000U);
  EXPECT_GT(census.crossDevice, 100U);
}

TEST(Generator, ScalarProgramsAreValid) {
  std::unique_ptr<MLIRContext> context = createContext();
  for (Profile profile :
       {Profile::Motion, Profile::Loops, Profile::MlirLoops, Profile::Memoize})
    for (uint64_t seed = 0; seed < 500; ++seed) {
      std::string text =
          generateProgram(makeProgramBytes(seed, seed % 25), profile);
      ASSERT_TRUE(parseModule(*context, text, "generated.mlir")) << text;
    }
}

TEST(Generator, AnyNumberOfBytesGivesAValidProgram) {
  std::unique_ptr<MLIRContext> context = createContext();
  for (size_t size = 0; size < 80; ++size)
    for (uint8_t byte : {0, 255})
      EXPECT_TRUE(parseModule(*context, generateProgram(Bytes(size, byte)),
                              "generated.mlir"))
          << size;
}

} // namespace
} // namespace weir::fuzz
