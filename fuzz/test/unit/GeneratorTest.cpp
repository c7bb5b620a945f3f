#include "Generate/Generator.h"

#include "Dialect/Common/Interfaces.h"
#include "Dialect/Stream/AsyncOps.h"
#include "Support/Input.h"
#include "Targets/Oracles.h"

#include "mlir/Dialect/SCF/IR/SCF.h"
#include "llvm/ADT/StringSet.h"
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

constexpr Style kTensors{Profile::All, Level::Tensor, true},
    kValues{Profile::All, Level::Async, true},
    kCommands{Profile::All, Level::Cmd}, kMoves{Profile::Moves, Level::Cmd};

/// The names of the ops in many programs, which must all be valid.
llvm::StringSet<> collectOps(Style style) {
  std::unique_ptr<MLIRContext> context = createContext();
  llvm::StringSet<> names;
  for (uint64_t seed = 0; seed < 400; ++seed) {
    std::string text = generateProgram(makeProgramBytes(seed, 30), style);
    OwningOpRef<ModuleOp> module =
        parseModule(*context, text, "generated.mlir");
    EXPECT_TRUE(module) << text;
    if (module)
      module->walk(
          [&](Operation *op) { names.insert(op->getName().getStringRef()); });
  }
  return names;
}

void expectOps(const llvm::StringSet<> &names, StringRef prefix,
               StringRef wanted) {
  for (StringRef name : llvm::split(wanted, ' '))
    EXPECT_TRUE(names.contains((prefix + name).str())) << (prefix + name).str();
}

TEST(Generator, TensorProgramsHaveTheOpsOfTheirLevel) {
  llvm::StringSet<> names = collectOps(kTensors);
  expectOps(
      names, "stream.tensor.",
      "import export sizeof empty constant splat clone slice fill update load store trace dispatch parameter.load parameter.write");
  expectOps(names, "", "scf.if scf.for scf.while cf.cond_br util.global.store");
  EXPECT_FALSE(names.contains("stream.async.dispatch"));
}

TEST(Generator, CommandProgramsHaveTheOpsOfTheirLevel) {
  llvm::StringSet<> names = collectOps(kCommands);
  expectOps(
      names, "stream.cmd.",
      "execute serial concurrent fill copy dispatch collective call flush invalidate discard parameter.load parameter.read parameter.write parameter.gather parameter.scatter");
  expectOps(
      names, "stream.resource.",
      "alloc alloca dealloca pack constants try_map subview retain release is_terminal load store");
  expectOps(
      names, "",
      "stream.file.read stream.file.write stream.timepoint.chain_external scf.if scf.for scf.while cf.cond_br");
}

TEST(Generator, ProgramsThatMoveDataHaveNoOpaqueWork) {
  llvm::StringSet<> names = collectOps(kMoves);
  expectOps(names, "stream.cmd.", "fill copy");
  for (StringRef name : {"dispatch", "call", "collective", "parameter.read"})
    EXPECT_FALSE(names.contains(("stream.cmd." + name).str())) << name.str();
}

TEST(Generator, ProgramsAreDefinedOnMostInputs) {
  for (Style style : {Style(), kTensors, kValues, kCommands, kMoves}) {
    std::unique_ptr<MLIRContext> context = createContext();
    unsigned runs = 0, definedRuns = 0;
    for (uint64_t seed = 0; seed < 100; ++seed) {
      OwningOpRef<ModuleOp> module = parseModule(
          *context, generateProgram(makeProgramBytes(seed, 30), style), "");
      ASSERT_TRUE(module);
      Simulation simulation =
          simulateFully(*module, *module, /*seeds=*/3,
                        style.hasValueTies ? Ties::Value : Ties::Reference);
      EXPECT_FALSE(simulation.failure) << "seed " << seed;
      // The other levels may load a scalar from unwritten bytes.
      EXPECT_TRUE(style.level != Level::Cmd || !simulation.faultyRuns)
          << "seed " << seed;
      runs += simulation.runs;
      definedRuns += simulation.definedRuns;
    }
    // Nested loops can pass the simulator's limit of steps.
    EXPECT_GE(definedRuns, runs * 9 / 10);
  }
}

TEST(Generator, AnyNumberOfBytesGivesAValidProgram) {
  std::unique_ptr<MLIRContext> context = createContext();
  for (Style style : {Style(), kTensors, kValues, kCommands, kMoves})
    for (size_t size = 0; size < 80; ++size)
      for (uint8_t byte : {0, 255})
        EXPECT_TRUE(parseModule(*context,
                                generateProgram(Bytes(size, byte), style),
                                "generated.mlir"))
            << size;
}

} // namespace
} // namespace weir::fuzz
