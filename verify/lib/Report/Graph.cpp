#include "Report/Graph.h"
#include "Dialect/Stream/AsyncOps.h"
#include "Report/Report.h"
#include "Structure/Structure.h"
#include "Support/Files.h"

#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

#include <map>

namespace weir {

static std::string getLabel(Operation *op) {
  std::string text = describe(op);
  StringRef name = text;
  if (!name.consume_front("stream.async."))
    name.consume_front("stream.");
  auto file = op->getLoc()->findInstanceOf<FileLineColLoc>();
  return escapeHTML(file ? formatv("{0}: {1}", file.getLine(), name).str()
                         : name.str());
}

static bool isWorthDrawing(Operation *op) {
  auto matters = [](Type type) {
    return stream::refersToStorage(type) || isa<stream::TimepointType>(type) ||
           stream::isFence(type);
  };
  return llvm::any_of(op->getOperandTypes(), matters) ||
         llvm::any_of(op->getResultTypes(), matters);
}

void ScheduleGraph::add(Operation *function, const FunctionReport &report) {
  DenseSet<Location> faulty;
  for (const Fault &fault : report.faults)
    for (const FaultStep &step : fault.steps)
      faulty.insert(step.location);

  MapVector<Operation *, unsigned> ids;
  DenseMap<Location, unsigned> idsByLocation;
  std::map<std::string, std::string> nodesByDevice;
  function->walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (op == function ||
        !(isWorthDrawing(op) || faulty.contains(op->getLoc())))
      return WalkResult::advance();
    unsigned id = ids[op] = nodeCount++;
    bool isRed = false;
    std::string lines;
    auto addLine = [&](Operation *line) {
      bool isFaulty = faulty.contains(line->getLoc());
      isRed |= isFaulty;
      idsByLocation[line->getLoc()] = id;
      if (!isa<stream::YieldOp>(line))
        lines += formatv(R"(<font color="{0}">{1}{2}</font><br align="left"/>)",
                         isFaulty ? "red" : "black",
                         line == op ? "" : "&nbsp;&nbsp;", getLabel(line));
    };
    auto execute = dyn_cast<stream::AsyncExecuteOp>(op);
    if (execute)
      op->walk<WalkOrder::PreOrder>(addLine);
    else
      addLine(op);
    Attribute affinity = execute ? op->getAttr("affinity") : Attribute();
    std::string device = !execute   ? "host"
                         : affinity ? formatv("{0}", affinity).str()
                                    : "any device";
    nodesByDevice[device] += formatv("      n{0} [label=<{1}>, color={2}];\n",
                                     id, lines, isRed ? "red" : "black");
    return execute ? WalkResult::skip() : WalkResult::advance();
  });

  llvm::raw_string_ostream stream(body);
  stream << "  subgraph cluster" << nodeCount++ << " {\n    label=<@"
         << escapeHTML(report.name) << ": " << toString(report.verdict)
         << ">;\n";
  for (const auto &[device, nodes] : nodesByDevice)
    stream << "    subgraph cluster" << nodeCount++ << " {\n      label=<"
           << escapeHTML(device) << ">; style=filled; color=gray92;\n"
           << nodes << "    }\n";
  for (auto [op, id] : ids) {
    // Waiting is solid. Data alone orders nothing, so it is dotted.
    MapVector<unsigned, bool> sources;
    for (Value operand : op->getOperands())
      if (const auto *source = ids.find(operand.getDefiningOp());
          source != ids.end())
        sources[source->second] |= !stream::refersToStorage(operand.getType());
    for (auto [source, waits] : sources)
      stream << formatv("    n{0} -> n{1} [style={2}];\n", source, id,
                        waits ? "solid" : "dotted");
  }
  for (const Fault &fault : report.faults)
    for (auto [from, to] :
         llvm::zip(fault.steps, llvm::drop_begin(fault.steps)))
      if (idsByLocation.contains(from.location) &&
          idsByLocation.contains(to.location))
        stream << formatv(
            "    n{0} -> n{1} [color=red, fontcolor=red, style=dashed, "
            "constraint=false, label=<{2}>];\n",
            idsByLocation[from.location], idsByLocation[to.location],
            fault.kind);
  stream << "  }\n";
}

llvm::Error ScheduleGraph::write(StringRef path) const {
  std::string text = "digraph schedule {\n  graph [fontname=Helvetica];\n"
                     "  edge [fontname=Helvetica];\n"
                     "  node [shape=box, style=filled, fillcolor=white, "
                     "fontname=Helvetica];\n" +
                     body + "}\n";
  StringRef format = llvm::sys::path::extension(path).ltrim('.');
  if (format == "dot")
    return writeFile(path, text);
  llvm::ErrorOr<std::string> dot = llvm::sys::findProgramByName("dot");
  if (!dot)
    return llvm::createStringError(
        "Graphviz's `dot` is not installed; ask for a .dot file instead");

  SmallString<128> source, picture;
  for (SmallString<128> *file : {&source, &picture})
    if (std::error_code error =
            llvm::sys::fs::createTemporaryFile("weir", "graph", *file))
      return llvm::errorCodeToError(error);
  llvm::FileRemover removeSource(source), removePicture(picture);
  if (llvm::Error error = writeFile(source, text))
    return error;
  if (llvm::sys::ExecuteAndWait(
          *dot, {"dot", ("-T" + format).str(), "-o", picture, source}))
    return llvm::createStringError("Graphviz could not draw the graph");
  auto drawn = llvm::MemoryBuffer::getFile(picture);
  return drawn ? writeFile(path, (*drawn)->getBuffer())
               : llvm::errorCodeToError(drawn.getError());
}

} // namespace weir
