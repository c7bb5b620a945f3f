#include "Pipeline/Steps.h"

#include <gtest/gtest.h>

using namespace weir;

static constexpr StringLiteral
    kEncode = "EncodeHostTensorsPass: iree-stream-encode-host-tensors",
    kCopyOnWrite =
        "MaterializeCopyOnWritePass: iree-stream-materialize-copy-on-write",
    kSchedule = "ScheduleExecutionPass: iree-stream-schedule-execution",
    kCSE = "CSEPass: cse";

static std::string dumpAround(const Twine &pass, StringRef body) {
  return formatv("// -----// IR Dump Before {0} //----- //\n{1}\n"
                 "// -----// IR Dump After {0} //----- //\n{1}\n",
                 pass.str(), body);
}

static std::string runOn(StringRef function, StringRef pass) {
  return dumpAround(pass, ("util.func @" + function + "() {\n}").str());
}

static std::vector<PassStep> getSteps(StringRef log) {
  std::vector<PassStep> steps;
  findSteps(log, [&](PassStep step) { steps.push_back(std::move(step)); });
  return steps;
}

/// For each pair, `v` or `r` for the ties before it and after it.
static std::string listTies(StringRef log) {
  auto letter = [](Ties ties) { return ties == Ties::Value ? 'v' : 'r'; };
  SmallVector<std::string> words;
  for (const PassStep &pair : getSteps(log))
    words.push_back({letter(pair.beforeTies), letter(pair.afterTies)});
  return llvm::join(words, " ");
}

TEST(DumpLog, TiesChangeAtCopyOnWrite) {
  EXPECT_EQ(listTies(runOn("f", kCSE) + runOn("f", kEncode) + runOn("f", kCSE) +
                     runOn("f", kCopyOnWrite) + runOn("f", kCSE) +
                     runOn("f", kSchedule)),
            "vv vv vv vr rr rr");
}

TEST(DumpLog, TiesAreReferencesWhereTheLogDoesNotTell) {
  EXPECT_EQ(listTies(runOn("f", kCSE)), "rr");
  EXPECT_EQ(
      listTies(runOn("f", kEncode) + runOn("f", kCSE) + runOn("f", kSchedule)),
      "vv rr rr");
}

TEST(DumpLog, TiesStayValuesInALogThatEndsEarly) {
  EXPECT_EQ(listTies(runOn("f", kEncode) + runOn("f", kCSE)), "vv vv");
}

TEST(DumpLog, EachFunctionHasItsOwnStage) {
  std::string log;
  for (StringRef function : {"f", "g"})
    for (StringRef pass : {kCSE, kCopyOnWrite, kCSE})
      log += runOn(function, pass);
  EXPECT_EQ(listTies(log + dumpAround(kCSE, "module {\n}")),
            "vv vr rr vv vr rr rr");
}

TEST(DumpLog, NamesTheFunctionOfADumpAtModuleScope) {
  std::string log;
  for (StringRef op :
       {"'util.initializer' operation", "'util.func' operation: @main",
        "'util.initializer' operation", "'builtin.module' operation: @module"})
    log += dumpAround(kCopyOnWrite + " (" + op + ")",
                      "module {\n  util.initializer\n  util.initializer\n}");
  auto names = llvm::map_to_vector(
      getSteps(log), [](const PassStep &pair) { return pair.function; });
  EXPECT_EQ(llvm::join(names, ","), "initializer#0,@main,initializer#1,");
}

static std::string dumpOf(StringRef side, StringRef pass, StringRef text) {
  return formatv("// -----// IR Dump {0} {1} //----- //\n{2}\n\n", side, pass,
                 text);
}

/// A function with one op, whose name tells it from other versions.
static std::string version(unsigned number, StringRef indent = "") {
  return formatv("{1}util.func @f() {{\n{1}  \"v.n{0}\"() : () -> ()\n{1}}",
                 number, indent);
}

static std::string moduleAt(unsigned number) {
  return "module {\n" + version(number, "  ") + "\n}";
}

