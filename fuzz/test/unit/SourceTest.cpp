#include "Compiler/Compiler.h"
#include "Edit/Edits.h"
#include "Edit/SourceEdits.h"
#include "Generate/Generator.h"
#include "Reference/SourceCase.h"
#include "Source/Steering.h"

#include <gtest/gtest.h>

namespace weir::fuzz {
namespace {

std::string generate(uint64_t seed) {
  return generateProgram(makeProgramBytes(seed, 14), Profile::Source);
}

/// The results of each call, or else the problem.
std::string evaluateText(StringRef text) {
  std::shared_ptr<MLIRContext> context = shareSourceContext();
  OwningOpRef<ModuleOp> module = parseQuietly(*context, text);
  if (!module)
    return "not valid";
  SourceCase source = SourceCase::parse(text);
  std::optional<std::vector<Tensors>> calls =
      source.getInputs(findEntry(*module));
  if (!calls)
    return "wrong inputs";
  Evaluation evaluation = source.setCalls(*module, *calls);
  return evaluation.outcome == Evaluation::Done
             ? llvm::join(source.results, "; ")
             : evaluation.problem;
}

TEST(Evaluator, KeepsOldValuesAndGlobals) {
  EXPECT_EQ(evaluateText(R"(// inputs: 4xi8=1,2,3,127 2
// inputs 2: 4xi8=1 0
util.global private mutable @sum = dense<1> : tensor<4xi8>
util.func public @main(%a: tensor<4xi8>, %n: index) -> (tensor<4xi8>, tensor<4xi8>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %nine = arith.constant dense<9> : tensor<1xi8>
  %last = scf.for %i = %c0 to %n step %c1 iter_args(%x = %a) -> tensor<4xi8> {
    %y = tensor.insert_slice %nine into %a[%i] [1] [1] : tensor<1xi8> into tensor<4xi8>
    scf.yield %y : tensor<4xi8>
  }
  %old = util.global.load @sum : tensor<4xi8>
  %new = arith.addi %old, %a : tensor<4xi8>
  util.global.store %new, @sum : tensor<4xi8>
  util.return %last, %new : tensor<4xi8>, tensor<4xi8>
})"),
            "4xi8=1,9,3,127 4xi8=2,3,4,-128; 4xi8=1,1,1,1 4xi8=3,4,5,-127");
}

TEST(Evaluator, RunsKernelsOnColumns) {
  EXPECT_EQ(evaluateText(R"(// inputs: 2x3xf32=1,2,3,4,5,6.5
func.func @main(%a: tensor<?x3xf32>) -> tensor<2x2xf32> {
  %columns = tensor.extract_slice %a[0, 0] [2, 2] [1, 2] : tensor<?x3xf32> to tensor<2x2xf32>
  %product = linalg.matmul ins(%columns, %columns : tensor<2x2xf32>, tensor<2x2xf32>)
      outs(%columns : tensor<2x2xf32>) -> tensor<2x2xf32>
  return %product : tensor<2x2xf32>
})"),
            "2x2xf32=14,25.5,34,60.75");
}

TEST(Evaluator, GivesNoResultsForWhatIsUndefined) {
  auto withBody = [](StringRef body) {
    return evaluateText(
        ("// inputs: 2xi32=1,2 2\n"
         "func.func @main(%a: tensor<2xi32>, %n: index) -> i32 {\n"
         "  %c0 = arith.constant 0 : index\n" +
         body + "\n  return %r : i32\n}")
            .str());
  };
  EXPECT_EQ(withBody("%r = tensor.extract %a[%c0] : tensor<2xi32>"), "1");
  EXPECT_EQ(withBody("%r = tensor.extract %a[%n] : tensor<2xi32>"),
            "a slice leaves its tensor");
  EXPECT_EQ(withBody("%e = tensor.empty() : tensor<2xi32>\n"
                     "%r = tensor.extract %e[%c0] : tensor<2xi32>"),
            "a result has numbers that nothing has written");
  EXPECT_EQ(withBody("%r = \"some.op\"() : () -> i32"),
            "the evaluator lacks some.op");
}

TEST(Tensors, AreReadAsTheRuntimePrintsThem) {
  std::shared_ptr<MLIRContext> context = shareSourceContext();
  Type type = RankedTensorType::get({2, 2}, Float32Type::get(context.get()));
  std::optional<Tensor> printed =
      parseTensor("2x2xf32=[1.23457E+06 -0][INF 4]", type);
  ASSERT_TRUE(printed);
  auto isSame = [&](StringRef text) {
    return looksSame(*printed, parseTensor(text, type).value_or(Tensor()));
  };
  EXPECT_TRUE(isSame("2x2xf32=1234567.5,0,inf,4"));
  EXPECT_FALSE(isSame("2x2xf32=1234700,0,inf,4"));
  EXPECT_FALSE(isSame("2x2xf32=1234567.5,0,5,4"));
  EXPECT_FALSE(parseTensor("2x2xf32=1,2,3", type));
}

TEST(SourceGenerator, StatesTrueResultsAndUsesEachFeature) {
  std::string all;
  for (uint64_t seed = 0; seed < 300; ++seed) {
    std::string text = generate(seed);
    ASSERT_EQ(evaluateText(text),
              llvm::join(SourceCase::parse(text).results, "; "))
        << text;
    all += text;
  }
  for (StringRef part :
       {"tensor.insert_slice", "scf.for", "scf.while", "scf.if", "cf.cond_br",
        "util.call", "util.initializer", "// results 3:", "tensor<?x", "xf32>",
        "xi8>", "--parameters=", "flow.tensor.transfer", "async-external"})
    EXPECT_TRUE(StringRef(all).contains(part)) << part.str();
}

TEST(SourceReducer, LeavesLittleButWhatMatters) {
  auto updatesInLoop = [](ModuleOp module) {
    return llvm::any_of(listOps(module), [](Operation *op) {
      return op->getName().getStringRef() == "tensor.insert_slice" &&
             op->getParentOfType<scf::ForOp>() && !op->use_empty();
    });
  };
  std::shared_ptr<MLIRContext> context = shareSourceContext();
  unsigned reduced = 0;
  for (uint64_t seed = 0; seed < 200; ++seed) {
    std::string best = generate(seed);
    OwningOpRef<ModuleOp> program = parseQuietly(*context, best);
    unsigned accepted = 0;
    auto shows = [&](ModuleOp candidate, StringRef) -> llvm::Expected<bool> {
      return updatesInLoop(candidate);
    };
    auto keep = [&](StringRef text) {
      best = text;
      ++accepted;
      return llvm::Error::success();
    };
    ASSERT_TRUE(
        llvm::cantFail(reduce(*program, {shows, keep, 60}, getSourceRecipe())));
    if (!accepted)
      continue;
    ++reduced;
    EXPECT_LE(llvm::count_if(listOps(*parseQuietly(*context, best)), isCounted),
              5)
        << best;
  }
  EXPECT_GT(reduced, 10U);
}

TEST(Steering, DropsMostProgramsWithAKnownFault) {
  auto hasFault = [](StringRef text) { return text.contains("scf.while"); };
  Steering steering;
  for (uint64_t seed = 0; seed < 400; ++seed)
    steering.learn(listShapes(generate(seed)), hasFault(generate(seed)));
  std::array<double, 2> shares = {}, counts = {};
  for (uint64_t seed = 400; seed < 600; ++seed) {
    std::string text = generate(seed);
    shares[hasFault(text)] += steering.getShare(listShapes(text));
    ++counts[hasFault(text)];
  }
  EXPECT_GT(shares[0] / counts[0], 0.7);
  EXPECT_LT(shares[1] / counts[1], 0.2);
  EXPECT_GT(shares[1], 0);
}

} // namespace
} // namespace weir::fuzz
