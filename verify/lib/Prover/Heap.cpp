#include "Prover/Heap.h"

namespace weir::prover {

Heap::Heap(Terms &terms, Timeline &timeline, Summary &summary)
    : terms(terms), timeline(timeline), summary(summary) {
  scopes.push_back({terms.truth(true), timeline.save(), {}});
}

Slot *Heap::createSlot(Origin origin, Sym value) {
  slotStore.push_back({value, origin, nextSerial()});
  return slots[origin] = &slotStore.back();
}

Cell *Heap::createCell(Origin origin, Term content) {
  Cell *cell = &cellStore.emplace_back();
  static_cast<Slot &>(*cell) = {content, origin, nextSerial()};
  slots[origin] = cells[origin] = cell;
  if (scopes.size() > 1)
    scopes.back().changes.born.push_back(cell);
  return cell;
}

Cell *Heap::findCell(Origin origin) const {
  Cell *cell = cells.lookup(origin);
  return cell && cell->isAlive ? cell : nullptr;
}

void Heap::assign(Slot *slot, Sym value) {
  // Until the scope closes, the map holds the old values.
  Changes &changes = scopes.back().changes;
  if (slot->birth < changes.start)
    changes.slots.try_emplace(slot, slot->value);
  slot->value = value;
}

void Heap::expose(Cell *cell, Exposure exposure, unsigned lifetime) {
  if (exposure.mayBeGlobal && !cell->exposure.mayBeGlobal)
    globalCells[lifetime].push_back(cell);
  if (exposure.mayBeOutside && !cell->exposure.mayBeOutside) {
    outsideCells[lifetime].push_back(cell);
    cell->lifetime = lifetime;
  }
  cell->exposure = cell->exposure | exposure;
}

Term Heap::getAliasing(Cell *a, Cell *b) const {
  Term condition = a->aliases.lookup(b);
  return condition ? condition : terms.truth(a == b);
}

void Heap::setAliasing(Cell *a, Cell *b, Term condition) {
  if (a != b && !condition->isFalse())
    a->aliases[b] = b->aliases[a] = condition;
}

/// Visits the cells that may share bytes with `cell` at an unknown distance:
/// any two from outside, unless both are arguments.
void Heap::forEachOverlapping(Cell *cell, function_ref<void(Cell *)> visit) {
  if (!cell->exposure.mayBeOutside)
    return;
  auto &group =
      (cell->exposure.mayBeGlobal ? outsideCells : globalCells)[cell->lifetime];
  llvm::erase_if(group, [](Cell *other) { return !other->isAlive; });
  for (Cell *other : group) {
    // Storage that an op has made is none that was there before.
    Cell *younger = other->birth > cell->birth ? other : cell;
    if (other != cell && !younger->extent &&
        !getAliasing(cell, other)->isTrue())
      visit(other);
  }
}

Term Heap::getBytes(const Ref &ref, Term offset) const {
  return terms.shift(ref.cell->getContent(), terms.add(ref.offset, offset));
}

Term Heap::decide(Term condition) const {
  if (condition->isConstant() || getPath()->isTrue())
    return condition;
  if (Terms::entails(getPath(), condition))
    return terms.truth(true);
  return Terms::entails(getPath(), terms.negate(condition)) ? terms.truth(false)
                                                            : condition;
}

Term Heap::overlap(Range a, Range b) {
  if (!a.length || !b.length)
    return a.length || b.length
               ? terms.less(terms.index(0), a.length ? a.length : b.length)
               : terms.truth(true);
  auto startsIn = [&](Range inner, Range outer) {
    Term distance = terms.binary(Kind::Sub, inner.offset, outer.offset);
    return terms.both(terms.less(distance, outer.length),
                      terms.less(terms.index(0), inner.length));
  };
  return terms.either(startsIn(a, b), startsIn(b, a));
}

/// Records what it takes for `next` not to race with the accesses in `list`,
/// and drops those that can no longer matter.
void Heap::check(SmallVectorImpl<Pending> &list, const Pending &next) {
  unsigned start = scopes.back().changes.start;
  llvm::erase_if(list, [&](const Pending &earlier) {
    bool isDroppable = earlier.serial > start;
    if (earlier.actor.time->isPast)
      return isDroppable &&
             (!keepsFinishedWrites || earlier.mode == Pending::Read);
    if (earlier.mode == Pending::Due)
      return false;
    bool sharesWave = next.actor.wave &&
                      next.actor.wave == earlier.actor.wave &&
                      next.actor.time == earlier.actor.time &&
                      next.actor.op != earlier.actor.op;
    Term isOrdered = sharesWave ? terms.truth(false)
                                : timeline.coversWithHost(next.actor.time,
                                                          earlier.actor.time);
    // Whatever would race with it later must race with this write too.
    if (isOrdered->isTrue())
      return isDroppable && next.mode == Pending::Write && !next.actor.wave &&
             next.guard == getPath() && next.range == earlier.range &&
             next.range.length;
    Term conflict = terms.both(terms.both(next.guard, earlier.guard),
                               overlap(next.range, earlier.range));
    Term holds = terms.implies(conflict, isOrdered);
    if (holds->isTrue())
      return false;
    // In either order, so that a race of the input is found after it is moved.
    Term a = terms.apply("access", 1, earlier.actor.fingerprint);
    Term b = terms.apply("access", 1, next.actor.fingerprint);
    summary.duties.push_back(
        {"race",
         terms.binary(Kind::Add, a, b),
         "",
         getPath(),
         holds,
         "nothing orders these two accesses",
         {earlier.actor.op, next.actor.op},
         /*isFaultOfInput=*/earlier.mode != Pending::PossibleWrite});
    return false;
  });
}

void Heap::addPending(Cell *cell, Pending pending) {
  if (!pending.actor.time || pending.guard->isFalse())
    return;
  SmallVectorImpl<Pending> &list =
      pending.mode == Pending::Read
          ? static_cast<SmallVectorImpl<Pending> &>(cell->reads)
          : cell->writes;
  Changes &changes = scopes.back().changes;
  if (!list.empty() && !pending.actor.wave) {
    const Pending &last = list.back();
    if (last.actor.time == pending.actor.time && last.mode == pending.mode &&
        last.range == pending.range && last.guard == pending.guard)
      return;
  }
  pending.serial = nextSerial();
  list.push_back(pending);
  if (scopes.size() > 1)
    changes.touched.insert(cell);
}

void Heap::access(Cell *cell, Range range, Pending::Mode mode,
                  const Actor &actor) {
  Pending next{mode, actor, range, getPath()};
  if (mode == Pending::Read || mode == Pending::Write)
    check(cell->writes, next);
  if (mode == Pending::Write)
    check(cell->reads, next);
  if (keepsFinishedWrites && mode == Pending::Write && !actor.time) {
    next.actor.time = timeline.create(
        nullptr, {{timeline.getHost(), nullptr, /*isHostOrder=*/true}});
    timeline.wait(next.actor.time, nullptr);
  }
  addPending(cell, next);
  for (auto [alias, condition] : cell->aliases)
    addPending(alias,
               {mode, next.actor, range, terms.both(getPath(), condition)});
  if (mode == Pending::Read || next.isByOutside())
    return;
  forEachOverlapping(cell, [&](Cell *other) {
    Pending anywhere{
        mode,
        next.actor,
        {},
        terms.both(getPath(), terms.negate(getAliasing(cell, other)))};
    if (mode == Pending::Write)
      check(other->reads, anywhere);
    addPending(other, anywhere);
  });
}

void Heap::noteStaleRead(const Ref &ref, Range range, Operation *op) {
  for (auto [when, written, path] : llvm::reverse(ref.cell->history)) {
    if (when < ref.version || summary.staleRead)
      break;
    if (!overlap(range, written)->isFalse() &&
        !terms.both(path, getPath())->isFalse())
      summary.staleRead = op;
  }
}

void Heap::write(const Ref &ref, Range range, Term source, const Actor &actor,
                 Term isKept) {
  Cell *cell = ref.cell;
  range.offset = terms.add(ref.offset, range.offset);
  access(cell, range, Pending::Write, actor);
  cell->history.emplace_back(nextSerial(), range, getPath());

  Term old = cell->getContent();
  auto update = [&](Cell *copy, Term condition, Term content) {
    assign(copy, terms.ite(terms.both(isKept, condition), content,
                           copy->getContent()));
  };
  forEachOverlapping(cell, [&](Cell *other) {
    update(other, terms.negate(getAliasing(cell, other)),
           terms.apply("overlapping write", kBytes,
                       {other->getContent(), old, range.offset,
                        terms.window(source, range.length)}));
  });
  // What lies past the end does not matter, so a whole fill equals a splat.
  bool isWhole = range.offset->is(0) && range.length == cell->extent;
  auto patch = [&](Cell *copy, Term condition) {
    update(copy, condition,
           isWhole ? source
                   : terms.make(Kind::Patch, kBytes,
                                {copy->getContent(), range.offset, range.length,
                                 source}));
  };
  patch(cell, terms.truth(true));
  for (auto [alias, condition] : cell->aliases)
    patch(alias, condition);
}

Term Heap::isReadyAt(const Ref &ref, Time time, bool includeOutside,
                     Operation **culprit) {
  return areWritesDone(ref, includeOutside, culprit, [&](Time end) {
    return timeline.coversWithHost(time, end);
  });
}

Term Heap::isWrittenBefore(const Ref &ref, Time time, Operation **culprit) {
  return areWritesDone(ref, /*includeOutside=*/true, culprit,
                       [&](Time end) { return timeline.covers(time, end); });
}

Term Heap::areWritesDone(const Ref &ref, bool includeOutside,
                         Operation **culprit,
                         function_ref<Term(Time)> isCovered) {
  Term isReady = terms.truth(true);
  for (const Pending &write : ref.cell->writes) {
    if ((write.isByOutside() && !includeOutside) ||
        (write.mode == Pending::Due && !ref.isGuarded))
      continue;
    Term conflict = terms.both(terms.both(getPath(), write.guard),
                               overlap(write.range, {ref.offset, ref.size}));
    Term isDone = terms.implies(conflict, isCovered(write.actor.time));
    if (!isDone->isTrue())
      *culprit = write.actor.op;
    isReady = terms.both(isReady, isDone);
  }
  return isReady;
}

Time Heap::getReadyTime(const Ref &ref, Operation *op) {
  Time time = timeline.create(op, {{timeline.getHost(), nullptr, true}});
  for (const Pending &write : ref.cell->writes)
    if (!write.actor.time->isPast && write.mode != Pending::PossibleWrite)
      timeline.link(time, {write.actor.time, decide(write.guard)});
  return time;
}

void Heap::openScope(Term condition) {
  Scope scope{terms.both(getPath(), condition), timeline.save(), {}};
  scope.changes.start = nextSerial();
  scopes.push_back(std::move(scope));
}

Heap::Changes Heap::closeScope() {
  Scope scope = std::move(scopes.back());
  scopes.pop_back();
  Changes &changes = scope.changes;
  auto isFinished = [&](const Pending &pending) {
    return pending.serial > changes.start &&
           terms
               .implies(pending.guard,
                        timeline.coversWithHost(nullptr, pending.actor.time))
               ->isTrue();
  };
  for (Cell *cell : changes.touched) {
    if (!keepsFinishedWrites)
      llvm::erase_if(cell->writes, isFinished);
    llvm::erase_if(cell->reads, isFinished);
  }
  if (scopes.size() > 1)
    scopes.back().changes.touched.insert_range(changes.touched);
  for (auto &[slot, value] : changes.slots)
    std::swap(slot->value, value);
  changes.host = timeline.getHost();
  timeline.restore(scope.host);
  return std::move(changes);
}

void Heap::kill(ArrayRef<Cell *> dead) {
  for (Cell *cell : dead) {
    cell->isAlive = false;
    for (Cell *alias : cell->aliases.keys())
      alias->aliases.erase(cell);
    cell->aliases.clear();
  }
}

Cell *Heap::mergeCells(Term condition, Cell *a, Cell *b, Origin origin) {
  Cell *merged = createCell(
      origin, terms.ite(condition, a->getContent(), b->getContent()));
  SetVector<Cell *> others;
  for (Cell *source : {a, b}) {
    others.insert(source);
    others.insert_range(source->aliases.keys());
    expose(merged, source->exposure, source->lifetime);
    Term isSource = source == a ? condition : terms.negate(condition);
    for (Pending pending :
         llvm::concat<Pending>(source->writes, source->reads)) {
      pending.guard = terms.both(pending.guard, isSource);
      if (!pending.actor.time->isPast)
        addPending(merged, pending);
    }
  }
  for (Cell *other : others)
    setAliasing(
        merged, other,
        terms.ite(condition, getAliasing(a, other), getAliasing(b, other)));
  return merged;
}

Sym Heap::merge(Term condition, const Sym &a, const Sym &b, Origin origin) {
  if (condition->isConstant())
    return condition->isTrue() ? a : b;
  if (a.term)
    return terms.ite(condition, a.term, b.term);
  if (!a.ref.cell)
    return timeline.select(condition, a.time, b.time);
  return Ref{a.ref.cell == b.ref.cell
                 ? a.ref.cell
                 : mergeCells(condition, a.ref.cell, b.ref.cell, origin),
             terms.ite(condition, a.ref.offset, b.ref.offset),
             terms.ite(condition, a.ref.size, b.ref.size),
             terms.ite(condition, a.ref.shape, b.ref.shape),
             nextSerial(),
             a.ref.isGuarded && b.ref.isGuarded};
}

} // namespace weir::prover
