#include "Dialect/HAL/HALOps.h"
#include "Targets/Checks.h"

namespace weir::fuzz {

static Result checkMeaning(ModuleOp before, ModuleOp after) {
  Result failure = simulate(before, after, /*seeds=*/4);
  return failure ? failure : prove(before, after, {.timeoutSeconds = 0.5});
}

/// For these transforms, the pass says more of the cause than the ops do.
static Result blame(StringRef pass, Result failure) {
  if (failure && llvm::is_contained({"crash", "error"}, failure->kind))
    failure->cause = (pass + ": " + failure->cause).str();
  else if (failure)
    failure->rewordCause([&](const std::string &) { return pass.str(); });
  if (failure)
    failure->message = (pass + ": " + failure->message).str();
  return failure;
}

static constexpr const char *kMotionScript =
    R"(module attributes {{transform.with_named_sequence} {{
  transform.named_sequence @__transform_main(%root: !transform.any_op {{transform.readonly}) {{
    %op = transform.structured.match attributes {{{0}} in %root : (!transform.any_op) -> !transform.any_op
    %point = transform.structured.match attributes {{weir.point} in %root : (!transform.any_op) -> !transform.any_op
    {1}
    transform.yield
  }
}
)";

Result checkMotion(const Trial &trial, ModuleOp program) {
  auto findMarked = [&](StringRef marker) {
    SmallVector<Operation *> marked;
    program.walk([&](Operation *op) {
      if (op->hasAttr(marker))
        marked.push_back(op);
    });
    return marked.size() == 1 ? marked.front() : nullptr;
  };
  Operation *definition = findMarked("weir.move_value");
  bool movesValue = definition && definition->getNumResults();
  if (!findMarked("weir.point") ||
      (!movesValue && !findMarked("weir.move_operands")))
    return std::nullopt;
  std::string script =
      movesValue ? formatv(kMotionScript, "weir.move_value",
                           "%value = transform.get_result %op[0] : "
                           "(!transform.any_op) -> !transform.any_value\n"
                           "transform.test.move_value_defns %value before "
                           "%point : (!transform.any_value), !transform.any_op")
                       .str()
                 : formatv(kMotionScript, "weir.move_operands",
                           "transform.test.move_operand_deps %op before %point "
                           ": !transform.any_op, !transform.any_op")
                       .str();
  Result failure = trial.compile(
      program, "transform-interpreter",
      [&](ModuleOp after) { return checkMeaning(program, after); }, script);
  // MLIR's ops consume their handles, and so refuse a point within the op.
  if (failure && StringRef(failure->message).contains("handle invalidated"))
    return std::nullopt;
  return blame(movesValue ? "move_value_defns" : "move_operand_deps", failure);
}

Result checkLoops(const Trial &trial, ModuleOp program) {
  struct Variant {
    StringLiteral name, passes;
    /// Whether an error is a right answer to some programs.
    bool mayRefuse = false;
    bool isInMlirOpt = true, isInWeir = true;
  };
  static constexpr std::array<Variant, 8> kVariants = {{
      {"count", "any(test-scf-for-utils)"},
      // mlir-opt's takes only floats.
      {"yields", "any(test-scf-for-utils{test-replace-with-new-yields})", false,
       false},
      {"outline", "test-scf-if-utils"},
      {"pipeline", "any(test-scf-pipelining{annotate})"},
      {"predicate", "any(test-scf-pipelining{no-epilogue-peeling})"},
      {"misannotated", "any(test-scf-pipelining)", true, false},
      {"split", "any(test-split-for-op-at-point)", true, false},
      {"canonicalize", "canonicalize", false, true, false},
  }};
  auto chosen = program->getAttrOfType<StringAttr>("weir.variant");
  bool isOurs = trial.compiler.isOurs();
  for (const Variant &variant : kVariants) {
    if ((chosen && chosen != variant.name) ||
        !(isOurs ? variant.isInWeir : variant.isInMlirOpt))
      continue;
    // MLIR's test passes each take one kind of op.
    std::string passes = variant.passes.str();
    if (!isOurs && variant.passes.starts_with("any"))
      passes.replace(0, 3, "func.func");
    Result failure = trial.compile(program, passes, [&](ModuleOp after) {
      Result wrongCount = checkTripCounts(after, /*isCountDue=*/isOurs);
      return wrongCount ? wrongCount : checkMeaning(program, after);
    });
    bool isRefusal =
        failure && failure->kind == "error" && failure->output.empty();
    bool isMarked = variant.name == "pipeline" || variant.name == "predicate";
    // Edits spoil the markers of a schedule, which is then rightly refused.
    if (failure && !(isRefusal && (variant.mayRefuse || isMarked)))
      return blame(variant.name, failure);
  }
  return std::nullopt;
}

Result checkMemoize(const Trial &trial, ModuleOp program) {
  return blame("memoize",
               trial.compile(program, "iree-hal-outline-memoize-regions",
                             [&](ModuleOp after) -> Result {
                               if (after
                                       .walk([](hal::DeviceMemoizeOp) {
                                         return WalkResult::interrupt();
                                       })
                                       .wasInterrupted())
                                 return Failure{"error", "left",
                                                "a region is not outlined"};
                               return checkMeaning(program, after);
                             }));
}

} // namespace weir::fuzz
