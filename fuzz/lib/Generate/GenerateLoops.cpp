// Scalar loops for the scf utilities. `weir.variant` says which pass a program
// is marked for.

#include "Generate/Templates.h"

#include <numeric>

namespace weir::fuzz {

namespace {
class LoopWriter {
public:
  LoopWriter(Choices &records, bool isForMlir)
      : records(records), frame(records.take(kRecordSize)),
        isForMlir(isForMlir) {
    variant = frame.pick(std::to_array<StringRef>(
        {"pipeline", "predicate", "count", "outline", "yields",
         isForMlir ? "canonicalize" : "split",
         isForMlir ? "canonicalize" : "misannotated", "pipeline"}));
    width = frame.pick(std::array{8U, 8U, 4U, 16U, 32U, 64U, 64U});
    type =
        width == 64 && frame.oneIn(2) ? "index" : "i" + std::to_string(width);
    isUnsigned = frame.oneIn(4);
  }

  std::string write() {
    StringRef dialect = !isForMlir && frame.oneIn(4) ? "util" : "func";
    out << formatv(
        "module attributes {{weir.variant = \"{0}\"} {{\n"
        "{1}.func @main(%lower: {2}, %upper: {2}, %step: {2}, %point: {2}, %x: "
        "i32, %p: i1, %left: memref<i32>, %right: memref<i32>) -> i32 {{\n",
        variant, dialect, type);
    std::string result = "%x";
    for (unsigned count = 1 + frame.oneIn(4); count; --count)
      result = writeLoop(result);
    if (variant == "canonicalize" && frame.oneIn(2))
      result = writeWhile(result);
    out << formatv("{0}.return {1} : i32\n}\n}\n", dialect, result);
    return text;
  }

private:
  struct Step {
    std::string head, tail;
    unsigned stage;
  };

  std::string makeName() { return "%v" + std::to_string(nameCount++); }
  bool isPipelined() const {
    return llvm::is_contained({"pipeline", "predicate", "misannotated"},
                              variant);
  }

  APInt pickBound(Choices &choices) const {
    APInt base = choices.pick(
        std::array{APInt::getZero(width), APInt::getSignedMinValue(width),
                   APInt::getSignedMaxValue(width), APInt::getZero(width)});
    return base + choices.below(12) - 4;
  }

  std::string writeConstant(const APInt &value) {
    std::string name = makeName();
    out << formatv("{0} = arith.constant {1} : {2}\n", name,
                   value.getSExtValue(), type);
    return name;
  }

  /// The ops of a body, each of which uses only earlier stages. The last two
  /// give what is carried.
  SmallVector<Step> pickSteps(const std::string &index,
                              ArrayRef<std::string> carried,
                              SmallVectorImpl<std::string> &yielded,
                              unsigned count) {
    SmallVector<std::string> values = {"%x", makeName()};
    SmallVector<Step> steps = {{formatv("{0} = arith.{1} {2}", values.back(),
                                        type == "index" ? "index_cast"
                                        : width > 32    ? "trunci"
                                        : width < 32    ? "extsi"
                                                        : "bitcast",
                                        index),
                                formatv(": {0} to i32", type), 0}};
    unsigned stage = 0;
    for (; count; --count) {
      Choices choices = records.take(kRecordSize);
      stage += choices.pick(std::array{1, 0, 0, 2});
      // mlir-opt refuses a schedule that reads a carried value too early.
      std::string a = !isForMlir && choices.oneIn(6) ? choices.pick(carried)
                                                     : choices.pick(values),
                  b = values.back(), name = makeName();
      StringRef memory = choices.oneIn(2) ? "%left" : "%right";
      unsigned kind = choices.below(isForMlir && isPipelined() ? 4 : 8);
      if (kind == 7) {
        steps.push_back({formatv("memref.store {0}, {1}[]", a, memory),
                         ": memref<i32>", stage});
        continue;
      }
      steps.push_back(
          kind == 6   ? Step{formatv("{0} = memref.load {1}[]", name, memory),
                             ": memref<i32>"}
          : kind == 5 ? Step{formatv("{0} = arith.{3} {1}, {2}", name, a, b,
                                     choices.oneIn(2) ? "remui" : "divui"),
                             ": i32"}
          : kind >= 3
              ? Step{formatv("{0} = scf.if %p -> i32 {{\n{0}_sum = arith.addi "
                             "{1}, {2} : i32\nscf.yield {0}_sum : i32\n} else "
                             "{{\nscf.yield {1} : i32\n}",
                             name, a, b),
                     ""}
              : Step{formatv("{0} = arith.{1} {2}, {3}", name,
                             std::array{"addi", "xori", "subi"}[kind], a, b),
                     ": i32"});
      steps.back().stage = stage;
      values.push_back(name);
    }
    for (const std::string &old : carried)
      steps.push_back(
          {formatv("{0} = arith.addi {1}, {2}",
                   yielded.emplace_back(makeName()), old, values.back()),
           ": i32", stage + 1});
    return steps;
  }

