#include "Targets.h"

#include "Audit.h"
#include "Injection.h"
#include "Support/Input.h"
#include "TestCase.h"
#include "weir/Verify.h"

#include <gtest/gtest.h>

namespace weir::fuzz {
namespace {

TEST(Targets, FindNothingInSeededPrograms) {
  std::unique_ptr<MLIRContext> context = createContext();
  for (const Target &target : getTargets()) {
    for (uint64_t seed = 0; seed < 40; ++seed) {
      std::string text =
          generateProgram(makeProgramBytes(seed, 20), target.profile);
      std::optional<Failure> failure =
          target.run(*context, text, [](ModuleOp) {});
      EXPECT_EQ(failure ? failure->message : "", "")
          << target.name.str() << ", seed " << seed;
    }
  }
}

TEST(Checker, RefutesInjectedFaultsOfManyKinds) {
  llvm::Expected<AuditResult> result =
      runAudit({.count = 150, .injectsFaults = true});
  ASSERT_TRUE(bool(result)) << toString(result.takeError());
  EXPECT_EQ(result->falseProofs, 0U);
  auto isRefuted = [](const auto &row) {
    return row.second[size_t(Verdict::Refuted)] > 0;
  };
  EXPECT_GE(llvm::count_if(result->rows, isRefuted), 15);
}

TEST(TestCase, KeepsItsChoices) {
  Bytes choices = makeProgramBytes(7, 10);
  EXPECT_EQ(getChoices(makeTestCase(choices, Profile::All)), choices);
  EXPECT_EQ(getChoices("module {}"), std::nullopt);
}

TEST(TestCase, ShrinksAndKeepsTheFailure) {
  Target dislikesLoops = {
      "test", "", Profile::All, false,
      [](MLIRContext &, StringRef text, Observer) -> std::optional<Failure> {
        if (text.contains("scf.for"))
          return Failure{"error", "loop", "there is a loop"};
        return std::nullopt;
      }};
  std::string large;
  for (uint64_t seed = 0; !StringRef(large).contains("scf.for"); ++seed)
    large = makeTestCase(makeProgramBytes(seed, 100), Profile::All);
  std::string small = shrink(dislikesLoops, large, {"error", "loop", ""});
  EXPECT_TRUE(StringRef(small).contains("scf.for"));
  EXPECT_LT(small.size(), large.size() / 4);
}

} // namespace
} // namespace weir::fuzz
