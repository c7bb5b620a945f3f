// Reads what `--mlir-print-ir-before` and `--mlir-print-ir-after` print, line
// by line, so that a log can be read while a compiler writes it.

#ifndef WEIR_PIPELINE_DUMPLOG_H
#define WEIR_PIPELINE_DUMPLOG_H

#include "Support/Input.h"
#include "weir/Verify.h"

#include <map>

namespace weir {

struct Dump {
  enum Subject : uint8_t { Module, Function, Kernel };

  bool isBefore = false, hasFailed = false;
  /// The pass as the banner names it, and as a pipeline does.
  std::string banner, pass;
  Subject subject = Module;
  /// The function that the pass ran on: `@main`, or for an initializer what
  /// `nameInitializer` gives. At module scope that is `initializer#0` and so
  /// on. Empty for a pass on the module.
  std::string function;
  std::string text;
  /// The line of the banner.
  unsigned line = 0;
  /// False if it ends in the middle of its op.
  bool isWhole = false;
  Ties ties = Ties::Reference;

  /// Set by whoever parses it first. `error` says why there is no `ir`.
  OwningOpRef<ModuleOp> ir;
  std::optional<std::string> error;
};

using DumpRef = std::shared_ptr<Dump>;

/// An initializer has no name, so it is known by the globals that it assigns.
std::string nameInitializer(SmallVector<StringRef> assigned);

class DumpReader {
public:
  /// `onOtherLine` gets the text between dumps, such as warnings.
  DumpReader(std::function<void(DumpRef)> onDump,
             std::function<void(StringRef)> onOtherLine)
      : onDump(std::move(onDump)), onOtherLine(std::move(onOtherLine)) {}

  /// Else a large constant becomes a resource that is named by a hash of its
  /// bytes.
  void keepWeights() { keepsWeights = true; }

  /// `line` is without its newline.
  void addLine(StringRef line);
  /// `rest` is what follows the last newline. Fails if that begins a banner.
  LogicalResult finish(StringRef rest);

private:
  /// The parts of a dump: aliases, its op, more aliases, and blobs.
  enum class Part : uint8_t { Head, Body, Tail, Blobs };

  void begin(StringRef banner);
  bool takes(StringRef line);
  void end();

  std::function<void(DumpRef)> onDump;
  std::function<void(StringRef)> onOtherLine;
  DumpRef dump;
  Part part = Part::Head;
  bool keepsWeights = false;
  unsigned lineCount = 0;
  /// What stood before the last banner. CI logs begin each line like that.
  std::string prefix;
  /// By pass and side: how many initializers it has shown at module scope.
  std::map<std::pair<std::string, bool>, size_t> initializerRuns;
};

/// Reads a file, or standard input for "-". If that fails or it is no text,
/// prints why to standard error and returns null.
Buffer readLog(StringRef path);

/// Gives the dumps of a whole log to `onDump`. Fails if it ends in a banner.
LogicalResult readDumps(StringRef log, std::function<void(DumpRef)> onDump);

/// A piece of a file.
struct Excerpt {
  StringRef text;
  unsigned firstLine = 1;
};

/// The pieces between `// -----` lines.
std::vector<Excerpt> splitAtMarkers(StringRef text);

} // namespace weir

#endif // WEIR_PIPELINE_DUMPLOG_H
