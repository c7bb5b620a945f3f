// What the caller and callees see: waits, signals, asserts and ownership.

#include "Fixture.h"

namespace weir::sim {
namespace {

using enum Cause;
using testing::Field;

class BoundaryTest : public SimulatorTest {
protected:
  Comparison compareWhole(const std::string &before, const std::string &after) {
    return compare(parseWhole(expand(before)), parseWhole(expand(after)),
                   inputs);
  }
};

const std::string kWait = R"(%forever = arith.constant -1 : i32
  %status = hal.fence.await until([%f]) timeout_millis(%forever)
    flags("None") : i32
)";
const std::string kTick = "util.call @tick() : () -> ()\n";
const std::string kSignal = "hal.fence.signal<%g : F>\n";

auto hasOnly(Cause cause) { return ElementsAre(Field(&Fault::cause, cause)); }

TEST_F(BoundaryTest, EffectsKeepTheirSideOfABlockingWait) {
  for (const std::string &effect : {kTick, kSignal}) {
    std::string early = effect + kWait + kReturnA,
                late = kWait + effect + kReturnA;
    EXPECT_THAT(explain(early, early), IsEmpty());
    EXPECT_THAT(explain(late, early), ElementsAre(LostWait));
    EXPECT_THAT(explain(early, late), ElementsAre(AddedWait));
  }
  EXPECT_THAT(explain(kWait + kReturnA, kReturnA), ElementsAre(LostWait));
  EXPECT_THAT(
      explain(kWait + kReturnA,
              std::regex_replace(kWait, std::regex("-1"), "0") + kReturnA),
      ElementsAre(OtherEffectArguments));
  EXPECT_THAT(explain(kTick + kSignal + kReturnA, kSignal + kTick + kReturnA),
              ElementsAre(MovedSignal));
}

TEST_F(BoundaryTest, ChecksMoreFencesThanFitInOneBatch) {
  auto relay = [](int skipped) {
    std::string text =
        "util.func private @next() -> (F, F) util.func @main() {";
    for (int number = 0; number < 150; ++number) {
      text += formatv("%f{0}:2 = util.call @next() : () -> (F, F)\n", number);
      text +=
          formatv(number == skipped
                      ? "%t{0} = stream.timepoint.immediate => T\n"
                      : "%t{0} = stream.timepoint.import %f{0}#0 : (F) => T\n",
                  number);
      text += formatv(
          "stream.timepoint.chain_external %t{0} => (%f{0}#1 : F)\n", number);
    }
    return text + "util.return }";
  };
  EXPECT_THAT(compareWhole(relay(-1), relay(-1)).faults, IsEmpty());
  for (int skipped : {0, 70, 149})
    EXPECT_THAT(compareWhole(relay(-1), relay(skipped)).faults,
                hasOnly(LostWait));
}

TEST_F(BoundaryTest, StorageThatIsUsedOnlyAfterAFenceIsWrittenUntilThen) {
  std::string unused = "%unused = kernel @k(%a)\n";
  EXPECT_THAT(explain(unused + kWait + kKernel, unused + kKernel + kWait),
              ElementsAre(OutsideStillWriting));
  EXPECT_THAT(explain(unused + kWait + kKernel, unused + kWait + kKernel),
              IsEmpty());
}

TEST_F(BoundaryTest, ASignalNeedNotWaitForBytesThatAreReplaced) {
  std::string signal = R"(%r, %t = stream.timepoint.barrier %s : R8 => T
    stream.timepoint.chain_external %t => (%g : F))";
  auto overwrite = [&](std::string length) {
    return R"(%i = stream.timepoint.import %f : (F) => T
      %ready = await %i %a
      %k = kernel @k(%ready)
      %s = stream.async.fill %one, %k[%c0 to )" +
           length + " for " + length + "] : i8 -> %k as R8 " + signal;
  };
  std::string splat = "%s = stream.async.splat %one : i8 -> R8 " + signal;
  EXPECT_THAT(explain(overwrite("%c8"), splat), IsEmpty());
  EXPECT_THAT(explain(overwrite("%c4"), splat), Contains(LostWait));
}

