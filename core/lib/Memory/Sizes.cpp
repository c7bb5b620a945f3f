#include "Memory/Sizes.h"
#include "Dialect/Stream/ResourceOps.h"
#include "Dialect/Util/UtilOps.h"

#include "mlir/Interfaces/Utils/InferIntRangeCommon.h"

namespace weir::memory {

static bool isInteger(Value value) {
  return value.getType().isSignlessIntOrIndex() &&
         !value.getType().isInteger(0);
}

Range unite(const Range &a, const Range &b) {
  return a && b ? Range(a->rangeUnion(*b)) : std::nullopt;
}

Range Sizes::get(Value value) const {
  auto entry = ranges.find(value);
  return entry == ranges.end() ? std::nullopt : Range(entry->second);
}

ConstantIntRanges Sizes::getOrAny(Value value) const {
  return get(value).value_or(ConstantIntRanges::maxRange(
      ConstantIntRanges::getStorageBitwidth(value.getType())));
}

void Sizes::set(Value value, const Range &range) {
  if (range)
    ranges.insert_or_assign(value, *range);
  else
    ranges.erase(value);
}

/// One of `rows` holds.
static ConstantIntRanges applyAssumptions(const ConstantIntRanges &known,
                                          ArrayAttr rows) {
  unsigned width = known.umax().getBitWidth();
  uint64_t most = 0;
  for (auto row : rows.getAsRange<util::IntAssumptionAttr>())
    most = std::max(most, row.getUmax().value_or(UINT64_MAX));
  if (rows.empty() || width > 64 || known.umax().ule(most))
    return known;
  APInt bound(width, most);
  return ConstantIntRanges::fromUnsigned(
      llvm::APIntOps::umin(known.umin(), bound), bound);
}

/// Rounding up adds less than the alignment.
static Range align(const ConstantIntRanges &value,
                   const ConstantIntRanges &alignment) {
  bool overflows = false;
  APInt most = value.umax().uadd_ov(alignment.umax(), overflows);
  if (overflows || alignment.umin().isZero())
    return std::nullopt;
  --most;
  if (auto step = alignment.getConstantValue(); step && step->isPowerOf2())
    most &= -*step;
  return ConstantIntRanges::fromUnsigned(APInt::getZero(most.getBitWidth()),
                                         most);
}

void Sizes::infer(Operation *op) {
  if (llvm::none_of(op->getResults(), isInteger))
    return;
  for (Value result : op->getResults())
    ranges.erase(result);
  if (isa<stream::ResourceSizeOp>(op))
    return set(op->getResult(0), get(op->getOperand(0)));
  if (!llvm::all_of(op->getOperands(), isInteger) ||
      !llvm::all_of(op->getResults(), isInteger))
    return;
  auto operands = llvm::map_to_vector<2>(
      op->getOperands(), [&](Value operand) { return getOrAny(operand); });
  if (auto assume = dyn_cast<util::AssumeIntOp>(op)) {
    for (auto [result, known, rows] :
         llvm::zip(op->getResults(), operands, assume.getAssumptions()))
      set(result, applyAssumptions(known, cast<ArrayAttr>(rows)));
  } else if (isa<util::AlignOp>(op)) {
    set(op->getResult(0), align(operands[0], operands[1]));
  } else if (isa<util::OptimizationBarrierOp>(op)) {
    for (auto [result, known] : llvm::zip(op->getResults(), operands))
      set(result, known);
  } else if (auto inferring = dyn_cast<InferIntRangeInterface>(op)) {
    inferring.inferResultRanges(
        operands,
        [&](Value result, const ConstantIntRanges &is) { set(result, is); });
  }
}

std::optional<uint64_t> Sizes::getBound(Value size) const {
  // IREE assumes 2^53 for an extent of which it knows nothing.
  constexpr uint64_t kLargestSize = uint64_t{1} << 48;
  APInt most = getOrAny(size).umax();
  if (most.ugt(kLargestSize))
    return std::nullopt;
  return most.getZExtValue();
}

Value Sizes::findUnbounded(Value size) const {
  while (Operation *op = size.getDefiningOp()) {
    ValueRange inputs = op->getOperands();
    if (isa<util::AssumeIntOp>(op))
      inputs = inputs.slice(cast<OpResult>(size).getResultNumber(), 1);
    auto input = llvm::find_if(inputs, [&](Value operand) {
      return isInteger(operand) && !getBound(operand);
    });
    if (input == inputs.end() || op->getNumRegions())
      break;
    size = *input;
  }
  return size;
}

} // namespace weir::memory
