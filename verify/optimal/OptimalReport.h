#ifndef WEIR_OPTIMALREPORT_H
#define WEIR_OPTIMALREPORT_H

#include "Optimal.h"

namespace weir {

/// One line for partitions, and one for memory.
void printOptimum(raw_ostream &stream, const BlockOptimum &block);
llvm::json::Object toJSON(const BlockOptimum &block);

} // namespace weir

#endif // WEIR_OPTIMALREPORT_H