TEST_F(BoundaryTest, UnscheduledWorkStaysBehindItsBarrier) {
  std::string chain = "stream.timepoint.chain_external %t => (%g : F)\n";
  auto guard = [](std::string result) {
    return "%k = kernel @k(%a) " + result +
           ", %t = stream.timepoint.barrier %k : R8 => T\n";
  };
  EXPECT_THAT(
      explain(guard("%r") + chain,
              kKernel + "%t = stream.timepoint.immediate => T " + chain),
      ElementsAre(UnfinishedStorage));
  EXPECT_THAT(
      explain(guard("%r") + chain,
              guard("%s") + "%r = stream.async.clone %s : R8 -> R8 " + chain),
      IsEmpty());
}

TEST_F(BoundaryTest, ARepeatedWriteNeedsNoBarrierOfItsOwn) {
  std::string write = "%w = fill %a %c0 %c4\n";
  auto guard = [](std::string value) {
    return "%r, %t = stream.timepoint.barrier " + value +
           " : R8 => T stream.timepoint.chain_external %t => (%g : F)";
  };
  EXPECT_THAT(explain(write + guard("%w"),
                      write + "%again = fill %a %c0 %c4 " + guard("%w")),
              IsEmpty());
  EXPECT_THAT(explain(write + guard("%w"), write + guard("%a")),
              ElementsAre(UnfinishedStorage));
}

TEST_F(BoundaryTest, ALaterHostWaitDoesNotMakeUpForAnEarlySignal) {
  auto signalAfter = [](std::string timepoint) {
    return R"(%now = stream.timepoint.immediate => T
      %t = submit with(%b as %x: R8) {
        stream.cmd.fill %one, %x[%c0 for %c4] : i8 -> R8
      } => T
      stream.timepoint.chain_external )" +
           timepoint + " => (%g : F) %r = await %t %a";
  };
  EXPECT_THAT(explain(signalAfter("%t"), signalAfter("%now")),
              ElementsAre(UnfinishedStorage));
  EXPECT_THAT(explain(signalAfter("%now"), signalAfter("%t")), IsEmpty());
}

TEST_F(BoundaryTest, ACalleeReadsUntilItsFenceIsReached) {
  std::string write = "%w = fill %a %c0 %c4\n",
              wait = "%i = stream.timepoint.import %g : (F) => T "
                     "%r = await %i %b\n";
  for (std::string call : {"util.call @start(%a, %f, %g) : (R, F, F) -> ()\n",
                           "util.call @fenced(%a, %g) : (R, F) -> ()\n"}) {
    EXPECT_THAT(faults(call + wait + write), IsEmpty());
    EXPECT_THAT(faults(call + write + wait), ElementsAre("race"));
  }
}

TEST_F(BoundaryTest, AFailedAssertEndsTheRun) {
  std::string check = "cf.assert %p, \"p\"\n",
              store = "util.global.store %c8, @count : index\n",
              outside = "%x = stream.async.slice %a[%c8 to %c4] : R8 -> R8\n";
  inputs.arguments = {"_", "_", "_", "_", "_", "false"};
  EXPECT_THAT(run(parse(check + kKernel), inputs).inconclusive,
              HasSubstr("'cf.assert' fails"));
  EXPECT_THAT(explain(check + outside + kReturnA, check + kReturnB), IsEmpty());
  EXPECT_THAT(explain(check + outside + kReturnA, outside + check + kReturnA),
              ElementsAre(OutOfRange));
  EXPECT_THAT(explain(check + store + kReturnA, store + check + kReturnA),
              ElementsAre(OtherValue));
}

TEST_F(BoundaryTest, AnAssumptionMustHold) {
  auto assume = [](std::string promise) {
    return "%n = util.assume.int %c4" + promise + " : index " + kReturnA;
  };
  EXPECT_THAT(explain(kReturnA, assume("<umax = 4, udiv = 2>")), IsEmpty());
  EXPECT_THAT(explain(kReturnA, assume("[<umax = 3>, <umin = 4>]")), IsEmpty());
  EXPECT_THAT(explain(kReturnA, assume("<udiv = 8>")),
              ElementsAre(FalseAssumption));
  Comparison comparison =
      compare(parse(assume("<umin = 5>")), parse(kReturnA), inputs);
  EXPECT_THAT(comparison.inconclusive, HasSubstr("in the reference"));
  EXPECT_THAT(comparison.inputFaults, hasOnly(FalseAssumption));
}

