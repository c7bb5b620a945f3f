// Terms say what a program computes, in a way that does not depend on where in
// the program it is computed. Equal terms are one object, so most equalities
// between two programs are a comparison of pointers, and Z3 sees only the rest.
//
// A term is a bit-vector of up to 64 bits (one bit for a truth value), or an
// endless sequence of bytes. Storage holds such a sequence. Its size matters
// only where it is observed, through a Window.

#ifndef WEIR_SYMBOLIC_TERM_H
#define WEIR_SYMBOLIC_TERM_H

#include "Support/MLIR.h"

#include "llvm/ADT/SmallBitVector.h"

namespace weir::prover {

enum class Kind : uint8_t {
  Constant,
  /// An unknown function, named by the payload. With no arguments, an input.
  Apply,
  /// An unknown function of bytes that does not look at those which BEFORE
  /// gives it unwritten: a kernel, or a callee.
  Call,
  Ite,
  Eq,
  Ult,
  Slt,
  /// (a, b): whether their product is the same as with no limit on the width.
  FitsSigned,
  FitsUnsigned,
  Add,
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
  /// (value, power of two): rounded up to a multiple.
  Align,
  Trunc,
  ZExt,
  SExt,
  /// Bytes that nothing has written.
  Unwritten,
  /// (pattern): the bytes of a scalar, over and over.
  Splat,
  /// (bytes, offset): the bytes from an offset on.
  Shift,
  /// (bytes, offset, length, source): with a range replaced by the source.
  Patch,
  /// (bytes, length): the first bytes, as a value with that length.
  Window,
  /// (bytes): the first bytes, as a little-endian scalar.
  Load,
  /// (window): whether one of its bytes is unwritten.
  HasUnwritten,
  /// (window, window): whether the first has all written bytes of the second.
  Refines,
  /// (bytes, writes then, writes now, address): after writes that may overlap.
  Disturbed,
  /// (initial): a value that a loop carries, in the current trip.
  Carried,
  /// (initial): stands for all Carried terms that were found to be equal.
  Class,
  /// (value, condition): the value in the first trip whose condition fails. The
  /// payload is the depth of the loop.
  Exit,
};

/// The two programs, as bits of a mask.
enum Side : uint8_t { kBefore = 1, kAfter = 2, kBothSides = 3 };

struct TermNode;
using Term = TermNode *;

/// The width of a term that is a sequence of bytes.
constexpr unsigned kBytes = 0;
constexpr unsigned kIndexWidth = 64;
/// No storage is this large, so sums of sizes do not wrap.
constexpr uint64_t kSizeLimit = uint64_t{1} << 48;

/// How many times kSizeLimit a sum of sizes may be, and still not wrap.
constexpr uint64_t kMaxSizeWeight = 1 << 14;
constexpr uint64_t kLayoutLimit = kSizeLimit * kMaxSizeWeight;

struct TermNode {

  Kind kind;
  uint8_t width;
  /// The programs that compute it.
  uint8_t sides = 0;
  /// Whether it holds Carried terms, which induction replaces.
  bool isOpen : 1 = false;
  /// Whether some of its bytes plainly come from Unwritten.
  bool hasUnwritten : 1 = false;
  /// Whether some of its bytes come from a loop, and so could be unwritten.
  bool hasCarriedBytes : 1 = false;
  /// For Align: the current path has required it to be small.
  bool isSize : 1 = false;
  /// It is then at most kSizeLimit, shifted left by this.
  uint8_t sizeShift : 4 = 0;
  /// Of the arithmetic at its top, or 255 if that is higher.
  uint8_t height = 0;

  /// Grows with creation, so that arguments have lower ones.
  unsigned id;
  /// The depth of the innermost loop from trip to trip of which it may vary.
  unsigned level = 0;
  unsigned hash;
  uint64_t payload;
  ArrayRef<Term> args;

  bool isConstant() const { return kind == Kind::Constant; }
  bool is(uint64_t value) const { return isConstant() && payload == value; }
  bool isTrue() const { return is(1); }
  bool isFalse() const { return is(0); }
  APInt getValue() const { return APInt(width, payload); }
};

inline bool isNegation(Term term) {
  return term->kind == Kind::Xor && term->width == 1 && term->args[1]->isTrue();
}

/// The constant power of two to which `term` rounds up. Zero if there is none.
inline uint64_t getAlignment(Term term) {
  return term->kind == Kind::Align && term->args[1]->isConstant() &&
                 llvm::isPowerOf2_64(term->args[1]->payload)
             ? term->args[1]->payload
             : 0;
}

/// Whether `term` is a known function of bit-vectors.
inline bool isArithmetic(const TermNode *term) {
  return term->kind >= Kind::Ite && term->kind <= Kind::SExt &&
         term->args.back()->width != kBytes;
}

/// Finds a term by what it is made of.
struct TermIdentity : llvm::DenseMapInfo<Term> {
  using DenseMapInfo::isEqual;
  static unsigned getHashValue(const TermNode *term) { return term->hash; }
  static unsigned getHashValue(const TermNode &wanted) { return wanted.hash; }
  static bool isEqual(const TermNode &wanted, const TermNode *term) {
    return term != getEmptyKey() && term != getTombstoneKey() &&
           term->hash == wanted.hash && term->kind == wanted.kind &&
           term->width == wanted.width && term->payload == wanted.payload &&
           term->args == wanted.args;
  }
};

/// A range of bytes. Offsets wrap, so one may lie before the start of a view.
struct Range {
  Term offset = nullptr, length = nullptr;
  bool operator==(const Range &) const = default;
};

/// A term as a constant plus multiples of other terms, in the order of their
/// ids.
struct Sum {
  SmallVector<std::pair<Term, uint64_t>, 4> parts;
  uint64_t constant = 0;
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
  Term index(uint64_t value) {
    return value ? constant(kIndexWidth, value) : zero;
  }
  Term truth(bool value) { return truths[value]; }

