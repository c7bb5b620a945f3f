#include "Edit/Edits.h"
#include "Edit/Mutator.h"
#include "Edit/Reducer.h"
#include "Support/Input.h"
#include "Targets/Targets.h"

#include <gtest/gtest.h>

namespace weir::fuzz {
namespace {

TEST(Reducer, OffersOnlyValidProgramsAndKeepsTheBest) {
  std::unique_ptr<MLIRContext> context = createContext();
  auto hasShape = [](StringRef text) {
    return text.contains("scf.for") && text.contains("async.fill");
  };
  unsigned reduced = 0;
  for (uint64_t seed = 0; reduced < 5; ++seed) {
    std::string best = generateProgram(makeProgramBytes(seed, 100));
    if (!hasShape(best))
      continue;
    ++reduced;
    OwningOpRef<ModuleOp> program = parseQuietly(*context, best);
    auto showsFault = [&](ModuleOp, StringRef text) -> llvm::Expected<bool> {
      EXPECT_TRUE(parseQuietly(*context, text)) << text.str();
      return hasShape(text);
    };
    auto keep = [&](StringRef text) {
      best = text;
      return llvm::Error::success();
    };
    EXPECT_FALSE(llvm::cantFail(reduce(*program, {showsFault, keep, -1})));
    ASSERT_TRUE(llvm::cantFail(reduce(*program, {showsFault, keep, 60})));
    EXPECT_TRUE(hasShape(best));
    EXPECT_LE(llvm::count_if(listOps(*parseQuietly(*context, best)), isCounted),
              4)
        << best;
  }
}

TEST(Mutator, GivesValidProgramsThatWeScheduleRight) {
  std::unique_ptr<MLIRContext> context = createContext();
  Subject subject = llvm::cantFail(Subject::create("prove", {}));
  unsigned mutants = 0;
  for (uint64_t seed = 0; seed < 200; ++seed) {
    OwningOpRef<ModuleOp> program = parseQuietly(
                              *context,
                              generateProgram(makeProgramBytes(seed, 15))),
                          donor = parseQuietly(
                              *context,
                              generateProgram(makeProgramBytes(~seed, 15)));
    std::optional<std::string> mutant =
        mutate(*program, seed % 2 ? *donor : nullptr, seed);
    if (!mutant)
      continue;
    ++mutants;
    EXPECT_NE(*mutant, print(*program));
    ASSERT_TRUE(parseQuietly(*context, *mutant)) << *mutant;
    EXPECT_EQ(subject.run(*context, *mutant).value_or(Failure()).message, "")
        << *mutant;
  }
  EXPECT_GT(mutants, 180U);
}

} // namespace
} // namespace weir::fuzz
