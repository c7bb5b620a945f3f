// How the host gets storage, and checks the sizes and ranges that ops state.

#include "Simulator/Machine.h"

namespace weir::sim {

/// Keeps sums of sizes far from overflow, and from `kUnbounded`.
static constexpr uint64_t kMostStatedBytes = uint64_t(1) << 48;

Storage *Machine::getOutsideStorage(Hash key, const Twine &description) {
  while (Hash same = aliases.lookup(key))
    key = same;
  Storage *&storage = outsideStorage[key];
  if (!storage) {
    storage = &storages.emplace_back(device.footprint);
    storage->key = key;
    storage->contents.reset(mix(inputs.seed, key));
  }
  if (!description.isTriviallyEmpty() && !callerStorage.contains(storage))
    callerStorage.insert({storage, description.str()});
  return storage;
}

void Machine::extend(Storage &storage, uint64_t end) {
  if (end <= storage.extent)
    return;
  if (static_cast<int64_t>(end) < 0)
    return stop(Cause::OutOfRange, "states a negative size");
  if (end - storage.extent > kMostStatedBytes - statedBytes)
    return giveUp("is past the limit of 256 TiB of storage");
  statedBytes += end - storage.extent;
  storage.extent = end;
}

Datum Machine::allocate(uint64_t size) {
  Datum resource;
  resource.storage = &storages.emplace_back(device.footprint);
  extend(*resource.storage, size);
  resource.size = resource.storage->extent;
  resource.storage->markUnwritten(0, resource.size);
  resource.isSized = true;
  return resource;
}

uint64_t Machine::stateSize(Storage &storage, uint64_t size) {
  extend(storage, size);
  if (storage.statedSize)
    return *storage.statedSize;
  Agreement &agreement = *device.options.agreement;
  if (auto found = agreement.sizes.find(storage.key);
      found != agreement.sizes.end()) {
    size = found->second;
  } else if (storage.guessedSize == size) {
    // The op only repeats the guess, and a later one may know better.
    return size;
  } else if (device.options.isReference) {
    agreement.sizes[storage.key] = size;
    agreement.hasMisjudgedSize |= storage.guessedSize.has_value();
  }
  storage.statedSize = size;
  return size;
}

void Machine::expectSize(Datum &resource, uint64_t size) {
  uint64_t trueSize = resource.size;
  if (!resource.isSized && !resource.isImported) {
    trueSize = stateSize(*resource.storage, size);
    resource.size = size;
    // Two aliases start together, and need not end together.
    if (isAliased(resource.storage->key))
      return;
  }
  if (size != trueSize)
    report(Cause::WrongSize, 0, /*changesBytes=*/true,
           formatv("states a size of {0} bytes for storage of {1}",
                   int64_t(size), trueSize));
}

Datum Machine::getResource(Value value, Value size) {
  Datum resource = get(value);
  if (!resource.storage) {
    StringRef message = resource.isUnset
                            ? "uses a global that nothing has assigned yet"
                            : "uses a reference that has no storage";
    // The reference may expect other calls to come first. That is no fault.
    if (resource.bits.isZero() &&
        !(resource.isUnset && device.options.isReference))
      stop(Cause::UndefinedOperation, message);
    giveUp(message);
    return allocate(0);
  }
  if (size)
    expectSize(resource, getIndex(size));
  return resource;
}

Span Machine::getSpan(const Datum &resource, uint64_t offset, uint64_t length) {
  if (offset > resource.size || length > resource.size - offset)
    stop(Cause::OutOfRange,
         formatv("is out of range: {0} bytes at {1}, in storage of {2}",
                 int64_t(length), int64_t(offset), resource.size));
  if (halt)
    return {resource.storage, 0, 0};
  return {resource.storage, resource.offset + offset, length};
}

Span Machine::getSpan(const Datum &resource, Value offset, Value end,
                      Value length) {
  uint64_t first = getIndex(offset), count = getIndex(length);
  Span span = getSpan(resource, first, count);
  if (end && getIndex(end) != first + count)
    report(Cause::WrongEnd, 0, /*changesBytes=*/true,
           formatv("says that {0} bytes at {1} end at {2}", count, first,
                   int64_t(getIndex(end))));
  return span;
}

} // namespace weir::sim
