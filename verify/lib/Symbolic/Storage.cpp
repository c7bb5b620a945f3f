// Making, viewing, owning and freeing storage.

#include "Symbolic/Machine.h"

namespace weir::prover {

void Machine::noteNewStorage(const Ref &ref) {
  Cell *cell = ref.cell.get();
  if (isInRegion())
    cell->slots[kWritten].value = cell->slots[kAccessed].value = actor.time;
  // The other ops of its wave cannot count on the storage yet.
  if (isInWave())
    checkOrder(cell, ref.getRange(), /*writes=*/true,
               terms.window(terms.unwritten(), ref.size));
}

Ref Machine::allocate(Term size, unsigned lifetime, unsigned index) {
  Ref ref = memory.create(getOrigin(index), size, terms.unwritten(), lifetime);
  Cell *cell = ref.cell.get();
  if (isInRegion())
    cell->allocation = actor.time;
  noteNewStorage(ref);
  if (auto entry = packed.find(size);
      entry != packed.end() &&
      entry->second.second >= entry->second.first->slices.size())
    makeSlab(cell, *entry->second.first);
  else
    requireSmall(size);

  return ref;
}

Ref Machine::createConstant(Term content, Term size, Term isThere) {
  Ref ref = memory.create(getOrigin(), size, content);
  ref.cell->slots[kIsConstant].value = terms.truth(true);
  ref.cell->slots[kIsFreed].value = terms.negate(isThere);
  ref.cell->isStatic = true;
  return ref;
}

bool Machine::isConstant(const Ref &ref) const {
  return ref.cell->get(kIsConstant)->isTrue();
}

void Machine::makeConstant(const Ref &ref) {
  memory.assignShared(ref.cell.get(), kIsConstant, terms.truth(true));
}

/// A callee's buffer has no name by which to compare it at the end, so what
/// happens to it is summed up as it happens.
void Machine::noteBorrowedChange(Cell *cell, function_ref<Term()> getName) {
  Term isSeen = terms.both(cell->get(kIsForeign), cell->get(kIsBorrowed));
  if (isSeen->isFalse())
    return;
  Term old = borrowedChanges->value.term;
  state.assign(borrowedChanges,
               terms.ite(isSeen, terms.add(old, getName()), old));
  if (isInRegion())
    state.assign(borrowedWritten,
                 timeline.join(borrowedWritten->value.time,
                               timeline.select(isSeen, actor.time, nullptr)));
}

void Machine::consume(const Ref &ref) {
  hasTakenCalleeBuffer |= !ref.cell->get(kIsForeign)->isFalse();
  takeOver(ref);
  memory.forEachAlias(ref.cell.get(), [&](Cell *home, Alias given) {
    if (!home->isArgument)
      return;
    auto entry = llvm::find_if(
        lent, [&](const Lent &one) { return one.ref.cell == home; });
    memory.forEachAlias(home, [&](Cell *cell, Alias alias) {
      Term isIt = terms.both(given.condition, alias.condition);
      state.assign(cell, kHome,
                   terms.ite(isIt, terms.index(entry - lent.begin() + 1),
                             cell->get(kHome)));
      state.assign(cell, kHomeOffset,
                   terms.ite(isIt, terms.scale(alias.distance, -1),
                             cell->get(kHomeOffset)));
    });
  });
}

void Machine::takeOver(const Ref &ref) {
  Cell *cell = ref.cell.get();
  noteBorrowedChange(cell, [&] {
    return terms.apply("consumed", kIndexWidth,
                       terms.add(cell->get(kAddress), ref.offset));
  });
  memory.assignShared(cell, kIsBorrowed, terms.truth(false));
}

void Machine::free(const Ref &ref) {
  Cell *cell = ref.cell.get();
  if (cell->mayBeSlice)
    return giveUp("it frees storage that may be a packed slice");
  // A global that overlaps it would be freed as well.
  if (memory.getPool(cell))
    require(Claim::NotFreed, terms.negate(cell->get(kIsGlobal)));
  require(Claim::NotFreed, terms.equal(cell->get(kHolder), terms.index(0)));
  requireLive(ref);
  noteOutsideAccess({ref, ref.getRange()}, /*writes=*/true,
                    terms.apply("free", 1), /*isHandover=*/false);
  takeOver(ref);
  SmallVector<Cell *> parts = {cell};
  if (Slab *slab = cell->slab) {
    parts = {slab->whole.get()};
    for (const CellRef &slice : slab->slices)
      parts.push_back(slice.get());
  }
  for (Cell *part : parts) {
    checkOrder(part, {}, /*writes=*/true, terms.apply("free", 1),
               Claim::FreedLast);
    memory.assignShared(part, kIsFreed, terms.truth(true));
  }
}

Term Machine::addOwners(const Ref &ref, int64_t change) {
  Cell *cell = ref.cell.get();
  if (cell->slab || cell->mayBeSlice || memory.getPool(cell) ||
      !cell->get(kIsForeign)->isFalse())
    giveUp("the owners of storage that is packed, that a callee made or that "
           "globals may share have no model");
  requireLive(ref);
  Term old = cell->get(kOwners);
  memory.assignShared(cell, kOwners, terms.add(old, terms.index(change)));
  return old;
}

Place Machine::locate(const Ref &ref, Term size, Range range) {
  requireSize(ref, size);
  Range inCell{terms.add(ref.offset, range.offset), range.length};
  if (ref.cell->slab && !ref.cell->slice)
    return locateSlice(ref, inCell);
  requireWithin(size, range);
  return {ref, inCell};
}

void Machine::requireWithin(Term size, Range range) {
  // Ranges are compared on the premise that they are small.
  if (!range.length->isConstant())
    requireSmall(range.length);
  require(Claim::InRange, terms.contains({terms.index(0), size}, range));
}

Ref Machine::view(const Place &place) {
  Ref ref = place.view;
  ref.offset = place.range.offset;
  ref.size = place.range.length;
  return ref;
}

Ref Machine::tie(const Ref &ref, Term size, bool isValue, unsigned index) {
  if (!isValue && !options.hasValueTies) {
    summary.hasStaleWrite |= !isInRegion() && isStale({ref, ref.getRange()});
    return ref;
  }
  hasTiedCopy = true;
  Place whole = locate(ref, size, {terms.index(0), size});
  Term bytes = peek(whole), seen = terms.window(bytes, size);
  read(whole, seen);
  recordWork(Work::Operand, seen, site.devices);
  Ref copy = memory.create(getOrigin(index), size, bytes, ref.cell->pool);
  copy.shape = ref.shape;
  // Copy-on-write may leave it where its operand is.
  if (!interface.hasLentStorage)
    copy.cell->slots[kHolder].value = ref.cell->get(kHolder);
  noteNewStorage(copy);
  return copy;
}

void Machine::noteUpdate(const Ref &result, const Ref &operand) {
  if (result.cell->birth < opStart)
    return;
  if (hasTakenCalleeBuffer &&
      !terms
           .both(operand.cell->get(kIsForeign),
                 terms.negate(operand.cell->get(kIsBorrowed)))
           ->isFalse())
    giveUp("it fills an output buffer that a callee gave it");
  result.cell->slots[kHome].value = operand.cell->get(kHome);
  result.cell->slots[kHomeOffset].value = memory.getHomeOffset(operand);
}

void Machine::noteExport(const Place &place) {
  Term home = place.view.cell->get(kHome);
  if (home->is(0))
    return;
  for (auto [position, one] : llvm::enumerate(lent)) {
    if (!one.exported || one.ref.cell->get(kHome)->is(0))
      continue;
    Term isCopy =
        terms.both(terms.equal(home, terms.index(position + 1)),
                   terms.negate(memory.relate(place.view, one.ref).condition));
    if (isCopy->isFalse())
      continue;
    Term old = one.exported->value.term;
    Range range{memory.getHomeOffset(view(place)), place.range.length};
    state.assign(one.exported,
                 terms.ite(isCopy, terms.patch(old, range, peek(place)), old));
    state.assign(one.isExported,
                 terms.either(one.isExported->value.term, isCopy));
  }
}

Ref Machine::markWritten(Ref ref) {
  ref.due = nullptr;
  ref.isUnawaited = false;
  return renew(std::move(ref));
}

Ref Machine::renew(Ref ref) {
  ref.version = state.nextSerial();
  return ref;
}

} // namespace weir::prover
