// Whole modules: hidden globals, earlier calls, and packed constants.

#include "Fixture.h"

namespace weir::sim {
namespace {

using enum Cause;
using testing::IsSupersetOf;

class ModuleTest : public SimulatorTest {
protected:
  ModuleTest() { inputs.hidesPrivateGlobals = true; }

  /// `{{` opens a body that may use a few constants.
  FunctionOpInterface load(const std::string &text) {
    return parseWhole(
        expand(std::regex_replace(text, std::regex(R"(\{\{)"), R"({
      %c0 = arith.constant 0 : index
      %c4 = arith.constant 4 : index
      %c8 = arith.constant 8 : index
      %one = arith.constant 1 : i8
    )")));
  }

  Causes check(const std::string &before, const std::string &after,
               unsigned earlierCalls = 0) {
    FunctionOpInterface left = load(before), right = load(after);
    inputs.earlierCalls = earlierCalls;
    Causes causes;
    for (inputs.seed = 0; inputs.seed < 12; ++inputs.seed) {
      Comparison comparison = compare(left, right, inputs);
      EXPECT_EQ(comparison.inconclusive, "");
      for (const Fault &fault : comparison.faults) {
        causes.insert(fault.cause);
        messages += fault.message + "\n";
      }
    }
    return causes;
  }

  std::string messages;
};

/// @set assigns `stored`, and @main gives @`loaded`.
std::string getTwins(std::initializer_list<std::string> stored,
                     const std::string &loaded) {
  std::string text = R"(
    util.global private mutable @a : i32
    util.global private mutable @b : i32
    util.func private @tick()
    util.func @main() -> i32 {
      util.call @tick() : () -> ()
      %x = util.global.load @)" +
                     loaded + R"( : i32
      util.return %x : i32
    }
    util.func @set(%x: i32) {)";
  for (const std::string &name : stored)
    text += "\n util.global.store %x, @" + name + " : i32";
  return text + "\n util.return }";
}

TEST_F(ModuleTest, PrivateGlobalsMayBeFoldedAway) {
  std::string before = R"(
    util.global private mutable @g : i32
    util.global private mutable @unread : i32
    util.global private @table = dense<[1, 2]> : tensor<2xi32>
    util.initializer {
      %x = arith.constant 7 : i32
      util.global.store %x, @g : i32
      util.return
    }
    util.func @main() -> (i32, tensor<2xi32>) {
      %x = util.global.load @g : i32
      %t = util.global.load @table : tensor<2xi32>
      util.global.store %x, @unread : i32
      util.return %x, %t : i32, tensor<2xi32>
    })";
  auto fold = [](const std::string &value) {
    return "util.func @main() -> (i32, tensor<2xi32>) { %x = arith.constant " +
           value + R"( : i32
      %t = arith.constant dense<[1, 2]> : tensor<2xi32>
      util.return %x, %t : i32, tensor<2xi32> })";
  };
  EXPECT_THAT(check(before, fold("7")), IsEmpty());
  EXPECT_THAT(check(before, fold("8")), ElementsAre(OtherValue));
  EXPECT_THAT(checkInputs(load(before), {.globals = {{"g", "1"}},
                                         .hidesPrivateGlobals = true}),
              HasSubstr("hidden"));
}

TEST_F(ModuleTest, PublicGlobalsAreCompared) {
  auto initialize = [](const std::string &value) {
    return "util.global public @g : i32 util.initializer { %x = "
           "arith.constant " +
           value + R"( : i32
        util.global.store %x, @g : i32
        util.return
      }
      util.func @main() { util.return })";
  };
  EXPECT_THAT(check(initialize("1"), initialize("1")), IsEmpty());
  EXPECT_THAT(check(initialize("1"), initialize("2")), ElementsAre(OtherValue));
}

TEST_F(ModuleTest, ALostStoreShowsOnlyInALaterCall) {
  std::string before = getTwins({"a", "b"}, "b");
  for (unsigned calls : {0, 1, 2})
    EXPECT_THAT(check(before, getTwins({"a"}, "a"), calls), IsEmpty());
  EXPECT_THAT(check(before, getTwins({"a"}, "b")), IsEmpty());
  EXPECT_THAT(check(before, getTwins({"a"}, "b"), 1), ElementsAre(OtherValue));
  EXPECT_THAT(messages, HasSubstr("(earlier calls: @set("));
}

