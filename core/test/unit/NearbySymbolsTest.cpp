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

TEST(SharedSymbols, LastForOneRunOverTheFunctions) {
  std::unique_ptr<MLIRContext> context = createContext();
  context->disableMultithreading();
  OwningOpRef<ModuleOp> module = parseModule(
      *context,
      "util.func @a() { util.return }\nutil.func @b() { util.return }",
      "test.mlir");
  Operation *a = &module->getBody()->front(), *b = a->getNextNode();
  SharedSymbols symbols;
  auto find = [&](Operation *function, StringRef name) {
    symbols.startOn(function);
    return symbols.get(function).lookup(
        function, FlatSymbolRefAttr::get(context.get(), name));
  };
  EXPECT_EQ(find(a, "b"), b);
  // No pass on functions may do this, so it shows which table is used.
  SymbolTable::setSymbolName(b, "c");
  EXPECT_EQ(find(b, "b"), b);
  EXPECT_EQ(find(a, "b"), nullptr);
}
