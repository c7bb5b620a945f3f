#include "Report/Graph.h"
#include "Dialect/Stream/AsyncOps.h"
#include "Report/HTML.h"
#include "Structure/Structure.h"
#include "Support/Files.h"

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

/// The ops of `before` that have no counterpart of their name in `after`.
/// Counterparts with the same neighbours are sought first.
static DenseSet<Operation *> findRemoved(Operation *before, Operation *after) {
  auto list = [](Operation *function) {
    SmallVector<Operation *> ops;
    function->walk([&](Operation *op) {
      if (isWorthDrawing(op))
        ops.push_back(op);
    });
    return ops;
  };
  SmallVector<Operation *> old = list(before), now = list(after);
  for (unsigned sides : {2, 1, 0}) {
    auto getKey = [&](Operation *op) {
      size_t key = hash_value(op->getName());
      for (Value operand : op->getOperands())
        if (Operation *source = operand.getDefiningOp(); source && sides > 0)
          key = llvm::hash_combine(key, source->getName());
      for (Operation *user : op->getUsers())
        key += sides > 1 ? size_t{hash_value(user->getName())} : 0;
      return key;
    };
    std::map<size_t, unsigned> offered, taken;
    for (Operation *op : now)
      ++offered[getKey(op)];
    llvm::erase_if(old, [&](Operation *op) {
      size_t key = getKey(op);
      return taken[key] < offered[key] && ++taken[key];
    });
    llvm::erase_if(now, [&](Operation *op) {
      unsigned &count = taken[getKey(op)];
      return count && count--;
    });
  }
  return {old.begin(), old.end()};
}

/// The ops that are worth drawing and nearest to the faulty and removed ones,
/// or else to the end.
static DenseSet<Operation *> findNear(Operation *function,
                                      const DenseSet<Location> &faulty,
                                      const DenseSet<Operation *> &removed) {
  constexpr size_t kMostOps = 40;
  SetVector<Operation *> near;
  function->walk([&](Operation *op) {
    if (faulty.contains(op->getLoc()) ||
        (removed.contains(op) && near.size() < kMostOps / 2))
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
  draw(function, report, isCutDown, toString(report.verdict), {});
}

void ScheduleGraph::addPair(Operation *before, Operation *after,
                            const FunctionReport &report, bool isCutDown) {
  if (before)
    draw(before, {.name = report.name}, isCutDown,
         "before the pass; what it removes is blue",
         findRemoved(before, after));
  add(after, report, isCutDown);
}

void ScheduleGraph::draw(Operation *function, const FunctionReport &report,
                         bool isCutDown, StringRef title,
                         const DenseSet<Operation *> &removed) {
  DenseSet<Location> faulty;
  for (const Fault &fault : report.faults)
    for (const FaultStep &step : fault.steps)
      faulty.insert(step.location);

  DenseSet<Operation *> near;
  if (isCutDown)
    near = findNear(function, faulty, removed);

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
                         isFaulty                 ? "red"
                         : removed.contains(line) ? "blue"
                                                  : "black",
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
    nodesByDevice[device] +=
        formatv("      n{0} [label=<{1}>, color={2}];\n", id, lines,
                isRed                  ? "red"
                : removed.contains(op) ? "blue"
                                       : "black");
    return execute ? WalkResult::skip() : WalkResult::advance();
  });

  llvm::raw_string_ostream stream(body);
  stream << "  subgraph cluster" << nodeCount++ << " {\n    label=<@"
         << escapeHTML(report.name) << ": " << title << ">;\n";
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

  TemporaryFile source, picture;
  for (TemporaryFile *file : {&source, &picture})
    if (llvm::Error error = file->create("graph"))
      return error;
  if (llvm::Error error = writeFile(source.getPath(), dot))
    return error;
  if (llvm::sys::ExecuteAndWait(*program,
                                {"dot", ("-T" + format).str(), "-o",
                                 picture.getPath(), source.getPath()}))
    return llvm::createStringError("Graphviz could not draw the graph");
  return readFile(picture.getPath());
}

} // namespace weir