  void writeSteps(SmallVector<Step> steps, Choices choices) {
    SmallVector<unsigned> order(steps.size());
    std::iota(order.begin(), order.end(), 0);
    if (choices.oneIn(2))
      llvm::sort(order, [&](unsigned a, unsigned b) {
        return std::pair(steps[b].stage, a) < std::pair(steps[a].stage, b);
      });
    if (!isForMlir && choices.oneIn(6))
      std::swap(order[choices.below(order.size())],
                order[choices.below(order.size())]);
    if (!isForMlir && choices.oneIn(6))
      steps[choices.below(steps.size())].stage = choices.below(4);
    size_t spoilt =
        variant == "misannotated" ? choices.below(steps.size()) : steps.size();
    for (auto [index, step] : llvm::enumerate(steps)) {
      std::array<int64_t, 2> numbers = {step.stage, llvm::find(order, index) -
                                                        order.begin()};
      if (index == spoilt)
        numbers[choices.below(2)] = choices.pick(std::array{-1, 0, 5000});
      out << step.head << ' ';
      if (isPipelined() && !(index == spoilt && choices.oneIn(4)))
        out << formatv("{{__test_pipelining_stage__ = {0}, "
                       "__test_pipelining_op_order__ = {1}} ",
                       numbers[0], numbers[1]);
      out << step.tail << '\n';
    }
  }

  std::string writeLoop(const std::string &initial) {
    Choices choices = records.take(kRecordSize);
    APInt lower = pickBound(choices), step(width, 1 + choices.below(3));
    APInt upper =
        choices.oneIn(2) ? pickBound(choices) : lower + choices.below(8);
    unsigned dynamic = choices.oneIn(2) ? choices.below(16) : 0;
    std::string from = dynamic & 1 ? "%lower" : writeConstant(lower),
                to = dynamic & 2 ? "%upper" : writeConstant(upper),
                by = dynamic & 4 ? "%step" : writeConstant(step);
    if (dynamic == 9)
      out << formatv("{0} = arith.addi %lower, {1} overflow<{2}> : {3}\n",
                     to + "_end", to, isUnsigned ? "nuw" : "nsw", type);
    to += dynamic == 9 ? "_end" : "";

    std::string result = makeName(), index = makeName();
    SmallVector<std::string> carried = {makeName(), makeName()}, yielded;
    out << formatv("{0}:2 = scf.for {1}{2} = {3} to {4} step {5} iter_args({6} "
                   "= {8}, {7} = %x) -> (i32, i32) : {9} {{\n",
                   result, isUnsigned ? "unsigned " : "", index, from, to, by,
                   carried[0], carried[1], initial, type);
    SmallVector<Step> steps =
        pickSteps(index, carried, yielded, choices.below(4));
    Choices shape = records.take(kRecordSize);
    if (!isForMlir && shape.oneIn(3))
      yielded[1] =
          shape.pick(std::array<std::string, 3>{carried[0], carried[1], "%x"});
    std::string marker =
        isPipelined()        ? "{__test_pipelining_loop__}"
        : variant != "split" ? ""
        : shape.oneIn(2)
            ? formatv("{{test.split_arg = {0}}",
                      shape.pick(std::array{3, 3, 3, 1, 4, 99}))
                  .str()
            : formatv("{{test.split_at = {0} : {1}}",
                      (lower + step * shape.below(4) + shape.oneIn(8))
                          .getSExtValue(),
                      type)
                  .str();
    writeSteps(steps, shape);
    out << formatv(
        "scf.yield {0}, {1} : i32, i32\n} {2}\n{3}_twice = arith.addi {3}#1, "
        "{3}#1 : i32\n{3}_all = arith.xori {3}#0, {3}_twice : i32\n",
        yielded[0], yielded[1], marker, result);
    return result + "_all";
  }

  /// Forwards values in any number and order, which canonicalizations rewire.
  std::string writeWhile(const std::string &initial) {
    Choices choices = records.take(kRecordSize);
    auto pickForwarded = [&] {
      return choices.pick(std::array{"%doubled", "%old", "%x"});
    };
    auto pickArgument = [&] {
      return choices.pick(std::array{"%first", "%second", "%third"});
    };
    out << formatv(R"(%limit = arith.constant 10 : i32
%out:3 = scf.while (%old = {0}) : (i32) -> (i32, i32, i32) {{
%more = arith.cmpi ult, %old, %limit : i32
%doubled = scf.if {1} -> i32 {{
%sum = arith.addi %old, %old : i32
scf.yield %sum : i32
} else {{
scf.yield %limit : i32
}
)",
                   initial, choices.oneIn(4) ? "%p" : "%more");
    out << "scf.condition(%more) " << pickForwarded() << ", " << pickForwarded()
        << ", " << pickForwarded()
        << " : i32, i32, i32\n} do {\n^body(%first: i32, %second: i32, %third: "
           "i32):\nscf.yield "
        << pickArgument() << " : i32\n}\n";
    return "%out#" + std::to_string(choices.below(3));
  }

  Choices &records, frame;
  bool isForMlir, isUnsigned;
  StringRef variant;
  unsigned width, nameCount = 0;
  std::string type, text;
  llvm::raw_string_ostream out{text};
};
} // namespace

std::string generateLoops(Choices &records, bool isForMlir) {
  return LoopWriter(records, isForMlir).write();
}

} // namespace weir::fuzz
