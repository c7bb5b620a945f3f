// Ties, the three levels, unwritten bytes, bounds and lifetimes.

#include "Fixture.h"
#include "Simulator/Packing.h"
#include "Simulator/Storage.h"

namespace weir::sim {
namespace {

using enum Cause;
using testing::Field;

class MemoryTest : public SimulatorTest {};

const std::string kAlloca =
    "%m, %ready = stream.resource.alloca uninitialized : R8 => T\n";
const std::string kCommands = kAlloca + R"(
  %t = submit await(%ready) => with(%a as %x: R8, %m as %y: R8) {
    stream.cmd.dispatch @ex::@k {
      ro %x[%c0 for %c8] : R8, wo %y[%c0 for %c8] : R8
    }
  } => T
)";

std::string freeAfter(const std::string &timepoint, const std::string &name) {
  return "%freed" + name + " = stream.resource.dealloca await(" + timepoint +
         ") => %m : R8 => T\n";
}

std::string replace(std::string text, const std::string &from,
                    const std::string &to) {
  return text.replace(text.find(from), from.size(), to);
}

TEST(FaultTest, EachCauseHasTheKindOfItsGroup) {
  std::vector<std::string> kinds;
  for (Cause cause :
       {UnorderedAccesses, UnfinishedStorage, Deadlock, EndlessInitializer,
        OtherValue, UndefinedOperation, LostEffect, OtherOwnership, OtherDevice,
        OtherDestination, OutOfRange, WrongEnd, NotYetAllocated,
        ConstantWritten, UnwrittenBytes, FalseAssumption})
    kinds.push_back(Fault(cause, "").kind);
  EXPECT_THAT(kinds, ElementsAre("race", "race", "cycle", "cycle", "value",
                                 "value", "effect", "effect", "placement",
                                 "placement", "bounds", "bounds", "lifetime",
                                 "lifetime", "undefined", "undefined"));
}

TEST(PackingTest, KeepsSlicesApartOnlyWhileBothAreLive) {
  Random random(2);
  for (uint64_t layout = 0; layout < 40; ++layout) {
    SmallVector<Slice> slices;
    for (int count = 0; count < 20; ++count) {
      int64_t first = random.below(12);
      slices.push_back(
          {first, first + int64_t(random.below(4)), random.below(100)});
    }
    uint64_t total = layOut(slices, layout);
    bool sharesBytes = false;
    for (const Slice &one : slices) {
      EXPECT_LE(one.offset + one.size, total);
      for (const Slice &other : ArrayRef(slices.data(), &one)) {
        bool overlaps = Span{nullptr, one.offset, one.size}.overlaps(
            {nullptr, other.offset, other.size});
        EXPECT_FALSE(overlaps && one.first <= other.last &&
                     other.first <= one.last);
        sharesBytes |= overlaps;
      }
    }
    EXPECT_EQ(sharesBytes, layout != 0);
  }
}

TEST_F(MemoryTest, AKernelIsTheSameAtAllLevels) {
  std::string tensor = "%r = stream.tensor.dispatch @ex::@k(%a) : "
                       "(tensor<2xi32> in R8) -> tensor<2xi32> in R8";
  std::string commands = kCommands + "%r = await %t %m";
  EXPECT_THAT(explain(tensor, kKernel), IsEmpty());
  EXPECT_THAT(explain(kKernel, commands), IsEmpty());
  EXPECT_THAT(explain(kKernel, replace(commands, "wo %y", "rw %y")), IsEmpty());
  EXPECT_THAT(explain(kKernel, replace(commands, "ro %x[%c0 for %c8]",
                                       "ro %x[%c0 for %c4]")),
              ElementsAre(OtherValue));
}

TEST_F(MemoryTest, TensorOpsMoveBoxes) {
  inputs.arguments = {"hex:0001020304050607"};
  EXPECT_EQ(printResult("%r = stream.tensor.fill %one, %a[%c0, %c2 for %c2, "
                        "%c1] : i8 -> tensor<2x4xi8> in %a as R8"),
            "8 bytes: 0001010304050107");
  EXPECT_EQ(printResult(R"(
    %s = stream.tensor.slice %a[%c0, %c2 for %c2, %c2]
      : tensor<2x4xi8> in R8 -> tensor<2x2xi8> in R{%c4}
    %r = stream.tensor.update %s, %a[%c0, %c0]
      : tensor<2x2xi8> in R{%c4} -> tensor<2x4xi8> in %a as R8)"),
            "8 bytes: 0203020306070607");
  EXPECT_THAT(explain(kReturnA, "%r = stream.tensor.fill %one, %a[%c1, %c4 for "
                                "%c1, %c1] : i8 -> tensor<2x4xi8> in %a as R8"),
              ElementsAre(OutOfRange));
  EXPECT_THAT(
      explain(kReturnA,
              "%r = stream.tensor.splat %one : i8 -> tensor<4xi8> in R8"),
      ElementsAre(WrongSize));
}

TEST_F(MemoryTest, AValueKeepsItsBytesAfterATiedWrite) {
  std::string inPlace = "%w = fill %a %c0 %c4\n" + kKernel;
  inputs.beforeTies = Ties::Value;
  EXPECT_THAT(explain(inPlace, kKernel), IsEmpty());
  EXPECT_THAT(explain(inPlace, inPlace), ElementsAre(OtherValue));
  // The caller's own bytes are no part of a value's meaning.
  EXPECT_THAT(explain("%r = fill %a %c0 %c4", "%r = fill %a %c0 %c4"),
              IsEmpty());
  inputs.afterTies = Ties::Value;
  EXPECT_THAT(explain(inPlace, inPlace), IsEmpty());
}

TEST_F(MemoryTest, UnwrittenBytesMayBecomeAnything) {
  std::string unwritten = "%s = stream.async.alloca : R8\n",
              written = "%s = stream.async.splat %one : i8 -> R8\n",
              copied = "%w = fill %s %c0 %c4 "
                       "%r = stream.async.clone %w : R8 -> R8\n",
              seen = "util.call @see(%s) : (R) -> ()\n" + kReturnA;
  EXPECT_EQ(printResult(unwritten + copied), "8 bytes: 01010101????????");
  for (const std::string &use : {copied, seen}) {
    EXPECT_THAT(explain(unwritten + use, written + use), IsEmpty());
    EXPECT_THAT(explain(written + use, unwritten + use),
                ElementsAre(UnwrittenBytes));
  }
  std::string read = "%r = kernel @k(%s)";
  EXPECT_THAT(explain(unwritten + read, written + read), IsEmpty());
  EXPECT_THAT(explain(written + read, unwritten + read),
              ElementsAre(OtherValue));
}

TEST_F(MemoryTest, AKernelIgnoresUnwrittenBytesInItsEarlierCallsToo) {
  std::string first = "%r = kernel @k(%b)\n",
              second = "%s = stream.async.alloca : R8 %k = kernel @k(%s)\n";
  EXPECT_THAT(explain(first + second, "%r = kernel @k(%a)"), IsEmpty());
  EXPECT_THAT(explain(first, "%r = kernel @k(%a)"), ElementsAre(OtherValue));
}

TEST_F(MemoryTest, StatedSizesAndEndsMustBeTrue) {
  std::string right = "%r = fill %a %c0 %c4";
  EXPECT_THAT(explain(right, "%r = fill %a %c0 %c8"), ElementsAre(WrongEnd));
  std::string small = "%r = stream.async.fill %one, %a[%c0 to %c4 for %c4] : "
                      "i8 -> %a as R{%c4}";
  EXPECT_THAT(explain(right, small), ElementsAre(WrongSize));
  EXPECT_THAT(explain(small, small), IsEmpty());
}

TEST_F(MemoryTest, AskingForASizeGivesWhatIsStatedLater) {
  EXPECT_THAT(faults(R"(%size = stream.resource.size %a : R
    %c = stream.async.clone %a : R{%size} -> R{%size}
    %k = kernel @k(%a)
    %r = kernel @k(%c))"),
              IsEmpty());
}

TEST_F(MemoryTest, AnOpRacesWithItself) {
  auto copy = [](std::string from, std::string to) {
    return "%r = stream.async.copy %a[" + from + " to " + to +
           "], %a[%c0 to %c4], %c4 : R8 -> %a as R8";
  };
  EXPECT_THAT(faults(copy("%c4", "%c8")), IsEmpty());
  EXPECT_THAT(faults("%c6 = arith.constant 6 : index " + copy("%c2", "%c6")),
              ElementsAre("race"));
}

TEST_F(MemoryTest, StorageLivesFromItsAllocaToItsDealloca) {
  std::string end = "%r = await %t %a";
  EXPECT_THAT(explain(kReturnA, kCommands + freeAfter("%t", "") + end),
              IsEmpty());
  EXPECT_THAT(explain(kReturnA, kCommands + freeAfter("%ready", "") + end),
              ElementsAre(UsedAfterFree));
  EXPECT_THAT(explain(kReturnA, kCommands + freeAfter("%t", "") +
                                    freeAfter("%t", "_again") + end),
              ElementsAre(FreedTwice));
  EXPECT_THAT(
      explain(kReturnA, replace(kCommands, "await(%ready) =>", "") + end),
      ElementsAre(NotYetAllocated));
  EXPECT_THAT(
      explain(kKernel, kCommands + freeAfter("%t", "") + "%r = await %t %m"),
      ElementsAre(FreedStorageLeaves));
  EXPECT_THAT(explain(kReturnA,
                      "%t = stream.resource.dealloca %b : R8 => T" + kReturnA),
              ElementsAre(LentStorageFreed));
}

TEST_F(MemoryTest, AFaultOfTheReferenceIsExcusedInAnyInterleaving) {
  std::string early = replace(kCommands, "await(%ready) =>", "");
  for (const std::string &body :
       {early + "%r = await %t %m",
        early + freeAfter("%t", "") + "%r = await %t %a",
        kCommands + freeAfter("%ready", "") + "%r = await %t %a"}) {
    EXPECT_THAT(explain(body, body), IsEmpty());
    EXPECT_THAT(compare(parse(body), parse(body), inputs).inputFaults,
                Contains(Field(&Fault::kind, "lifetime")));
  }
}

TEST_F(MemoryTest, ASerialGroupOrdersCommandsWithinAWave) {
  std::string fill = "stream.cmd.fill %one, %x[%c0 for %c4] : i8 -> R8\n";
  auto wave = [](std::string commands) {
    return "%t = submit with(%a as %x: R8) { stream.cmd.concurrent {" +
           commands + "} } => T %r = await %t %a";
  };
  EXPECT_THAT(faults(wave("stream.cmd.serial {" + fill + fill + "}")),
              IsEmpty());
  EXPECT_THAT(faults(wave("stream.cmd.serial {" + fill + "}" + fill)),
              ElementsAre("race"));
}

TEST_F(MemoryTest, SlicesThatAreLiveTogetherMustSaySo) {
  auto swap = [](std::string interval) {
    return "%pack:3 = stream.resource.pack slices({[0, 1] = %c4, " + interval +
           R"( = %c4}) : index
      %m = stream.resource.alloc uninitialized : R{%pack#0}
      %t = submit with(%a as %x: R8, %m as %y: R{%pack#0}) {
        stream.cmd.copy %x[%c0], %y[%pack#1], %c4 : R8 -> R{%pack#0}
        stream.cmd.copy %x[%c4], %y[%pack#2], %c4 : R8 -> R{%pack#0}
        stream.cmd.copy %y[%pack#1], %x[%c4], %c4 : R{%pack#0} -> R8
        stream.cmd.copy %y[%pack#2], %x[%c0], %c4 : R{%pack#0} -> R8
      } => T
      %r = await %t %a)";
  };
  EXPECT_THAT(explain(swap("[1, 2]"), swap("[1, 3]")), IsEmpty());
  EXPECT_THAT(explain(swap("[1, 2]"), swap("[2, 3]")), ElementsAre(OtherValue));
  Comparison same = compare(parse(swap("[2, 3]")), parse(swap("[2, 3]")), {});
  EXPECT_THAT(same.faults, IsEmpty());
  EXPECT_THAT(same.inputFaults, Contains(Field(&Fault::cause, OtherValue)));
}

TEST_F(MemoryTest, AConstantIsMappedOrReadFromAFile) {
  std::string upload = R"(
    %buffer = util.buffer.constant : !util.buffer = #util.composite<8xi8, [
      dense<[1, 2]> : tensor<2xi16>,
      dense<9> : vector<4xi8>,
    ]>
    %isMapped, %mapped = stream.resource.try_map %buffer[%c0]
      : !util.buffer -> i1, R8
    %s = scf.if %isMapped -> R {
      scf.yield %mapped : R
    } else {
      %m = stream.resource.alloc uninitialized : R8
      %file = stream.file.constant %buffer[%c0 for %c8]
        : !util.buffer{%c8} -> !stream.file
      %at = arith.constant 0 : i64
      %t = stream.file.read %file[%at], %m[%c0], %c8 : !stream.file -> R8 => T
      %read = await %t %m
      scf.yield %read : R
    }
  )";
  std::string constant = "%s = stream.async.constant : R8 = "
                         "dense<[1, 0, 2, 0, 9, 9, 9, 9]> : tensor<8xi8>\n";
  EXPECT_THAT(
      explain(constant + "%r = kernel @k(%s)", upload + "%r = kernel @k(%s)"),
      IsEmpty());
  EXPECT_THAT(explain(constant + "%r = fill %s %c0 %c4",
                      upload + "%r = fill %s %c0 %c4"),
              ElementsAre(ConstantWritten));
}

TEST_F(MemoryTest, CountsOwners) {
  std::string retain = "stream.resource.retain %a : R8\n",
              choose = "%last = stream.resource.release %a : R8 "
                       "%r = arith.select %last, %a, %b : R";
  inputs.arguments = {"8xi8=1", "8xi8=2"};
  EXPECT_EQ(printResult(choose), "8 bytes: 0101010101010101");
  EXPECT_EQ(printResult(retain + choose), "8 bytes: 0202020202020202");
  EXPECT_THAT(explain(retain + kReturnA, kReturnA),
              ElementsAre(OtherOwnership));
}

TEST_F(MemoryTest, AMutableGlobalMustNotComeToShareItsStorage) {
  std::string copied = kKernel + "%c = stream.async.clone %r : R8 -> R8 "
                                 "util.global.store %c, @state : R",
              shared = kKernel + "util.global.store %r, @state : R";
  EXPECT_THAT(explain(copied, shared), ElementsAre(NewSharing));
  EXPECT_THAT(explain(shared, copied), IsEmpty());
}

TEST_F(MemoryTest, ASendLeavesItsTargetAlone) {
  inputs.arguments = {"8xi8=1"};
  EXPECT_EQ(printResult(R"(%rank = arith.constant 1 : i32
    %r = stream.async.collective<send : si8>[%c8] channel(%ch) target(%rank)
      %b[%c0 to %c8 for %c8], %a[%c0 to %c8 for %c8] : R8 -> %a as R8)"),
            "8 bytes: 0101010101010101");
}

TEST_F(MemoryTest, TakesAndPrintsWholeTensors) {
  FunctionOpInterface function = parseWhole(expand(R"(
    util.global private mutable @row = 1 : index
    util.global private @value : i16
    util.initializer {
      %value = arith.constant -5 : i16
      util.global.store %value, @value : i16
      util.return
    }
    util.func @main(%view: !hal.buffer_view) -> !hal.buffer_view {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %rows = hal.buffer_view.dim<%view : !hal.buffer_view>[0] : index
      %size = stream.tensor.sizeof tensor<?x2xi16>{%rows} : index
      %row = util.global.load @row : index
      %value = util.global.load @value : i16
      %a = stream.tensor.import %view : !hal.buffer_view
        -> tensor<?x2xi16>{%rows} in R{%size}
      %w = stream.tensor.fill %value, %a[%row, %c0 for %c1, %c1] : i16
        -> tensor<?x2xi16>{%rows} in %a as R{%size}
      %r = stream.tensor.export %w : tensor<?x2xi16>{%rows} in R{%size}
        -> !hal.buffer_view
      util.return %r : !hal.buffer_view
    })"));
  inputs.arguments = {"3x2xi16=[1 2][3 4][5 6]"};
  inputs.runsInitializers = inputs.printsWholeResults = true;
  EXPECT_THAT(run(function, inputs).results,
              ElementsAre("3x2xi16=1 2 -5 4 5 6"));
  EXPECT_THAT(checkInputs(function, {.arguments = {"3x2xi16=1,2"}}),
              HasSubstr("argument 0"));
}

} // namespace
} // namespace weir::sim
