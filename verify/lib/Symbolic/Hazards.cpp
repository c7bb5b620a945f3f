// Most accesses come after all earlier ones, which one question about kWritten
// or kAccessed settles. Only the others look through the log.

#include "Symbolic/Hazards.h"

namespace weir::prover {

static std::pair<uint64_t, uint64_t> getBounds(Range range) {
  if (range.length && range.offset->isConstant() &&
      range.length->isConstant() && range.offset->payload < kSizeLimit &&
      range.length->payload < kSizeLimit)
    return {range.offset->payload,
            range.offset->payload + range.length->payload};
  return {0, UINT64_MAX};
}

void Hazards::refresh(Cell *cell) {
  AccessLog &log = cell->log;
  if (log.scope && state.isOpen(log.scope))
    return;
  log = {{}, {}, state.getScope()};
  for (auto [list, field] :
       {std::pair(&log.writes, kWritten), std::pair(&log.reads, kAccessed)})
    if (Time time = cell->getTime(field))
      list->accesses.push_back({time, time->op, {}, terms.truth(true)});
}

void Hazards::checkList(const Actor &actor, AccessLog::List &list,
                        const Access &next, bool isOrdered, bool writes,
                        Report report) {
  auto getConflict = [&](const Access &earlier) {
    if (next.source && next.source == earlier.source)
      return terms.truth(false);
    Term meets = next.range.length && earlier.range.length
                     ? terms.overlap(next.range, earlier.range)
                     : terms.truth(true);
    if (next.address && earlier.address)
      meets = terms.apply("may overlap", 1,
                          terms.add(next.address, earlier.address));
    return meets->isFalse()
               ? meets
               : terms.both(terms.both(next.guard, earlier.guard), meets);
  };
  if (auto [low, high] = getBounds(next.range);
      !actor.waves.empty() && list.wave == actor.waves.front().first &&
      low < list.high && list.low < high)
    for (const Access &earlier : llvm::reverse(list.accesses)) {
      if (earlier.serial < list.wave)
        break;
      if (actor.isBeside(earlier.serial))
        report(terms.negate(getConflict(earlier)), earlier);
    }
  if (isOrdered)
    return;
  llvm::erase_if(list.accesses, [&](const Access &earlier) {
    Term conflict = getConflict(earlier);
    if (conflict->isFalse())
      return false;
    Term isAfter = timeline.covers(actor.time, earlier.time);
    report(terms.implies(conflict, isAfter), earlier);
    hasMergedRanges |= !earlier.serial && !isAfter->isTrue();
    // Whatever would race with it later must race with this write too.
    return writes && isAfter->isTrue() && next.guard->isTrue() &&
           actor.waves.empty() && earlier.serial > state.getScope() &&
           next.range == earlier.range && !next.source;
  });
}

bool Hazards::check(const Actor &actor, Cell *cell, const Access &next,
                    bool writes, Report report) {
  if (next.guard->isFalse() || !cell->getTime(kAccessed))
    return true;
  refresh(cell);
  bool isOrdered =
      timeline.covers(actor.time, cell->getTime(writes ? kAccessed : kWritten))
          ->isTrue();
  checkList(actor, cell->log.writes, next, isOrdered, writes, report);
  if (writes)
    checkList(actor, cell->log.reads, next, isOrdered, writes, report);
  return isOrdered;
}

void Hazards::record(const Actor &actor, Cell *cell, Access next, bool writes,
                     bool isLatest) {
  // Whatever the host does later comes after what it does now.
  if (actor.isHost || next.guard->isFalse())
    return;
  refresh(cell);
  Time time = timeline.select(next.guard, actor.time, nullptr);
  for (Field field : {kWritten, kAccessed})
    if (writes || field == kAccessed)
      state.assign(cell, field,
                   writes && isLatest
                       ? time
                       : timeline.join(cell->getTime(field), time));

  AccessLog::List &list = writes ? cell->log.writes : cell->log.reads;
  next.guard = terms.both(state.getPath(), next.guard);
  if (!actor.waves.empty()) {
    auto [low, high] = getBounds(next.range);
    bool isNew = std::exchange(list.wave, actor.waves.front().first) !=
                 actor.waves.front().first;
    list.low = isNew ? low : std::min(list.low, low);
    list.high = isNew ? high : std::max(list.high, high);
  } else if (!list.accesses.empty()) {
    const Access &last = list.accesses.back();
    if (last.time == next.time && last.range == next.range &&
        last.guard == next.guard && last.source == next.source &&
        last.fingerprint == next.fingerprint)
      return;
  }
  list.accesses.push_back(next);
}

void Hazards::access(const Actor &actor, Cell *cell, Range range, bool writes,
                     Report report) {
  Access next{actor.time,        actor.op,           range,
              terms.truth(true), state.nextSerial(), 0,
              actor.fingerprint};
  bool isLatest = check(actor, cell, next, writes, report);
  memory.forEachAlias(cell, [&](Cell *one, Alias alias) {
    Access seen = next;
    seen.guard = state.decide(alias.condition);
    if (range.length)
      seen.range.offset = terms.add(range.offset, alias.distance);
    record(actor, one, seen, writes, isLatest && one == cell);
  });

  Pool *pool = memory.getPool(cell);
  if (!pool)
    return;
  Term isGlobal = cell->get(kIsGlobal), isExposed = cell->get(kIsExposed);
  auto anywhere = [&](Term guard) {
    return Access{actor.time,
                  actor.op,
                  {},
                  guard,
                  next.serial,
                  cell->birth,
                  actor.fingerprint,
                  cell->get(kAddress)};
  };
  isLatest =
      check(actor, pool->viaGlobals.get(), anywhere(isExposed), writes, report);
  check(actor, pool->viaOthers.get(), anywhere(isGlobal), writes, report);
  record(actor, pool->viaGlobals.get(), anywhere(isGlobal), writes,
         isLatest && isGlobal->isTrue());
  record(actor, pool->viaOthers.get(),
         anywhere(terms.both(isExposed, terms.negate(isGlobal))), writes,
         /*isLatest=*/false);
}

} // namespace weir::prover
