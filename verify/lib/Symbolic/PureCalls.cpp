// Finds that a function is a PureCallee, and calls one.

#include "Symbolic/Machine.h"

namespace weir::prover {

static bool isPlain(ValueType type) {
  return type.form == ValueType::Scalar || type.form == ValueType::Resource;
}

/// Whether the function has left no trace but its results, and no work in
/// flight.
bool Machine::hasOnlyRead() {
  auto isConstantGlobal = [](const GlobalInfo &global) {
    return !global.isMutable && !global.isStored &&
           (global.type.form == ValueType::Scalar || global.type.isConstant);
  };
  if (interface.hasMoments || interface.countsOwners || hasTiedCopy ||
      !llvm::all_of(interface.arguments, isPlain) ||
      !llvm::all_of(interface.globals.values(), isConstantGlobal) ||
      trace->value.term != terms.apply("start", kBytes) ||
      !passed->value.term->isTrue() || !summary.openLoops.empty() ||
      !summary.handovers.empty() ||
      llvm::any_of(summary.work,
                   [](const Work &one) { return one.form == Work::Effect; }))
    return false;
  DenseSet<Term> keys;
  for (const Lent &one : lent) {
    Cell *cell = one.ref.cell.get();
    keys.insert(cell->lentKey);
    if (!cell->get(kIsBorrowed)->isTrue() ||
        !timeline.covers(getHost(), cell->getTime(kAccessed))->isTrue())
      return false;
  }
  return llvm::all_of(summary.outsideAccesses,
                      [&](const OutsideAccess &access) {
                        return !access.writes && keys.contains(access.storage);
                      });
}

/// Whether `ref` is all of storage that the function has made and written, and
/// that nothing else refers to.
bool Machine::isNewValue(const Ref &ref) {
  Cell *cell = ref.cell.get();
  if (cell->lentKey || cell->slab || cell->mayBeSlice || cell->isStatic ||
      !cell->aliases.empty() || !ref.offset->is(0) || ref.size != cell->size ||
      !timeline.covers(getHost(), cell->getTime(kAccessed))->isTrue())
    return false;
  Term bytes = observe({ref, ref.getRange()});
  return !bytes->hasUnwritten && !bytes->hasCarriedBytes &&
         llvm::all_of(std::array{kIsConstant, kIsFreed, kIsForeign, kIsBorrowed,
                                 kIsExposed, kIsGlobal},
                      [&](Field field) { return cell->get(field)->isFalse(); });
}

std::optional<PureCallee> Machine::findPureCallee(ArrayRef<Sym> results) {
  if (!llvm::all_of(interface.results, isPlain) || !hasOnlyRead())
    return std::nullopt;
  PureCallee callee;
  SmallPtrSet<Cell *, 4> cells;
  for (const Sym &result : results) {
    const Ref &ref = result.ref;
    if (result.poison || (ref.cell && (!cells.insert(ref.cell.get()).second ||
                                       !isNewValue(ref))))
      return std::nullopt;
    callee.sizes.push_back(ref.cell && ref.size->isConstant()
                               ? std::optional(ref.size->payload)
                               : std::nullopt);
  }
  return callee;
}

const PureCallee *Machine::lookUpCallee(Operation *function) const {
  const PureCallees *callees = interface.pureCallees;
  return callees && callees->contains(function) ? &callees->at(function)
                                                : nullptr;
}

Syms Machine::callPure(const PureCallee &callee, ArrayRef<Sym> arguments,
                       ArrayRef<ValueType> resultTypes) {
  SmallVector<Term> inputs;
  bool isAsProved = !isInRegion() && timeline.outsideMoments.empty();
  for (const Sym &argument : arguments) {
    addObservation(argument, {ValueType::Resource}, inputs);
    isAsProved &= !argument.poison;
  }
  if (!isAsProved || llvm::any_of(inputs, [](Term input) {
        return input->hasUnwritten || input->hasCarriedBytes;
      })) {
    giveUp("the proof of its callee does not cover this call");
    return {};
  }
  site.isOnHost = true;
  Term call = terms.make(Kind::Call, kBytes, inputs,
                         terms.getName("callee", callee.function));
  require(Claim::Arithmetic, terms.apply("is defined", 1, call));
  // The callee places its own work. No device at all would stand for any.
  Devices nowhere(interface.hasDevices, UnitAttr::get(site.op->getContext()));
  recordWork(Work::Kernel, call, nowhere);
  for (const Sym &argument : arguments)
    if (argument.ref.cell)
      read({argument.ref, argument.ref.getRange()}, call);

  Syms results;
  for (auto [index, type, size] : llvm::enumerate(resultTypes, callee.sizes)) {
    std::array<Term, 2> key = {call, terms.index(index)};
    if (type.form == ValueType::Scalar) {
      results.push_back(terms.apply("scalar", type.width, key));
      continue;
    }
    Ref ref = allocate(size ? terms.index(*size)
                            : terms.apply("result size", kIndexWidth, key),
                       type.lifetime, index);
    write({ref, ref.getRange()}, terms.apply("output", kBytes, key), call);
    results.push_back(markWritten(ref));
  }
  return results;
}

} // namespace weir::prover
