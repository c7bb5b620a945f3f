// The most transient bytes that any interleaving has live, and large inputs.

#include "Fixture.h"
#include "Simulator/Hash.h"
#include "Simulator/Precedence.h"

namespace weir::sim {
namespace {

using testing::IsSupersetOf;
using testing::SizeIs;

/// `S8` is 8 transient bytes, `new 8` makes them, and `grow %x 8 16` reads
/// them to make 16.
std::string spell(std::string text) {
  static const std::pair<std::regex, const char *> kRules[] = {
      {std::regex(R"(\bnew (\d+))"), "stream.async.splat %one : i8 -> S$1"},
      {std::regex(R"(\bgrow (%\w+) (\d+) (\d+))"),
       "stream.async.dispatch @ex::@k($1[%c0 to %c$2 for %c$2]) : (S$2) -> S$3"},
      {std::regex(R"(\bS(\d+)\b)"), "S{%c$1}"},
      {std::regex(R"(\bS\b)"), "!stream.resource<transient>"}};
  for (const auto &[pattern, replacement] : kRules)
    text = std::regex_replace(text, pattern, replacement);
  return expand(text);
}

/// A region that peaks at 96 bytes, between two smaller ops.
std::string hill(const std::string &name, const std::string &clauses = "") {
  return "%" + name + " = execute " + clauses + R"( with() {
      %w = new 8
      %x = grow %w 8 64
      %y = grow %x 64 32
      %z = grow %y 32 8
      stream.yield
    } => T
  )";
}

class MemoryCapTest : public SimulatorTest {
protected:
  FunctionOpInterface load(const std::string &body,
                           const std::string &arguments = "") {
    std::string text = R"(module attributes {)" + moduleAttributes + R"(} {
      util.global private mutable @held : S
      util.func private @give() -> S
      util.func private @make(%n: index) -> S {
        %bounded = util.assume.int %n<umax = 1000> : index
        %m = stream.async.alloca : S{%bounded}
        util.return %m : S
      }
      util.func @main()" +
                       arguments + ") { %one = arith.constant 1 : i8\n";
    for (int size : {0, 1, 4, 8, 16, 32, 64, 128})
      text += formatv("%c{0} = arith.constant {0} : index\n", size);
    return parseWhole(spell(text + body + "\n util.return } }"));
  }

  /// The start of the message, which must not depend on the seed.
  std::string peak(const std::string &body, const std::string &arguments = "") {
    FunctionOpInterface function = load(body, arguments);
    inputs.memoryCap = 0;
    std::set<std::string> seen;
    for (inputs.seed = 0; inputs.seed < 6; ++inputs.seed) {
      Outcome outcome = run(function, inputs);
      EXPECT_EQ(outcome.inconclusive, "");
      std::string found = "0";
      for (const Fault &fault : outcome.faults) {
        EXPECT_EQ(fault.cause, Cause::OverCap) << fault.message;
        found = std::regex_replace(
            fault.message, std::regex(" transient .* once|, and .*"), "");
      }
      seen.insert(found);
    }
    return llvm::join(seen, " or ");
  }

  std::string moduleAttributes;
};

TEST(PrecedenceTest, FindsTheHeaviestOfAllStates) {
  constexpr unsigned kMoments = 11;
  Random random(1);
  for (int trial = 0; trial < 500; ++trial) {
    Precedence order;
    std::vector<int64_t> weights;
    std::vector<unsigned> needs(kMoments);
    for (Moment later = 0; later < kMoments; ++later) {
      order.addMoment();
      weights.push_back(int64_t(random.below(21)) - 10);
      for (Moment earlier = 0; earlier < later; ++earlier) {
        if (!random.below(4)) {
          order.addOrder(earlier, later);
          needs[later] |= 1 << earlier;
        }
      }
    }
    auto weigh = [&](unsigned state) {
      int64_t sum = 0;
      for (Moment moment = 0; moment < kMoments; ++moment)
        if (state >> moment & 1)
          sum += needs[moment] & ~state ? -1000 : weights[moment];
      return sum;
    };
    int64_t heaviest = 0;
    for (unsigned state = 0; state < 1 << kMoments; ++state)
      heaviest = std::max(heaviest, weigh(state));
    EXPECT_EQ(weigh(order.findHeaviestState(weights).getData()[0]), heaviest);
  }
}

