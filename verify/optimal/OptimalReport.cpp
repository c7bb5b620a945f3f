#include "OptimalReport.h"
#include "Report/Report.h"
#include "Support/Location.h"

namespace weir {

static void printGap(raw_ostream &stream, const BlockOptimum &block,
                     uint64_t ours, std::optional<uint64_t> best) {
  if (best)
    stream << formatv("{0}, gap: {1}\n", *best, ours - *best);
  else if (block.ops > kMostOptimalOps)
    stream << formatv("unknown, since the block has over {0} ops of work\n",
                      kMostOptimalOps);
  else
    stream << "unknown, since time ran out\n";
}

void printOptimum(raw_ostream &stream, const BlockOptimum &block) {
  stream << formatv("{0}: partitions: {1}, fewest: ",
                    formatLocation(block.location), block.partitions);
  printGap(stream, block, block.partitions, block.fewest);
  if (!block.peaks) {
    stream << "  peak bytes: unknown, since a size has no bound\n";
    return;
  }
  stream << formatv("  peak bytes: {0}, under a cap: {1}, least: ",
                    block.peaks->planned, block.peaks->leanest);
  printGap(stream, block, block.peaks->leanest, block.peaks->least);
}

llvm::json::Object toJSON(const BlockOptimum &block) {
  llvm::json::Value peak = nullptr;
  if (block.peaks)
    peak = llvm::json::Object{{"planned", block.peaks->planned},
                              {"under_cap", block.peaks->leanest},
                              {"least", block.peaks->least}};
  return llvm::json::Object{
      {"location", toJSONText(formatLocation(block.location))},
      {"ops", block.ops},
      {"devices", block.devices},
      {"partitions", block.partitions},
      {"fewest", block.fewest},
      {"peak_bytes", std::move(peak)}};
}

} // namespace weir
