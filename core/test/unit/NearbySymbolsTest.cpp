#include "Support/NearbySymbols.h"
#include "Support/Input.h"

#include <gtest/gtest.h>

using namespace weir;

TEST(NearbySymbols, AgreesWithTheSymbolTableFromEachFunction) {
  std::unique_ptr<MLIRContext> context = createContext();
  constexpr unsigned kFunctions = 9;
  std::string text = "module @inner { util.func private @f0() }\n";
  SmallVector<SymbolRefAttr> names = {
      FlatSymbolRefAttr::get(context.get(), "missing"),
      SymbolRefAttr::get(context.get(), "inner",
                         FlatSymbolRefAttr::get(context.get(), "f0"))};
  for (unsigned index : llvm::seq(kFunctions)) {
    text += formatv("util.func @f{0}() {{ util.return }\n", index);
    names.push_back(
        FlatSymbolRefAttr::get(context.get(), "f" + std::to_string(index)));
  }
  OwningOpRef<ModuleOp> module = parseModule(*context, text, "test.mlir");
  ASSERT_TRUE(module);
  for (auto function : module->getOps<FunctionOpInterface>()) {
    Operation *user = &function.front().front();
    NearbySymbols used(function);
    for (SymbolRefAttr name : llvm::reverse(names)) {
      Operation *expected = SymbolTable::lookupNearestSymbolFrom(user, name);
      EXPECT_EQ(!expected, name == names.front());
      EXPECT_EQ(NearbySymbols(function).lookup(user, name), expected);
      EXPECT_EQ(used.lookup(user, name), expected);
    }
  }
}
