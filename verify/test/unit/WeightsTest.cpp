#include "Pipeline/Weights.h"
#include "Support/Input.h"

#include "mlir/Bytecode/BytecodeWriter.h"
#include "mlir/IR/DialectResourceBlobManager.h"

#include <gtest/gtest.h>

using namespace weir;

/// A constant of 2,048 bytes that is no splat.
static std::string makeWeight(char digit) {
  return "dense<\"0x00" + std::string(4094, digit) + "\"> : tensor<2048xi8>";
}

static std::vector<Attribute> getValues(ModuleOp module) {
  std::vector<Attribute> values;
  module.walk([&](arith::ConstantOp op) { values.push_back(op.getValue()); });
  return values;
}

TEST(Weights, LeaveBytecodeAndKeepTheirIdentity) {
  std::unique_ptr<MLIRContext> context = createContext();
  OwningOpRef<ModuleOp> module = parseModule(
      *context,
      formatv("%a = arith.constant {0}\n%b = arith.constant {1}\n"
              "%c = arith.constant {0}\n"
              "%d = arith.constant dense<[1, 2]> : tensor<2xi8>\n"
              "%e = arith.constant dense_resource<own> : tensor<2xi8>\n",
              makeWeight('1'), makeWeight('2'))
              .str() +
          "{-# dialect_resources: {builtin: {own: \"0x400000000708\"}} #-}",
      "test");
  std::string whole, light;
  llvm::raw_string_ostream wholeStream(whole), lightStream(light);
  ASSERT_TRUE(succeeded(writeBytecodeToFile(*module, wholeStream)));
  llvm::cantFail(writeWithoutWeights(whole, lightStream));
  EXPECT_LT(light.size(), 2048U);

  OwningOpRef<ModuleOp> read = parseModule(*context, light, "light");
  ASSERT_TRUE(read);
  std::vector<Attribute> values = getValues(*read);
  EXPECT_TRUE(isa<DenseResourceElementsAttr>(values[0]));
  EXPECT_NE(values[0], values[1]);
  EXPECT_EQ(values[0], values[2]);
  EXPECT_EQ(values[3], getValues(*module)[3]);
  EXPECT_EQ(cast<DenseResourceElementsAttr>(values[4]).getData(),
            ArrayRef<char>({7, 8}));

  EXPECT_EQ(
      llvm::toString(writeWithoutWeights(whole.substr(0, 100), llvm::nulls())),
      "it is no bytecode that Weir can read");
}

TEST(Weights, ComeBackAsTheyWere) {
  std::unique_ptr<MLIRContext> context = createContext();
  std::string nibbles;
  for (unsigned index = 0; index < 2048; ++index)
    nibbles += formatv("0{0}", index % 8);
  OwningOpRef<ModuleOp> module = parseModule(
      *context,
      formatv("%a = arith.constant {0}\n%b = arith.constant {1}\n"
              "%c = arith.constant dense<\"0x{2}\"> : tensor<2048xi4>\n"
              "%d = arith.constant dense_resource<own> : tensor<2048xi8>\n",
              makeWeight('1'), makeWeight('2'), nibbles)
              .str() +
          "{-# dialect_resources: {builtin: {own: \"0x40000000" +
          std::string(4096, '7') + "\"}} #-}",
      "test");
  std::string whole, light, text, restored;
  llvm::raw_string_ostream wholeStream(whole), lightStream(light),
      textStream(text), restoredStream(restored);
  ASSERT_TRUE(succeeded(writeBytecodeToFile(*module, wholeStream)));
  Weights weights = llvm::cantFail(takeWeights(whole, lightStream));
  // Passes rewrite the elements that are no whole bytes, so those stay.
  EXPECT_EQ(weights.dense.size(), 2U);

  std::unique_ptr<MLIRContext> second = createContext(),
                               third = createContext();
  parseModule(*second, light, "light")->print(textStream);
  EXPECT_FALSE(StringRef(text).contains("7777"));
  writeWithWeights(text, weights, restoredStream);
  auto print = [](ModuleOp module) { return formatv("{0}", *module).str(); };
  EXPECT_EQ(print(*parseModule(*third, restored, "restored")), print(*module));
}

TEST(Weights, OfBooleansArePacked) {
  StringRef others =
      R"(dense<"0x0100"> : tensor<2xi8>, dense<"0x0501"> : tensor<9xi1>)";
  EXPECT_EQ(packBooleans(R"(dense<"0x010001000000000001"> : tensor<3x3xi1>, )" +
                         others.str()),
            R"(dense<"0x0501"> : tensor<3x3xi1>, )" + others.str());
}

TEST(Weights, ThatAreElidedAreKnownByTheirLocations) {
  std::unique_ptr<MLIRContext> context = createContext();
  auto parse = [&](StringRef first, StringRef second) {
    StringRef constant =
        "arith.constant dense_resource<__elided__> : tensor<9xi8>";
    return parseModule(*context,
                       formatv("%a = {0} loc(\"{1}\")\n%b = {0} loc(\"{2}\")",
                               constant, first, second)
                           .str(),
                       "test");
  };
  OwningOpRef<ModuleOp> before = parse("x", "y"), swapped = parse("y", "x");
  EXPECT_TRUE(nameElidedWeights(*before, *swapped));
  EXPECT_EQ(getValues(*before)[0], getValues(*swapped)[1]);
  EXPECT_NE(getValues(*before)[0], getValues(*swapped)[0]);

  OwningOpRef<ModuleOp> twins = parse("x", "x"), same = parse("x", "x");
  EXPECT_FALSE(nameElidedWeights(*twins, *same));
  EXPECT_NE(getValues(*twins)[0], getValues(*same)[0]);
}
