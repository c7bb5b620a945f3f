// Shows what a pass has changed.

#ifndef WEIR_REPORT_DIFF_H
#define WEIR_REPORT_DIFF_H

#include "Support/MLIR.h"

namespace weir {

/// The lines of IR that differ, after `-` or `+`, with a few around them after
/// a space. Lines that differ only in the names of values count as the same,
/// unless nothing else differs: then an op has got another operand.
std::string diffPrograms(StringRef before, StringRef after);

} // namespace weir

#endif // WEIR_REPORT_DIFF_H
