#include "Memory/Path.h"

namespace weir::memory {

void Path::arriveAt(const Junction &junction) {
  DenseMap<StorageId, unsigned> passings;
  for (Passed &value : values) {
    llvm::erase_if(value.holding.storage,
                   [&](StorageId id) { return !ledger.held.contains(id); });
    for (StorageId id : value.holding.storage)
      ++passings[id];
  }
  DenseSet<StorageId> loose;
  for (auto [id, count] : passings)
    if (ledger.held.at(id).holders == count)
      loose.insert(id);

  std::map<StorageId, Ledger::Storage> renamed;
  for (auto [index, value] : llvm::enumerate(values)) {
    Holding own;
    llvm::erase_if(value.holding.storage, [&](StorageId id) {
      return loose.contains(id) && (own.storage.push_back(id), true);
    });
    if (own.storage.empty())
      continue;
    Ledger::Storage storage = ledger.held.at(own.storage.front());
    if (own.storage.size() == 1 && storage.holders == 1) {
      ledger.held.erase(own.storage.front());
    } else {
      // The value is one of them, so the largest stands for it.
      for (StorageId id : own.storage) {
        const Ledger::Storage &one = ledger.held.at(id);
        storage.bytes = std::max(storage.bytes, one.bytes);
        llvm::append_range(storage.uses, one.uses);
      }
      storage.start = {};
      ledger.release(own);
      ledger.charge(storage, storage.chain);
    }
    storage.holders = 1;
    renamed[junction.firstId + index] = std::move(storage);
    value.holding.storage.push_back(junction.firstId + index);
  }
  ledger.held.merge(renamed);
}

/// Makes one position of all those after `fork`.
void Path::collapse(unsigned index, unsigned fork) {
  Ledger::Chain &chain = ledger.chains[index];
  for (Ledger::Height height : std::exchange(chain.heights, {}))
    if (height.position > ledger.host[index])
      chain.add(
          {std::min(height.position, fork + 1), height.bytes, height.maker});
  for (auto &[id, storage] : ledger.held) {
    storage.start.set(index, std::min(storage.start[index], fork));
    llvm::erase_if(storage.uses, [&](Ledger::Use use) {
      return use.position <= ledger.host[use.chain] && use.chain == index;
    });
    for (Ledger::Use &use : storage.uses)
      if (use.chain == index)
        use.position = std::min(use.position, fork + 1);
  }
  auto move = [&](Clock &clock, unsigned finished) {
    clock.set(index,
              finished >= chain.tail ? fork + 1 : std::min(finished, fork));
  };
  for (Passed &value : values)
    move(value.holding.clock,
         std::max(value.holding.clock[index], ledger.host[index]));
  move(ledger.host, ledger.host[index]);
  chain.tail = fork + 1;
}

void Path::mergeStorage(Path &other) {
  for (auto &[id, theirs] : other.ledger.held) {
    auto [entry, isNew] = ledger.held.try_emplace(id, theirs);
    Ledger::Storage &own = entry->second;
    if (isNew)
      continue;
    if (own.chain != theirs.chain) {
      other.ledger.chains[theirs.chain].live -= theirs.bytes;
      other.ledger.charge(theirs, own.chain);
    }
    if (theirs.bytes > own.bytes)
      std::tie(own.bytes, own.maker) = std::pair(theirs.bytes, theirs.maker);
    own.start.keepCommon(theirs.start);
    llvm::append_range(own.uses, theirs.uses);
  }
  for (Ledger::Chain &chain : ledger.chains)
    chain.live = 0;
  for (auto &[id, storage] : ledger.held) {
    ledger.chains[storage.chain].live += storage.bytes;
    // The last use on each chain stands for the others there.
    llvm::sort(storage.uses, [](Ledger::Use a, Ledger::Use b) {
      return std::pair(a.chain, b.position) < std::pair(b.chain, a.position);
    });
    storage.uses.erase(llvm::unique(storage.uses,
                                    [](Ledger::Use a, Ledger::Use b) {
                                      return a.chain == b.chain;
                                    }),
                       storage.uses.end());
  }
}

bool Path::hasSameBooks(const Path &other) const {
  auto isSameHeight = [](const Ledger::Height &a, const Ledger::Height &b) {
    return a.position == b.position && a.bytes == b.bytes;
  };
  auto isSameChain = [&](const Ledger::Chain &a, const Ledger::Chain &b) {
    return a.tail == b.tail && llvm::equal(a.heights, b.heights, isSameHeight);
  };
  auto isSameStorage = [](const auto &a, const auto &b) {
    auto fields = [](const Ledger::Storage &one) {
      return std::tie(one.bytes, one.chain, one.start, one.uses);
    };
    return a.first == b.first && fields(a.second) == fields(b.second);
  };
  auto isSameValue = [](const Passed &a, const Passed &b) {
    return a.holding == b.holding && a.range == b.range;
  };
  return ledger.host == other.ledger.host &&
         ledger.lastingBytes == other.ledger.lastingBytes &&
         llvm::equal(ledger.chains, other.ledger.chains, isSameChain) &&
         llvm::equal(ledger.held, other.ledger.held, isSameStorage) &&
         llvm::equal(values, other.values, isSameValue);
}

bool Path::merge(Path other, const Junction &junction, bool widens) {
  Path old = *this;
  size_t count = std::max(ledger.chains.size(), other.ledger.chains.size());
  for (Path *path : {this, &other}) {
    path->ledger.chains.resize(count);
    // Holders are counted anew, once it is known what the values may be.
    for (const Passed &value : path->values)
      for (StorageId id : value.holding.storage)
        if (auto entry = path->ledger.held.find(id);
            entry != path->ledger.held.end())
          --entry->second.holders;
  }
  for (unsigned chain = 0; chain < count; ++chain)
    if (std::max(ledger.chains[chain].tail, other.ledger.chains[chain].tail) >
        junction.fork[chain])
      for (Path *path : {this, &other})
        path->collapse(chain, junction.fork[chain]);

  mergeStorage(other);
  for (auto [own, theirs] : llvm::zip_equal(ledger.chains, other.ledger.chains))
    for (Ledger::Height height : theirs.heights)
      own.add(height);
  ledger.host.keepCommon(other.ledger.host);
  if (other.ledger.lastingBytes > ledger.lastingBytes) {
    ledger.lastingBytes = other.ledger.lastingBytes;
    ledger.lastingMaker = other.ledger.lastingMaker;
  }
  for (auto [own, theirs] : llvm::zip_equal(values, other.values)) {
    auto &ids = own.holding.storage;
    llvm::append_range(ids, theirs.holding.storage);
    llvm::sort(ids);
    ids.erase(llvm::unique(ids), ids.end());
    ledger.hold(own.holding);
    own.holding.clock.keepCommon(theirs.holding.clock);
    Range both = unite(own.range, theirs.range);
    own.range = widens && both != own.range ? std::nullopt : both;
  }
  return !hasSameBooks(old);
}

} // namespace weir::memory
