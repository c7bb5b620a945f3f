#include "Targets/Targets.h"
#include "Report/Report.h"
#include "Targets/Checks.h"

#include "mlir/Bytecode/BytecodeReader.h"
#include "mlir/IR/Verifier.h"
#include "llvm/Support/MemoryBufferRef.h"

namespace weir::fuzz {

ArrayRef<Target> getTargets() {
  static constexpr std::array<Target, 8> kTargets = {{
      {"prove", "the scheduler, judged by the checker", Profile::All,
       Profile::Iree, checkByProving},
      {"schedule", "the scheduler, judged by the simulator", Profile::All,
       Profile::Iree, checkBySimulating},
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
  Compilation made = compiler.run(
      program, compiler.pipeline.empty() ? passes : compiler.pipeline, script);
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
      program
          ? target->check({compiler, observe, reception ? *reception : ignored},
                          *program)
          : std::nullopt;
  if (!failure ||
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
  llvm::Expected<Ending> ending = runChild(
      [&] {
        Reception reception;
        if (Result failure = run(context, text, {}, &reception)) {
          llvm::outs() << llvm::join_items('\0', failure->kind, failure->cause,
                                           failure->message, failure->output,
                                           failure->errors);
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
  SmallVector<StringRef> parts;
  StringRef(ending->output).split(parts, '\0', /*MaxSplit=*/4);
  if (parts.size() < 5)
    return std::nullopt;
  return Failure{parts[0].str(), parts[1].str(), parts[2].str(), parts[3].str(),
                 parts[4].str()};
}

llvm::json::Object Subject::toJSON() const {
  llvm::json::Object object{{"target", target->name}};
  if (!compiler.isOurs()) {
    object["tool"] = toJSONText(compiler.tool);
    object["tool_timeout"] = compiler.seconds;
  }
  if (!compiler.pipeline.empty())
    object["pipeline"] = toJSONText(compiler.pipeline);
  return object;
}

llvm::Expected<Subject> Subject::fromJSON(const llvm::json::Object &object) {
  return create(
      object.getString("target").value_or(""),
      {object.getString("tool").value_or("").str(),
       object.getString("pipeline").value_or("").str(),
       object.getNumber("tool_timeout").value_or(Compiler().seconds)});
}

llvm::Expected<Subject> Subject::create(StringRef name, Compiler compiler) {
  llvm::Expected<const Target *> target = findTarget(name);
  if (!target)
    return target.takeError();
  if (!(*target)->toolProfile && !compiler.isDefault())
    return llvm::createStringError(
        "the target '" + name +
        "' tests Weir alone, with no other tool or passes");
  if (!(compiler.seconds > 0))
    return llvm::createStringError("--tool-timeout must be positive");
  if (llvm::Error error = compiler.prepare())
    return error;
  return Subject{*target, compiler};
}

Compilation schedule(ModuleOp module, const Compiler &compiler) {
  return compiler.run(module,
                      onFunctions(kExecutionPass + "," + kConcurrencyPass));
}

} // namespace weir::fuzz