TEST_F(MemoryCapTest, OnlyMoreThanTheCapIsAFault) {
  FunctionOpInterface main = load(hill("t", "on(@dev0)"));
  EXPECT_THAT(run(main, {}).faults, IsEmpty());
  EXPECT_THAT(run(main, {.memoryCap = 96}).faults, IsEmpty());
  EXPECT_THAT(compare(main, main, {.memoryCap = 0}).faults, IsEmpty());
  Faults faults = run(main, {.memoryCap = 95}).faults;
  ASSERT_THAT(faults, SizeIs(1));
  EXPECT_EQ(faults[0].kind, "memory");
  EXPECT_EQ(
      faults[0].message,
      "96 transient bytes can be live at once on @dev0, and the cap is 95");
  ASSERT_THAT(faults[0].ops, SizeIs(2));
  EXPECT_TRUE(faults[0].ops[0]->isBeforeInBlock(faults[0].ops[1]));
  EXPECT_THAT(toFlags({.memoryCap = 0, .prefersLargest = true}),
              IsSupersetOf({"--weir-memory-cap=0", "--largest"}));
}

TEST_F(MemoryCapTest, CountsOnlyTransientsThatTheRunMakes) {
  EXPECT_EQ(peak("%x = grow %a 64 8", "%a: S"), "8");
  EXPECT_EQ(peak("%a = util.call @give() : () -> S\n%x = grow %a 64 8"), "8");
  EXPECT_EQ(peak("%a = util.global.load @held : S\n%x = grow %a 64 8"), "8");
  EXPECT_EQ(peak("%x = stream.async.alloca : R8"), "0");
  EXPECT_EQ(peak("%x = stream.async.alloca : !stream.resource<*>{%c8}"), "8");
  EXPECT_EQ(
      peak("%a = util.call @make(%c64) : (index) -> S\n%x = grow %a 64 8"),
      "72");
}

TEST_F(MemoryCapTest, WhatAGlobalKeepsStaysLive) {
  EXPECT_EQ(peak("%k = new 16\n" + hill("t")), "96");
  EXPECT_EQ(peak("%k = new 16\nutil.global.store %k, @held : S\n" + hill("t")),
            "112");
}

TEST_F(MemoryCapTest, AWaveRunsAllAtOnce) {
  std::string ops = "%x = new 64\n%y = new 32\n stream.yield\n";
  EXPECT_EQ(peak("%t = execute with() {" + ops + "} => T"), "64");
  EXPECT_EQ(peak("%t = execute with() { stream.async.concurrent with() {" +
                 ops + "}\n stream.yield } => T"),
            "96");
}

TEST_F(MemoryCapTest, OnlyTimepointsAndHostWaitsOrderRegions) {
  EXPECT_EQ(peak(hill("t") + hill("u") + hill("v")), "288");
  EXPECT_EQ(peak(hill("t") + hill("u", "await(%t) =>")), "96");
  EXPECT_EQ(
      peak(hill("t") + hill("u", "await(%t) =>") + hill("v", "await(%t) =>")),
      "192");
  EXPECT_EQ(peak(hill("t") +
                 "%e = stream.async.alloca : R8\n%f = await %t %e\n" +
                 hill("u")),
            "96");
}

TEST_F(MemoryCapTest, EitherReaderMayKeepSharedStorageLive) {
  std::string early = R"(%t = execute with(%s as %x: S128) {
      %y = grow %x 128 8
      %z = new 64
      stream.yield
    } => T
  )",
              late = R"(%u = execute with(%s as %x: S128) {
      %y = grow %x 128 32
      stream.yield
    } => T
  )";
  EXPECT_EQ(peak("%s = new 128\n" + early + late), "224");
  EXPECT_EQ(peak("%s = new 128\n" + late + early), "224");
}

