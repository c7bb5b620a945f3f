#include "Dialect/Stream/ExecutableOps.h"
#include "Dialect/Stream/Internals.h"

namespace weir::stream {

static ParseResult parseSymbolVisibility(OpAsmParser &parser,
                                         StringAttr &visibility) {
  visibility = parseVisibility(parser);
  return success();
}

static void printSymbolVisibility(OpAsmPrinter &printer, Operation *,
                                  StringAttr visibility) {
  printer << (visibility ? visibility.getValue() : "public");
}

/// `@function`, or `@function as("name")` where the two differ.
static ParseResult parseExportName(OpAsmParser &parser, StringAttr &name,
                                   FlatSymbolRefAttr &function) {
  if (parser.parseAttribute(function))
    return failure();
  name = function.getAttr();
  return failure(succeeded(parser.parseOptionalKeyword("as")) &&
                 (parser.parseLParen() || parser.parseAttribute(name) ||
                  parser.parseRParen()));
}

static void printExportName(OpAsmPrinter &printer, Operation *, StringAttr name,
                            FlatSymbolRefAttr function) {
  printer << function;
  if (name != function.getAttr())
    printer << " as(" << name << ')';
}

static ParseResult parseWorkgroupCount(OpAsmParser &parser, Region &body) {
  if (parser.parseOptionalKeyword("workgroups"))
    return success();
  SmallVector<OpAsmParser::Argument> arguments;
  SmallVector<Type> results;
  return failure(parser.parseArgumentList(arguments,
                                          AsmParser::Delimiter::Paren,
                                          /*allowType=*/true) ||
                 parser.parseArrowTypeList(results) ||
                 parser.parseRegion(body, arguments));
}

static void printWorkgroupCount(OpAsmPrinter &printer, Operation *,
                                Region &body) {
  if (body.empty())
    return;
  printer << " workgroups(";
  llvm::interleaveComma(body.getArguments(), printer, [&](BlockArgument value) {
    printer.printRegionArgument(value);
  });
  printer << ") -> (index, index, index) ";
  printer.printRegion(body, /*printEntryBlockArgs=*/false);
}

LogicalResult ExecutableExportOp::verifyRegions() {
  for (ReturnOp op : getWorkgroupCount().getOps<ReturnOp>())
    if (op.getNumOperands() != 3 ||
        !llvm::all_of(op.getOperandTypes(), llvm::IsaPred<IndexType>))
      return emitOpError(
          "workgroup count region must return the XYZ dimension counts");
  return success();
}

static FunctionOpInterface findKernel(ExecutableExportOp entry,
                                      SymbolTableCollection &symbols) {
  for (ModuleOp module : entry->getBlock()->getOps<ModuleOp>())
    if (auto kernel = symbols.lookupSymbolIn<FunctionOpInterface>(
            module, entry.getFunctionRefAttr()))
      return kernel;
  return {};
}

LogicalResult verifyEntryPoints(Operation *op, ArrayAttr entryPoints,
                                size_t workloadSize,
                                SymbolTableCollection &symbols,
                                std::optional<size_t> bindings) {
  if (entryPoints.empty())
    return op->emitOpError("needs at least one entry point");
  for (auto name : entryPoints.getAsRange<SymbolRefAttr>()) {
    auto entry = symbols.lookupNearestSymbolFrom<ExecutableExportOp>(op, name);
    if (!entry)
      continue;
    Region &count = entry.getWorkgroupCount();
    if (!count.empty() && count.getNumArguments() != workloadSize)
      return op->emitOpError()
             << "workload mismatch; entry point expects "
             << count.getNumArguments() << " arguments but dispatch provides "
             << workloadSize;
    FunctionOpInterface kernel =
        bindings ? findKernel(entry, symbols) : nullptr;
    if (!kernel)
      continue;
    size_t declared =
        llvm::count_if(kernel.getArgumentTypes(), llvm::IsaPred<BindingType>);
    if (declared != *bindings)
      return op->emitOpError()
             << "function type mismatch; expected " << *bindings
             << " binding arguments on exported function, but has " << declared;
  }
  return success();
}

void addExecutableOps(StreamDialect &dialect) {
  dialect.addFamily<
#define GET_OP_LIST
#include "Dialect/Stream/ExecutableOps.cpp.inc"
      >();
}

} // namespace weir::stream

#define GET_OP_CLASSES
#include "Dialect/Stream/ExecutableOps.cpp.inc"
