#include "Symbolic/Machine.h"

namespace weir::prover {

static constexpr unsigned kTotal = ~0U;

SmallVector<Term> Machine::pack(uint64_t name,
                                ArrayRef<Packing::Slice> slices) {
  int64_t lastStart = INT64_MIN, firstEnd = INT64_MAX;
  SmallVector<Term> sizes;
  for (const Packing::Slice &slice : slices) {
    lastStart = std::max(lastStart, slice.start);
    firstEnd = std::min(firstEnd, slice.end);
    sizes.push_back(slice.size);
    if (slice.end < slice.start)
      giveUp("an interval ends before it starts");
  }
  const Packing &packing = packings.emplace_back(
      Packing{SmallVector<Packing::Slice, 0>(slices), lastStart <= firstEnd});
  Term total = terms.make(Kind::Apply, kIndexWidth, sizes, name);
  SmallVector<Term> results = {total};
  packed[total] = {&packing, kTotal};
  for (unsigned slice = 0; slice < slices.size(); ++slice) {
    results.push_back(
        terms.apply("packed offset", kIndexWidth, {total, terms.index(slice)}));
    packed[results.back()] = {&packing, slice};
  }
  return results;
}

void Machine::makeSlab(Cell *cell, const Packing &packing) {
  Slab &slab = slabs.emplace_back(Slab{packing, state.getScope(), cell});
  cell->slab = &slab;
  slab.lastAccess.resize(packing.slices.size());
  for (auto [index, slice] : llvm::enumerate(packing.slices)) {
    CellRef part = memory
                       .create(deriveOrigin(cell->origin, index), slice.size,
                               terms.unwritten(), cell->pool)
                       .cell;
    requireSmall(slice.size);
    part->slab = &slab;
    part->slice = index;
    part->allocation = cell->allocation;
    for (Field field : {kWritten, kAccessed})
      part->slots[field].value = cell->slots[field].value;
    slab.slices.push_back(part);
  }
}

Place Machine::locateSlice(const Ref &ref, Range range) {
  Cell *whole = ref.cell.get();
  for (auto [part, factor] : Terms::getSum(range.offset).parts) {
    auto entry = packed.find(part);
    if (factor != 1 || entry == packed.end() ||
        entry->second.second == kTotal || part->args[0] != whole->size)
      continue;
    Ref slice =
        memory.getWhole(whole->slab->slices[entry->second.second].get());
    slice.shape = ref.shape;
    slice.after = ref.after;
    slice.version = ref.version;
    return locate(slice, slice.size,
                  {terms.subtract(range.offset, part), range.length});
  }
  giveUp("packed storage is used other than through one of its slices");
  return {ref, range};
}

void Machine::touchSlices(Cell *cell) {
  memory.forEachAlias(cell, [&](Cell *one, Alias) {
    if (one->slice)
      touchSlice(one);
  });
}

void Machine::touchSlice(Cell *cell) {
  Slab &slab = *cell->slab;
  if (slab.packing.isDisjoint)
    return;
  if (slab.scope != state.getScope())
    return giveUp("slices that may share bytes are used in a branch or loop "
                  "that their storage is not allocated in");
  const Packing::Slice &slice = slab.packing.slices[*cell->slice];
  slab.reached = std::max(slab.reached, slice.start);
  for (; !slab.inUse.empty() && slab.inUse.begin()->first < slice.start;
       slab.inUse.erase(slab.inUse.begin())) {
    unsigned old = slab.inUse.begin()->second;
    slab.retired =
        timeline.join(slab.retired, slab.slices[old]->getTime(kAccessed));
    slab.lastRetiredAccess =
        std::max(slab.lastRetiredAccess, slab.lastAccess[old]);
  }
  // The operands of one op are in use together, as are those of one wave.
  bool isInTurn = slab.reached <= slice.end &&
                  slab.lastRetiredAccess < opStart &&
                  (actor.waves.empty() ||
                   slab.lastRetiredAccess < actor.waves.front().first);
  require(Claim::SliceInterval, isInTurn
                                    ? timeline.covers(getNow(), slab.retired)
                                    : terms.truth(false));
  slab.inUse.emplace(slice.end, *cell->slice);
  slab.lastAccess[*cell->slice] = state.nextSerial();
}

} // namespace weir::prover
