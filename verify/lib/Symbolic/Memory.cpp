#include "Symbolic/Memory.h"

namespace weir::prover {

Ref Memory::create(Origin origin, Term size, Term content, unsigned pool) {
  CellRef cell = llvm::makeIntrusiveRefCnt<Cell>(state, origin, size);
  Term no = terms.truth(false), zero = terms.index(0);
  for (Field field :
       {kIsExposed, kIsGlobal, kIsForeign, kIsBorrowed, kIsConstant, kIsFreed})
    cell->slots[field].value.term = no;
  cell->slots[kContent].value.term = content;
  for (Field field : {kSeenWrites, kAddress, kHolder, kHome, kHomeOffset})
    cell->slots[field].value.term = zero;
  cell->slots[kOwners].value.term = terms.index(1);
  cell->pool = pool;
  return {cell, zero, size, zero, nullptr, nullptr, state.nextSerial()};
}

void Memory::addPool(unsigned lifetime) {
  if (pools.contains(lifetime))
    return;
  auto getOrigin = [&](unsigned part) {
    return deriveOrigin(/*origin=*/1, lifetime, part);
  };
  Term zero = terms.index(0);
  pools.insert({lifetime,
                {state.createSlot(getOrigin(0), zero),
                 state.createSlot(getOrigin(1), zero),
                 create(getOrigin(2), zero, terms.unwritten()).cell,
                 create(getOrigin(3), zero, terms.unwritten()).cell}});
}

Pool *Memory::getPool(const Cell *cell) {
  auto *entry = pools.find(cell->pool);
  return entry == pools.end() || cell->get(kIsExposed)->isFalse()
             ? nullptr
             : &entry->second;
}

Term Memory::getPoolWrites(Cell *cell) {
  Pool *pool = getPool(cell);
  if (!pool)
    return terms.index(0);
  Term global = pool->globalWrites->value.term;
  return terms.ite(cell->get(kIsGlobal),
                   terms.apply("writes", kIndexWidth,
                               {global, pool->otherWrites->value.term}),
                   terms.ite(cell->get(kIsExposed), global, terms.index(0)));
}

void Memory::expose(Cell *cell, Term condition, Term address) {
  if (!pools.contains(cell->pool))
    return;
  forEachAlias(cell, [&](Cell *one, Alias alias) {
    Term isNew = terms.both(terms.both(condition, alias.condition),
                            terms.negate(one->get(kIsExposed)));
    if (isNew->isFalse())
      return;
    if (one->pool != cell->pool)
      obstacle = "storage of one lifetime reaches a global of another";
    Term content = getContent(one);
    state.assign(one, kAddress,
                 terms.ite(isNew, terms.subtract(address, alias.distance),
                           one->get(kAddress)));
    state.assign(one, kIsExposed,
                 terms.either(one->get(kIsExposed),
                              terms.both(condition, alias.condition)));
    setContent(one, content);
  });
}

Term Memory::getContent(Cell *cell) {
  if (cell->slab && !cell->slice)
    obstacle = "packed storage is used other than through one of its slices";
  if (!getPool(cell))
    return cell->get(kContent);
  return terms.make(Kind::Disturbed, kBytes,
                    {cell->get(kContent), cell->get(kSeenWrites),
                     getPoolWrites(cell), cell->get(kAddress)});
}

void Memory::setContent(Cell *cell, Term content) {
  state.assign(cell, kContent, content);
  state.assign(cell, kSeenWrites, getPoolWrites(cell));
}

Term Memory::nameWrite(Cell *cell, Range range, Term source) {
  // The old contents keep two writes to one storage in order.
  return terms.apply(
      "write", kIndexWidth,
      {terms.add(cell->get(kAddress), range.offset),
       terms.window(read(cell, {terms.index(0), cell->size}), cell->size),
       terms.window(source, range.length)});
}

void Memory::write(Cell *cell, Range range, Term source) {
  SmallVector<std::pair<Term, Term>, 2> before;
  forEachAlias(cell, [&](Cell *one, Alias) {
    before.emplace_back(getContent(one), getPoolWrites(one));
  });
  if (Pool *pool = getPool(cell)) {
    Term isGlobal = cell->get(kIsGlobal);
    Term global = pool->globalWrites->value.term,
         other = pool->otherWrites->value.term;
    Term name = nameWrite(cell, range, source);
    state.assign(
        pool->globalWrites,
        terms.ite(isGlobal,
                  terms.apply("then", kIndexWidth, {global, other, name}),
                  global));
    state.assign(
        pool->otherWrites,
        terms.ite(terms.both(cell->get(kIsExposed), terms.negate(isGlobal)),
                  terms.add(other, name), other));
  }
  const auto *old = before.begin();
  forEachAlias(cell, [&](Cell *one, Alias alias) {
    auto [content, seen] = *old++;
    Range place{terms.add(range.offset, alias.distance), range.length};
    bool isWhole = place.offset->is(0) && place.length == one->size;
    Term missed =
        terms.make(Kind::Disturbed, kBytes,
                   {content, seen, getPoolWrites(one), one->get(kAddress)});
    setContent(one,
               terms.ite(state.decide(alias.condition),
                         isWhole ? source : terms.patch(content, place, source),
                         missed));
  });
}

void Memory::forEachAlias(Cell *cell, function_ref<void(Cell *, Alias)> visit) {
  visit(cell, {terms.truth(true), terms.index(0)});
  for (auto [other, alias] : cell->aliases)
    visit(other, alias);
}

void Memory::assignShared(Cell *cell, Field field, Term value) {
  forEachAlias(cell, [&](Cell *one, Alias alias) {
    state.assign(one, field,
                 terms.ite(alias.condition, value, one->get(field)));
  });
}

Alias Memory::relate(const Ref &a, const Ref &b) {
  Alias alias{terms.truth(a.cell == b.cell), terms.index(0)};
  if (const auto *entry = a.cell->aliases.find(b.cell.get());
      entry != a.cell->aliases.end())
    alias = entry->second;
  if (!alias.condition->isFalse())
    alias.distance =
        terms.add(alias.distance, terms.subtract(a.offset, b.offset));
  return alias;
}

void Memory::setAlias(Cell *a, Cell *b, Alias alias) {
  if (a == b || alias.condition->isFalse())
    return;
  a->aliases[b] = alias;
  b->aliases[a] = {alias.condition, terms.scale(alias.distance, -1)};
}

Term Memory::overlap(const Ref &a, const Ref &b) {
  Alias alias = relate(a, b);
  Term meets = terms.truth(false);
  if (!alias.condition->isFalse())
    meets = terms.overlap({alias.distance, a.size}, {terms.index(0), b.size});
  Term inPool = terms.truth(false);
  if (Pool *pool = getPool(a.cell.get());
      pool && pool == getPool(b.cell.get())) {
    auto locate = [&](const Ref &ref) {
      return Range{terms.add(ref.cell->get(kAddress), ref.offset), ref.size};
    };
    inPool = terms.both(
        terms.either(
            terms.both(a.cell->get(kIsGlobal), b.cell->get(kIsExposed)),
            terms.both(b.cell->get(kIsGlobal), a.cell->get(kIsExposed))),
        terms.overlap(locate(a), locate(b)));
  }
  return terms.ite(alias.condition, meets, inPool);
}

Time Memory::getWritten(const Ref &ref) {
  constexpr size_t kMaxAccesses = 64;
  const Cell *cell = ref.cell.get();
  const AccessLog &log = cell->log;
  if (ref.size == cell->size || !log.scope || !state.isOpen(log.scope) ||
      log.writes.accesses.size() > kMaxAccesses)
    return cell->getTime(kWritten);
  Time done = nullptr;
  for (const Access &access : log.writes.accesses)
    if (!access.range.length ||
        !terms.overlap(access.range, ref.getRange())->isFalse())
      done = timeline.join(done, timeline.select(state.decide(access.guard),
                                                 access.time, nullptr));
  return done;
}

Term Memory::getHomeOffset(const Ref &ref) {
  return terms.ite(terms.equal(ref.cell->get(kHome), terms.index(0)),
                   terms.index(0),
                   terms.add(ref.cell->get(kHomeOffset), ref.offset));
}

Memory::Fields Memory::describe(const Ref &ref) {
  Cell *cell = ref.cell.get();
  Fields fields;
  for (auto [field, slot] : llvm::zip_equal(fields, cell->slots))
    field = slot.value;
  fields[kContent] = terms.window(read(cell, ref.getRange()), ref.size);
  fields[kSeenWrites] = terms.index(0);
  // kAccessed stays that of all the storage, which a free must wait for.
  fields[kWritten] = getWritten(ref);
  fields[kHomeOffset] = getHomeOffset(ref);
  fields[kAddress] =

      terms.ite(terms.either(cell->get(kIsExposed), cell->get(kIsForeign)),
                terms.add(cell->get(kAddress), ref.offset), terms.index(0));
  return fields;
}

Ref Memory::createView(Origin origin, const Fields &fields, Term size,
                       ArrayRef<Cell *> like) {
  Ref ref = create(origin, size, fields[kContent].term, like.front()->pool);
  Cell *cell = ref.cell.get();
  for (auto [slot, field] : llvm::zip_equal(cell->slots, fields))
    slot.value = field;
  std::optional<unsigned> pool;
  for (Cell *source : like) {
    cell->mayBeSlice |= source->mayBeSlice || source->slab;

    if (!getPool(source))
      continue;
    if (pool && pool != source->pool)
      obstacle = "one value may be storage of two lifetimes that globals have";
    pool = cell->pool = source->pool;
  }
  cell->slots[kSeenWrites].value = getPoolWrites(cell);
  return ref;
}

Ref Memory::mergeViews(Term condition, const Ref &a, const Ref &b,
                       Origin origin) {
  Fields first = describe(a), second = describe(b);
  for (auto [field, other] : llvm::zip_equal(first, second))
    field = merge(condition, field, other, origin);
  Ref merged = createView(origin, first, terms.ite(condition, a.size, b.size),
                          {a.cell.get(), b.cell.get()});
  SetVector<Cell *> others;
  for (const Ref *source : {&a, &b}) {
    history.link(merged.cell.get(), *source);
    forEachAlias(source->cell.get(),
                 [&](Cell *other, Alias) { others.insert(other); });
  }
  for (Cell *other : others) {
    Alias x = relate(a, getWhole(other)), y = relate(b, getWhole(other));
    setAlias(merged.cell.get(), other,
             {terms.ite(condition, x.condition, y.condition),
              x.condition->isFalse() ? y.distance
              : y.condition->isFalse()
                  ? x.distance
                  : terms.ite(condition, x.distance, y.distance)});
  }
  return merged;
}

Sym Memory::merge(Term condition, const Sym &a, const Sym &b, Origin origin) {
  if (condition->isConstant())
    return condition->isTrue() ? a : b;
  if (a.term) {
    Term no = terms.truth(false);
    return {terms.ite(condition, a.term, b.term),
            a.poison || b.poison
                ? terms.ite(condition, a.poison ? a.poison : no,
                            b.poison ? b.poison : no)
                : nullptr};
  }
  if (!a.ref.cell)
    return timeline.select(condition, a.time, b.time);
  Ref merged = a.ref;
  if (a.ref.cell != b.ref.cell || a.ref.offset != b.ref.offset)
    merged = mergeViews(condition, a.ref, b.ref, origin);
  merged.size = terms.ite(condition, a.ref.size, b.ref.size);
  merged.shape = terms.ite(condition, a.ref.shape, b.ref.shape);
  merged.after = timeline.select(condition, a.ref.after, b.ref.after);
  merged.due = timeline.select(condition, a.ref.due, b.ref.due);
  merged.isUnawaited = a.ref.isUnawaited && b.ref.isUnawaited;
  merged.version = state.nextSerial();
  return merged;
}

} // namespace weir::prover