TEST_F(MemoryCapTest, EachDeviceIsCountedAlone) {
  std::string first = hill("t", "on(@a)");
  EXPECT_EQ(peak(first + hill("u", "on(@b)")), "96 on @a");
  EXPECT_EQ(peak(first + hill("u", "on(@a, [1])")), "192 on @a");
  EXPECT_EQ(peak(first + hill("u")), "96 on @a");
  EXPECT_EQ(peak(first + R"(%s = stream.async.transfer %in : S16
      from(#hal.device.affinity<@b>) -> to(#hal.device.affinity<@a>) S16)",
                 "%in: S"),
            "112 on @a");
  moduleAttributes = "stream.affinity.default = #hal.device.affinity<@a>";
  EXPECT_EQ(peak(first + hill("u")), "192 on @a");
  moduleAttributes += ", stream.affinity = #hal.device.affinity<@b>";
  EXPECT_EQ(peak(first + hill("u") + hill("v")), "192 on @b");
}

std::string loop(int trips, const std::string &body) {
  return "%n = arith.constant " + std::to_string(trips) + R"( : index
    %now = stream.timepoint.immediate => T
    %end = scf.for %i = %c0 to %n step %c1 iter_args(%last = %now) -> T {
  )" + body +
         "\n scf.yield %t : T }";
}

TEST_F(MemoryCapTest, UnorderedTripsAddUp) {
  EXPECT_EQ(peak(loop(4, hill("t"))), "384");
  EXPECT_EQ(peak(loop(4, hill("t", "await(%last) =>"))), "96");
}

TEST_F(MemoryCapTest, LongRunsAreExact) {
  auto report = [&](const std::string &body) {
    Faults faults = run(load(loop(5000, body)), {.memoryCap = 0}).faults;
    return faults.empty() ? "" : faults[0].message;
  };
  EXPECT_THAT(report(hill("t")), testing::StartsWith("480000 "));
  EXPECT_THAT(report(hill("u", "await(%last) =>") +
                     hill("v", "await(%last) =>") +
                     "%t = stream.timepoint.join max(%u, %v) => T"),
              testing::StartsWith("192 "));
}

TEST_F(MemoryCapTest, AnAllocaIsLiveFromItsAwaitToItsDealloca) {
  auto trip = [](const std::string &awaited, const std::string &freedAfter) {
    return "%m, %ready = stream.resource.alloca uninitialized " + awaited +
           R"( S64 => T
      %done = submit await(%ready) => with(%m as %x: S64) {
        stream.cmd.fill %one, %x[%c0 for %c64] : i8 -> S64
      } => T
    )" + hill("other", "await(%done) =>") +
           "%t = stream.resource.dealloca await(" + freedAfter +
           ") => %m : S64 => T\n";
  };
  EXPECT_EQ(peak(loop(4, trip("await(%last) =>", "%other"))), "160");
  EXPECT_EQ(peak(loop(4, trip(":", "%other"))), "640");
  // Each region may be held up past the trips that follow.
  EXPECT_EQ(peak(loop(4, trip("await(%last) =>", "%done"))), "448");
}

TEST_F(MemoryCapTest, AnAllocIsLiveUntilItsLastUse) {
  std::string first = "%m = stream.resource.alloc uninitialized : S64\n",
              second = "%n = stream.resource.alloc uninitialized : S32\n";
  EXPECT_EQ(peak(first + second), "64");
  EXPECT_EQ(peak(first + second + "%x = grow %m 64 8"), "96");
}

TEST_F(MemoryCapTest, AMadeUpSizeCountsAsItsLeast) {
  std::string pack = R"(%pack:4 = stream.resource.pack slices({
      [0, 1] = %c4, [1, 2] = %c8, [2, 3] = %c16}) : index
  )";
  EXPECT_EQ(
      peak(pack + "%m = stream.resource.alloc uninitialized : S{%pack#0}"),
      "24");
  std::string doubled = R"(%twice = arith.addi %n, %n : index
    %m = stream.async.alloca : S{%twice})";
  EXPECT_EQ(peak("%n = stream.tensor.sizeof tensor<4xi8> : index\n" + doubled),
            "8");
  EXPECT_EQ(peak("%n = stream.tensor.sizeof tensor<4xi8, \"odd\"> : index\n" +
                 doubled),
            "0");
}

TEST_F(MemoryCapTest, TheLargestInputsAreThoseAssumed) {
  auto sized = [](const std::string &promise) {
    return "%b = util.assume.int %n" + promise +
           " : index\n%m = stream.async.alloca : S{%b}";
  };
  inputs.prefersLargest = true;
  EXPECT_EQ(peak(sized("<umax = 1000, udiv = 64>"), "%n: index"), "960");
  EXPECT_EQ(peak(sized("[<umax = 7>, <umin = 100, umax = 200>]"), "%n: index"),
            "200");
  EXPECT_EQ(
      peak("%n = hal.buffer_view.dim<%v : !hal.buffer_view>[1] : index\n" +
               sized("<umax = 4096>"),
           "%v: !hal.buffer_view"),
      "4096");
  EXPECT_EQ(peak(R"(%n = arith.index_cast %i : i32 to index
    %m = util.call @make(%n) : (index) -> S)",
                 "%i: i32"),
            "1000");
  // No run can have that much storage.
  EXPECT_EQ(peak(sized("<umax = 9007199254740991>"), "%n: index"), "1048576");

  std::string unbounded = peak(sized("<umin = 0>"), "%n: index");
  inputs.prefersLargest = false;
  EXPECT_EQ(peak(sized("<umin = 0>"), "%n: index"), unbounded);
  inputs.prefersLargest = true;
  inputs.arguments = {"5"};
  EXPECT_EQ(peak(sized("<umax = 1000>"), "%n: index"), "5");
}

} // namespace
} // namespace weir::sim
