// A cause must stay the same while a program is reduced, so it names roles and
// not particular ops.

#include "Targets/Failure.h"
#include "Dialect/Stream/AsyncOps.h"
#include "Dialect/Util/UtilOps.h"

#include <cstring>
#include <map>

namespace weir::fuzz {

static StringRef classifyRace(StringRef message, ArrayRef<Operation *> ops) {
  if (message.contains("may still be"))
    return "what leaves the function is not ready";
  if (llvm::any_of(ops, llvm::IsaPred<stream::AsyncStoreOp>))
    return "a host store races with the device";
  auto writesInPlace = [](Operation *op) {
    return isa<StreamableOpInterface>(op) &&
           llvm::any_of(op->getResults(), getTiedOperand);
  };
  return llvm::any_of(ops, writesInPlace) && !message.contains("the outside")
             ? "an in-place write races with another access"
             : "a resource is used before it is ready";
}

/// For each global, whether each of its accesses is a store.
static std::map<StringRef, std::vector<bool>>
listGlobalAccesses(ModuleOp module) {
  std::map<StringRef, std::vector<bool>> accesses;
  module.walk([&](Operation *op) {
    if (auto name = op->getAttrOfType<FlatSymbolRefAttr>("global");
        name && !isOpTriviallyDead(op))
      accesses[name.getValue()].push_back(isa<util::GlobalStoreOp>(op));
  });
  return accesses;
}

static StringRef classifyValue(ArrayRef<Operation *> ops, ModuleOp before,
                               ModuleOp after) {
  auto later = listGlobalAccesses(after);
  for (const auto &[name, accesses] : listGlobalAccesses(before))
    if (accesses != later[name] &&
        std::ranges::is_permutation(accesses, later[name]))
      return "accesses to a global change places";
  return !ops.empty() && isa<stream::AsyncCloneOp>(ops.front())
             ? "a clone copies other bytes"
             : "work reads other bytes";
}

Failure classifyFault(StringRef kind, StringRef message,
                      ArrayRef<Operation *> ops, ModuleOp before,
                      ModuleOp after) {
  StringRef cause =
      kind == "race"          ? classifyRace(message, ops)
      : kind == "value"       ? classifyValue(ops, before, after)
      : kind == "cycle"       ? "ops wait for each other"
      : kind == "dominance"   ? "a value is used where it is not defined"
      : kind == "unscheduled" ? "work is left outside the execute regions"
      : kind == "placement"   ? "work runs on another device"
      : message.contains("collective")  ? "collectives are out of order"
      : message.contains("in place of") ? "host effects change places"
                                        : "a host effect differs";
  return {kind.str(), cause.str(), message.str()};
}

/// `text` without the numbers and the quoted names that vary with the input.
static std::string generalise(StringRef text) {
  std::string general;
  bool isQuoted = false;
  for (char next : text) {
    isQuoted ^= next == '\'';
    if (!isQuoted && !llvm::isDigit(next) && next != '\'')
      general += next;
  }
  return general;
}

Failure classifyError(StringRef stage, StringRef message) {
  StringRef gist = message.take_until([](char c) {
    return c == '\n' || c == '%' || c == '@' || c == '#' || c == ';';
  });
  return {"error", (stage + ": " + StringRef(generalise(gist)).trim()).str(),
          (stage + ": " + message).str()};
}

Failure classifyCrash(StringRef log) {
  auto findLine = [&](StringRef marker) {
    return log.split(marker).second.split('\n').first;
  };
  if (log.contains("ERROR: libFuzzer: timeout"))
    return {"timeout", "no end", "one program took too long"};
  for (StringRef marker :
       {"Assertion `", "LLVM ERROR: ", "runtime error: ", "SUMMARY: "})
    if (StringRef line = findLine(marker); !line.empty())
      return {"crash", generalise(line.split(" (").first.split("0x").first),
              (marker + line).str()};
  return {"crash", "signal", "it was ended by a signal"};
}

Result classifyEnding(const Ending &ending) {
  switch (ending.kind) {
  case Ending::TimedOut:
    return Failure{"timeout", "no end", "it was cut off, since it did not end"};
  case Ending::Flooded:
    return Failure{"error", "flood",
                   "it was cut off, since it flooded its output"};
  case Ending::Crashed: {
    Failure failure = classifyCrash(ending.errors);
    failure.message += formatv(" ({0})", strsignal(ending.code));
    return failure;
  }
  case Ending::Exited:
    break;
  }
  // A sanitizer exits with a code, and a shell or a launcher makes one of a
  // signal.
  if (ending.code >= 128 ||
      (ending.code && StringRef(ending.errors).contains("SUMMARY: ")))
    return classifyCrash(ending.errors);
  return std::nullopt;
}

} // namespace weir::fuzz