  /// The number of a function's name. Attributes and types can be part of it.
  uint64_t getName(StringRef text, const void *first = nullptr,
                   const void *second = nullptr);
  Term apply(StringRef name, unsigned width, ArrayRef<Term> args = {}) {
    return make(Kind::Apply, width, args, getName(name));
  }

  Term binary(Kind kind, Term a, Term b) {
    return make(kind, a->width, {a, b});
  }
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

  /// Whether `conclusion` is plainly among the conjuncts of `premise`.
  static bool entails(Term premise, Term conclusion);
  /// `term`, made simpler where `premise` plainly decides its conditions.
  Term assume(Term term, Term premise);

  // Sums.cpp
  Term add(Term a, Term b);
  Term scale(Term a, uint64_t factor);
  Term subtract(Term a, Term b) { return add(a, scale(b, ~uint64_t{0})); }
  static Sum getSum(Term term);
  /// Of a part of a sum.
  static SmallVector<Term, 4> getFactors(Term part);
  /// These two take a length to be below kLayoutLimit where that decides them.
  Term overlap(Range a, Range b);
  Term contains(Range outer, Range inner);

  // Bytes.cpp
  Term unwritten() { return intern(Kind::Unwritten, kBytes, {}, 0); }
  /// `pattern` has 8, 16, 32 or 64 bits.
  Term splat(Term pattern) { return make(Kind::Splat, kBytes, pattern); }
  Term shift(Term bytes, Term offset) {
    return make(Kind::Shift, kBytes, {bytes, offset});
  }
  Term patch(Term bytes, Range range, Term source) {
    return make(Kind::Patch, kBytes,
                {bytes, range.offset, range.length, source});
  }
  /// Bytes that start like those of `range`, without the writes that missed it.
  Term read(Term bytes, Range range);
  Term window(Term bytes, Term length) {
    return make(Kind::Window, kBytes, {bytes, length});
  }
  /// For when `isSize`, on which their forms may rest, no longer holds.
  void forgetReads() { reads.clear(); }
  /// A term that is like no other.
  Term makeUnique(StringRef name) {
    return apply(name, kIndexWidth, index(all.size()));
  }
  /// Forgets the calls of BEFORE, or just those that induction has rebuilt.
  void forgetCalls(bool onlyRebuilt);
  /// Whether new calls are among those that induction has rebuilt.
  bool isRebuilding = false;

  /// If set, says whether a condition follows from `context` and from what
  /// BEFORE requires. Reads ask it where form does not tell ranges apart.
  std::function<bool(Term context, Term condition)> oracle;
  Term context = nullptr;
  /// If set, says whether a term is known to be neither negative nor huge on
  /// the current path. Forms may rest on it, as on `isSize`.
  std::function<bool(Term)> isKnownSize;

  /// A new term of a kind that has no normal form: Carried or Class.
  Term makeVariable(Kind kind, Term initial, uint64_t payload, unsigned level);
  Term carry(Term initial, unsigned depth) {
    return makeVariable(Kind::Carried, initial, all.size(), depth);
  }
  Term atExit(Term value, Term goesOn, unsigned depth) {
    return make(Kind::Exit, value->width,
                {assume(value, negate(goesOn)), goesOn}, depth);
  }
  /// Spares induction the open terms from `firstId` on, which nothing will use.
  void abandonOpenTerms(size_t firstId);

  /// All terms, by id.
  ArrayRef<Term> getAll() const { return all; }

private:
  friend class Reader;

  Term intern(Kind kind, unsigned width, ArrayRef<Term> args, uint64_t payload);
  Term foldConstants(Kind kind, unsigned width, ArrayRef<Term> args);
  Term simplifyIte(Term condition, Term a, Term b);
  Term simplifyLogic(Kind kind, Term a, Term b);
  Term simplifyBinary(Kind kind, Term a, Term b);
  Term addPart(Term sum, Term part, unsigned depth);
  Term multiply(Term a, Term b);
  Term multiplyParts(Term a, Term b);
  bool isPlainlySize(Term term);
  Term simplifyBytes(Kind kind, unsigned width, ArrayRef<Term> args);
  bool plainlyRefines(Term actual, Term wanted, Term length, unsigned depth);
  Term makeCall(ArrayRef<Term> args, uint64_t name);

  llvm::BumpPtrAllocator allocator;
  DenseSet<Term, TermIdentity> unique;
  std::vector<Term> all;
  TermNode *const zero = constant(kIndexWidth, 0);
  const std::array<Term, 2> truths = {constant(1, 0), constant(1, 1)};
  llvm::StringMap<unsigned> texts;
  DenseMap<std::tuple<unsigned, const void *, const void *>, uint64_t> names;

  /// By bytes, offset, length and context.
  DenseMap<std::tuple<Term, Term, Term, Term>, Term> reads;
  uint64_t readSteps = 0;
  /// By name: which arguments have unwritten bytes in some call of BEFORE.
  DenseMap<uint64_t, SmallVector<llvm::SmallBitVector, 1>> callShapes;
  /// Those calls, by a hash of their other arguments. The second are rebuilt.
  std::array<DenseMap<uint64_t, SmallVector<Term, 1>>, 2> looseCalls;
  /// A chain of choices grows with each loop, and is compared after each.
  DenseMap<std::pair<Term, Term>, Term> comparedChoices;
};

} // namespace weir::prover

#endif // WEIR_SYMBOLIC_TERM_H
