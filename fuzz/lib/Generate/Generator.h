// Bytes in, a valid program out, every time.

#ifndef WEIR_FUZZ_GENERATOR_H
#define WEIR_FUZZ_GENERATOR_H

#include "Generate/Choices.h"

namespace weir::fuzz {

enum class Profile : uint8_t {
  All,
  /// Leaves out what IREE's pipeline does not hand its scheduler: subviews,
  /// execute regions, and reads of overwritten values.
  Iree,
  /// Adds shapes that folds match, and never leans on an await for host order
  /// alone, since folds may delete one that is unused.
  Folds,
  /// Scalar and memref ops, with one marked to move and one as its goal.
  Motion,
  /// Scalar loops, with bounds near the limits of their type.
  Loops,
  /// The same, for what mlir-opt has passes for.
  MlirLoops,
  /// Memoize regions, and the devices and globals that they depend on.
  Memoize,
  /// Commands that only move data, so that a real device gives the same
  /// numbers.
  Moves,
  /// Tensor programs as a frontend writes them, with their true results.
  Source,
  /// As `All`, but before copy-on-write.
  Values,
};

enum class Level : uint8_t { Tensor, Async, Cmd };

/// Which programs are generated.
struct Style {
  Profile profile = Profile::All;
  /// Of the stream ops, for the profiles that have a choice.
  Level level = Level::Async;
  /// Whether an operand may be read again after a tied op has written it, as
  /// before copy-on-write. At the tensor level it always may.
  bool hasValueTies = false;
};

/// The first bytes switch features on and off. Each later record of this many
/// bytes decides one step, so a small change of bytes is a small change of
/// program.
constexpr size_t kRecordSize = 16;

std::string generateProgram(ArrayRef<uint8_t> bytes,
                            Profile profile = Profile::All);
std::string generateProgram(ArrayRef<uint8_t> bytes, Style style);

/// The bytes of a program of about `ops` steps.
inline Bytes makeProgramBytes(uint64_t seed, size_t ops) {
  return makeBytes(seed, (2 + ops) * kRecordSize);
}

} // namespace weir::fuzz

#endif // WEIR_FUZZ_GENERATOR_H
