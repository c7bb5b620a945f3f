// Keeps the accesses from before a loop apart from those of its trips, so that
// a race with one of them has a named partner. The log of an outer cell gets
// one more entry, which stands for the accesses of all earlier trips.

#include "Symbolic/LoopRunner.h"

namespace weir::prover {

/// `time`, with `trips` for `head`. Where `head` lies deeper than is searched
/// it stays, which only makes the result later.
static Time replaceHead(Timeline &timeline, Time time, Time head, Time trips,
                        unsigned depth = 0) {
  constexpr unsigned kMaxDepth = 8;
  if (time == head)
    return trips;
  if (!time || time->id < head->id || depth == kMaxDepth ||
      (time->form != TimeNode::Join && time->form != TimeNode::Select))
    return time;
  Time first = replaceHead(timeline, time->first, head, trips, depth + 1),
       second = replaceHead(timeline, time->second, head, trips, depth + 1);
  return time->form == TimeNode::Join
             ? timeline.join(first, second)
             : timeline.select(time->condition, first, second);
}

static void addEntry(AccessLog &log, Field field, Time time, Term guard) {
  if (time)
    (field == kWritten ? log.writes : log.reads)
        .accesses.push_back({time, nullptr, {}, guard});
}

void LoopRunner::saveLogs() {
  SetVector<Cell *> cells;
  for (const Variable &variable : variables)
    if (Cell *cell = variable.slot ? variable.slot->owner : nullptr;
        cell && variable.slot == &cell->slots[kAccessed])
      cells.insert(cell);
  for (Cell *cell : cells) {
    machine.hazards.refresh(cell);
    keptLogs.push_back({cell, cell->log});
  }
}

void LoopRunner::enterLogs() {
  for (KeptLog &one : keptLogs) {
    AccessLog &log = one.cell->log = one.before;
    log.scope = state.getScope();
    for (Field field : {kWritten, kAccessed}) {
      if (!carriedSlots.contains(&one.cell->slots[field]))
        continue;
      Time trips = carry(Time(nullptr));
      one.parts.push_back({field, one.cell->getTime(field), trips});
      addEntry(log, field, trips, terms.truth(true));
    }
  }
}

Time LoopRunner::getTripAccesses(const KeptLog &log,
                                 const KeptLog::Part &part) {
  return replaceHead(timeline, log.cell->getTime(part.field), part.head,
                     part.trips);
}

void LoopRunner::rememberLogs() {
  for (KeptLog &one : keptLogs)
    for (KeptLog::Part &part : one.parts)
      part.atTest = getTripAccesses(one, part);
}

void LoopRunner::closeLogs() {
  for (const KeptLog &one : keptLogs)
    for (const KeptLog::Part &part : one.parts)
      recur(part.trips, getTripAccesses(one, part));
}

void LoopRunner::leaveLogs() {
  for (const KeptLog &one : keptLogs) {
    one.cell->log = one.before;
    for (const KeptLog::Part &part : one.parts)
      addEntry(one.cell->log, part.field, atExit(part.atTest), state.getPath());
  }
}

} // namespace weir::prover
