// Globals, handles, channels, asserts and assumptions.

#include "Simulator/Machine.h"

#include "Dialect/HAL/HALOps.h"
#include "Dialect/Stream/HostOps.h"
#include "Dialect/Util/UtilOps.h"

namespace weir::sim {

using namespace stream;

static void loadGlobal(Machine &machine, StringRef name, Value result) {
  if (auto global = machine.program.globals.find(name);
      machine.initializer && !machine.inputs.runsInitializers &&
      global != machine.program.globals.end() &&
      machine.initializer->isBeforeInBlock(global->second.lastSetter))
    machine.stop(Cause::UndefinedOperation,
                 "reads @" + name + " before it is initialized");
  machine.set(result, machine.getGlobal(name, result.getType()));
}

static void storeGlobal(Machine &machine, StringRef name, Value value) {
  if (machine.requireHost())
    machine.globals[name] = {value.getType(), machine.get(value),
                             /*isStored=*/true, machine.device.commands.size(),
                             value};
}

static void runGlobalLoad(Machine &machine, util::GlobalLoadOp op) {
  loadGlobal(machine, op.getGlobal(), op);
}

static void runGlobalStore(Machine &machine, util::GlobalStoreOp op) {
  storeGlobal(machine, op.getGlobal(), op.getValue());
}

bool runAddressOp(Machine &machine, Operation *op) {
  StringRef name = op->getName().getStringRef();
  if (!name.consume_front("util.global."))
    return false;
  unsigned operands = op->getNumOperands(), results = op->getNumResults();
  if (name == "address" && results == 1) {
    auto global =
        dyn_cast_if_present<FlatSymbolRefAttr>(getAttributes(op).get("global"));
    if (!global || !machine.program.globals.contains(global.getValue()))
      return false;
    Hash address = machine.program.hashAttributes(op) | 1;
    Value result = op->getResult(0);
    machine.set(
        result,
        Datum(APInt(64, address).zextOrTrunc(getWidth(result.getType()))));
    machine.addresses[machine.hashScalar(result)] = global.getValue();
    return true;
  }
  bool isLoad = name == "load.indirect" && operands == 1 && results == 1;
  if (!isLoad && !(name == "store.indirect" && operands == 2 && !results))
    return false;
  auto global = machine.program.globals.find(
      machine.addresses.lookup(machine.hashScalar(op->getOperands().back())));
  Value value = isLoad ? Value(op->getResult(0)) : op->getOperand(0);
  if (global == machine.program.globals.end() ||
      global->second.type != value.getType())
    return false;
  (isLoad ? loadGlobal : storeGlobal)(machine, global->first, value);
  return true;
}

static void runNull(Machine &machine, util::NullOp op) {
  machine.set(op, Datum(APInt(getWidth(op.getType()), 0)));
}

static void runCompare(Machine &machine, Operation *op) {
  Datum left = machine.get(op->getOperand(0)),
        right = machine.get(op->getOperand(1));
  bool isSame = left.bits == right.bits;
  if (left.storage || right.storage)
    isSame = left.storage == right.storage && left.offset == right.offset;
  else if (left.event || right.event)
    isSame = left.event == right.event;
  machine.set(op->getResult(0),
              Datum(APInt(1, isSame == isa<util::CmpEqOp>(op))));
}

/// Whether `tested` has the same value in every run that reaches `op`.
static bool isDecided(Value tested, Operation *op) {
  for (auto branch = op->getParentOfType<scf::IfOp>(); branch;
       branch = branch->getParentOfType<scf::IfOp>())
    if (branch.getCondition() == tested)
      return true;
  return matchPattern(tested, m_Constant());
}

static void runAssert(Machine &machine, Operation *op) {
  Effect effect;
  effect.op = op;
  effect.isAssert = true;
  bool isTested = !isa<hal::BufferViewAssertOp>(op);
  if (isTested) {
    Value tested = op->getOperand(0);
    effect.passes = machine.getBits(tested).isZero() != isa<cf::AssertOp>(op);
    if (effect.passes &&
        (!machine.inputs.tracesPassingAsserts || isDecided(tested, op)))
      return;
  }
  effect.name = mix(hashName(op), machine.program.hashAttributes(op));
  for (Value operand : op->getOperands())
    effect.scalars = mix(effect.scalars, machine.hashScalar(operand));
  if (!machine.requireHost())
    return;
  effect.event = machine.timeline.mark(machine.blocked);
  machine.device.trace.push_back(effect);
  if (isTested && !effect.passes)
    machine.failAssert();
}

static bool holds(util::IntAssumptionAttr assumption, const Datum &datum) {
  const APInt &bits = datum.bits;
  uint64_t divisor = assumption.getUdiv().value_or(1);
  return datum.isPoison ||
         (bits.uge(assumption.getUmin().value_or(0)) &&
          (!assumption.getUmax() || bits.ule(*assumption.getUmax())) &&
          (divisor ? !bits.urem(divisor) : bits.isZero()));
}

/// Each value has a list of alternatives. One position in the lists must hold
/// for all values, and a list of one holds at every position.
static void runAssume(Machine &machine, util::AssumeIntOp op) {
  auto lists = llvm::to_vector(op.getAssumptions().getAsRange<ArrayAttr>());
  size_t positions = 1;
  for (ArrayAttr list : lists)
    positions = std::max(positions, list.size());
  Data data = machine.get(op.getValues());
  auto holdsAt = [&](size_t position) {
    return llvm::all_of(llvm::zip(lists, data), [&](auto pair) {
      auto [list, datum] = pair;
      return list.empty() ||
             holds(cast<util::IntAssumptionAttr>(
                       list[std::min(position, list.size() - 1)]),
                   datum);
    });
  };
  if (llvm::none_of(llvm::seq(positions), holdsAt))
    machine.stop(Cause::FalseAssumption, "assumes what is false");
  passOn(machine, op);
}

static void runBufferConstant(Machine &machine, util::BufferConstantOp op) {
  machine.set(op, getConstantBuffer(machine, op.getValue(), op.getType()));
}

static void runSizeOf(Machine &machine, util::SizeOfOp op) {
  machine.setIndex(op, getByteWidth(op.getSizedType()));
}

static void runBuffer(Machine &machine, hal::BufferViewBufferOp op) {
  Datum buffer = machine.get(op.getSubject());
  buffer.view = nullptr;
  machine.set(op, std::move(buffer));
}

static void runDim(Machine &machine, hal::BufferViewDimOp op) {
  static constexpr uint8_t kExtents[] = {1, 2, 3, 4, 8, 16};
  Datum buffer = machine.getResource(op.getSubject(), nullptr);
  uint64_t number = op.getIndex().getLimitedValue();
  if (Hash key = buffer.storage->key;
      key && !machine.shapedStorage.contains(buffer.storage)) {
    const auto &largest = machine.device.options.agreement->largest;
    if (auto found = largest.find(getExtentKey(key, number));
        found != largest.end())
      return machine.setIndex(op, found->second);
    // Models assert that the extents of their arguments agree.
    uint64_t seed = machine.inputs.seed;
    Hash choice = seed % 4 == 3 ? seed / 4 + 1 : mix(seed, key, number);
    return machine.setIndex(op, kExtents[choice % std::size(kExtents)]);
  }
  if (!buffer.view || number >= buffer.view->shape.size())
    return machine.stop(Cause::OutOfRange, "is out of range");
  machine.setIndex(op, buffer.view->shape[number]);
}

/// Ranks are as small as the integers that the seed gives, so that a rank is
/// often the root of a collective.
static constexpr uint64_t kRanks = 3;

uint64_t getRank(Machine &machine, Value channel) {
  Hash identity = machine.hashScalar(channel);
  return machine.ranks.lookup_or(identity,
                                 mix(machine.inputs.seed, identity) % kRanks);
}

static void runChannelCreate(Machine &machine, ChannelCreateOp op) {
  runPureOp(machine, op);
  if (op.getRank())
    machine.ranks[machine.hashScalar(op)] = machine.getIndex(op.getRank());
}

static void runChannelRank(Machine &machine, ChannelRankOp op) {
  machine.setIndex(op, getRank(machine, op.getChannel()));
}

void addHostOps(Semantics &semantics) {
  semantics.add<util::GlobalLoadOp, runGlobalLoad>();
  semantics.add<util::GlobalStoreOp, runGlobalStore>();
  semantics.add<util::NullOp, runNull>();
  semantics.addAll<runCompare, util::CmpEqOp, util::CmpNeOp>();
  semantics.addAll<passOn, util::OptimizationBarrierOp>();
  semantics.add<util::AssumeIntOp, runAssume>();
  semantics.addAll<runAssert, cf::AssertOp, hal::BufferViewAssertOp,
                   util::StatusCheckOkOp>();
  semantics.addAll<runLocalEffect, hal::BufferViewTraceOp, ChannelSplitOp>();
  semantics.add<util::BufferConstantOp, runBufferConstant>();
  semantics.add<util::SizeOfOp, runSizeOf>();
  semantics.add<hal::BufferViewBufferOp, runBuffer>();
  semantics.add<hal::BufferViewDimOp, runDim>();
  semantics.add<ChannelCreateOp, runChannelCreate>();
  semantics.add<ChannelRankOp, runChannelRank>();
}

} // namespace weir::sim
