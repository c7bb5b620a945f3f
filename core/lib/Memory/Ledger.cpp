#include "Memory/Ledger.h"

namespace weir::memory {

using llvm::SaturatingAdd;

void Clock::set(unsigned chain, unsigned position) {
  if (positions.size() <= chain)
    positions.resize(chain + 1);
  positions[chain] = position;
  while (!positions.empty() && !positions.back())
    positions.pop_back();
}

void Clock::addAll(const Clock &other) {
  if (positions.size() < other.positions.size())
    positions.resize(other.positions.size());
  for (auto [own, theirs] : llvm::zip(positions, other.positions))
    own = std::max(own, theirs);
}

void Clock::keepCommon(const Clock &other) {
  for (unsigned chain = positions.size(); chain-- > 0;)
    set(chain, std::min((*this)[chain], other[chain]));
}

void Ledger::Chain::add(Height height) {
  // Few, so that each op takes constant time.
  constexpr size_t kMostHeights = 8;
  auto covers = [](const Height &a, const Height &b) {
    return a.position >= b.position && a.bytes >= b.bytes;
  };
  if (llvm::any_of(heights, [&](Height old) { return covers(old, height); }))
    return;
  llvm::erase_if(heights, [&](Height old) { return covers(height, old); });
  heights.insert(
      llvm::find_if(heights,
                    [&](Height old) { return old.position > height.position; }),
      height);
  if (heights.size() > kMostHeights) {
    heights[0].position = heights[1].position;
    heights.erase(heights.begin() + 1);
  }
}

const Ledger::Height *Ledger::Chain::findHighest(unsigned position) const {
  const auto *first = llvm::find_if(
      heights, [&](const Height &one) { return one.position > position; });
  return first != heights.end() && first->bytes > live ? first : nullptr;
}

Work Ledger::begin(const Clock &awaited) {
  Work work{static_cast<unsigned>(chains.size()), 0, host};
  work.clock.addAll(awaited);
  // A chain that is still running is the better one to go on with: it leaves
  // the finished ones for unrelated work.
  for (auto [index, chain] : llvm::enumerate(chains))
    if (work.clock[index] >= chain.tail &&
        (work.chain == chains.size() || host[index] < chain.tail))
      work.chain = index;
  if (work.chain == kEndless)
    return work;
  if (work.chain == chains.size())
    chains.emplace_back();
  work.position = ++chains[work.chain].tail;
  work.clock.set(work.chain, work.position);
  return work;
}

void Ledger::make(StorageId id, uint64_t bytes, Operation *maker,
                  const Work &work) {
  if (work.chain == kEndless) {
    lastingBytes = SaturatingAdd(lastingBytes, bytes);
    lastingMaker = maker;
    return;
  }
  Clock start = work.clock;
  start.set(work.chain, work.position - 1);
  held[id] = {bytes, maker, work.chain,
              0,     start, {{work.chain, work.position}}};
  chains[work.chain].live += bytes;
}

void Ledger::keepForever(StorageId id) {
  Storage storage = std::move(held.extract(id).mapped());
  chains[storage.chain].live -= storage.bytes;
  lastingBytes = SaturatingAdd(lastingBytes, storage.bytes);
  lastingMaker = storage.maker;
}

void Ledger::use(const Holding &holding, const Work &work) {
  for (StorageId id : holding.storage) {
    auto entry = held.find(id);
    if (entry == held.end())
      continue;
    if (work.chain == kEndless) {
      keepForever(id);
      continue;
    }
    llvm::erase_if(entry->second.uses, [&](Use earlier) {
      return work.clock[earlier.chain] >= earlier.position;
    });
    entry->second.uses.push_back({work.chain, work.position});
  }
}

void Ledger::hold(const Holding &holding) {
  for (StorageId id : holding.storage)
    if (auto entry = held.find(id); entry != held.end())
      ++entry->second.holders;
}

void Ledger::release(const Holding &holding) {
  for (StorageId id : holding.storage)
    if (auto entry = held.find(id);
        entry != held.end() && --entry->second.holders == 0)
      end(std::move(held.extract(entry).mapped()));
}

/// Counts `storage` on `index`, at each position at which it may exist.
void Ledger::charge(Storage &storage, unsigned index) {
  Chain &chain = chains[index];
  chain.live += storage.bytes;
  for (Height height : std::exchange(chain.heights, {})) {
    if (height.position > storage.start[index])
      height.bytes = SaturatingAdd(height.bytes, storage.bytes);
    if (height.position > host[index])
      chain.add(height);
  }
}

void Ledger::end(Storage storage) {
  for (auto [index, position] : storage.uses) {
    if (position <= host[index])
      continue;
    Chain &chain = chains[index];
    if (index != storage.chain)
      charge(storage, index);
    chain.add({position, chain.live, storage.maker});
    if (index != storage.chain)
      chain.live -= storage.bytes;
  }
  chains[storage.chain].live -= storage.bytes;
}

uint64_t Ledger::getBound(const Work &work) const {
  uint64_t bytes = lastingBytes;
  for (auto [index, chain] : llvm::enumerate(chains)) {
    const Height *highest = chain.findHighest(work.clock[index]);
    bytes = SaturatingAdd(bytes, highest ? highest->bytes : chain.live);
  }
  return bytes;
}

std::vector<Share> Ledger::listShares(const Work &work) const {
  std::vector<Share> shares;
  for (const Storage &storage : llvm::make_second_range(held))
    shares.push_back({storage.bytes, storage.maker});
  for (auto [index, chain] : llvm::enumerate(chains))
    if (const Height *highest = chain.findHighest(work.clock[index]))
      shares.push_back({highest->bytes - chain.live, highest->maker, true});
  if (lastingBytes)
    shares.push_back({lastingBytes, lastingMaker, true});
  return shares;
}

Clock Ledger::getTails() const {
  Clock tails;
  for (auto [index, chain] : llvm::enumerate(chains))
    tails.set(index, chain.tail);
  return tails;
}

} // namespace weir::memory
