// A cause must stay the same while a program is reduced, so it names roles and
// not particular ops.

#include "Compiler/Failure.h"
#include "Dialect/Stream/AsyncOps.h"
#include "Dialect/Stream/CmdOps.h"
#include "Dialect/Util/UtilOps.h"

#include "llvm/Support/Path.h"

#include <cstring>
#include <map>

namespace weir::fuzz {

using sim::Cause;

static StringRef classifyRace(Cause cause, ArrayRef<Operation *> ops) {
  if (cause == Cause::UnfinishedStorage)
    return "what leaves the function is not ready";
  if (llvm::any_of(ops, llvm::IsaPred<stream::AsyncStoreOp>))
    return "a host store races with the device";
  auto writesInPlace = [](Operation *op) {
    return isa<StreamableOpInterface>(op) &&
           llvm::any_of(op->getResults(), getTiedOperand);
  };
  return llvm::any_of(ops, writesInPlace) && cause != Cause::OutsideStillWriting
             ? "an in-place write races with another access"
             : "a resource is used before it is ready";
}

/// For each global, whether each of its accesses is a store.
static std::map<StringRef, SmallVector<bool>>
listGlobalAccesses(ModuleOp module) {
  std::map<StringRef, SmallVector<bool>> accesses;
  module.walk([&](Operation *op) {
    if (auto name = op->getAttrOfType<FlatSymbolRefAttr>("global");
        name && !isOpTriviallyDead(op))
      accesses[name.getValue()].push_back(isa<util::GlobalStoreOp>(op));
  });
  return accesses;
}

static StringRef classifyValue(ArrayRef<Operation *> ops, ModuleOp before,
                               ModuleOp after) {
  if (!before)
    return "other numbers are computed";
  auto later = listGlobalAccesses(after);
  for (const auto &[name, accesses] : listGlobalAccesses(before))
    if (accesses != later[name] &&
        std::ranges::is_permutation(accesses, later[name]))
      return "accesses to a global change places";
  return !ops.empty() && isa<stream::AsyncCloneOp>(ops.front())
             ? "a clone copies other bytes"
             : "work reads other bytes";
}

static StringRef classifyEffect(Cause cause, ArrayRef<Operation *> ops) {
  if (cause == Cause::UnorderedCollectives ||
      cause == Cause::OtherCollectives ||
      (cause == Cause::WorkBeforeAssert &&
       llvm::any_of(
           ops,
           llvm::IsaPred<stream::AsyncCollectiveOp, stream::CmdCollectiveOp>)))
    return "collectives are out of order";
  return cause == Cause::ReplacedEffect ? "host effects change places"
                                        : "a host effect differs";
}

/// The programs may be null.
static StringRef classifyCause(const sim::Fault &fault, ModuleOp before,
                               ModuleOp after) {
  switch (fault.cause) {
  case Cause::OutOfRange:
    return "a range leaves its resource";
  case Cause::WrongSize:
  case Cause::WrongEnd:
    return "a stated size or end is wrong";
  case Cause::NotYetAllocated:
    return "storage is used before it is allocated";
  case Cause::UsedAfterFree:
  case Cause::FreedStorageLeaves:
    return "storage is freed too early";
  case Cause::FreedTwice:
    return "storage is freed twice";
  case Cause::LentStorageFreed:
    return "storage that is only lent is freed";
  case Cause::ConstantWritten:
    return "a constant is written";
  case Cause::UnwrittenBytes:
    return "unwritten bytes are shown";
  case Cause::FalseAssumption:
    return "an assumption is false";
  default:
    return fault.kind == "race"        ? classifyRace(fault.cause, fault.ops)
           : fault.kind == "value"     ? classifyValue(fault.ops, before, after)
           : fault.kind == "cycle"     ? "ops wait for each other"
           : fault.kind == "placement" ? "work runs on another device"
                                       : classifyEffect(fault.cause, fault.ops);
  }
}

Failure classifyFault(const sim::Fault &fault, ModuleOp before,
                      ModuleOp after) {
  Failure failure{fault.kind, classifyCause(fault, before, after).str(),
                  fault.message};
  // Users' files of known findings have the IDs that these faults first had.
  if (llvm::is_contained({"bounds", "lifetime", "undefined"}, fault.kind) ||
      fault.cause == Cause::OverlapWithinOp)
    failure.formerly.emplace_back("value",
                                  classifyValue(fault.ops, before, after));
  if (fault.kind == "lifetime")
    failure.formerly.emplace_back("race", classifyRace(fault.cause, fault.ops));
  if (fault.cause == Cause::UnwrittenBytes &&
      !llvm::any_of(fault.ops, llvm::IsaPred<util::ReturnOp>))
    failure.formerly.emplace_back("effect",
                                  classifyEffect(fault.cause, fault.ops));
  return failure;
}

Failure classifyFault(const Fault &fault, ArrayRef<Operation *> ops,
                      ModuleOp before, ModuleOp after) {
  // A fault that is plain from the text has only its kind.
  std::optional<Cause> cause =
      fault.kind == "cycle" ? Cause::Deadlock : fault.cause;
  if (cause || fault.kind == "effect")
    return classifyFault(
        {cause.value_or(Cause::LostEffect), fault.message, ops}, before, after);
  return {fault.kind,
          fault.kind == "dominance"
              ? "a value is used where it is not defined"
              : "work is left outside the execute regions",
          fault.message};
}

Failure classifyFault(const StepFault &fault) {
  Failure failure = classifyFault(
      {fault.kind, fault.message, {}, {}, fault.cause}, {}, nullptr, nullptr);
  // Before the Stream phase, a result leaves by an op that counts as an effect.
  if (fault.cause == Cause::OtherEffectArguments ||
      fault.cause == Cause::OtherEffectBytes)
    failure = {"value", classifyValue({}, nullptr, nullptr).str(),
               fault.message};
  if (fault.cause == Cause::OverlapWithinOp)
    failure.cause = "a copy overlaps itself";
  if (fault.cause == Cause::UnorderedAccesses)
    failure.cause = "nothing orders two accesses";
  if (fault.cause == Cause::NewSharing)
    failure.cause = "a global shares its storage";
  failure.formerly.clear();
  return failure;
}

template <typename FailureT>
static auto listTexts(FailureT &failure) {
  auto &evidence = failure.evidence;
  return std::array{&failure.kind,      &failure.cause,     &failure.message,
                    &failure.output,    &evidence.pass,     &evidence.program,
                    &evidence.symptom,  &evidence.expected, &evidence.actual,
                    &evidence.before,   &evidence.diff,     &evidence.graph,
                    &evidence.pipeline, &failure.errors};
}

std::string serialise(const Failure &failure) {
  std::string text(1, failure.evidence.blamesChecker ? 'C' : 'T');
  for (const std::string *part : listTexts(failure))
    text += std::to_string(part->size()) + ":" + *part;
  return text;
}

Result deserialise(StringRef text) {
  Failure failure;
  failure.evidence.blamesChecker = text.starts_with("C");
  text = text.substr(1);
  for (std::string *part : listTexts(failure)) {
    size_t size = 0;
    if (text.consumeInteger(10, size) || !text.consume_front(":"))
      return std::nullopt;
    *part = text.take_front(size);
    text = text.substr(size);
  }
  return failure;
}

static bool namesTemporaryFile(StringRef word) {
  SmallString<64> folder;
  llvm::sys::path::system_temp_directory(/*erasedOnReboot=*/true, folder);
  return word.contains("/tmp/") || word.contains("/dev/shm/") ||
         word.contains("/tmp.") ||
         (word.consume_front("tmp.") && !word.empty()) ||
         (folder.size() > 1 &&
          word.contains(StringRef(folder).rtrim('/').str() + "/"));
}

/// `text` without the numbers, quoted names and temporary files that vary with
/// the input or the launch.
static std::string generalise(StringRef text) {
  std::string unquoted;
  bool isQuoted = false;
  for (char next : text) {
    isQuoted ^= next == '\'';
    if (!isQuoted && next != '\'')
      unquoted += next;
  }
  SmallVector<StringRef> words;
  for (StringRef word : llvm::split(unquoted, ' '))
    words.push_back(namesTemporaryFile(word) ? "FILE" : word);
  std::string general = llvm::join(words, " ");
  llvm::erase_if(general, llvm::isDigit);
  return general;
}

Failure classifyError(StringRef stage, StringRef message) {
  StringRef gist = message.take_until([](char c) {
    return c == '\n' || c == '%' || c == '@' || c == '#' || c == ';';
  });
  return {"error", (stage + ": " + StringRef(generalise(gist)).trim()).str(),
          (stage + ": " + message).str()};
}

Failure classifyToolError(StringRef errors) {
  return classifyError(
      "the pass failed",
      (errors.contains("error: ") ? errors.split("error: ").second : errors)
          .split('\n')
          .first);
}

std::string getTail(StringRef log) { return log.take_back(1 << 16).str(); }

Failure classifyCrash(StringRef log, StringRef otherwise) {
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
  std::string cause = otherwise.str();
  if (StringRef thrown = findLine("after throwing an instance of ");
      !thrown.empty())
    cause += ", uncaught " + thrown.trim("'\r").str();
  return {"crash", cause, "it was ended by " + cause};
}

static std::string describeSignal(int number) {
  return formatv("signal {0} ({1})", number, strsignal(number));
}

Result classifyEnding(const Ending &ending) {
  switch (ending.kind) {
  case Ending::TimedOut:
    return Failure{"timeout", "no end", "it was cut off, since it did not end"};
  case Ending::Flooded:
    return Failure{"error", "flood",
                   "it was cut off, since it flooded its output"};
  case Ending::Crashed: {
    std::string signal = describeSignal(ending.code);
    Failure failure = classifyCrash(ending.errors, signal);
    if (!StringRef(failure.message).contains(signal))
      failure.message += formatv(" ({0})", strsignal(ending.code));
    return failure;
  }
  case Ending::Exited:
    break;
  }
  if (int signal = getReportedSignal(ending.code); signal > 0)
    return classifyCrash(ending.errors, ending.code == 255
                                            ? "exit status 255"
                                            : describeSignal(signal));
  // A sanitizer exits with a code.
  if (ending.code == 128 ||
      (ending.code && StringRef(ending.errors).contains("SUMMARY: ")))
    return classifyCrash(ending.errors,
                         "exit status " + std::to_string(ending.code));
  return std::nullopt;
}

} // namespace weir::fuzz
