#include "Source/Steering.h"
#include "Compiler/Compiler.h"
#include "Reference/SourceCase.h"

#include "llvm/Support/xxhash.h"

namespace weir::fuzz {

static void addShapes(OpOperand &use, SetVector<uint64_t> &shapes) {
  Value value = use.get();
  auto type = dyn_cast<RankedTensorType>(value.getType());
  Operation *user = use.getOwner(), *source = value.getDefiningOp(),
            *home = value.getParentRegion()->getParentOp();
  auto name = [](Operation *op) { return op->getName().getStringRef(); };
  auto add = [&](auto... parts) {
    shapes.insert(
        llvm::xxh3_64bits(llvm::join_items(" ", name(user), parts...)));
  };
  add("in", name(user->getParentOp()));
  if (!type)
    return add(formatv("{0}", value.getType()).str());
  std::string role = user->hasTrait<OpTrait::IsTerminator>()
                         ? name(user->getParentOp()).str()
                         : std::to_string(use.getOperandNumber());
  std::string origin =
      source ? name(source).str() : name(home).str() + " argument";
  StringRef scope =
      home == user->getParentOp() ? "" : name(user->getParentOp());
  add(role, origin, scope);
  add(role, source ? "result" : origin, scope,
      value.hasOneUse() ? "once" : "again");
  add(formatv("{0}", type.getElementType()).str());
  if (!type.hasStaticShape())
    add(role, origin, "dynamic");
}

std::vector<uint64_t> listShapes(StringRef text) {
  std::shared_ptr<MLIRContext> context = shareSourceContext();
  OwningOpRef<ModuleOp> module = parseQuietly(*context, text);
  if (!module)
    return {};
  SetVector<uint64_t> shapes;
  for (const std::string &flag : SourceCase::parse(text).flags)
    shapes.insert(llvm::xxh3_64bits(flag));
  module->walk([&](Operation *op) {
    for (OpOperand &use : op->getOpOperands())
      addShapes(use, shapes);
  });
  return {shapes.begin(), shapes.end()};
}

double Steering::predict(ArrayRef<uint64_t> shapes) const {
  double sum = bias;
  for (uint64_t shape : shapes)
    sum += weights[shape % weights.size()];
  return 1 / (1 + std::exp(-sum));
}

double Steering::getShare(ArrayRef<uint64_t> shapes) const {
  constexpr double kLeast = 0.03;
  return std::max(kLeast, std::pow(1 - predict(shapes), 3));
}

void Steering::learn(ArrayRef<uint64_t> shapes, bool wasWasted) {
  constexpr double kRate = 0.15;
  double step = kRate * ((wasWasted ? 1 : 0) - predict(shapes));
  bias += step / 4;
  // No shape counts in favour, or programs would be padded with harmless ones.
  for (uint64_t shape : shapes) {
    double &weight = weights[shape % weights.size()];
    weight = std::max(0.0, weight + step);
  }
}

} // namespace weir::fuzz
