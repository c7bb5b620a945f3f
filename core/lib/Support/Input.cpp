#include "Support/Input.h"
#include "Support/Aliases.h"
#include "Support/Limits.h"
#include "Support/Resources.h"
#include "weir/Dialects.h"

#include "mlir/Bytecode/BytecodeReader.h"
#include "mlir/Parser/Parser.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/WithColor.h"

namespace weir {

std::unique_ptr<MLIRContext> createContext() {
  DialectRegistry registry;
  registerDialects(registry);
  auto context =
      std::make_unique<MLIRContext>(registry, MLIRContext::Threading::DISABLED);
  context->allowUnregisteredDialects();
  context->printOpOnDiagnostic(false);
  context->loadAllAvailableDialects();
  return context;
}

static Buffer refuse(const Twine &place, const Twine &message) {
  llvm::WithColor::error(llvm::errs(), place.str()) << message << '\n';
  return nullptr;
}

Buffer readInput(StringRef path, bool checksNesting) {
  uint64_t size = 0;
  if (path != "-" && !llvm::sys::fs::file_size(path, size) &&
      !checkSize(size).empty())
    return refuse(path, checkSize(size));
  auto input = llvm::MemoryBuffer::getFileOrSTDIN(path);
  if (!input)
    return refuse(path, "cannot read: " + input.getError().message());
  StringRef text = (*input)->getBuffer(),
            name = (*input)->getBufferIdentifier();
  if (std::string problem = checkSize(text.size()); !problem.empty())
    return refuse(name, problem);
  if (isBytecode(**input))
    return std::move(*input);
  if (llvm::hasUTF16ByteOrderMark({text.data(), text.size()}))
    return refuse(name, "the file is in UTF-16; save it as UTF-8");
  if (std::optional<DeepNesting> deep =
          checksNesting ? checkNesting(text) : std::nullopt)
    return refuse(formatv("{0}:{1}:{2}", name, deep->line, deep->column),
                  deep->message);
  return std::move(*input);
}

Buffer prepareInput(Buffer input) {
  if (isBytecode(*input))
    return input;
  StringRef text = input->getBuffer();
  bool hadMark = text.consume_front("\xEF\xBB\xBF");
  std::optional<std::string> expanded = expandAliases(text);
  if (!expanded && !hadMark)
    return input;
  return llvm::MemoryBuffer::getMemBufferCopy(expanded ? *expanded : text,
                                              input->getBufferIdentifier());
}

std::optional<StringRef> getSyntaxAdvice(const Diagnostic &diagnostic) {
  std::string message = diagnostic.str();
  StringRef text = message;
  if (!text.contains("custom op") ||
      (!text.contains("is unknown") && !text.contains("not found")))
    return std::nullopt;
  return "Weir lacks this op's custom syntax. Print the IR with "
         "--mlir-print-op-generic, in which every op can be read";
}

OwningOpRef<ModuleOp> parseModule(MLIRContext &context, StringRef text,
                                  StringRef name, Verification verification,
                                  unsigned firstLine) {
  ScopedDiagnosticHandler advise(&context, [](Diagnostic &diagnostic) {
    if (std::optional<StringRef> advice = getSyntaxAdvice(diagnostic))
      diagnostic.attachNote(diagnostic.getLocation()) << *advice;
    return failure();
  });
  // Bytecode is read in place, so its blobs must be aligned as they ask.
  constexpr size_t kAlignment = 256;
  auto input = llvm::WritableMemoryBuffer::getNewUninitMemBuffer(
      firstLine - 1 + text.size(), name, llvm::Align(kAlignment));
  llvm::copy(text, std::fill_n(input->getBufferStart(), firstLine - 1, '\n'));
  auto sources = std::make_shared<llvm::SourceMgr>();
  sources->AddNewSourceBuffer(prepareInput(std::move(input)), SMLoc());
  OwningOpRef<ModuleOp> module = parseSourceFile<ModuleOp>(
      sources, ParserConfig(&context, verification == Verification::Full));
  if (module)
    shareResources(*module, *sources);
  return module;
}

StringRef stripAnchor(StringRef pipeline) {
  StringRef inner = pipeline.trim();
  return inner.consume_front("builtin.module(") && inner.consume_back(")")
             ? inner
             : pipeline.trim();
}

void registerVersion() {
  llvm::cl::SetVersionPrinter([](raw_ostream &stream) {
    stream << "Weir " WEIR_VERSION " (MLIR " LLVM_VERSION_STRING ")\n";
  });
}

} // namespace weir
