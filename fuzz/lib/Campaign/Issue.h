// Tells of one finding so that a maintainer can reproduce it with the
// compiler's own tools. The Markdown and the campaign's page have the same
// parts.

#ifndef WEIR_FUZZ_ISSUE_H
#define WEIR_FUZZ_ISSUE_H

#include "Support/MLIR.h"

namespace weir::fuzz {

struct Issue {
  /// A paragraph, and perhaps a block of text in `language` after it.
  struct Part {
    std::string text, code, language;
    /// Whether the block is long, and needed by few.
    bool isFolded = false;
  };

  static llvm::Expected<Issue> read(const std::string &finding);
  std::string toMarkdown() const;
  std::string toHTML() const;

  std::string title;
  std::vector<Part> parts;
};

} // namespace weir::fuzz

#endif // WEIR_FUZZ_ISSUE_H
