#include "Fixture.h"

namespace weir::sim {
namespace {

TEST_F(SimulatorTest, MovesRealBytes) {
  inputs.arguments = {"hex:1011121314151617"};
  EXPECT_THAT(run(parse("%r = fill %a %c4 %c8"), inputs).results,
              ElementsAre("8 bytes: 1011121301010101"));
}

TEST_F(SimulatorTest, LoopBoundsDoNotWrap) {
  auto trips = [&](std::string sign, std::string lower, std::string upper) {
    return evaluate("i32", "%l = arith.constant " + lower +
                               " : i8 %u = arith.constant " + upper + R"( : i8
      %s = arith.constant 100 : i8
      %z = arith.constant 0 : i32
      %one = arith.constant 1 : i32
      %r = scf.for )" + sign + R"( %i = %l to %u step %s iter_args(%n = %z)
          -> i32 : i8 {
        %m = arith.addi %n, %one : i32
        scf.yield %m : i32
      })")
        .results;
  };
  EXPECT_THAT(trips("", "-100", "127"), ElementsAre("3"));
  EXPECT_THAT(trips("unsigned", "0", "255"), ElementsAre("3"));
  EXPECT_THAT(trips("", "0", "255"), ElementsAre("0"));
}

TEST_F(SimulatorTest, ComputesScalars) {
  auto apply = [&](std::string op, std::string type, std::string left,
                   std::string right) {
    Outcome outcome = evaluate(
        type, formatv("%a = arith.constant {2} : {1} %b = arith.constant {3} : "
                      "{1} %r = {0} %a, %b : {1}",
                      op, type, left, right));
    return outcome.results.empty() ? "undefined" : outcome.results[0];
  };
  EXPECT_EQ(apply("arith.floordivsi", "i8", "-7", "2"), "-4");
  EXPECT_EQ(apply("arith.ceildivsi", "i8", "-7", "2"), "-3");
  EXPECT_EQ(apply("arith.divui", "i8", "-8", "2"), "124");
  EXPECT_EQ(apply("arith.divsi", "i8", "-128", "-1"), "undefined");
  EXPECT_EQ(apply("arith.remui", "i8", "1", "0"), "undefined");
  EXPECT_EQ(apply("arith.shli", "i8", "1", "8"), "undefined");
  EXPECT_EQ(apply("util.align", "index", "9", "8"), "16");
  EXPECT_EQ(apply("arith.mulf", "f32", "1.5", "3.0"), "4.5");
  EXPECT_EQ(apply("math.ipowi", "i32", "3", "4"), "81");
}

TEST_F(SimulatorTest, UnusedPoisonIsHarmless) {
  EXPECT_THAT(evaluate("i8", R"(
    %r = arith.constant 127 : i8
    %unused = arith.addi %r, %r overflow<nsw> : i8)")
                  .results,
              ElementsAre("127"));
}

TEST_F(SimulatorTest, GivesUpOnEndlessPrograms) {
  inputs.maxSteps = 100'000;
  EXPECT_THAT(evaluate("i8", "%r = func.call @main() : () -> i8").inconclusive,
              HasSubstr("nested"));
  EXPECT_THAT(evaluate("i8", "cf.br ^a ^a: cf.br ^a ^b: %r = ub.poison : i8")
                  .inconclusive,
              HasSubstr("100000 steps"));
}

TEST_F(SimulatorTest, NamesAnOpWithoutAModel) {
  EXPECT_THAT(evaluate("i8", R"(%r = "x.y"() ({}) : () -> i8)").inconclusive,
              HasSubstr("'x.y' has no model"));
}

TEST_F(SimulatorTest, OutOfRangeCountsOnlyAgainstTheTransformation) {
  std::string bad = "%r = fill %a %c8 %c8";
  EXPECT_THAT(compare(parse(bad), parse(bad), inputs).inconclusive,
              HasSubstr("out of range"));
  EXPECT_THAT(differ(kKernel, bad), ElementsAre("bounds"));
}

TEST_F(SimulatorTest, ComparesKernels) {
  EXPECT_THAT(differ(kKernel, kScheduled), IsEmpty());
  EXPECT_THAT(differ(kKernel, "%r = kernel @other(%a)"), ElementsAre("value"));
  EXPECT_THAT(differ(kKernel, "%r = kernel @k(%b)"), ElementsAre("value"));
}

TEST_F(SimulatorTest, AResultMustBeReady) {
  EXPECT_THAT(differ(kKernel, kSubmitted + kUnawaited), ElementsAre("race"));
  EXPECT_THAT(faults(kSubmitted + kUnawaited), ElementsAre("race"));
  EXPECT_THAT(differ(kSubmitted + kUnawaited, kSubmitted + kUnawaited),
              IsEmpty());
}

TEST_F(SimulatorTest, OnlyTimepointsOrderRegions) {
  auto writer = [](std::string await) {
    return kSubmitted + "%w, %u = execute " + await + R"(
      with(%a as %x: R8) -> %a{%c8} {
        %y = fill %x %c0 %c4
        yield %y
      } => T
      %done = await %u %w
      %r = await %t %e)";
  };
  EXPECT_THAT(faults(writer("")), ElementsAre("race"));
  EXPECT_THAT(faults(writer("await(%t) =>")), IsEmpty());
  // A fault that the input has is not the transformation's.
  EXPECT_THAT(compare(parse(writer("")), parse(writer("")), inputs).faults,
              IsEmpty());
}

TEST_F(SimulatorTest, AWaveRacesOnlyWhereRangesOverlap) {
  auto wave = [](std::string range) {
    return R"(%e, %t = execute with(%a as %x: R8) -> %a{%c8} {
      %w = stream.async.concurrent with(%x as %y: R8) -> %x{%c8} {
        %low = fill %y %c0 %c4
        %high = fill %y )" +
           range + R"(
        yield %high
      }
      yield %w
    } => T
    %r = await %t %e)";
  };
  EXPECT_THAT(faults(wave("%c4 %c8")), IsEmpty());
  EXPECT_THAT(faults(wave("%c0 %c4")), ElementsAre("race"));
}

