#include "Report/Report.h"

#include <gtest/gtest.h>

using namespace weir;

static FunctionReport makeApproximatedReport() {
  FunctionReport function;
  function.name = "main";
  function.verdict = Verdict::Unknown;
  function.reason = "time ran out";
  function.approximations = {"a range is taken to be the whole resource"};
  return function;
}

TEST(Report, PrintsApproximations) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  printReport(stream, makeApproximatedReport(), {});
  EXPECT_EQ(text,
            "@main: unknown\n"
            "  time ran out\n"
            "  approximated: a range is taken to be the whole resource\n");
}

TEST(Report, ListsApproximationsInJSON) {
  llvm::json::Object object = toJSON(makeApproximatedReport(), {});
  const llvm::json::Array *list = object.getArray("approximations");
  ASSERT_TRUE(list);
  EXPECT_TRUE(*list ==
              llvm::json::Array{"a range is taken to be the whole resource"});
}

TEST(Report, QuotesWhatAShellWouldSplit) {
  EXPECT_EQ(quoteCommand({"weir-run", "a b.mlir", "it's", ""}),
            R"(weir-run 'a b.mlir' 'it'\''s' '')");
}
