// Schedules a file in a pass manager of its own, and has each pass proved.

#include "weir/Dialects.h"
#include "weir/Instrumentation.h"
#include "weir/Scheduling/Passes.h"

#include "mlir/Parser/Parser.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Pass/PassManager.h"

int main(int argc, char **argv) {
  if (argc != 2) {
    llvm::errs() << "usage: embed FILE\n";
    return 2;
  }
  mlir::DialectRegistry registry;
  weir::registerDialects(registry);
  mlir::MLIRContext context(registry, mlir::MLIRContext::Threading::DISABLED);
  context.allowUnregisteredDialects();
  auto module = mlir::parseSourceFile<mlir::ModuleOp>(argv[1], &context);
  if (!module)
    return 2;

  mlir::PassManager passes(&context);
  weir::buildSchedulingPipeline(passes);
  passes.addInstrumentation(weir::createVerifyingInstrumentation(
      {}, [](mlir::Pass &pass, const weir::Report &report) {
        llvm::errs() << pass.getArgument() << ": "
                     << toString(report.getVerdict()) << '\n';
      }));
  if (mlir::failed(passes.run(*module)))
    return 1;
  module->print(llvm::outs());
  return 0;
}