TEST_F(ModuleTest, TheFirstSeedsGiveEverySequence) {
  FunctionOpInterface main = load(R"(
    util.global private mutable @log : i32
    util.func private @note(%digit: i32) -> i32 {
      %ten = arith.constant 10 : i32
      %old = util.global.load @log : i32
      %shifted = arith.muli %old, %ten : i32
      %new = arith.addi %shifted, %digit : i32
      util.global.store %new, @log : i32
      util.return %new : i32
    }
    util.func @main() -> i32 {
      %digit = arith.constant 1 : i32
      %log = util.call @note(%digit) : (i32) -> i32
      util.return %log : i32
    }
    util.func @other() {
      %digit = arith.constant 2 : i32
      %log = util.call @note(%digit) : (i32) -> i32
      util.return
    })");
  std::set<std::string> logs;
  for (uint64_t seed = 0; seed < 4; ++seed)
    logs.insert(run(main, {.seed = seed, .earlierCalls = 2}).results.at(0));
  EXPECT_THAT(logs, ElementsAre("111", "121", "211", "221"));
  EXPECT_THAT(toFlags({.hidesPrivateGlobals = true, .earlierCalls = 2}),
              IsSupersetOf({"--hide-private-globals", "--earlier-calls=2"}));
}

TEST_F(ModuleTest, AFailedEarlierCallIsInconclusive) {
  FunctionOpInterface main = load(R"(
    util.func @main() { util.return }
    util.func @fail() {
      %false = arith.constant false
      cf.assert %false, "never"
      util.return
    })");
  EXPECT_THAT(compare(main, main, {.seed = 1, .earlierCalls = 1}).inconclusive,
              HasSubstr("fails (earlier calls: @fail())"));
}

const std::string kState = R"(
  util.global private mutable @g : R
  util.global private mutable @g__timepoint = #stream.timepoint<immediate> : T
)";
const std::string kSplat = R"(
  %e, %t = execute with() -> R8 {
    %y = stream.async.splat %one : i8 -> R8
    yield %y
  } => T
)";
const std::string kStoreFinished = R"(
  %done = await %t %e
  util.global.store %done, @g : R
)";
const std::string kStoreInFlight = R"(
  util.global.store %e, @g : R
  util.global.store %t, @g__timepoint : T
)";

/// The initializer and @step each leave work on @g, which @main reads.
std::string getStateful(const std::string &initializerEnd,
                        const std::string &stepEnd, bool mainWaits = true) {
  std::string loadState = R"(
    %loaded = util.global.load @g : R
    %pending = util.global.load @g__timepoint : T
  )";
  return kState + "util.initializer {{" + kSplat + initializerEnd +
         "util.return } util.func @step() {{" + loadState +
         "%a = await %pending %loaded" + kSubmitted + stepEnd +
         "util.return } util.func @main() -> R {{" + loadState +
         (mainWaits ? "%a = await %pending %loaded"
                    : "%a = util.optimization_barrier %loaded : R") +
         kScheduled + "util.return %r : R }";
}

TEST_F(ModuleTest, WorkInFlightIsCarriedIntoTheNextCall) {
  std::string before = getStateful(kStoreFinished, kStoreFinished);
  for (unsigned calls : {0, 1, 2})
    EXPECT_THAT(
        check(before, getStateful(kStoreInFlight, kStoreInFlight), calls),
        IsEmpty());
  std::string hasty = getStateful(kStoreFinished, kStoreInFlight, false);
  EXPECT_THAT(check(before, hasty), IsEmpty());
  EXPECT_THAT(check(before, hasty, 1), Contains(UnorderedAccesses));
}

TEST_F(ModuleTest, AFaultOfInitializationCounts) {
  std::string before = getStateful(kStoreFinished, kStoreFinished);
  std::string racy = getStateful(R"(
    %e2, %t2 = execute with(%e as %x: R8) -> R8 {
      %y = kernel @k(%x)
      yield %y
    } => T)" + kStoreFinished,
                                 kStoreFinished);
  EXPECT_THAT(check(before, racy), ElementsAre(UnorderedAccesses));
  EXPECT_THAT(check(racy, racy), IsEmpty());
}

