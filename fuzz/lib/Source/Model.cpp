#include "Source/Model.h"
#include "Compiler/Tool.h"
#include "Source/Runner.h"
#include "Support/Input.h"

#include "mlir/Bytecode/BytecodeReader.h"

namespace weir::fuzz {

llvm::Expected<Model> Model::load(StringRef text, const Compiler &compiler,
                                  const Words &chosenFlags) {
  Model model{SourceCase::parse(text), shareSourceContext()};
  Words &flags = model.source.flags;
  if (!chosenFlags.empty())
    flags = chosenFlags;
  if (flags.empty())
    flags = {"--iree-hal-target-device=local"};
  if (llvm::none_of(flags, [](StringRef flag) {
        return flag.contains("backends") ||
               (flag.contains("target-device=") && !flag.contains("local"));
      }))
    flags.emplace_back("--iree-hal-local-target-device-backends=vmvx");
  if ((model.module = parseQuietly(*model.context, text)) &&
      !isBytecode(llvm::MemoryBufferRef(text, "")))
    return model;

  llvm::Expected<std::string> reader = findPlainCompiler(compiler);
  if (!reader)
    return reader.takeError();
  Words words = {*reader, "-", "--mlir-print-op-generic"};
  if (compiler.pass.empty()) {
    llvm::append_range(words, flags);
    words.emplace_back("--compile-to=input");
  }
  llvm::Expected<Ending> printed = launch(words, text, compiler.seconds);
  if (!printed)
    return printed.takeError();
  model.module = nullptr;
  if (printed->kind != Ending::Exited || printed->code) {
    model.problem = compiler.getName() +
                    " cannot read the program: " + quoteError(*printed);
    return model;
  }
  // The tensor and linalg ops of a newer MLIR may not be valid in ours.
  if (!(model.module = parseQuietly(*model.context, printed->output))) {
    model.context = createContext();
    FirstError error(*model.context);
    model.module = parseModule(*model.context, printed->output, "<generic>");
    model.problem = model.module ? "" : error.explanation;
  }
  if (model.module && isBytecode(llvm::MemoryBufferRef(text, "")))
    model.source.program = printSource(*model.module);
  return model;
}

} // namespace weir::fuzz
