#include "Report/Graph.h"
#include "Dialect/Stream/AsyncOps.h"
#include "Report/HTML.h"
#include "Structure/Structure.h"
#include "Support/Files.h"

#include "llvm/Support/FileUtilities.h"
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

/// The ops that are worth drawing and nearest to the faulty ones, or else to
/// the end.
static DenseSet<Operation *> findNear(Operation *function,
                                      const DenseSet<Location> &faulty) {
  constexpr size_t kMostOps = 40;
  SetVector<Operation *> near;
  function->walk([&](Operation *op) {
    if (faulty.contains(op->getLoc()))
      near.insert(op);
  });
  if (near.empty())
    near.insert(&function->getRegion(0).back().back());
  for (size_t next = 0; next < near.size() && near.size() < kMostOps; ++next) {
    Operation *op = near[next];
    if (op->getParentOp() != function && op != function)
      near.insert(op->getParentOp());
    SmallVector<Operation *> neighbours(op->getUsers());
    for (Value operand : op->getOperands())
      neighbours.push_back(operand.getDefiningOp());
    for (Operation *other : neighbours)
      if (other && isWorthDrawing(other) && near.size() < kMostOps)
        near.insert(other);
  }
  return {near.begin(), near.end()};
}

void ScheduleGraph::add(Operation *function, const FunctionReport &report,
                        bool isCutDown) {
  DenseSet<Location> faulty;
  for (const Fault &fault : report.faults)
    for (const FaultStep &step : fault.steps)
      faulty.insert(step.location);

  DenseSet<Operation *> near;
  if (isCutDown)
    near = findNear(function, faulty);

  MapVector<Operation *, unsigned> ids;
  DenseMap<Location, unsigned> idsByLocation;
  std::map<std::string, std::string> nodesByDevice;
  function->walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (op == function || (isCutDown && !near.contains(op)) ||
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

std::string ScheduleGraph::toDOT() const {
  return "digraph schedule {\n  graph [fontname=Helvetica];\n"
         "  edge [fontname=Helvetica];\n"
         "  node [shape=box, style=filled, fillcolor=white, "
         "fontname=Helvetica];\n" +
         body + "}\n";
}

llvm::Error ScheduleGraph::write(StringRef path) const {
  StringRef format = llvm::sys::path::extension(path).ltrim('.');
  llvm::Expected<std::string> text =
      format == "dot" ? toDOT() : drawGraph(toDOT(), format);
  return text ? writeFile(path, *text) : text.takeError();
}

llvm::Expected<std::string> drawGraph(StringRef dot, StringRef format) {
  llvm::ErrorOr<std::string> program = llvm::sys::findProgramByName("dot");
  if (!program)
    return llvm::createStringError(
        "Graphviz's `dot` is not installed; install it, or draw a .dot file");

  SmallString<128> source, picture;
  for (SmallString<128> *file : {&source, &picture})
    if (std::error_code error =
            llvm::sys::fs::createTemporaryFile("weir", "graph", *file))
      return llvm::errorCodeToError(error);
  llvm::FileRemover removeSource(source), removePicture(picture);
  if (llvm::Error error = writeFile(source, dot))
    return error;
  if (llvm::sys::ExecuteAndWait(
          *program, {"dot", ("-T" + format).str(), "-o", picture, source}))
    return llvm::createStringError("Graphviz could not draw the graph");
  return readFile(picture);
}

} // namespace weir
