#include "Targets/Targets.h"
#include "Pipeline/Launch.h"
#include "Report/Report.h"
#include "Targets/Checks.h"

#include "mlir/Bytecode/BytecodeReader.h"
#include "mlir/IR/Verifier.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBufferRef.h"
#include "llvm/Support/Path.h"

#include <filesystem>

namespace weir::fuzz {

ArrayRef<Target> getTargets() {
  static constexpr std::array<Target, 11> kTargets = {{
      {"prove", "the scheduler, judged by the checker", Profile::All,
       Profile::Iree, checkByProving},
      {"schedule", "the scheduler, judged by the simulator", Profile::All,
       Profile::Iree, checkBySimulating},
      {"copies", "the placement of copies, judged by the checker",
       Profile::Values, std::nullopt, checkCopies},
      {"fold", "the folds, judged by the checker", Profile::Folds,
       Profile::Folds, checkFolds},
      {"motion", "code motion, judged by the checker", Profile::Motion,
       Profile::Motion, checkMotion},
      {"loops", "the scf utilities, judged by the checker", Profile::Loops,
       Profile::MlirLoops, checkLoops},
      {"memoize", "memoize outlining, judged by the checker", Profile::Memoize,
       Profile::Memoize, checkMemoize},
      {"parse", "our parsers and printers, on mutated text", Profile::Folds,
       std::nullopt, checkPrinting},
      {"checker", "the checker, judged by the simulator on injected faults",
       Profile::All, std::nullopt, checkChecker},
      {"compile", "whole compiles, judged by their numbers and by the checker",
       Profile::Source, Profile::Source, nullptr, checkCompiles},
      {"pass", "one Stream pass, judged by the checker", Profile::Source,
       Profile::Source, nullptr, checkPass, /*batchSize=*/128},
  }};
  return kTargets;
}

llvm::Expected<const Target *> findTarget(StringRef name) {
  for (const Target &target : getTargets())
    if (target.name == name)
      return &target;
  return llvm::createStringError("there is no target '" + name +
                                 "'; see --help");
}

Result Trial::compile(ModuleOp program, StringRef passes,
                      function_ref<Result(ModuleOp)> judge,
                      StringRef script) const {
  if (reception.refusal && reception.refusal->isWrongCall)
    return std::nullopt;
  if (!compiler.pipeline.empty())
    passes = compiler.pipeline;
  Compilation made = compiler.run(program, passes, script);
  // A script is no part of the program, so no command would be whole.
  StringRef told = script.empty() ? passes : "";
  if (made.failure)
    made.failure->evidence.pipeline = told;
  if (made.refusal)
    reception.refusal = made.refusal;
  else if (made.failure || !program.getBody()->empty())
    reception.isTested = true;
  if (!made.module)
    return made.failure;
  FirstError error(*program.getContext());
  bool isValid = succeeded(mlir::verify(*made.module));
  if (isValid && observe)
    observe(*made.module);
  // The checker has more to say of broken dominance than the verifier has.
  Result failure = isValid
                       ? judge(*made.module)
                       : prove(program, *made.module, {.timeoutSeconds = 5});
  if (!isValid && !failure)
    failure = error.blame("the output is not valid");
  if (failure && failure->output.empty())
    failure->output = print(*made.module);
  if (failure)
    failure->evidence.pipeline = told;
  return failure;
}

Result Subject::run(MLIRContext &context, StringRef text, Observer observe,
                    Reception *reception) const {
  // MLIR's bytecode reader trusts its input.
  if (target->mutatesText() && isBytecode(llvm::MemoryBufferRef(text, "")))
    return std::nullopt;
  OwningOpRef<ModuleOp> program = parseQuietly(context, text);
  Reception ignored;
  Result failure =
      program ? target->check({compiler, observe,
                               reception ? *reception : ignored, isInHaste},
                              *program)
              : std::nullopt;
  // A program of values may read what it has overwritten, and seem faulty.
  if (!failure || target->profile == Profile::Values ||
      llvm::is_contained({"crash", "error", "timeout"}, failure->kind))
    return failure;
  // Only our scheduler promises to keep a read of overwritten bytes.
  InputState tolerated =
      compiler.isOurs() ? InputState::ReadsStaleBytes : InputState::Faultless;
  return judgeInput(*program) <= tolerated ? failure : std::nullopt;
}

llvm::Expected<Result> Subject::runApart(MLIRContext &context, StringRef text,
                                         bool mayRefuse) const {
  constexpr double kOwnSeconds = 60;
  // Those targets keep the checker apart by themselves.
  if (takesSource()) {
    Outcomes outcomes = target->checkSources(compiler, text.str(), false);
    if (!outcomes)
      return outcomes.takeError();
    if (const std::string &why = outcomes->front().refusal;
        !why.empty() && !mayRefuse)
      return llvm::createStringError(why);
    return outcomes->front().failure;
  }
  llvm::Expected<Ending> ending = runChild(
      [&] {
        Reception reception;
        if (Result failure = run(context, text, {}, &reception)) {
          llvm::outs() << serialise(*failure);
        } else if (reception.refusal &&
                   (reception.refusal->isWrongCall || !mayRefuse)) {
          llvm::errs() << reception.refusal->message;
          return 2;
        }
        return 0;
      },
      text, kOwnSeconds + 4 * compiler.seconds);
  if (!ending)
    return ending.takeError();
  if (Result failure = classifyEnding(*ending)) {
    failure->errors = getTail(ending->errors);
    return failure;
  }
  if (ending->code)
    return llvm::createStringError(ending->errors);
  return deserialise(ending->output);
}

static std::string nameTool(const Compiler &compiler, StringRef campaign) {
  namespace fs = std::filesystem;
  if (campaign.empty())
    return compiler.tool;
  if (llvm::sys::fs::equivalent(findProgram(compiler.getName()), compiler.tool))
    return compiler.getName();
  // The tool itself may be a link, whose name is a part of each finding's ID.
  std::error_code ignored;
  return fs::proximate(fs::path(compiler.tool).parent_path(), campaign.str(),
                       ignored) /
         compiler.getName();
}

/// If the campaign has been moved away from its tool, PATH may have that.
static std::string findTool(StringRef name, StringRef campaign) {
  if (campaign.empty() || !name.contains('/') || name.starts_with("/"))
    return name.str();
  std::string path = (campaign + "/" + name).str();
  return llvm::sys::fs::exists(path) ? path
                                     : llvm::sys::path::filename(name).str();
}

llvm::json::Object Subject::toJSON(StringRef campaign) const {
  llvm::json::Object object{{"target", target->name}};
  if (!compiler.isOurs()) {
    object["tool"] = toJSONText(nameTool(compiler, campaign));
    object["tool_timeout"] = compiler.seconds;
  }
  if (!compiler.pipeline.empty())
    object["pipeline"] = toJSONText(compiler.pipeline);
  if (!compiler.version.empty())
    object["tool_version"] = toJSONText(compiler.version);
  if (!compiler.pass.empty())
    object["pass"] = toJSONText(compiler.pass);
  return object;
}

llvm::Expected<Subject> Subject::fromJSON(const llvm::json::Object &object,
                                          StringRef campaign) {
  return create(object.getString("target").value_or(""),
                {findTool(object.getString("tool").value_or(""), campaign),
                 object.getString("pipeline").value_or("").str(),
                 object.getNumber("tool_timeout").value_or(Compiler().seconds),
                 object.getString("pass").value_or("").str(),
                 object.getString("tool_version").value_or("").str()});
}

llvm::Expected<Subject> Subject::create(StringRef name, Compiler compiler) {
  llvm::Expected<const Target *> target = findTarget(name);
  if (!target)
    return target.takeError();
  if (!(*target)->toolProfile && !compiler.isDefault())
    return llvm::createStringError(
        "the target '" + name +
        "' tests Weir alone, with no other tool or passes");
  if (compiler.pass.empty() == (name == "pass"))
    return llvm::createStringError("--pass and --target pass go together");
  if ((*target)->checkSources && !compiler.pipeline.empty())
    return llvm::createStringError("the target '" + name +
                                   "' takes no --pass-pipeline");
  if ((*target)->checkSources && compiler.isOurs())
    compiler.tool = compiler.pass.empty() ? "iree-compile" : "iree-opt";
  // It compiles, proves and may try again.
  constexpr double kDriverSeconds = 100;
  if (compiler.isDriver() && compiler.seconds == Compiler().seconds)
    compiler.seconds = kDriverSeconds;
  if (!(compiler.seconds > 0))
    return llvm::createStringError("--tool-timeout must be positive");
  if (llvm::Error error = compiler.prepare())
    return error;
  return Subject{*target, compiler};
}

Compilation schedule(ModuleOp module, const Compiler &compiler) {
  return compiler.run(
      module, onFunctions(kScheduleExecution + "," + kScheduleConcurrency));
}

} // namespace weir::fuzz
