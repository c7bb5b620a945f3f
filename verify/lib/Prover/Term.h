// Terms say what a program computes, in a way that does not depend on where in
// the program it is computed. Equal terms are one object, so most equalities
// between two programs are a comparison of pointers, and Z3 sees only the rest.
//
// A term is a bit-vector of up to 64 bits (one bit for a truth value), or an
// endless sequence of bytes. Storage holds such a sequence. Its size matters
// only where it is observed, through a Window.

#ifndef WEIR_PROVER_TERM_H
#define WEIR_PROVER_TERM_H

#include "Support/MLIR.h"

#include "llvm/ADT/FoldingSet.h"

namespace weir::prover {

enum class Kind : uint8_t {
  Constant,
  /// An unknown function, named by the payload. With no arguments, an input.
  Apply,
  Ite,
  Eq,
  Ult,
  Slt,
  Add,
  Sub,
  Mul,
  UDiv,
  SDiv,
  URem,
  SRem,
  And,
  Or,
  Xor,
  Shl,
  LShr,
  AShr,
  Trunc,
  ZExt,
  SExt,
  /// (pattern): the eight bytes of a pattern, over and over.
  Splat,
  /// (bytes, offset): the bytes from an offset on.
  Shift,
  /// (bytes, offset, length, source): with a range replaced by the source.
  Patch,
  /// (bytes, length): the first bytes, as a value with that length.
  Window,
  /// (bytes): the first bytes, as a little-endian scalar.
  Load,
  /// (initial): a value that a loop carries, in the current trip.
  Carried,
  /// (initial): stands for all Carried terms that were found to be equal.
  Class,
  /// (value, condition): the value in the first trip whose condition fails. The
  /// payload is the depth of the loop.
  Exit,
  /// A truth value that the prover may choose.
  Choice,
};

/// The two programs, as bits of a mask.
enum Side : uint8_t { kBefore = 1, kAfter = 2, kBothSides = 3 };

struct TermNode;
using Term = TermNode *;

/// The width of a term that is a sequence of bytes.
constexpr unsigned kBytes = 0;
constexpr unsigned kIndexWidth = 64;

struct TermNode : llvm::FoldingSetNode {
  Kind kind;
  uint8_t width;
  /// The programs that compute it.
  uint8_t sides = 0;
  /// Whether it holds Carried or Choice terms, which induction replaces.
  bool isOpen = false;
  /// Grows with creation, so that arguments have lower ones.
  unsigned id;
  /// The depth of the innermost loop from trip to trip of which it may vary.
  unsigned level = 0;
  uint64_t payload;
  ArrayRef<Term> args;

  bool isConstant() const { return kind == Kind::Constant; }
  bool is(uint64_t value) const { return isConstant() && payload == value; }
  bool isTrue() const { return is(1); }
  bool isFalse() const { return is(0); }
  APInt getValue() const { return APInt(width, payload); }
  void Profile(llvm::FoldingSetNodeID &profile) const;
};

/// Makes terms, in a normal form.
class Terms {
public:
  /// The program that new terms are for.
  uint8_t side = kBefore;

  Term make(Kind kind, unsigned width, ArrayRef<Term> args,
            uint64_t payload = 0);

  Term constant(unsigned width, uint64_t value) {
    return intern(Kind::Constant, width, {},
                  value & llvm::maskTrailingOnes<uint64_t>(width));
  }
  Term index(uint64_t value) { return constant(kIndexWidth, value); }
  Term truth(bool value) { return constant(1, value); }

  /// The number of a function's name. Attributes and types can be part of it.
  uint64_t getName(StringRef text, const void *first = nullptr,
                   const void *second = nullptr);
  Term apply(StringRef name, unsigned width, ArrayRef<Term> args = {}) {
    return make(Kind::Apply, width, args, getName(name));
  }

  Term binary(Kind kind, Term a, Term b) {
    return make(kind, a->width, {a, b});
  }
  Term add(Term a, Term b) { return binary(Kind::Add, a, b); }
  Term both(Term a, Term b) { return binary(Kind::And, a, b); }
  Term either(Term a, Term b) { return binary(Kind::Or, a, b); }
  Term negate(Term a) { return binary(Kind::Xor, a, truth(true)); }
  Term implies(Term premise, Term conclusion);
  Term equal(Term a, Term b) { return make(Kind::Eq, 1, {a, b}); }
  Term less(Term a, Term b) { return make(Kind::Ult, 1, {a, b}); }
  Term atMost(Term a, Term b) { return negate(less(b, a)); }
  Term ite(Term condition, Term a, Term b) {
    return make(Kind::Ite, a->width, {condition, a, b});
  }
  /// Truncates, or extends with zeros or with the sign.
  Term resize(Term a, unsigned width, bool isSigned = false);

  /// The bytes of a pattern of 8, 16, 32 or 64 bits, over and over.
  Term splat(Term pattern);
  Term shift(Term bytes, Term offset) {
    return make(Kind::Shift, kBytes, {bytes, offset});
  }
  Term window(Term bytes, Term length) {
    return make(Kind::Window, kBytes, {bytes, length});
  }

  /// A new term of a kind that has no normal form: Carried, Class or Choice.
  Term makeVariable(Kind kind, unsigned width, ArrayRef<Term> args,
                    uint64_t payload, unsigned level);

  /// Whether `conclusion` is plainly among the conjuncts of `premise`.
  static bool entails(Term premise, Term conclusion);

  /// `term`, made simpler where `premise` plainly decides its conditions.
  Term assume(Term term, Term premise);

  /// Spares induction the open terms from `firstId` on, which nothing will use.
  void abandonOpenTerms(size_t firstId);

  /// All terms, by id.
  ArrayRef<Term> getAll() const { return all; }

private:
  Term intern(Kind kind, unsigned width, ArrayRef<Term> args, uint64_t payload);
  Term foldConstants(Kind kind, unsigned width, ArrayRef<Term> args);
  Term simplifyIte(Term condition, Term a, Term b);
  Term simplifyLogic(Kind kind, Term a, Term b);
  Term simplifyBinary(Kind kind, Term a, Term b);
  Term simplifyBytes(Kind kind, unsigned width, ArrayRef<Term> args);

  llvm::BumpPtrAllocator allocator;
  llvm::FoldingSet<TermNode> unique;
  std::vector<Term> all;
  llvm::StringMap<unsigned> texts;
  DenseMap<std::tuple<unsigned, const void *, const void *>, uint64_t> names;
};

} // namespace weir::prover

#endif // WEIR_PROVER_TERM_H