TEST_F(SimulatorTest, ATiedResultIsCopiedIntoItsOperand) {
  EXPECT_THAT(differ(R"(%y = kernel @k(%a)
    %r = stream.async.update %y, %a[%c0 to %c8] : R8 -> %a as R8)",
                     R"(%e, %t = execute with(%a as %x: R8) -> %a{%c8} {
      %y = kernel @k(%x)
      yield %y
    } => T
    %r = await %t %e)"),
              IsEmpty());
}

TEST_F(SimulatorTest, WaitingForOnesOwnSignalDeadlocks) {
  std::string import = "%i = stream.timepoint.import %f : (F) => T\n";
  EXPECT_THAT(faults(import + "%r = await %i %a hal.fence.signal<%f : F>"),
              ElementsAre("cycle"));
  EXPECT_THAT(faults(import + "hal.fence.signal<%f : F> %r = await %i %a"),
              IsEmpty());
  EXPECT_THAT(faults(import + kReturnA + R"(
    %t = execute await(%i) => with() { stream.yield } => T
    stream.timepoint.chain_external %t => (%f : F))"),
              ElementsAre("cycle"));
}

TEST_F(SimulatorTest, TheOutsideWritesUntilItsFence) {
  auto awaiting = [](std::string fence) {
    return "%i = stream.timepoint.import " + fence + R"( : (F) => T
      %ready = await %i %a
      %r = kernel @k(%ready))";
  };
  EXPECT_THAT(differ(awaiting("%f"), awaiting("%f")), IsEmpty());
  EXPECT_THAT(differ(awaiting("%f"), awaiting("%g")), ElementsAre("race"));
  EXPECT_THAT(differ(awaiting("%f"), kScheduled), ElementsAre("race"));
}

TEST_F(SimulatorTest, ABarrierResultIsDueAtItsFence) {
  std::string before = R"(%y = kernel @k(%a)
    %r, %t = stream.timepoint.barrier %y : R8 => T
    stream.timepoint.chain_external %t => (%f : F))";
  std::string after = kSubmitted + kUnawaited;
  std::string chain = "stream.timepoint.chain_external %t => ";
  EXPECT_THAT(differ(before, after + chain + "(%f : F)"), IsEmpty());
  EXPECT_THAT(differ(before, after + "hal.fence.signal<%f : F>"),
              ElementsAre("race"));
  EXPECT_THAT(differ(before, kScheduled), ElementsAre("effect"));
  EXPECT_THAT(differ(before, after + chain + "(%f, %g : F, F)"),
              ElementsAre("effect"));
}

