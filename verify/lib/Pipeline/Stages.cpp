#include "Pipeline/Stages.h"

namespace weir {

/// The ties at `point`, if its pass alone tells them.
static std::optional<Ties> getTiesOfPass(const DumpPoint &point) {
  static constexpr StringLiteral kEarlyPasses[] = {
      "annotate-input-affinities",
      "clone-to-consumers",
      "conversion",
      "encode-device-tensors",
      "encode-host-tensors",
      "materialize-encodings",
      "specialize-encodings",
      "split-parameter-encoder",
      "unify-encoding-for-globals"};
  StringRef name =
      StringRef(point.pass).split("iree-stream-").second.take_while([](char c) {
        return llvm::isAlnum(c) || c == '-';
      });
  if (name == "materialize-copy-on-write")
    return point.isBefore ? Ties::Value : Ties::Reference;
  if (llvm::is_contained(kEarlyPasses, name))
    return Ties::Value;
  bool runsAtAnyStage = name.empty() || name.starts_with("verify-") ||
                        name == "annotate-affinities" ||
                        name == "layout-slices";
  return runsAtAnyStage ? std::nullopt : std::optional(Ties::Reference);
}

namespace {
/// What the nearest telling pass said. A function goes through a whole run of
/// function passes before the next one starts, so each has a stage of its own.
class NearestTies {
public:
  std::optional<Ties> get(StringRef function) const {
    if (function.empty())
      return ofAny;
    auto own = ofFunction.find(function);
    return own == ofFunction.end() ? ofModule : own->second;
  }

  void note(const DumpPoint &point) {
    std::optional<Ties> ties = getTiesOfPass(point);
    if (ties)
      ofAny = ties;
    if (point.function.empty()) {
      // A pass on the module starts only when all functions have caught up.
      ofModule = ofAny;
      ofFunction.clear();
    } else if (ties) {
      ofFunction[point.function] = *ties;
    }
  }

private:
  std::optional<Ties> ofAny, ofModule;
  llvm::StringMap<Ties> ofFunction;
};
} // namespace

std::vector<Ties> findTies(ArrayRef<DumpPoint> points) {
  std::vector<std::optional<Ties>> following(points.size());
  NearestTies next, last;
  for (size_t at : llvm::reverse(llvm::seq(points.size()))) {
    following[at] = next.get(points[at].function);
    next.note(points[at]);
  }
  std::vector<Ties> ties;
  for (auto [point, after] : llvm::zip_equal(points, following)) {
    std::optional<Ties> before = last.get(point.function);
    bool isEarly = before != Ties::Reference && after != Ties::Reference &&
                   (before || after);
    ties.push_back(
        getTiesOfPass(point).value_or(isEarly ? Ties::Value : Ties::Reference));
    last.note(point);
  }
  return ties;
}

} // namespace weir
