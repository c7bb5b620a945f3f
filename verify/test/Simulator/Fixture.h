// Builds small programs from shorthand, and runs them under several seeds.

#ifndef WEIR_TEST_SIMULATOR_FIXTURE_H
#define WEIR_TEST_SIMULATOR_FIXTURE_H

#include "Simulator/Simulator.h"
#include "Support/Input.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <regex>
#include <set>

namespace weir::sim {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using Causes = std::set<Cause>;
using Kinds = std::set<std::string>;

/// Spells out the shorthand of these tests. Resources have 8 bytes.
inline std::string expand(std::string text) {
  static const std::pair<std::regex, const char *> kRules[] = {
      {std::regex(R"(kernel (@\w+)\((%[\w#]+)\))"),
       "stream.async.dispatch @ex::$1($2[%c0 to %c8 for %c8]) : (R8) -> R8"},
      {std::regex(R"(fill (%\w+) (%\w+) (%\w+))"),
       "stream.async.fill %one, $1[$2 to $3 for %c4] : i8 -> $1 as R8"},
      {std::regex(R"(\bawait (%\w+) (%\w+))"),
       "stream.timepoint.await $1 => $2 : R8"},
      {std::regex(R"(\bexecute\b)"), "stream.async.execute"},
      {std::regex(R"(\bsubmit\b)"), "stream.cmd.execute"},
      {std::regex(R"( yield (%[\w#]+))"), " stream.yield $1 : R8"},
      {std::regex(R"(\bR8\b)"), "R{%c8}"},
      {std::regex(R"(\bR\b)"), "!stream.resource<external>"},
      {std::regex(R"(\bT\b)"), "!stream.timepoint"},
      {std::regex(R"(\bF\b)"), "!hal.fence"},
      {std::regex(R"(on\((@[^)]+)\))"), "on(#hal.device.affinity<$1>)"}};
  for (const auto &[pattern, replacement] : kRules)
    text = std::regex_replace(text, pattern, replacement);
  return text;
}

class SimulatorTest : public testing::Test {
protected:
  /// `body` may use %a, %b, %f, %g, %ch, %p and a few constants. It returns %r.
  FunctionOpInterface parse(const std::string &body) {
    return parseWhole(expand(R"(
      util.global private mutable @state : R
      util.global private mutable @count : index
      util.func private @see(R)
      util.func private @fenced(R, F)
      util.func private @tick()
      util.func private @start(R, F, F)
      util.func @main(%a: R, %b: R, %f: F, %g: F, %ch: !stream.channel,
                      %p: i1) -> R {
        %c0 = arith.constant 0 : index
        %c1 = arith.constant 1 : index
        %c2 = arith.constant 2 : index
        %c4 = arith.constant 4 : index
        %c8 = arith.constant 8 : index
        %one = arith.constant 1 : i8
      )" + body + "\n util.return %r : R }"));
  }

  FunctionOpInterface parseWhole(const std::string &text) {
    modules.push_back(parseModule(*context, text, "test"));
    if (!modules.back())
      llvm::reportFatalUsageError("the test does not parse");
    return modules.back()->lookupSymbol<FunctionOpInterface>("main");
  }

  /// The causes of the faults under any of a few seeds.
  Causes explain(const std::string &before, const std::string &after) {
    FunctionOpInterface left = parse(before), right = parse(after);
    Causes causes;
    for (inputs.seed = 0; inputs.seed < 6; ++inputs.seed) {
      Comparison comparison = compare(left, right, inputs);
      EXPECT_EQ(comparison.inconclusive, "");
      for (const Fault &fault : comparison.faults)
        causes.insert(fault.cause);
    }
    return causes;
  }

  Kinds differ(const std::string &before, const std::string &after) {
    Kinds kinds;
    for (Cause cause : explain(before, after))
      kinds.insert(getKind(cause).str());
    return kinds;
  }

  std::string printResult(const std::string &body) {
    Outcome outcome = run(parse(body), inputs);
    EXPECT_THAT(outcome.faults, IsEmpty());
    return outcome.results.empty() ? outcome.inconclusive : outcome.results[0];
  }

  /// The kinds of fault, which must not depend on the interleaving.
  Kinds faults(const std::string &body) {
    FunctionOpInterface function = parse(body);
    std::set<Kinds> seen;
    for (inputs.seed = 0; inputs.seed < 6; ++inputs.seed) {
      Outcome outcome = run(function, inputs);
      EXPECT_EQ(outcome.inconclusive, "");
      Kinds kinds;
      for (const Fault &fault : outcome.faults)
        kinds.insert(fault.kind);
      seen.insert(kinds);
    }
    EXPECT_EQ(seen.size(), 1u);
    return *seen.begin();
  }

  Outcome evaluate(const std::string &type, const std::string &body) {
    return run(parseWhole("func.func @main() -> " + type + " {" + body +
                          "\n return %r : " + type + "}"),
               inputs);
  }

  std::unique_ptr<MLIRContext> context = createContext();
  std::vector<OwningOpRef<ModuleOp>> modules;
  Inputs inputs;
};

inline const std::string kKernel = "%r = kernel @k(%a)\n";
inline const std::string kSubmitted = R"(
  %e, %t = execute with(%a as %x: R8) -> R8 {
    %y = kernel @k(%x)
    yield %y
  } => T
)";
inline const std::string kScheduled = kSubmitted + "%r = await %t %e\n";
inline const std::string kReturnA = "%r = util.optimization_barrier %a : R\n";
inline const std::string kReturnB = "%r = util.optimization_barrier %b : R\n";
inline const std::string kUnawaited = "%r = util.optimization_barrier %e : R\n";

} // namespace weir::sim

#endif // WEIR_TEST_SIMULATOR_FIXTURE_H