TEST_F(BoundaryTest, OnlyAConsumedBufferMayBeOverwritten) {
  auto scale = [](std::string consume, std::string target) {
    return R"(util.func @main(%view: !hal.buffer_view) -> R {
      %c0 = arith.constant 0 : index
      %c4 = arith.constant 4 : index
      %c8 = arith.constant 8 : index
      %one = arith.constant 1 : i8
      %a = stream.tensor.import )" +
           consume + R"( %view : !hal.buffer_view -> tensor<8xi8> in R8
      %copy = stream.async.clone %a : R8 -> R8
      %r = fill )" +
           target + " %c0 %c4 util.return %r : R }";
  };
  EXPECT_THAT(
      compareWhole(scale("consume", "%copy"), scale("consume", "%a")).faults,
      IsEmpty());
  EXPECT_THAT(compareWhole(scale("", "%copy"), scale("", "%a")).faults,
              hasOnly(OtherValue));
  EXPECT_THAT(compareWhole(scale("", "%a"), scale("consume", "%a")).faults,
              hasOnly(OtherOwnership));
}

TEST_F(BoundaryTest, ATransferKeepsItsDestination) {
  auto transfer = [](std::string device) {
    return "%r = stream.async.transfer %a : R8 from(#hal.device.affinity<@x>) "
           "-> to(#hal.device.affinity<" +
           device + ">) R8";
  };
  EXPECT_THAT(explain(transfer("@y"), transfer("@y")), IsEmpty());
  EXPECT_THAT(explain(transfer("@y"), transfer("@z")),
              ElementsAre(OtherDestination));
}

TEST_F(BoundaryTest, AnUnknownOpSeesItsPropertiesAndTheGlobalsThatItNames) {
  auto name = [](std::string value, std::string mode) {
    return "util.global private @scale = " + value + R"( : i32
      util.func @main() { "x.y"() <{global = @scale, mode = )" +
           mode + "}> : () -> () util.return }";
  };
  EXPECT_THAT(compareWhole(name("3", "0"), name("3", "0")).faults, IsEmpty());
  EXPECT_THAT(compareWhole(name("3", "0"), name("4", "0")).faults,
              hasOnly(ReplacedEffect));
  EXPECT_THAT(compareWhole(name("3", "0"), name("3", "1")).faults,
              hasOnly(ReplacedEffect));
}

TEST_F(BoundaryTest, AnAddedInitializerMustEnd) {
  std::string main = "util.func @main() { util.return }";
  auto countTo = [&](std::string bound) {
    return R"(util.global private @steps : i32
      util.initializer {
        %two = arith.constant 2 : i32
        %bound = arith.constant )" +
           bound + R"( : i32
        %r = scf.while (%i = %two) : (i32) -> i32 {
          %more = arith.cmpi ne, %i, %bound : i32
          scf.condition(%more) %i : i32
        } do {
        ^body(%i: i32):
          %next = arith.addi %i, %two : i32
          scf.yield %next : i32
        }
        util.global.store %r, @steps : i32
        util.return
      })" + main;
  };
  EXPECT_THAT(compareWhole(main, countTo("10")).faults, IsEmpty());
  EXPECT_THAT(compareWhole(main, countTo("11")).faults,
              hasOnly(EndlessInitializer));
}

TEST_F(BoundaryTest, AFoldedGlobalIsInconclusive) {
  Comparison comparison = compareWhole(
      R"(util.global private mutable @n = 100 : i32
        util.func @main() -> i32 {
          %n = util.global.load @n : i32 util.return %n : i32 })",
      R"(util.func @main() -> i32 {
          %n = arith.constant 100 : i32 util.return %n : i32 })");
  EXPECT_THAT(comparison.faults, IsEmpty());
  EXPECT_THAT(comparison.inconclusive, HasSubstr("@n"));
}

TEST_F(BoundaryTest, StopsWhenTimeIsUp) {
  int polls = 0;
  inputs.maxSteps = UINT64_MAX;
  inputs.isOutOfTime = [&] { return ++polls >= 3; };
  EXPECT_THAT(evaluate("i8", "cf.br ^a ^a: cf.br ^a ^b: %r = ub.poison : i8")
                  .inconclusive,
              HasSubstr("limit of time"));
}

} // namespace
} // namespace weir::sim