TEST_F(ModuleTest, ALaterCallMustNotChangeAnEarlierResult) {
  auto get = [](const std::string &copy) {
    return kState + "util.initializer {{" + kSplat + kStoreFinished + R"(
        util.return
      }
      util.func @get() -> R {{
        %g = util.global.load @g : R
        %r = )" +
           copy + R"(
        util.return %r : R
      }
      util.func @main() {{
        %g = util.global.load @g : R
        %w = stream.async.dispatch @ex::@k(%g[%c0 to %c8 for %c8])
          : (R8) -> %g{%c8}
        util.global.store %w, @g : R
        util.return
      })";
  };
  std::string copied = get("stream.async.clone %g : R8 -> R8"),
              shared = get("util.optimization_barrier %g : R");
  EXPECT_THAT(check(copied, shared, 1), ElementsAre(OtherValue));
  EXPECT_THAT(messages, HasSubstr("result 0 of earlier call 1"));
  EXPECT_THAT(check(shared, copied, 1), IsEmpty());
}

TEST_F(ModuleTest, AnUnassignedGlobalMayBePassedOnButNotRead) {
  auto use = [](const std::string &body) {
    return kState + "util.func @main() {{ %a = util.global.load @g : R\n" +
           body + "\n util.return }";
  };
  EXPECT_THAT(check(use(""), use(R"(
      %t = util.global.load @g__timepoint : T
      %w = await %t %a
      %v = stream.resource.subview %w[%c0] : R{%c0} -> R{%c0})")),
              IsEmpty());
  EXPECT_THAT(check(use(""), use(kKernel)), ElementsAre(UndefinedOperation));
  Comparison same = compare(load(use(kKernel)), load(use(kKernel)), inputs);
  EXPECT_THAT(same.inconclusive, HasSubstr("nothing has assigned"));
  EXPECT_THAT(same.inputFaults, IsEmpty());
}

TEST_F(ModuleTest, AWriteForAnUnreadGlobalMayBeDropped) {
  EXPECT_THAT(check(kState + R"(util.func @main(%a: R) {{
                      %w = fill %a %c0 %c4
                      util.global.store %w, @g : R
                      util.return })",
                    "util.func @main(%a: R) { util.return }", 1),
              IsEmpty());
}

TEST_F(ModuleTest, ACompositeHoldsTheBytesOfItsResources) {
  std::string alone = R"(util.func @main() -> R {{
    %r = stream.async.constant : R8 = dense_resource<w> : tensor<2xi32>
    util.return %r : R })";
  auto pack = [](const std::string &key) {
    return R"(util.func @main() -> R {{
      %buffer = util.buffer.constant : !util.buffer = #util.composite<12xi8, [
        dense<0> : vector<4xi8>,
        #util.composite<8xi8, [dense_resource<)" +
           key + R"(> : tensor<2xi32>]>,
      ]>
      %c12 = arith.constant 12 : index
      %file = stream.file.constant %buffer[%c0 for %c12]
        : !util.buffer{%c12} -> !stream.file
      %m = stream.resource.alloc uninitialized : R8
      %at = arith.constant 4 : i64
      %t = stream.file.read %file[%at], %m[%c0], %c8 : !stream.file -> R8 => T
      %r = await %t %m
      util.return %r : R })";
  };
  auto blob = [](const std::string &last) {
    return "{-# dialect_resources: {builtin: {w: \"0x0400000001020304050607" +
           last + "\"}} #-}";
  };
  EXPECT_THAT(check(alone, pack("w")), IsEmpty());
  EXPECT_THAT(check(alone, pack("v")), ElementsAre(OtherValue));
  // The keys of resources belong to the context.
  modules.clear();
  context = createContext();
  EXPECT_THAT(check(alone + blob("08"), pack("w") + blob("08")), IsEmpty());
  EXPECT_THAT(check(alone + blob("08"), pack("w") + blob("09")),
              ElementsAre(OtherValue));
}

} // namespace
} // namespace weir::sim
