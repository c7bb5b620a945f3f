#include "Scheduling/Graph.h"
#include "Support/Input.h"

#include <gtest/gtest.h>

namespace weir {
namespace {

/// The edges of a function that repeats `step`, in which {0} is a number.
size_t countEdges(const char *step, unsigned steps) {
  std::string text = "!r = !stream.resource<transient>\n"
                     "util.func @main(%a: !r, %t: !stream.timepoint, "
                     "%n: index, %p: i1, %v: i32) {\n";
  for (unsigned number = 0; number < steps; ++number)
    text += formatv(step, number);
  std::unique_ptr<MLIRContext> context = createContext();
  OwningOpRef<ModuleOp> module =
      parseModule(*context, text + "util.return }", "steps.mlir");
  auto function = *module->getOps<FunctionOpInterface>().begin();
  NearbySymbols symbols(function);
  StorageAnalysis storage(function, symbols);
  size_t edges = 0;
  for (const Node &node : buildGraph(function.front(), storage, {}).nodes)
    edges += node.predecessors.size();
  return edges;
}

TEST(Graph, GrowsLinearly) {
  for (
      const char *step : {
          R"(%b{0} = stream.timepoint.await %t => %a : !r{{%n}
              %c{0} = stream.async.slice %b{0}[%n to %n] : !r{{%n} -> !r{{%n}
           )",
          R"(%b{0} = stream.timepoint.await %t => %a : !r{{%n}
              %c{0} = stream.async.fill %v, %b{0}[%n to %n for %n] : i32 -> %b{0} as !r{{%n}
           )",
          R"(%b{0} = stream.async.dispatch @ex::@read(%a[%n to %n for %n]) : (!r{{%n}) -> !r{{%n}
              scf.if %p {{
                %c = stream.async.fill %v, %a[%n to %n for %n] : i32 -> %a as !r{{%n}
              }
           )"})
    EXPECT_LT(countEdges(step, 800), 5 * countEdges(step, 200)) << step;
}

} // namespace
} // namespace weir