/// For each step its pass, and its versions or else why it is not checked.
static std::string listSteps(StringRef log) {
  SmallVector<std::string> words;
  for (const PassStep &step : getSteps(log)) {
    auto getVersion = [](const DumpedProgram &program) {
      return StringRef(program.find("@f")->text).split("v.n").second.front();
    };
    words.push_back(
        step.pass + ":" +
        (step.status == PassStep::Lost ? "lost"
         : step.status == PassStep::OutOfScope
             ? "out"
             : std::string{getVersion(step.before), getVersion(step.after)}));
  }
  return llvm::join(words, " ");
}

TEST(DumpLog, PairsDumpsFromAfterPasses) {
  EXPECT_EQ(listSteps(dumpOf("After", "A: a", moduleAt(1)) +
                      dumpOf("After", "B: b", version(2)) +
                      dumpOf("After", "C: c", version(2)) +
                      dumpOf("After", "D: d{x=1}", version(3))),
            "a:out b:12 d:23");
}

TEST(DumpLog, PairsDumpsFromBeforePasses) {
  EXPECT_EQ(listSteps(dumpOf("Before", "A (a)", version(1)) +
                      dumpOf("Before", "B (b)", version(2)) +
                      dumpOf("Before", "C (c)", moduleAt(3))),
            "a:12 b:23 c:out");
}

TEST(DumpLog, CopyOnWriteIsAStepEvenWithoutADump) {
  std::string log = dumpOf("After", "iree-op-pipeline-adaptor", moduleAt(1)) +
                    dumpOf("After", "iree-stream-conversion", moduleAt(2)) +
                    dumpOf("After", "cse", version(3)) +
                    dumpOf("After", "iree-stream-refine-usage", moduleAt(4));
  EXPECT_EQ(listSteps(log),
            "iree-op-pipeline-adaptor:out iree-stream-conversion:12 cse:23 "
            "iree-stream-materialize-copy-on-write:33 "
            "iree-stream-refine-usage:34");
  EXPECT_EQ(listTies(log), "rr vv vv vr rr");
}

TEST(DumpLog, NoCutInsideAStepGoesUnnoticed) {
  std::string first = dumpAround(kCSE, version(0)),
              log = first + dumpOf("Before", kCSE, version(1)) +
                    dumpOf("After", kCSE, version(2));
  for (size_t end = first.size() + 1; end < log.rfind('}') + 1; ++end)
    EXPECT_TRUE(StringRef(listSteps(log.substr(0, end))).contains("lost"))
        << log.substr(0, end);
}

TEST(DumpLog, NamesADumpWithoutAPartner) {
  std::string pair =
      dumpOf("Before", kCSE, version(2)) + dumpOf("After", kCSE, version(3));
  EXPECT_EQ(listSteps(dumpOf("After", kCSE, version(1)) + pair),
            "cse:lost cse:23");
  EXPECT_EQ(listSteps(dumpOf("Before", kCSE, version(1)) + pair),
            "cse:lost cse:23");
}

TEST(DumpLog, DoesNotGuessBetweenInitializersThatLookAlike) {
  std::string log;
  for (StringRef side : {"Before", "Before", "After", "After"})
    log += dumpOf(side, kCSE, "util.initializer {\n}");
  EXPECT_EQ(listSteps(log), "cse:lost cse:lost");
}

TEST(DumpLog, DropsThePrefixesOfLines) {
  std::string clean = dumpOf("Before", kCSE, version(1)) +
                      dumpOf("After", kCSE, version(2)),
              log;
  unsigned count = 5;
  for (StringRef line : llvm::split(StringRef(clean).drop_back(), '\n'))
    log += formatv("#7 [{0,3}] build | {1}\r\n", ++count, line);
  std::vector<PassStep> steps = getSteps(log);
  ASSERT_EQ(steps.size(), 1U);
  EXPECT_EQ(steps[0].after.find("@f")->text, version(2) + "\n\n");
}

