// The programs that a user gives a campaign to start from.

#ifndef WEIR_FUZZ_SEEDS_H
#define WEIR_FUZZ_SEEDS_H

#include "Support/MLIR.h"

namespace weir::fuzz {

class Seeds {
public:
  /// All files at any depth in `folders`.
  explicit Seeds(ArrayRef<std::string> folders);

  bool empty() const { return paths.empty(); }
  const std::vector<std::string> &getPaths() const { return paths; }
  /// Warns of those that cannot be read. Gives the length of the longest.
  size_t check() const;
  /// The text of the valid seed that `choice` decides, if there is any.
  std::optional<std::string> pick(MLIRContext &context, uint64_t choice);

private:
  std::vector<std::string> paths;
};

} // namespace weir::fuzz

#endif // WEIR_FUZZ_SEEDS_H
