#include "Support/Input.h"
#include "weir/Verify.h"

#include <gmock/gmock.h>

namespace weir {
namespace {
using testing::HasSubstr;

constexpr StringLiteral kStart = R"(
!t = !stream.resource<transient>
!p = !stream.timepoint
#a = #hal.device.affinity<@a>
#b = #hal.device.affinity<@b>
util.global private mutable @kept : !t
util.func private @temporary(%size: index) -> !t {
  %made = stream.async.dispatch @ex::@k() : () -> !t{%size}
  util.return %made : !t
}
util.func public @main(%n: index, %flag: i1) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %c16 = arith.constant 16 : index
  %c64 = arith.constant 64 : index
)";

/// `main` with `body`, checked against itself.
FunctionReport check(const std::string &body, uint64_t cap) {
  std::unique_ptr<MLIRContext> context = createContext();
  OwningOpRef<ModuleOp> module =
      parseModule(*context, kStart.str() + body + "util.return }", "cap.mlir");
  if (!module)
    return {"", Verdict::Unknown};
  OwningOpRef<ModuleOp> copy = module->clone();
  FunctionReport report =
      verifyTransformation(*module, *copy, {.memoryCap = cap})
          .value_or(Report{{{"", Verdict::Unknown}}})
          .functions.back();
  // Their locations end with the context.
  for (Fault &fault : report.faults)
    fault.steps.clear();
  return report;
}

void expectPeak(const std::string &body, uint64_t bytes) {
  FunctionReport within = check(body, bytes), over = check(body, bytes - 1);
  EXPECT_EQ(within.verdict, Verdict::Proved) << within.reason << body;
  EXPECT_THAT(within.checked, testing::Contains("memory"));
  ASSERT_EQ(over.verdict, Verdict::Refuted) << over.reason << body;
  EXPECT_EQ(over.faults.front().kind, "memory");
}

/// A region that makes `%name` from a temporary of 64 bytes.
std::string reduce(StringRef name, StringRef prefix = "") {
  return formatv(R"(
    %{0}, %{0}_done = stream.async.execute {1} with() -> !t{{%c16} {{
      %large = stream.async.dispatch @ex::@k() : () -> !t{{%c64}
      %small = stream.async.dispatch @ex::@k(%large[%c0 to %c64 for %c64]) : (!t{{%c64}) -> !t{{%c16}
      stream.yield %small : !t{{%c16}
    } => !p
  )",
                 name, prefix);
}

std::string await(StringRef name) {
  return formatv(
      "%{0}_ready = stream.timepoint.await %{0}_done => %{0} : !t{{%c16}\n",
      name);
}

TEST(MemoryCap, RegionsAddUpUnlessTheyAreOrdered) {
  expectPeak(reduce("x") + reduce("y"), 160);
  expectPeak(reduce("x") + reduce("y", "await(%x_done) =>"), 80);
  expectPeak(reduce("x") + await("x") + reduce("y"), 80);
}

TEST(MemoryCap, AChainOfRegionsCountsOnceBesideAnother) {
  expectPeak(reduce("x") + reduce("y", "await(%x_done) =>") +
                 reduce("z", "await(%y_done) =>") + reduce("other"),
             160);
}

TEST(MemoryCap, EachDeviceHasTheWholeCap) {
  expectPeak(reduce("x", "on(#a)") + reduce("y", "on(#b)"), 80);
  expectPeak(reduce("x", "on(#a)") + reduce("y", "on(#a)"), 160);
  EXPECT_NE(check(reduce("x", "on(#a)") + reduce("y"), 159).verdict,
            Verdict::Proved);
}

TEST(MemoryCap, TheOpsOfAWaveRunAtOnce) {
  constexpr const char *kWork = R"(
    %x = stream.async.dispatch @ex::@k() : () -> !t{%c64}
    %y = stream.async.dispatch @ex::@k() : () -> !t{%c16}
    stream.yield
  )";
  expectPeak(
      formatv("%done = stream.async.execute with() {{ {0} } => !p\n", kWork),
      64);
  expectPeak(formatv(R"(%done = stream.async.execute with() {{
      stream.async.concurrent with() {{ {0} }
      stream.yield
    } => !p
  )",
                     kWork),
             80);
}

TEST(MemoryCap, AnAllocationLivesUntilItIsFreed) {
  constexpr const char *kTwo = R"(
    %x, %x_made = stream.resource.alloca uninitialized : !t{{%c64} => !p
    %x_freed = stream.resource.dealloca await(%x_made) => %x : !t{{%c64} => !p
    %y, %y_made = stream.resource.alloca uninitialized await(%x_{0}) => !t{{%c16} => !p
    %y_freed = stream.resource.dealloca await(%y_made) => %y : !t{{%c16} => !p
  )";
  expectPeak(formatv(kTwo, "freed"), 64);
  expectPeak(formatv(kTwo, "made"), 80);
}

TEST(MemoryCap, OnlyOneBranchRuns) {
  expectPeak("scf.if %flag {" + reduce("x") + "} else {" + reduce("y") + "}",
             80);
  expectPeak("scf.if %flag {" + reduce("x") + "}" + reduce("y"), 160);
}

TEST(MemoryCap, AValueThatBranchesMayReplaceCountsOnce) {
  std::string body = "%v0 = stream.async.dispatch @ex::@k() : () -> !t{%c64}";
  for (unsigned step = 0; step < 5; ++step)
    body += formatv(R"(
      %v{1} = scf.if %flag -> !t {{
        %new = stream.async.dispatch @ex::@k(%v{0}[%c0 to %c64 for %c64]) : (!t{{%c64}) -> !t{{%c64}
        scf.yield %new : !t
      } else {{
        scf.yield %v{0} : !t
      }
    )",
                    step, step + 1);
  expectPeak(body, 128);
}

TEST(MemoryCap, ACarriedValueLivesIntoTheNextTrip) {
  constexpr const char *kStep =
      "%next = stream.async.dispatch @ex::@k(%last[%c0 to %c64 for %c64]) : "
      "(!t{%c64}) -> !t{%c64}\n";
  std::string first =
      "%first = stream.async.dispatch @ex::@k() : () -> !t{%c64}\n";
  expectPeak(first +
                 "%end = scf.for %i = %c0 to %n step %c1 iter_args(%last = "
                 "%first) -> !t {" +
                 kStep + "scf.yield %next : !t }",
             128);
  expectPeak(first + R"(cf.br ^loop(%first, %c0 : !t, index)
      ^loop(%last: !t, %i: index):)" +
                 kStep + R"(
      %j = arith.addi %i, %c1 : index
      %more = arith.cmpi slt, %j, %c3 : index
      cf.cond_br %more, ^loop(%next, %j : !t, index), ^end
      ^end:
    )",
             128);
}

TEST(MemoryCap, TripsThatDoNotWaitPileUp) {
  std::string loop = "scf.for %i = %c0 to %n step %c1 {" + reduce("x");
  expectPeak(loop + await("x") + "}", 80);
  EXPECT_EQ(check(loop + "}", 80).verdict, Verdict::Refuted);
  FunctionReport roomy = check(loop + "}", uint64_t{1} << 40);
  EXPECT_EQ(roomy.verdict, Verdict::Unknown);
  EXPECT_THAT(roomy.reason, HasSubstr("a trip of this loop"));
}

TEST(MemoryCap, TripsMayWaitOnTheDevice) {
  expectPeak(R"(%start = stream.timepoint.immediate => !p
      %end = scf.for %i = %c0 to %n step %c1 iter_args(%last = %start) -> !p {)" +
                 reduce("x", "await(%last) =>") + "scf.yield %x_done : !p }",
             80);
}

TEST(MemoryCap, AGlobalHoldsStorageUntilItIsAssignedAgain) {
  expectPeak(R"(scf.for %i = %c0 to %c3 step %c1 {
      %old = util.global.load @kept : !t
      %x = stream.async.dispatch @ex::@k(%old[%c0 to %c64 for %c64]) : (!t{%c64}) -> !t{%c64}
      util.global.store %x, @kept : !t
    })",
             128);
}

TEST(MemoryCap, ACalleeAddsToItsCaller) {
  expectPeak(R"(
    %x = util.call @temporary(%c64) : (index) -> !t
    %y = util.call @temporary(%c16) : (index) -> !t
    util.global.store %x, @kept : !t
  )",
             80);
}

TEST(MemoryCap, WhatCannotBeFollowedIsNotProved) {
  for (const char *body :
       {R"("other.call"() {callee = @temporary} : () -> ())",
        R"("other.call"() <{callee = @temporary}> : () -> ())",
        R"(%x = "other.make"() : () -> !t)",
        R"(%f = "other.function"() : () -> (() -> ())
           func.call_indirect %f() : () -> ())"}) {
    FunctionReport report = check(body + std::string("\n"), 1 << 20);
    EXPECT_EQ(report.verdict, Verdict::Unknown) << body;
    EXPECT_THAT(report.reason + llvm::join(report.notes, ""),
                HasSubstr("it is not known what storage"));
  }
}

TEST(MemoryCap, StorageIsFollowedThroughATensor) {
  EXPECT_EQ(check(R"(
    %x = stream.async.dispatch @ex::@k() : () -> !t{%c64}
    %out = stream.tensor.export %x : tensor<16xi32> in !t{%c64} -> tensor<16xi32>
    %same = arith.select %flag, %out, %out : tensor<16xi32>
    %y = stream.async.dispatch @ex::@k() : () -> !t{%c16}
    %in = stream.tensor.import %same : tensor<16xi32> -> tensor<16xi32> in !t{%c64}
    util.global.store %in, @kept : !t
  )",
                  79)
                .verdict,
            Verdict::Refuted);
}

TEST(MemoryCap, ADynamicSizeCountsAtItsAssumedBound) {
  constexpr const char *kDynamic = R"(
    %count = util.assume.int %n<{0}> : index
    %size = arith.muli %count, %c16 : index
    %x = util.call @temporary(%size) : (index) -> !t
  )";
  expectPeak(formatv(kDynamic, "umax = 10"), 160);
  FunctionReport open = check(formatv(kDynamic, "umin = 1"), uint64_t{1} << 40);
  EXPECT_EQ(open.verdict, Verdict::Unknown);
  EXPECT_THAT(open.reason, HasSubstr("is unbounded"));
}

} // namespace
} // namespace weir