TEST(DumpLog, LeavesOutPassesOnTensorsAndAfterStream) {
  std::string onTensors = "util.func @f(%a: tensor<4xf32>) {\n  v.n1\n}";
  EXPECT_EQ(listSteps(dumpOf("Before", kCSE, onTensors) +
                      dumpOf("After", kCSE, version(2)) +
                      dumpOf("Before", "iree-util-ipo", onTensors) +
                      dumpOf("After", "iree-util-ipo", version(2)) +
                      dumpOf("Before", "iree-hal-conversion", version(2)) +
                      dumpOf("After", "iree-hal-conversion", version(3)) +
                      dumpOf("Before", kCSE, version(3)) +
                      dumpOf("After", kCSE, version(4))),
            "cse:out iree-util-ipo:12 iree-hal-conversion:out");
}

TEST(DumpLog, ReadsACompileThatFollowsAnother) {
  EXPECT_EQ(listSteps(dumpOf("After", "iree-vm-conversion", moduleAt(1)) +
                      dumpOf("Before", kSchedule, version(2)) +
                      dumpOf("After", kSchedule, version(3))),
            "iree-vm-conversion:out iree-stream-schedule-execution:23");
}

TEST(DumpLog, CopyOnWriteAtModuleScopeGoesToTheEndOfItsRun) {
  std::string steps = listSteps(
      dumpOf("Before", "iree-stream-conversion", moduleAt(1)) +
      dumpOf("Before", "iree-op-pipeline-adaptor", moduleAt(1)) +
      dumpOf("Before", (kCopyOnWrite + " ('util.func' operation: @f)").str(),
             moduleAt(1)) +
      dumpOf("Before", "iree-stream-refine-usage", moduleAt(2)));
  EXPECT_TRUE(StringRef(steps).contains("copy-on-write:12")) << steps;
}

TEST(DumpLog, NamesLargeConstantsByTheirBytes) {
  auto read = [](char digit) {
    std::string text;
    (void)readDumps(dumpOf("After", kCSE,
                           "util.func @f() {\n  dense<\"0x" +
                               std::string(1 << 16, digit) + "\">\n}"),
                    [&](const DumpRef &dump) { text = dump->text; });
    return text;
  };
  EXPECT_LT(read('A').size(), 100U);
  EXPECT_EQ(read('A'), read('A'));
  EXPECT_NE(read('A'), read('B'));
}

static constexpr StringLiteral kPatterns = "Apply: iree-util-apply-patterns";

static std::string dumpConstEval(StringRef side) {
  return formatv("// -----// IR Dump {0} Jit: iree-consteval-jit-globals "
                 "//----- //\nmodule {{\n}\n",
                 side);
}

static std::string listChecked(StringRef log) {
  std::string checked;
  for (const PassStep &step : getSteps(log))
    if (step.status == PassStep::ToCheck)
      checked += step.function;
  return checked;
}

TEST(DumpLog, PassesOverTheCompileInsideConstantEvaluation) {
  EXPECT_EQ(listChecked(dumpConstEval("Before") + runOn("jit_eval", kPatterns) +
                        runOn("memoize", kPatterns) + dumpConstEval("After") +
                        runOn("main", kPatterns)),
            "@main");
}

TEST(DumpLog, PassesOverNothingWhereNoDumpEndsConstantEvaluation) {
  EXPECT_EQ(listChecked(dumpConstEval("Before") + runOn("jit_eval", kPatterns) +
                        runOn("main", kPatterns)),
            "@jit_eval@main");
}

TEST(DumpLog, LosesTheStepsThatOnlySeemedToBeConstantEvaluation) {
  std::vector<PassStep> steps;
  StepFinder finder({.omitsUnchanged = true},
                    [&](PassStep step) { steps.push_back(std::move(step)); });
  (void)readDumps(dumpConstEval("Before") + runOn("jit_eval", kPatterns),
                  [&](const DumpRef &dump) { finder.add(dump); });
  finder.finish(/*isComplete=*/true);
  ASSERT_EQ(steps.size(), 1U);
  EXPECT_EQ(steps.front().status, PassStep::Lost);
}
