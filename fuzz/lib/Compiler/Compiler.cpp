#include "Compiler/Compiler.h"
#include "Compiler/Tool.h"
#include "Support/Input.h"
#include "Support/Limits.h"
#include "weir/Copies/Passes.h"
#include "weir/Scheduling/Passes.h"
#include "weir/Transforms/Passes.h"

#include "mlir/Dialect/Transform/Transforms/Passes.h"
#include "mlir/Pass/PassRegistry.h"
#include "mlir/Transforms/Passes.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

namespace weir::fuzz {

OwningOpRef<ModuleOp> parseQuietly(MLIRContext &context, StringRef text) {
  FirstError ignored(context);
  return checkNesting(text) ? nullptr
                            : parseModule(context, text, "reduced.mlir");
}

std::string print(ModuleOp module, bool isGeneric) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  module.print(stream, OpPrintingFlags().printGenericOpForm(isGeneric));
  return text;
}

std::string Compiler::getName() const {
  return isOurs() ? "weir" : llvm::sys::path::filename(tool).str();
}

StringRef Compiler::getUsualTarget() const {
  if (!pass.empty())
    return "pass";
  return getName().starts_with("iree-compile") ? "compile" : "prove";
}

static llvm::Error addPasses(StringRef pipeline, PassManager &passes) {
  static std::once_flag once;
  std::call_once(once, [] {
    registerTransformsPasses();
    registerCopyPasses();
    registerSchedulingPasses();
    registerRegionPasses();
    transform::registerInterpreterPass();
  });
  std::string problem;
  llvm::raw_string_ostream stream(problem);
  if (failed(parsePassPipeline(stripAnchor(pipeline), passes, stream)))
    return llvm::createStringError(problem);
  return llvm::Error::success();
}

llvm::Error Compiler::prepare() {
  if (isOurs()) {
    MLIRContext context(MLIRContext::Threading::DISABLED);
    PassManager passes(&context);
    return pipeline.empty() ? llvm::Error::success()
                            : addPasses(pipeline, passes);
  }
  std::string found = findProgram(tool);
  if (found.empty())
    return llvm::createStringError("cannot run the tool " + tool);
  tool = found;
  return llvm::Error::success();
}

static Compilation runOurs(ModuleOp module, StringRef pipeline,
                           StringRef script) {
  MLIRContext &context = *module.getContext();
  FirstError error(context);
  OwningOpRef<ModuleOp> copy = module.clone();
  if (!script.empty()) {
    if (!context.getLoadedDialect("transform")) {
      DialectRegistry registry;
      registerMotionTransformOps(registry);
      context.appendDialectRegistry(registry);
    }
    copy->push_back(parseModule(context, script, "script.mlir").release());
  }
  PassManager passes(&context);
  // Broken output is for the oracles to explain.
  passes.enableVerifier(false);
  llvm::cantFail(addPasses(pipeline, passes));
  if (failed(passes.run(*copy)))
    return {nullptr, error.blame("the pass failed")};
  return {std::move(copy)};
}

static llvm::Expected<Ending> launch(const Compiler &compiler, StringRef input,
                                     StringRef passes) {
  std::vector<std::string> words = {
      compiler.tool,
      "-",
      ("--pass-pipeline=builtin.module(" + stripAnchor(passes) + ")").str(),
      "--mlir-print-op-generic",
      "--mlir-disable-threading",
      "--verify-each=false",
      "--allow-unregistered-dialect"};
  return launch(words, input, compiler.seconds);
}

/// Tells whether the passes are to blame for an error, by launches without the
/// program and without the passes. Those are cheaper than a false alarm.
static std::optional<Refusal> findRefusal(const Compiler &compiler,
                                          StringRef input, StringRef passes,
                                          const Ending &ending) {
  enum class Blame : uint8_t { Passes, Call, Reading };
  Failure failure = classifyToolError(ending.errors);
  auto failsAlike = [&](llvm::Expected<Ending> launched) {
    Ending other =
        llvm::expectedToOptional(std::move(launched)).value_or(Ending());
    return !classifyEnding(other) && other.code &&
           classifyToolError(other.errors).isSameAs(failure);
  };
  static const llvm::Regex placed("<stdin>:|:[0-9]+:[0-9]+: error: ");
  static llvm::StringMap<Blame> blames;
  auto [known, isNew] = blames.try_emplace(
      llvm::join_items('\0', compiler.tool, passes, failure.cause));
  if (isNew)
    known->second =
        failsAlike(launch(compiler, "module {\n}\n", passes)) ? Blame::Call
        : placed.match(ending.errors) && failsAlike(launch(compiler, input, ""))
            ? Blame::Reading
            : Blame::Passes;
  if (known->second == Blame::Passes)
    return std::nullopt;
  bool isWrongCall = known->second == Blame::Call;
  return Refusal{isWrongCall,
                 compiler.getName() +
                     (isWrongCall ? " fails even on an empty program, so check "
                                    "--tool, --target and --pass-pipeline: "
                                  : " cannot read the program: ") +
                     quoteError(ending)};
}

static Compilation runTool(const Compiler &compiler, ModuleOp module,
                           StringRef pipeline, StringRef script) {
  // The script goes inside the module, before its closing brace.
  std::string input = print(module);
  input.insert(input.rfind("\n}") + 1, script);
  Ending ending;
  if (llvm::Error error = launch(compiler, input, pipeline).moveInto(ending))
    return {nullptr, std::nullopt,
            Refusal{/*isWrongCall=*/true, toString(std::move(error))}};
  Result failure = classifyEnding(ending);
  if (!failure && ending.code) {
    if (std::optional<Refusal> refusal =
            findRefusal(compiler, input, pipeline, ending))
      return {nullptr, std::nullopt, refusal};
    failure = classifyToolError(ending.errors);
  }
  if (!failure) {
    FirstError error(*module.getContext());
    if (OwningOpRef<ModuleOp> output =
            parseModule(*module.getContext(), ending.output, "output.mlir",
                        Verification::None))
      return {std::move(output)};
    failure = error.blame("the output cannot be read");
  }
  failure->errors = getTail(ending.errors);
  return {nullptr, failure};
}

Compilation Compiler::run(ModuleOp module, StringRef passes,
                          StringRef script) const {
  Compilation result = isOurs() ? runOurs(module, passes, script)
                                : runTool(*this, module, passes, script);
  if (result.module && !script.empty() && !result.module->getBody()->empty())
    result.module->getBody()->back().erase();
  return result;
}

} // namespace weir::fuzz
