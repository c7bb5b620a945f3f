#include "Pipeline/DumpLog.h"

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

/// For each pair, `v` or `r` for the ties before it and after it.
static std::string listTies(StringRef log) {
  auto letter = [](Ties ties) { return ties == Ties::Value ? 'v' : 'r'; };
  SmallVector<std::string> words;
  for (const DumpPair &pair : readDumpLog(log))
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
      readDumpLog(log), [](const DumpPair &pair) { return pair.function; });
  EXPECT_EQ(llvm::join(names, ","), "initializer#0,main,initializer#1,");
}
