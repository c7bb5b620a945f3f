#include "Pipeline/CompileCommand.h"

#include <gmock/gmock.h>

using namespace weir;
using testing::ElementsAre;

static CompileCommand parse(ArrayRef<std::string> words) {
  return llvm::cantFail(CompileCommand::parse(words));
}

TEST(CompileCommand, TellsTheModelFromTheValuesOfFlags) {
  CompileCommand command =
      parse({"--device", "local", "-o", "out.vmfb", "--opt=2", "model.mlir",
             "--compile-to", "vm"});
  EXPECT_EQ(command.model, "model.mlir");
  EXPECT_EQ(command.output, "out.vmfb");
  EXPECT_EQ(command.to, "vm");
  EXPECT_THAT(command.flags, ElementsAre("--device", "local", "--opt=2"));
}

TEST(CompileCommand, TakesTheModelAfterTwoDashes) {
  CompileCommand command = parse({"--flag", "--", "-model.mlir"});
  EXPECT_EQ(command.model, "./-model.mlir");
  EXPECT_EQ(command.flags, std::vector<std::string>{"--flag"});
}

TEST(CompileCommand, LeavesOutTheFlagsOfPrinting) {
  EXPECT_THAT(parse({"model.mlir", "--mlir-print-ir-after", "cse", "--opt=2",
                     "--mlir-elide-elementsattrs-if-larger=8"})
                  .getCompilingFlags(),
              ElementsAre("--opt=2"));
}

TEST(CompileCommand, NeedsAModelAndValues) {
  auto getError = [](ArrayRef<std::string> words) {
    return llvm::toString(CompileCommand::parse(words).takeError());
  };
  EXPECT_EQ(getError({"--opt=2"}), "give a model to check; see --help");
  EXPECT_EQ(getError({"model.mlir", "-o"}), "-o needs a value");
}
