#include "Pipeline/Stages.h"

namespace weir {

std::string onFunctions(const Twine &passes) {
  return formatv("func.func({0}),util.initializer({0}),util.func({0})",
                 passes.str());
}

bool isAdaptor(StringRef pass) {
  return pass == kAdaptor || pass.contains("OpToOpPassAdaptor");
}

bool isWrapper(StringRef pass) {
  return isAdaptor(pass) || pass == "iree-util-fixed-point-iterator";
}

bool leavesStream(StringRef pass) {
  return pass == "iree-hal-materialize-interfaces" ||
         pass.starts_with("iree-vm-") ||
         (pass.starts_with("iree-hal-") && pass.ends_with("-conversion"));
}

bool isInScope(StringRef pass, StringRef program, bool isInStreamPhase,
               bool isPicked) {
  if (pass.starts_with("iree-stream-"))
    return true;
  // They run after the Stream pipeline too.
  if (pass.starts_with("iree-util-"))
    return isInStreamPhase || !program.contains("hal.device.queue.");
  if (pass == kConstEval)
    return false;
  if (pass.starts_with("iree-") && !isAdaptor(pass) && !isPicked)
    return false;
  return isInStreamPhase || !program.contains("tensor<") ||
         program.contains("!stream.resource");
}

/// The ties at `dump`, if its pass alone tells them.
static std::optional<Ties> getTiesOfPass(const Dump &dump) {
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
  StringRef name = dump.pass;
  if (name == kCopyOnWrite)
    return dump.isBefore ? Ties::Value : Ties::Reference;
  if (!name.consume_front("iree-stream-") || name.starts_with("verify-") ||
      name == "annotate-affinities" || name == "layout-slices")
    return std::nullopt;
  return llvm::is_contained(kEarlyPasses, name) ? Ties::Value : Ties::Reference;
}

std::optional<Ties> StageTracker::get(StringRef function) const {
  if (function.empty())
    return ofAny;
  auto own = ofFunction.find(function);
  return own == ofFunction.end() ? ofModule : own->second;
}

void StageTracker::note(StringRef function, std::optional<Ties> ties) {
  if (ties)
    ofAny = ties;
  if (function.empty()) {
    // A pass on the module starts only when all functions have caught up.
    ofModule = ofAny;
    ofFunction.clear();
  } else if (ties) {
    ofFunction[function] = *ties;
  }
}

Ties StageTracker::advance(const Dump &dump, std::optional<Ties> following) {
  std::optional<Ties> last = get(dump.function), own = getTiesOfPass(dump);
  bool isEarly = last != Ties::Reference && following != Ties::Reference &&
                 (last || following);
  // The dump after that pass may be left out, where its text is the same.
  note(dump.function, dump.pass == kCopyOnWrite ? Ties::Reference : own);
  return own.value_or(isEarly ? Ties::Value : Ties::Reference);
}

void assignTies(ArrayRef<DumpRef> dumps, bool isContinuous) {
  std::vector<std::optional<Ties>> following(dumps.size());
  StageTracker backward, forward;
  for (size_t at : llvm::reverse(llvm::seq(dumps.size()))) {
    following[at] = backward.get(dumps[at]->function);
    backward.note(dumps[at]->function, getTiesOfPass(*dumps[at]));
  }
  for (auto [dump, next] : llvm::zip_equal(dumps, following)) {
    // If copy-on-write does not show, it has changed nothing so far.
    if (isContinuous && next == Ties::Reference)
      next.reset();
    dump->ties = forward.advance(*dump, next);
  }
}

} // namespace weir
