// What each target does with a valid program.

#ifndef WEIR_FUZZ_CHECKS_H
#define WEIR_FUZZ_CHECKS_H

#include "Targets/Oracles.h"
#include "Targets/Targets.h"

namespace weir::fuzz {

// StreamChecks.cpp
Result checkBySimulating(const Trial &trial, ModuleOp program);
Result checkByProving(const Trial &trial, ModuleOp program);
Result checkCopies(const Trial &trial, ModuleOp program);
Result checkFolds(const Trial &trial, ModuleOp program);
Result checkPrinting(const Trial &trial, ModuleOp program);
Result checkChecker(const Trial &trial, ModuleOp program);

// RegionChecks.cpp
Result checkMotion(const Trial &trial, ModuleOp program);
Result checkLoops(const Trial &trial, ModuleOp program);
Result checkMemoize(const Trial &trial, ModuleOp program);

} // namespace weir::fuzz

#endif // WEIR_FUZZ_CHECKS_H
