// What is fuzzed. Each target takes a program as text, and has an oracle.

#ifndef WEIR_FUZZ_TARGETS_H
#define WEIR_FUZZ_TARGETS_H

#include "Generate/Generator.h"
#include "Source/Outcome.h"

namespace weir::fuzz {

/// Gets each module that a target makes, to guide the fuzzer by its shape.
using Observer = function_ref<void(ModuleOp)>;

/// How the compiler took a program, since no failure need not mean a pass.
struct Reception {
  /// Whether its passes ran on something other than an empty module.
  bool isTested = false;
  std::optional<Refusal> refusal;
};

struct Trial {
  const Compiler &compiler;
  Observer observe;
  Reception &reception;
  /// See Subject.
  bool isInHaste = false;

  /// Runs `passes` on `program`, and has `judge` look at a valid result.
  Result compile(ModuleOp program, StringRef passes,
                 function_ref<Result(ModuleOp)> judge,
                 StringRef script = "") const;
};

struct Target {
  StringLiteral name, description;
  /// The programs that suit it.
  Profile profile;
  /// Those for another compiler, if one can take our place.
  std::optional<Profile> toolProfile;
  Result (*check)(const Trial &trial, ModuleOp program);
  /// Set in place of `check`, if its programs are source.
  SourceCheck checkSources = nullptr;
  /// How many of those it takes at once.
  unsigned batchSize = 1;

  /// Whether its inputs are mutated as text, and so are mostly not valid.
  bool mutatesText() const { return name == "parse"; }
};

ArrayRef<Target> getTargets();
llvm::Expected<const Target *> findTarget(StringRef name);

/// A target, with the compiler that it tests.
struct Subject {
  const Target *target;
  Compiler compiler;
  /// Whether another program is worth more than a slow verdict on this one.
  bool isInHaste = false;

  Profile getProfile() const {
    return compiler.isOurs() ? target->profile : *target->toolProfile;
  }
  bool takesSource() const { return target->checkSources; }
  /// A text that is not a valid program is no failure. Not for source.
  Result run(MLIRContext &context, StringRef text, Observer observe = {},
             Reception *reception = nullptr) const;
  /// The same in a child process, so that a crash or a hang is a failure too.
  /// A refusal is an error, unless it is of the program and `mayRefuse`.
  llvm::Expected<Result> runApart(MLIRContext &context, StringRef text,
                                  bool mayRefuse = false) const;

  /// With a `campaign`, the tool is given by its name if PATH finds it, and
  /// else by a path from that folder, so that the record names no place of a
  /// machine.
  llvm::json::Object toJSON(StringRef campaign = "") const;
  static llvm::Expected<Subject> fromJSON(const llvm::json::Object &object,
                                          StringRef campaign = "");
  static llvm::Expected<Subject> create(StringRef target, Compiler compiler);
};

/// What `compiler` makes of `module` with both scheduling passes.
Compilation schedule(ModuleOp module, const Compiler &compiler = {});

} // namespace weir::fuzz

#endif // WEIR_FUZZ_TARGETS_H