TEST_F(SimulatorTest, AFenceCoversOnlyABarrierResultPassedToACall) {
  std::string signal = "stream.timepoint.chain_external %t => (%f : F)\n";
  std::string call = "util.call @fenced(%e, %f) : (R, F) -> ()\n" + kReturnB;
  std::string guarded = R"(%y = kernel @k(%a)
    %e, %t = stream.timepoint.barrier %y : R8 => T )";
  std::string plain =
      "%e = kernel @k(%a) %t = stream.timepoint.immediate => T ";
  EXPECT_THAT(differ(guarded + signal + call, kSubmitted + signal + call),
              IsEmpty());
  EXPECT_THAT(differ(plain + signal + call, kSubmitted + signal + call),
              Contains("race"));
}

TEST_F(SimulatorTest, ATimelineAwareCallReadsUntilItsSignal) {
  std::string call = R"(util.call @fenced(%a, %f)
    {hal.abi.convention = #hal.abi.convention<coarse_fences>} : (R, F) -> ()
    %i = stream.timepoint.import %f : (F) => T
  )";
  EXPECT_THAT(faults(call + "%r = fill %a %c0 %c4"), ElementsAre("race"));
  EXPECT_THAT(faults(call + "%x = await %i %a %r = fill %x %c0 %c4"),
              IsEmpty());
}

TEST_F(SimulatorTest, OnlyAnUnusedWriteMayBeDropped) {
  std::string write = "%w = fill %a %c0 %c4\n";
  EXPECT_THAT(differ(write + "%k = kernel @k(%w)" + kReturnB, kReturnB),
              IsEmpty());
  EXPECT_THAT(differ(kReturnB, write + kReturnB), ElementsAre("value"));
  EXPECT_THAT(differ(write + "%r = kernel @k(%w)",
                     "%c = stream.async.clone %a : R8 -> R8 "
                     "%w = fill %c %c0 %c4 %r = kernel @k(%w)"),
              ElementsAre("value"));
}

TEST_F(SimulatorTest, CallsSeeBytesAndGlobals) {
  std::string tick = "util.call @tick() : () -> ()\n";
  std::string store = "util.global.store %c8, @count : index\n";
  std::string see = "util.call @see(%r) : (R) -> ()\n";
  EXPECT_THAT(differ(kKernel + see + tick, kScheduled + see + tick), IsEmpty());
  EXPECT_THAT(differ(kKernel + see + tick, kKernel + tick + see),
              ElementsAre("effect"));
  EXPECT_THAT(differ(kKernel + see, "%r = kernel @j(%a)\n" + see),
              Contains("effect"));
  EXPECT_THAT(differ(kKernel + store + tick, kKernel + tick + store),
              Contains("effect"));
}

TEST_F(SimulatorTest, WorkStaysBehindAsserts) {
  std::string check = "cf.assert %p, \"p\"\n";
  EXPECT_THAT(differ(kKernel + check, check + kScheduled), IsEmpty());
  EXPECT_THAT(differ(check + kKernel, kScheduled + check),
              ElementsAre("effect"));
  EXPECT_THAT(differ(check + kKernel, kKernel), ElementsAre("effect"));
  EXPECT_THAT(differ("%p1 = arith.constant true cf.assert %p1, \"p\"" + kKernel,
                     kKernel),
              IsEmpty());
}

TEST_F(SimulatorTest, GlobalsAliasOnlyOnRequest) {
  std::string load = "%s = util.global.load @state : R\n";
  std::string write = "%w = fill %s %c0 %c4 util.global.store %w, @state : R\n";
  EXPECT_THAT(differ(load + kKernel + write, load + write + kKernel),
              IsEmpty());
  inputs.aliases = {{"@state", "0"}};
  EXPECT_THAT(differ(load + kKernel + write, load + write + kKernel),
              ElementsAre("value"));
}

