#include "Source/PassPlan.h"
#include "Compiler/Tool.h"
#include "Pipeline/Stages.h"

namespace weir::fuzz {

Words PassPlan::getCommand(const Compiler &compiler,
                           const SourceCase &source) const {
  Words devices, words = {compiler.tool, "-", "-o", "/dev/null",
                          "--mlir-disable-threading"};
  for (StringRef flag : source.flags)
    if (flag.consume_front("--iree-hal-target-device="))
      devices.push_back(flag.str());
  // Nothing up to the end of the Stream phase depends on the back end.
  words.emplace_back("--iree-hal-local-target-device-backends=vmvx");
  words.push_back(formatv(
      "--pass-pipeline=builtin.module(builtin.module({0},"
      "iree-common-input-transformation-pipeline,"
      "iree-abi-transformation-pipeline{{invocation-model={1}},"
      "iree-hal-device-assignment-pipeline{{target-devices={2}},"
      "iree-global-optimization-transformation-pipeline,"
      "iree-dispatch-creation-pipeline,iree-flow-transformation-pipeline,{3}))",
      kFirstPass, source.hasFences() ? "coarse-fences" : "sync",
      devices.empty() ? "local" : llvm::join(devices, ","), streamPipeline));
  return words;
}

/// The dump before each pass of `pipeline`.
static llvm::Expected<std::vector<DumpRef>> probe(const Compiler &compiler,
                                                  StringRef pipeline) {
  llvm::Expected<Ending> ending =
      launch({compiler.tool, "-", "--mlir-print-ir-before-all",
              "--mlir-print-op-generic", "--mlir-disable-threading",
              ("--pass-pipeline=builtin.module(" + pipeline + ")").str()},
             kProbeProgram, compiler.seconds);
  if (!ending)
    return ending.takeError();
  if (ending->kind != Ending::Exited || ending->code)
    return llvm::createStringError(
        compiler.getName() +
        " cannot run IREE's Stream pipeline, so check --tool: " +
        quoteError(*ending));
  std::vector<DumpRef> dumps;
  (void)readDumps(ending->errors,
                  [&](const DumpRef &dump) { dumps.push_back(dump); });
  return dumps;
}

static llvm::Expected<PassPlan> makePlan(const Compiler &compiler) {
  PassPlan plan{"iree-stream-transformation-pipeline"};
  llvm::Expected<std::vector<DumpRef>> all =
      probe(compiler, plan.streamPipeline);
  if (!all)
    return all.takeError();
  SetVector<StringRef> names;
  StringRef host;
  std::set<std::string> onModule;
  for (const DumpRef &dump : *all) {
    StringRef pass = dump->pass;
    if (plan.firstStreamPass.empty() && pass.starts_with("iree-stream-"))
      plan.firstStreamPass = pass;
    if (dump->subject == Dump::Module)
      host = pass;
    if (isWrapper(pass) || pass.contains("-verify-"))
      continue;
    names.insert(pass);
    if (dump->subject == Dump::Module)
      onModule.insert(pass.str());
    else if (pass == compiler.pass && !isWrapper(host))
      plan.dumpedBefore.insert(host.str());
  }
  plan.isOnFunctions = !onModule.contains(compiler.pass);
  if (plan.isOnFunctions)
    plan.dumpedAfter = onModule;
  plan.dumpedAfter.insert(compiler.pass);
  plan.dumpedBefore.insert({kFirstPass.str(), plan.firstStreamPass,
                            kCopyOnWrite.str(), compiler.pass});
  if (!names.contains(compiler.pass))
    return llvm::createStringError(formatv(
        "the Stream pipeline of {0} has no pass '{1}' that can be checked; it "
        "has: {2}",
        compiler.getName(), compiler.pass, llvm::join(names, ", ")));

  auto countRuns = [&](ArrayRef<DumpRef> dumps) {
    return llvm::count_if(dumps, [&](const DumpRef &dump) {
      return dump->pass == compiler.pass;
    });
  };
  Words parts;
  for (StringRef part : {"tensor", "async", "cmd"}) {
    parts.push_back(formatv("iree-stream-{0}-transformation-pipeline", part));
    llvm::Expected<std::vector<DumpRef>> some =
        probe(compiler, llvm::join(parts, ","));
    if (!some)
      return some.takeError();
    if (countRuns(*some) == countRuns(*all)) {
      plan.streamPipeline = llvm::join(parts, ",");
      break;
    }
  }
  return plan;
}

llvm::Expected<const PassPlan *> PassPlan::get(const Compiler &compiler) {
  static llvm::StringMap<std::optional<PassPlan>> plans;
  std::optional<PassPlan> &plan = plans[compiler.tool + " " + compiler.pass];
  if (!plan)
    if (llvm::Error error = makePlan(compiler).moveInto(plan))
      return error;
  return &*plan;
}

} // namespace weir::fuzz
