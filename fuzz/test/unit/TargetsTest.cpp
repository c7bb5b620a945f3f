#include "Targets/Targets.h"

#include "Audit/Audit.h"
#include "Edit/Injection.h"
#include "Generate/TestCase.h"
#include "Support/Input.h"
#include "weir/Verify.h"

#include <gtest/gtest.h>

namespace weir::fuzz {
namespace {

TEST(Targets, FindNothingInSeededPrograms) {
  for (const Target &target : getTargets()) {
    // Those need IREE, and have lit tests.
    if (target.checkSources)
      continue;
    std::unique_ptr<MLIRContext> context = createContext();
    for (uint64_t seed = 0; seed < 40; ++seed) {
      std::string text =
          generateProgram(makeProgramBytes(seed, 20), target.profile);
      Result failure = Subject{&target}.run(*context, text);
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

} // namespace
} // namespace weir::fuzz