TEST_F(SimulatorTest, CollectivesKeepTheirOrder) {
  auto collective = [](std::string result, std::string operand) {
    return formatv("{0} = stream.async.collective<all_gather : si8>[%c8] "
                   "channel(%ch) {1}[%c0 to %c8 for %c8], {1}[%c0 to %c8 for "
                   "%c8] : R8 -> {1} as R8\n",
                   result, operand)
        .str();
  };
  std::string first = collective("%r", "%a"), second = collective("%s", "%b");
  EXPECT_THAT(differ(first + second, second + first), Contains("effect"));
  EXPECT_THAT(faults("%e, %t = execute with(%b as %x: R8) -> %b{%c8} {" +
                     collective("%y", "%x") + " yield %y } => T" + first),
              ElementsAre("effect"));
}

TEST_F(SimulatorTest, WorkStaysOnItsDevice) {
  auto on = [](std::string affinity) {
    return "%r = stream.async.splat " + affinity + " %one : i8 -> R8";
  };
  EXPECT_THAT(differ(on(""), on("on(@y)")), IsEmpty());
  EXPECT_THAT(differ(on("on(@x)"), on("on(@x, [1])")), IsEmpty());
  EXPECT_THAT(differ(on("on(@x, [1])"), on("on(@x)")),
              ElementsAre("placement"));
  EXPECT_THAT(differ(on("on(@x)"), on("on(@y)")), ElementsAre("placement"));
  EXPECT_THAT(differ(on("on(@x)"), on("")), ElementsAre("placement"));
}

TEST_F(SimulatorTest, ParametersKeepWhatIsWritten) {
  std::string key = R"(%key = util.buffer.constant : !util.buffer = "w"
    %at = arith.constant 16 : i64 )";
  std::string write = R"(%w, %t = stream.async.parameter.write
    %a[%c0 to %c8 for %c8] -> %key[%at] : R8 => T )";
  inputs.arguments = {"hex:0001020304050607"};
  EXPECT_THAT(run(parse(key + write + R"(
    %l, %u = stream.async.parameter.load await(%t) %key[%at] : R8 => T
    %r = await %u %l)"),
                  inputs)
                  .results,
              ElementsAre("8 bytes: 0001020304050607"));
  EXPECT_THAT(differ(key + write + "%r = await %t %w", kReturnA),
              ElementsAre("value"));
}

TEST_F(SimulatorTest, CountsCosts) {
  Cost cost = run(parse(kSubmitted + R"(
    %first = await %t %e
    %again = await %t %e
    %z, %u = execute with(%first as %x: R8) -> R8 {
      %y = kernel @j(%x)
      yield %y
    } => T
    %r = await %u %z)"),
                  inputs)
                  .cost;
  EXPECT_EQ(cost.partitions, 2u);
  EXPECT_EQ(cost.partitionLowerBound, 1u);
  EXPECT_EQ(cost.hostWaits, 3u);
  EXPECT_EQ(cost.needlessWaits, 1u);
  EXPECT_EQ(cost.criticalPath, 2u);
  EXPECT_EQ(cost.peakLiveBytes, 16u);
}

TEST_F(SimulatorTest, ChecksInputs) {
  FunctionOpInterface function = parse(kKernel);
  auto check = [&](const Inputs &given) {
    return checkInputs(function, given);
  };
  EXPECT_EQ(check({.arguments = {"_", "_", "null", "_", "_", "true"},
                   .globals = {{"count", "-0x10"}}}),
            "");
  EXPECT_THAT(check({.arguments = {"3"}}), HasSubstr("argument 0"));
  EXPECT_THAT(check({.globals = {{"count", "x"}}}), HasSubstr("@count"));
  EXPECT_THAT(check({.globals = {{"none", "1"}}}), HasSubstr("no global"));
  EXPECT_THAT(check({.aliases = {{"@state", "0"}, {"@state", "1"}}}),
              HasSubstr("two arguments"));
}

TEST_F(SimulatorTest, PrintsFlags) {
  EXPECT_THAT(toFlags({3, {"_", "-1"}, {{"count", "2"}}, {{"@state", "0"}}}),
              ElementsAre("--seed=3", "--arg=_", "--arg=-1", "--global=count=2",
                          "--alias=@state=0"));
}

} // namespace
} // namespace weir::sim
