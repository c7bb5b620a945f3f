// Books the storage of one device, as a program is followed in host order.
//
// Work is put into chains, within which each piece starts after the one before.
// So in any state, a chain is at one position, and holds at most what it was
// seen to hold there. When new work makes storage, each chain has passed the
// position that the work's clock gives. The bound is the sum, over the chains,
// of the most that each holds at a later position.
//
// That covers every state: of the storage that is live in it, take the one that
// the host reached last, and look at the bound that was found there.

#ifndef WEIR_MEMORY_LEDGER_H
#define WEIR_MEMORY_LEDGER_H

#include "Memory/Peak.h"

#include <map>

namespace weir::memory {

/// For each chain, the last position that is known to be finished.
class Clock {
public:
  unsigned operator[](unsigned chain) const {
    return chain < positions.size() ? positions[chain] : 0;
  }
  void set(unsigned chain, unsigned position);
  /// Both are finished.
  void addAll(const Clock &other);
  /// One of the two is finished.
  void keepCommon(const Clock &other);
  bool operator==(const Clock &other) const = default;

private:
  /// With no zeros at the end.
  SmallVector<unsigned, 4> positions;
};

using StorageId = uint64_t;

/// What the ledger knows of a value.
struct Holding {
  /// A resource is one of these, or storage that does not count.
  SmallVector<StorageId, 1> storage;
  /// What is finished once a timepoint or fence is reached.
  Clock clock;

  bool operator==(const Holding &other) const = default;
};

/// One piece of work: an execute region, another asynchronous op, or a host op.
struct Work {
  unsigned chain, position;
  /// What is finished when it ends.
  Clock clock;
};

class Ledger {
public:
  /// Work that starts after `awaited`, and after what the host has waited for.
  Work begin(const Clock &awaited);
  /// Work of which nothing shows when it ends.
  static Work beginEndless() { return {kEndless, 0, {}}; }
  void waitFor(const Clock &clock) { host.addAll(clock); }

  /// New storage, which must be held and released like any other.
  void make(StorageId id, uint64_t bytes, Operation *maker, const Work &work);
  void use(const Holding &holding, const Work &work);
  void hold(const Holding &holding);
  /// Storage that nobody holds can get no new uses. It ends with those it has.
  void release(const Holding &holding);

  /// The most that is live while `work` runs.
  uint64_t getBound(const Work &work) const;
  std::vector<Share> listShares(const Work &work) const;

  /// The last position of each chain.
  Clock getTails() const;

private:
  friend struct Path;

  /// Beyond so many chains, work is taken never to end. That keeps clocks
  /// short.
  static constexpr unsigned kEndless = 128;

  struct Use {
    unsigned chain, position;
    bool operator==(const Use &other) const = default;
  };
  struct Storage {
    uint64_t bytes;
    Operation *maker;
    /// The chain whose `live` counts it.
    unsigned chain;
    unsigned holders = 0;
    /// Finished before it is made.
    Clock start;
    /// Those that no later one is known to follow.
    SmallVector<Use, 1> uses;
  };
  /// A chain may hold `bytes` until it has finished `position`.
  struct Height {
    unsigned position;
    uint64_t bytes;
    Operation *maker;
  };
  struct Chain {
    void add(Height height);
    /// The greatest height after `position`. Null if none is above `live`.
    const Height *findHighest(unsigned position) const;

    unsigned tail = 0;
    uint64_t live = 0;
    /// With rising positions and falling bytes.
    SmallVector<Height, 2> heights;
  };

  void charge(Storage &storage, unsigned chain);
  void end(Storage storage);
  void keepForever(StorageId id);

  SmallVector<Chain> chains;
  std::map<StorageId, Storage> held;
  Clock host;
  /// Storage that never ends, with one of its makers.
  uint64_t lastingBytes = 0;
  Operation *lastingMaker = nullptr;
};

} // namespace weir::memory

#endif // WEIR_MEMORY_LEDGER_H
