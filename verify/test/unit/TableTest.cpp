// Each op has a meaning, and that meaning leaves out no part of the op.

#include "Semantics/Table.h"
#include "Fixture.h"

namespace weir::prover {
namespace {

using testing::HasSubstr;

/// The stream ops that the host never runs.
constexpr StringLiteral kNeverRun[] = {
    // Declarations, which calls read.
    "stream.async.func", "stream.cmd.func",
    // Executables. A kernel is an unknown function of its name and bindings.
    "stream.executable", "stream.executable.end", "stream.executable.export",
    "stream.return",
    // The ops inside kernels.
    "stream.binding.subspan", "stream.dispatch.workgroup.count",
    "stream.dispatch.workgroup.id", "stream.dispatch.workgroup.size"};

/// The operand groups and attributes of `op`, and whether it has each.
std::map<std::string, bool> getParts(Operation *op) {
  std::map<std::string, bool> parts;
  for (StringAttr name : op->getName().getAttributeNames()) {
    Attribute value = op->getAttr(name);
    parts[name.str()] = value != nullptr;
    if (name == "operandSegmentSizes")
      for (auto [index, size] :
           llvm::enumerate(cast<DenseI32ArrayAttr>(value).asArrayRef()))
        parts["operand group " + std::to_string(index)] = size > 0;
  }
  return parts;
}

void expectRefusal(const Report &report, const std::string &reason) {
  EXPECT_TRUE(report.getVerdict() == Verdict::Unknown);
  EXPECT_THAT(report.functions,
              testing::Contains(
                  testing::Field(&FunctionReport::reason, HasSubstr(reason))));
}

class TableTest : public testing::Test {
protected:
  void SetUp() override {
    context->loadAllAvailableDialects();
    ASSERT_FALSE(instances.empty());
  }

  OwningOpRef<ModuleOp> wrap(const Twine &body) {
    return parseModule(*context, (frame + body + "\nutil.return\n}").str(),
                       "instance");
  }

  /// Equal texts would be proved without a run of the second.
  Report verifyAgainstCopy(StringRef instance) {
    OwningOpRef<ModuleOp> before = wrap(instance),
                          after = wrap("%spare = arith.constant 99 : i8\n" +
                                       instance);
    if (!before || !after)
      return {};
    return verifyTransformation(*before, *after).value_or(Report());
  }

  auto getInstances() const { return llvm::split(instances, "\n\n"); }

  std::unique_ptr<MLIRContext> context = createContext();
  std::string file = readSource("verify/test/unit/Inputs/instances.txt");
  StringRef frame = StringRef(file).split("// -----\n").first,
            instances = StringRef(file).split("// -----\n").second;
};

TEST_F(TableTest, EachStreamOpHasARowOrNeverRuns) {
  size_t withoutRow = 0;
  for (OperationName name : context->getRegisteredOperations()) {
    if (name.getDialectNamespace() != "stream")
      continue;
    bool hasRow = Table::get().hasOwnRow(name);
    withoutRow += !hasRow;
    EXPECT_NE(hasRow, llvm::is_contained(kNeverRun, name.getStringRef()))
        << name.getStringRef().str();
  }
  EXPECT_EQ(withoutRow, std::size(kNeverRun));
}

TEST_F(TableTest, EachRowHasInstancesWithAllOptionalParts) {
  std::map<StringRef, std::map<std::string, bool>> seen;
  for (StringRef instance : getInstances()) {
    OwningOpRef<ModuleOp> module = wrap(instance);
    ASSERT_TRUE(module) << instance.str();
    module->walk([&](Operation *op) {
      auto &parts = seen[op->getName().getStringRef()];
      for (auto &[part, isSet] : getParts(op))
        parts[part] |= isSet;
    });
  }
  std::string missing;
  for (OperationName name : context->getRegisteredOperations()) {
    if (!Table::get().hasOwnRow(name))
      continue;
    StringRef text = name.getStringRef();
    if (!seen.contains(text))
      missing += formatv("{0}\n", text);
    for (auto &[part, isSet] : seen[text])
      if (!isSet)
        missing += formatv("{0}: {1}\n", text, part);
  }
  EXPECT_EQ(missing, "");
}

TEST_F(TableTest, NoRowLeavesAPartOfItsOpOver) {
  for (StringRef instance : getInstances()) {
    SCOPED_TRACE(instance.str());
    Report report = verifyAgainstCopy(instance);
    if (instance.consume_front("// refused: ")) {
      expectRefusal(report, instance.split('\n').first.str());
      continue;
    }
    EXPECT_TRUE(report.getVerdict() == Verdict::Proved);
    for (const FunctionReport &function : report.functions) {
      EXPECT_EQ(function.reason, "");
      // A faulty instance would prove anything.
      EXPECT_THAT(function.notes, testing::Each(testing::Not(
                                      testing::StartsWith("in the input,"))));
    }
  }
}

TEST_F(TableTest, AnAttributeThatNoRowReadsIsNamed) {
  Report report = verifyAgainstCopy(
      "%r = stream.async.splat %byte : i8 -> !r{%c8} attributes {stride = 2}");
  expectRefusal(report, "stream.async.splat");
  expectRefusal(report, "attribute stride has no model");
}

} // namespace
} // namespace weir::prover
