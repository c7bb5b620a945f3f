// Only for the wheel. LLVM's one call of this function is all that would tie
// the wheel to glibc 2.36, which Ubuntu 22.04 lacks.

#include <cstdint>
#include <random>

// The assembler name keeps this apart from the C library's declaration.
[[gnu::visibility("hidden")]] uint32_t drawRandomWord() asm("arc4random");

uint32_t drawRandomWord() { return std::random_device()(); }
