// Each claim is needed: regressions/rules has a wrong pair that only it stops.

#include "Fixture.h"

namespace weir::prover {
namespace {

/// In the order of Claim.
constexpr const char *kNames[] = {"in-range",
                                  "stated-size",
                                  "apart-from-itself",
                                  "assumption",
                                  "arithmetic",
                                  "no-poison",
                                  "ordered",
                                  "allocated",
                                  "not-freed",
                                  "freed-last",
                                  "not-constant",
                                  "slice-interval",
                                  "no-wait-cycle",
                                  "signalled",
                                  "signalled-once",
                                  "ready-at-end",
                                  "same-value",
                                  "same-events",
                                  "no-new-sharing",
                                  "no-new-ownership",
                                  "known-call",
                                  "same-device",
                                  "ready-as-early",
                                  "keeps-outside-wait",
                                  "no-new-outside-wait",
                                  "outside-storage-ready",
                                  "loop-ends"};
static_assert(std::size(kNames) == static_cast<size_t>(Claim::LoopEnds) + 1,
              "each claim needs a pair");

class Claims : public testing::TestWithParam<const char *> {
protected:
  void SetUp() override {
    std::string stem = std::string("regressions/rules/") + GetParam();
    std::string input = readSource(stem + ".mlir");
    output = readSource(stem + ".after.mlir");
    ASSERT_FALSE(input.empty() || output.empty()) << "there is no such pair";
    before = parseModule(*context, input, "before");
    after = parseModule(*context, output, "after");
    ASSERT_TRUE(before && after);
  }

  /// The rest of the output's line that starts with `start`.
  StringRef getField(StringRef start) const {
    return StringRef(output).split(start).second.split('\n').first;
  }

  std::unique_ptr<MLIRContext> context = createContext();
  OwningOpRef<ModuleOp> before, after;
  std::string output;
};

TEST_P(Claims, ItsPairBreaksNoOtherClaim) {
  std::set<std::string> expected = {GetParam()}, broken;
  if (StringRef other = getField("// also-breaks: "); !other.empty())
    expected.insert(other.str());
  Proof proof = proveMain(*before, *after);
  for (const Suspicion &suspicion : proof.suspicions)
    broken.insert(kNames[static_cast<size_t>(suspicion.claim)]);
  EXPECT_EQ(proof.obstacle, "");
  EXPECT_FALSE(proof.isComplete);
  EXPECT_EQ(broken, expected);
  EXPECT_TRUE(proof.inputFaults.empty());
}

/// A refutation needs a run that shows the fault. A pair that has none says so.
TEST_P(Claims, ItsPairIsRefutedWhereARunCanShowIt) {
  Report report = verifyTransformation(*before, *after).value_or(Report());
  ASSERT_FALSE(report.functions.empty());
  EXPECT_EQ(toString(report.getVerdict()).str(),
            getField("// expect: ") == "unknown" ? "unknown" : "refuted");
}

INSTANTIATE_TEST_SUITE_P(Each, Claims, testing::ValuesIn(kNames),
                         [](const auto &info) {
                           std::string name = info.param;
                           llvm::replace(name, '-', '_');
                           return name;
                         });

} // namespace
} // namespace weir::prover
