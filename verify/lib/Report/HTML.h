// The parts that Weir's pages share. A page is one file, and runs no script.

#ifndef WEIR_REPORT_HTML_H
#define WEIR_REPORT_HTML_H

#include "Support/MLIR.h"

namespace weir {

std::string escapeHTML(StringRef text);

/// All that comes before the body.
std::string startPage(StringRef title);

/// What diffPrograms gives, in colours.
std::string embedDiff(StringRef diff);

/// As an image, in which nothing can run.
std::string embedGraph(StringRef svg);

} // namespace weir

#endif // WEIR_REPORT_HTML_H
