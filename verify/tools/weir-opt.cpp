#include "Memory/Cap.h"
#include "Scheduling/Capped.h"
#include "Support/Files.h"
#include "Support/Input.h"
#include "Support/Limits.h"
#include "weir/Copies/Passes.h"
#include "weir/Dialects.h"
#include "weir/Instrumentation.h"
#include "weir/Scheduling/Passes.h"
#include "weir/Transforms/Passes.h"

#include "mlir/Dialect/Transform/Transforms/Passes.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"
#include "mlir/Transforms/Passes.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/WithColor.h"

using namespace weir;

static constexpr StringLiteral kOverview =
    R"(Runs passes on stream programs.

Examples:
  weir-opt in.mlir --iree-stream-schedule-execution -o out.mlir
  weir-opt in.mlir --canonicalize --mlir-print-op-generic
  weir-opt --pass-pipeline='builtin.module(util.func(iree-stream-schedule-execution))' in.mlir
)";

/// MlirOptMain owns its context and handlers, so after a failure the input is
/// parsed again to see whether there is advice to add.
static void adviseOnSyntax(const llvm::MemoryBuffer &input) {
  std::unique_ptr<MLIRContext> context = createContext();
  ScopedDiagnosticHandler handler(context.get(), [](Diagnostic &diagnostic) {
    if (std::optional<StringRef> advice = getSyntaxAdvice(diagnostic))
      llvm::WithColor::note() << *advice << '\n';
  });
  (void)parseModule(*context, input.getBuffer(), "", Verification::None);
}

static llvm::cl::opt<bool> verifyEach(
    "weir-verify-each",
    llvm::cl::desc("Prove each pass right, and stop at one that is refuted"));

static int transformFile(StringRef inputPath, StringRef outputPath,
                         DialectRegistry &registry, MlirOptMainConfig config) {
  config.allowUnregisteredDialects(true);
  config.setPassPipelineSetupFn([original = config](PassManager &passes) {
    // Worker threads have small stacks, and our passes take less time than
    // parsing does.
    passes.getContext()->disableMultithreading();
    if (verifyEach)
      passes.addInstrumentation(createVerifyingInstrumentation());
    if (failed(original.setupPassPipeline(passes)))
      return failure();
    if (memory::getCap())
      passes.addPass(createCapCheckPass());
    return success();
  });
  Buffer input = readInput(inputPath);
  if (!input)
    return EXIT_FAILURE;
  input = prepareInput(std::move(input));

  // The output replaces an existing file only once it is complete.
  bool reported = false;
  llvm::Error error = streamToFile(outputPath, [&](raw_ostream &output) {
    Buffer view = llvm::MemoryBuffer::getMemBuffer(input->getMemBufferRef());
    reported = failed(MlirOptMain(output, std::move(view), registry, config));
    return reported ? llvm::createStringError("failed")
                    : llvm::Error::success();
  });
  if (!error)
    return EXIT_SUCCESS;
  std::string message = llvm::toString(std::move(error));
  if (reported)
    adviseOnSyntax(*input);
  else
    llvm::WithColor::error() << "cannot write " << message << '\n';
  return EXIT_FAILURE;
}

int main(int argc, char **argv) {
  llvm::InitLLVM init(argc, argv);
  DialectRegistry registry;
  registerDialects(registry);
  registerTransformsPasses();
  registerCopyPasses();
  registerSchedulingPasses();
  registerRegionPasses();
  transform::registerInterpreterPass();
  // Only when asked for, since it loads the dialects of kernel bodies, which
  // would no longer pass through untouched.
  if (llvm::any_of(ArrayRef(argv, argc), [](StringRef word) {
        return word.contains("transform-interpreter");
      }))
    registerMotionTransformOps(registry);
  registerVersion();
  registerLimitFlags();
  auto [inputPath, outputPath] =
      registerAndParseCLIOptions(argc, argv, kOverview, registry);
  MlirOptMainConfig config = MlirOptMainConfig::createFromCLOptions();
  if (config.shouldShowDialects() || config.shouldListPasses())
    return asMainReturnCode(
        MlirOptMain(argc, argv, inputPath, outputPath, registry));
  // The printer would verify again what the parser and each pass have verified.
  // A dump after a failure is of IR that may be broken.
  auto &flags = llvm::cl::getRegisteredOptions();
  if (config.shouldVerifyPasses() && config.shouldVerifyOnParsing() &&
      llvm::none_of(ArrayRef(argv, argc), [](StringRef word) {
        return word.contains("mlir-print-ir") ||
               word.contains("assume-verified") || word.contains("reproducer");
      }))
    flags["mlir-print-assume-verified"]->addOccurrence(0, "", "true");
  return runWithDeepStack(
      [&] { return transformFile(inputPath, outputPath, registry, config); });
}
