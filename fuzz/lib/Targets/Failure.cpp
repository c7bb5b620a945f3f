// A cause must stay the same while a program is reduced, so it names roles and
// not particular ops.

#include "Targets/Failure.h"

#include <cstring>

namespace weir::fuzz {

static StringRef classifyRace(StringRef message, ArrayRef<std::string> ops) {
  if (message.contains("may still be"))
    return "a result is not ready";
  if (message.contains("the outside"))
    return "an outside fence is not awaited";
  if (llvm::any_of(ops, [](StringRef op) {
        return op.ends_with("async.store") || op.ends_with("async.load");
      }))
    return "the host accesses what the device uses";
  return message.contains("' reads bytes")
             ? "a read does not wait for a write"
             : "a write does not wait for an access";
}

static StringRef classifyValue(ArrayRef<std::string> ops) {
  StringRef first = ops.empty() ? "" : StringRef(ops.front());
  return first == "stream.async.clone"  ? "a clone copies other bytes"
         : first.starts_with("stream.") ? "device work reads other bytes"
                                        : "a value differs";
}

Failure classifyFault(StringRef kind, StringRef message,
                      ArrayRef<std::string> ops) {
  StringRef cause =
      kind == "race"                    ? classifyRace(message, ops)
      : kind == "value"                 ? classifyValue(ops)
      : kind != "effect"                ? kind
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
  StringRef gist = message.take_until(
      [](char c) { return c == '\n' || c == '%' || c == '@' || c == ';'; });
  return {"error", (stage + ": " + generalise(gist)).str(),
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
