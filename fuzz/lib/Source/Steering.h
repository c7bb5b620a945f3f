// Steers a campaign away from the faults that it has found, so that a common
// one does not take all the time. A program costs a thousand times less to make
// than to test. So a logistic regression learns which shapes lead to known
// findings, and most programs with those shapes are dropped untested.

#ifndef WEIR_FUZZ_STEERING_H
#define WEIR_FUZZ_STEERING_H

#include "Support/MLIR.h"

namespace weir::fuzz {

/// A hash for each way in which an op of a source program gets an operand, and
/// for each of its flags. Empty if it cannot be read.
std::vector<uint64_t> listShapes(StringRef text);

class Steering {
public:
  /// The share of programs with these shapes that are to be tested. It is never
  /// zero, since a known fault may have a new one behind it.
  double getShare(ArrayRef<uint64_t> shapes) const;
  void learn(ArrayRef<uint64_t> shapes, bool wasWasted);

private:
  double predict(ArrayRef<uint64_t> shapes) const;

  double bias = -2;
  std::vector<double> weights = std::vector<double>(size_t{1} << 16);
};

} // namespace weir::fuzz

#endif // WEIR_FUZZ_STEERING_H
