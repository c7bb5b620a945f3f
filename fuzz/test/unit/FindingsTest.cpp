#include "Campaign/Findings.h"
#include "Support/Input.h"
#include "Targets/Oracles.h"

#include "llvm/Support/FileSystem.h"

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

/// It frees its storage after `freeAfter`, and copies from `offset` in it.
std::string makeCopier(StringRef fillAfter, StringRef freeAfter,
                       unsigned offset, StringRef more = "") {
  return formatv(R"(!t = !stream.resource<transient>
!e = !stream.resource<external>
util.func public @main(%out: !e, %x: i32) {{
  %c0 = arith.constant 0 : index
  %c8 = arith.constant 8 : index
  %c16 = arith.constant 16 : index
  %from = arith.constant {2} : index
  %now = stream.timepoint.immediate => !stream.timepoint
  %own, %ready = stream.resource.alloca uninitialized : !t{{%c16} => !stream.timepoint
  %done = stream.cmd.execute await({0}) => with(%own as %a: !t{{%c16}, %out as %b: !e{{%c8}) {{
    stream.cmd.fill %x, %a[%c0 for %c8] : i32 -> !t{{%c16}
    stream.cmd.copy %a[%from], %b[%c0], %c8 : !t{{%c16} -> !e{{%c8}
  } => !stream.timepoint
  %freed = stream.resource.dealloca await({1}) => %own : !t{{%c16} => !stream.timepoint
  {3}
  %seen = stream.timepoint.await %done => %out : !e{{%c8}
  util.return
})",
                 fillAfter, freeAfter, offset, more);
}

TEST(Causes, AreTheSameFromTheSimulatorAndFromAMessage) {
  struct Case {
    std::string after;
    StringRef kind, cause;
  };
  std::unique_ptr<MLIRContext> context = createContext();
  OwningOpRef<ModuleOp> before =
      parseQuietly(*context, makeCopier("%ready", "%done", 0));
  ASSERT_TRUE(before);
  for (
      const Case &one : std::initializer_list<Case>{
          {makeCopier("%ready", "%done", 12), "bounds",
           "a range leaves its resource"},
          {makeCopier("%ready", "%done", 8), "undefined",
           "unwritten bytes are shown"},
          {makeCopier("%now", "%done", 0), "lifetime",
           "storage is used before it is allocated"},
          {makeCopier("%ready", "%ready", 0), "lifetime",
           "storage is freed too early"},
          {makeCopier(
               "%ready", "%done", 0,
               "%again = stream.resource.dealloca await(%freed) => %own : !t{%c16} => !stream.timepoint"),
           "lifetime", "storage is freed twice"}}) {
    OwningOpRef<ModuleOp> after = parseQuietly(*context, one.after);
    ASSERT_TRUE(after) << one.after;
    Failure failure =
        simulate(*before, *after, /*seeds=*/4).value_or(Failure());
    EXPECT_EQ(failure.kind, one.kind);
    EXPECT_EQ(failure.cause, one.cause);
    EXPECT_EQ(prove(*before, *after, {}).value_or(Failure()).cause, one.cause);
  }
}

TEST(Findings, AreKnownByTheIdsThatTheyHadUnderAnOlderKind) {
  std::unique_ptr<MLIRContext> context = createContext();
  OwningOpRef<ModuleOp> module = parseQuietly(*context, "");
  Failure failure = classifyFault({sim::Cause::OutOfRange, "is out of range"},
                                  *module, *module);
  Subject subject{&getTargets().front(), {"blind-opt"}};
  SmallString<128> folder;
  ASSERT_FALSE(llvm::sys::fs::createUniqueDirectory("findings", folder));
  ASSERT_EQ(toString(fileFinding(folder, subject, "", failure)), "");
  std::string id = getFindingId(subject.compiler, failure),
              path = (folder + "/" + id).str();
  EXPECT_TRUE(id.starts_with("blind-opt-bounds-"));
  EXPECT_TRUE(isKnown(path, {id}));
  EXPECT_TRUE(isKnown(
      path,
      {getFindingId(subject.compiler, {"value", "work reads other bytes"})}));
  EXPECT_FALSE(isKnown(path, {"blind-opt-race-95f5f773"}));
  EXPECT_FALSE(llvm::sys::fs::remove_directories(folder));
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
