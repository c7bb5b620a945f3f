#include "Campaign/Findings.h"

#include <csignal>
#include <gtest/gtest.h>

namespace weir::fuzz {
namespace {

TEST(Causes, TellSignalsApartHoweverTheyAreReported) {
  auto getCause = [](Ending::Kind kind, int code) {
    return classifyEnding({kind, code}).value_or(Failure()).cause;
  };
  std::string segfault = getCause(Ending::Crashed, SIGSEGV);
  EXPECT_NE(getCause(Ending::Crashed, SIGABRT), segfault);
  EXPECT_EQ(getCause(Ending::Exited, 128 + SIGSEGV), segfault);
  EXPECT_EQ(getCause(Ending::Exited, 256 - SIGSEGV), segfault);
}

TEST(Causes, LeaveOutTemporaryFiles) {
  EXPECT_EQ(classifyError("pass", "file /tmp/aXbY is bad").cause,
            classifyError("pass", "file \"/var/tmp/q/Zr.o\" is bad").cause);
  EXPECT_EQ(classifyError("pass", "'op' has 3 uses in a/b").cause,
            "pass: has  uses in a/b");
}

TEST(Findings, KeepTheirIds) {
  EXPECT_EQ(getFindingId({"blind-opt"},
                         {"race", "a resource is used before it is ready"}),
            "blind-opt-race-95f5f773");
}

TEST(Findings, AreKnownByTheLinesThatARunPrints) {
  for (StringRef line : {"id-1", "id-1 reported\r", "id-1: a cause",
                         "  my runs/findings/id-1: no file a/findings/b",
                         "findings/id-1/", "   12 s: found id-1: a cause"})
    EXPECT_TRUE(parseFindingIds(line).contains("id-1")) << line.str();
  EXPECT_FALSE(parseFindingIds("# runs/findings/id-1").contains("id-1"));
}

} // namespace
} // namespace weir::fuzz
