// The command-line flags of our tools.

#ifndef WEIR_SUPPORT_FLAG_H
#define WEIR_SUPPORT_FLAG_H

#include "Support/MLIR.h"

namespace weir {

/// Tells our flags from the many that LLVM's libraries add.
inline llvm::cl::OptionCategory &getFlagCategory() {
  static llvm::cl::OptionCategory category("Weir options");
  return category;
}

template <typename T, typename Base = llvm::cl::opt<T>>
struct Flag : Base {
  template <typename... More>
  Flag(StringRef name, StringRef help, const More &...more)
      : Base(name, llvm::cl::desc(help), llvm::cl::cat(getFlagCategory()),
             more...) {}
};

using ListFlag = Flag<std::string, llvm::cl::list<std::string>>;

} // namespace weir

#endif // WEIR_SUPPORT_FLAG_H
