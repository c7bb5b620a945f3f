#include "Memory/Cap.h"
#include "Support/Flag.h"

namespace weir::memory {

static std::optional<uint64_t> cap;

void registerCapFlag() {
  static Flag<uint64_t> flag(
      kCapFlag, "The most transient bytes that may be live on one device",
      llvm::cl::value_desc("bytes"),
      llvm::cl::callback([](const uint64_t &bytes) { cap = bytes; }));
}

std::optional<uint64_t> getCap() { return cap; }

} // namespace weir::memory
