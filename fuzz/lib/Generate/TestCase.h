// What corpora and findings hold: a program as MLIR text, so that it stays the
// same when the generator changes. A first line of `// weir-choices v1: HEX`
// has the bytes that it came from. They serve only for mutating it.

#ifndef WEIR_FUZZ_TESTCASE_H
#define WEIR_FUZZ_TESTCASE_H

#include "Generate/Generator.h"

namespace weir::fuzz {

std::string makeTestCase(ArrayRef<uint8_t> choices, Profile profile);

/// Nothing for a program that was not generated.
std::optional<Bytes> getChoices(StringRef testCase);

/// Adds a record, removes one, or has `changeRecord` change one.
void mutateChoices(Bytes &choices, std::minstd_rand &random,
                   function_ref<void(MutableArrayRef<uint8_t>)> changeRecord);

constexpr size_t kMaxChoices = 64 * kRecordSize;

} // namespace weir::fuzz

#endif // WEIR_FUZZ_TESTCASE_H
