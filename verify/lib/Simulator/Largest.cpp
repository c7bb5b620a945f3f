#include "Simulator/Largest.h"

#include "Dialect/HAL/HALOps.h"
#include "Dialect/Util/UtilOps.h"

#include <numeric>

namespace weir::sim {

/// Tried in turn. IREE bounds an extent of which it knows nothing by 2^53 - 1.
static constexpr uint64_t kCeilings[] = {UINT64_MAX, 1 << 20, 1 << 12, 1 << 6};
/// A run is cheap if it takes no more than one part in this many of its steps.
static constexpr uint64_t kPartsOfSteps = 4;

namespace {
/// What all assumptions about one input allow.
struct Allowed {
  uint64_t least = 0, divisor = 1;
  std::optional<uint64_t> most;
};
using AllowedByKey = MapVector<Hash, Allowed>;
} // namespace

static util::IntAssumptionAttr getAlternative(Attribute alternatives,
                                              size_t position) {
  auto list = cast<ArrayAttr>(alternatives);
  if (list.empty())
    return {};
  return cast<util::IntAssumptionAttr>(
      list[std::min(position, list.size() - 1)]);
}

/// One position in the lists of alternatives must hold for all values of `op`.
static size_t findLargestPosition(util::AssumeIntOp op) {
  size_t positions = 1;
  for (ArrayAttr list : op.getAssumptions().getAsRange<ArrayAttr>())
    positions = std::max(positions, list.size());
  auto sumBounds = [&](size_t position) {
    uint64_t sum = 0;
    for (Attribute list : op.getAssumptions())
      if (util::IntAssumptionAttr assumption = getAlternative(list, position))
        sum = llvm::SaturatingAdd<uint64_t>(sum,
                                            assumption.getUmax().value_or(0));
    return sum;
  };
  size_t largest = 0;
  for (size_t position = 1; position < positions; ++position)
    if (sumBounds(position) > sumBounds(largest))
      largest = position;
  return largest;
}

static void narrow(Allowed &allowed, util::AssumeIntOp op, unsigned number) {
  util::IntAssumptionAttr assumption =
      getAlternative(op.getAssumptions()[number], findLargestPosition(op));
  if (!assumption)
    return;
  allowed.least =
      std::max<uint64_t>(allowed.least, assumption.getUmin().value_or(0));
  allowed.divisor =
      std::lcm<uint64_t>(allowed.divisor, assumption.getUdiv().value_or(1));
  if (std::optional<uint64_t> most = assumption.getUmax())
    allowed.most = std::min(allowed.most.value_or(UINT64_MAX), *most);
}

/// Follows each argument through casts and calls, and a view to its extents.
static AllowedByKey collectAssumptions(Program &program) {
  SetVector<std::pair<Value, Hash>> work;
  for (BlockArgument argument : program.function.getArguments())
    work.insert({argument, getArgumentKey(argument.getArgNumber())});
  AllowedByKey allowed;
  for (size_t next = 0; next < work.size(); ++next) {
    auto [value, key] = work[next];
    for (OpOperand &use : value.getUses()) {
      Operation *op = use.getOwner();
      unsigned number = use.getOperandNumber();
      if (auto assume = dyn_cast<util::AssumeIntOp>(op)) {
        narrow(allowed[key], assume, number);
        work.insert({op->getResult(number), key});
      } else if (auto dim = dyn_cast<hal::BufferViewDimOp>(op)) {
        work.insert({op->getResult(0),
                     getExtentKey(key, dim.getIndex().getLimitedValue())});
      } else if (isa<arith::IndexCastOp, arith::IndexCastUIOp, arith::ExtSIOp,
                     arith::ExtUIOp, arith::TruncIOp,
                     util::OptimizationBarrierOp>(op)) {
        work.insert({op->getResult(number), key});
      } else if (auto call = dyn_cast<CallOpInterface>(op)) {
        FunctionOpInterface callee = program.findBody(
            dyn_cast<SymbolRefAttr>(call.getCallableForCallee()));
        if (callee && number < callee.getNumArguments())
          work.insert({callee.getArgument(number), key});
      }
    }
  }
  return allowed;
}

static DenseMap<Hash, uint64_t> chooseValues(const AllowedByKey &inputs,
                                             uint64_t ceiling) {
  DenseMap<Hash, uint64_t> values;
  for (const auto &[key, allowed] : inputs) {
    if (!allowed.most || !allowed.divisor)
      continue;
    // The ceiling gives way where nothing below it is allowed.
    uint64_t limit =
        std::min(*allowed.most,
                 std::max(ceiling, llvm::SaturatingAdd(allowed.least,
                                                       allowed.divisor - 1)));
    if (uint64_t value = limit - limit % allowed.divisor;
        value >= allowed.least)
      values[key] = value;
  }
  return values;
}

DenseMap<Hash, uint64_t> findLargestInputs(Program &program,
                                           const Inputs &inputs, Ties ties) {
  AllowedByKey allowed = collectAssumptions(program);
  Inputs cheap = inputs;
  cheap.maxSteps /= kPartsOfSteps;
  DenseMap<Hash, uint64_t> tried;
  for (uint64_t ceiling : kCeilings) {
    Agreement agreement;
    agreement.largest = chooseValues(allowed, ceiling);
    if (agreement.largest == tried)
      continue;
    tried = agreement.largest;
    Machine machine(
        program, cheap,
        {.isReference = true, .agreement = &agreement, .ties = ties});
    machine.run();
    if (!machine.halt)
      return tried;
  }
  return DenseMap<Hash, uint64_t>();
}

} // namespace weir::sim
