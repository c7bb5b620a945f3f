// The encoding has no quantifiers. Byte sequences are an uninterpreted sort,
// so that kernels are plain functions. Where two sequences may need to be
// equal, a lemma says that either they are or some byte of them differs, and
// that byte is expanded through splats, shifts and patches. A byte has a ninth
// bit, which is set if it is unwritten.

#include "Solver/Query.h"

namespace weir::prover {

namespace {
class Encoder {
public:
  Encoder(z3::context &context, ArrayRef<Term> roots, bool isLinear = false)
      : isLinear(isLinear), context(context),
        bytesSort(context.uninterpreted_sort("Bytes")), facts(context) {
    SmallVector<Term> slice = findSlice(roots);
    SmallVector<Term> ordered = slice;
    llvm::sort(ordered, [](Term a, Term b) { return a->id < b->id; });
    for (Term term : ordered)
      encoded.try_emplace(term, expanded.contains(term) ? encode(term)
                                                        : makeFree(term));
    for (Term root : roots)
      facts.push_back(get(root));
    addLemmas(slice);
  }

  bool hasProducts = false;
  const z3::expr_vector &getFacts() const { return facts; }
  bool has(Term term) const { return encoded.contains(term); }

  z3::expr getBits(Term term) const {
    return term->width != 1
               ? get(term)
               : z3::ite(get(term), context.bv_val(1, 1), context.bv_val(0, 1));
  }

private:
  static constexpr size_t kMaxTerms = 3000, kMaxLemmas = 200,
                          kMaxByteSteps = 20000;
  static constexpr int kUnwritten = 0x100;

  static bool isLeaf(Term term) {
    // What both programs compute alike needs no second look.
    return term->kind >= Kind::Carried ||
           ((term->kind == Kind::Apply || term->kind == Kind::Call) &&
            term->width == kBytes && term->sides == kBothSides);
  }

  /// The terms to encode, nearest first.
  SmallVector<Term> findSlice(ArrayRef<Term> roots) {
    SetVector<Term, SmallVector<Term>> slice(roots.begin(), roots.end());
    for (size_t next = 0; next < slice.size(); ++next) {
      Term term = slice[next];
      if (term->isConstant() || (!isLeaf(term) && slice.size() < kMaxTerms)) {
        expanded.insert(term);
        slice.insert_range(term->args);
      }
    }
    return slice.takeVector();
  }

  z3::expr get(Term term) const { return encoded.at(term); }

  z3::sort getSort(unsigned width) const {
    return width == kBytes ? bytesSort
           : width == 1    ? context.bool_sort()
                           : context.bv_sort(width);
  }

  z3::expr makeFree(Term term) const {
    return context.constant(("t" + Twine(term->id)).str().c_str(),
                            getSort(term->width));
  }

  z3::expr applyUnknown(Term term) const {
    // SMT-LIB has no overloading, so the name spells out the signature.
    std::string name =
        formatv("f{0}_{1}_{2}", static_cast<unsigned>(term->kind),
                term->payload, unsigned{term->width});
    z3::sort_vector sorts(context);
    z3::expr_vector args(context);
    for (Term arg : term->args) {
      name += "_" + std::to_string(arg->width);
      sorts.push_back(getSort(arg->width));
      args.push_back(get(arg));
    }
    return context.function(name.c_str(), sorts, getSort(term->width))(args);
  }

  z3::expr encode(Term term) {
    ArrayRef<Term> args = term->args;
    if (term->isConstant() && term->width == 1)
      return context.bool_val(term->isTrue());
    if (term->kind == Kind::Ite)
      return z3::ite(get(args[0]), get(args[1]), get(args[2]));
    if (term->kind == Kind::Mul && !args[1]->isConstant()) {
      hasProducts = true;
      if (isLinear)
        return applyUnknown(term);
    }
    if (term->kind == Kind::Disturbed)
      return z3::ite(get(args[1]) == get(args[2]), get(args[0]),
                     applyUnknown(term));
    if (term->kind == Kind::Apply || term->width == kBytes)
      return applyUnknown(term);
    if (term->kind == Kind::Refines)
      return get(args[0]) == get(args[1]) || applyUnknown(term);
    if (term->kind == Kind::HasUnwritten) {
      z3::expr any = context.bool_val(false);
      for (uint64_t byte = 0; byte < args[0]->args[1]->payload; ++byte)
        any = any || isUnwritten(getByte(args[0], context.bv_val(byte, 64)));
      return any;
    }
    if (term->kind == Kind::Eq)
      return get(args[0]) == get(args[1]);
    if (term->kind == Kind::Ult)
      return z3::ult(getBits(args[0]), getBits(args[1]));
    if (term->kind == Kind::Slt)
      return getBits(args[0]) < getBits(args[1]);
    if (term->kind == Kind::FitsSigned || term->kind == Kind::FitsUnsigned)
      return encodeFit(term);
    if (term->width != 1)
      return encodeBits(term);
    if (term->kind == Kind::And)
      return get(args[0]) && get(args[1]);
    if (term->kind == Kind::Or)
      return get(args[0]) || get(args[1]);
    if (term->kind == Kind::Xor)
      return !(get(args[0]) == get(args[1]));
    return encodeBits(term) == context.bv_val(1, 1);
  }

  /// Dividing by a constant undoes the product exactly if that fits.
  z3::expr encodeFit(Term term) {
    Term factor = term->args[1];
    if (!factor->isConstant() || factor->getValue().isNegative())
      return applyUnknown(term);
    z3::expr a = getBits(term->args[0]), b = getBits(factor);
    return (term->kind == Kind::FitsSigned ? a * b / b : z3::udiv(a * b, b)) ==
           a;
  }

  z3::expr encodeBits(Term term) {
    if (term->isConstant())
      return context.bv_val(term->payload, term->width);
    if (term->kind == Kind::Load) {
      auto load = [&](unsigned byte) {
        return getByte(term->args[0], context.bv_val(byte, 64)).extract(7, 0);
      };
      z3::expr bits = load(0);
      for (unsigned byte = 1; byte * 8 < term->width; ++byte)
        bits = z3::concat(load(byte), bits);
      return bits.extract(term->width - 1, 0);
    }
    z3::expr a = getBits(term->args.front()), b = getBits(term->args.back());
    switch (term->kind) {
    case Kind::Add:
      return a + b;
    case Kind::Mul:
      return term->args[1]->isConstant() &&
                     term->args[1]->getValue().isAllOnes()
                 ? -a
                 : a * b;
    case Kind::Align:
      return (a + b - 1) & ~(b - 1);
    case Kind::UDiv:
      return z3::udiv(a, b);
    case Kind::SDiv:
      return a / b;
    case Kind::URem:
      return z3::urem(a, b);
    case Kind::SRem:
      return z3::srem(a, b);
    case Kind::And:
      return a & b;
    case Kind::Or:
      return a | b;
    case Kind::Xor:
      return a ^ b;
    case Kind::Shl:
      return z3::shl(a, b);
    case Kind::LShr:
      return z3::lshr(a, b);
    case Kind::AShr:
      return z3::ashr(a, b);
    case Kind::Trunc:
      return a.extract(term->width - 1, 0);
    case Kind::ZExt:
      return z3::zext(a, term->width - term->args[0]->width);
    case Kind::SExt:
      return z3::sext(a, term->width - term->args[0]->width);
    default:
      llvm_unreachable("not an operation on bits");
    }
  }

  z3::expr getByte(Term bytes, const z3::expr &position) {
    std::pair key(bytes, position.id());
    if (auto known = byteCache.find(key); known != byteCache.end())
      return known->second.second;
    z3::expr byte = expandByte(bytes, position);
    byteCache.try_emplace(key, position, byte);
    return byte;
  }

  z3::expr expandByte(Term bytes, const z3::expr &position) {
    ArrayRef<Term> args = bytes->args;
    bool canExpand = expanded.contains(bytes) && ++byteSteps < kMaxByteSteps;
    switch (canExpand ? bytes->kind : Kind::Apply) {
    case Kind::Ite:
      return z3::ite(get(args[0]), getByte(args[1], position),
                     getByte(args[2], position));
    case Kind::Disturbed:
      return z3::ite(get(args[1]) == get(args[2]), getByte(args[0], position),
                     getUnknownByte(bytes, position));
    case Kind::Unwritten:
      return context.bv_val(kUnwritten, 9);
    case Kind::Window:
      return getByte(args[0], position);
    case Kind::Splat: {
      int width = args[0]->width;
      z3::expr bit =
          z3::shl(position & (width / 8 - 1), 3).extract(width - 1, 0);
      return z3::zext(z3::lshr(get(args[0]), bit).extract(7, 0), 1);
    }
    case Kind::Shift:
      return getByte(args[0], position + get(args[1]));
    case Kind::Patch:
      return z3::ite(z3::ult(position - get(args[1]), get(args[2])),
                     getByte(args[3], position - get(args[1])),
                     getByte(args[0], position));
    default:
      return getUnknownByte(bytes, position);
    }
  }

  z3::expr getUnknownByte(Term bytes, const z3::expr &position) {
    z3::expr byte = context.function("byte", bytesSort, context.bv_sort(64),
                                     context.bv_sort(9))(get(bytes), position);
    return bytes->hasUnwritten || bytes->hasCarriedBytes
               ? byte
               : z3::zext(byte.extract(7, 0), 1);
  }

  z3::expr isUnwritten(const z3::expr &byte) {
    return byte.extract(8, 8) == context.bv_val(1, 1);
  }

  z3::expr makePosition() {
    return context.bv_const(("k" + Twine(positions++)).str().c_str(), 64);
  }

  /// Either it holds, or some written byte of the second window is missing.
  void addRefinementLemma(Term refines) {
    Term a = refines->args[0], b = refines->args[1];
    if (!expanded.contains(a) || !expanded.contains(b))
      return;
    z3::expr position = makePosition(), length = get(a->args[1]);
    z3::expr wanted = getByte(b, position);
    facts.push_back(get(refines) || !(length == get(b->args[1])) ||
                    (z3::ult(position, length) && !isUnwritten(wanted) &&
                     !(getByte(a, position) == wanted)));
  }

  void addLemma(Term a, Term b) {
    if (a == b || a->width != kBytes || b->width != kBytes ||
        a->kind == Kind::Call || b->kind == Kind::Call ||
        compared.size() == kMaxLemmas || !compared.insert({a, b}).second)
      return;
    z3::expr position = makePosition();
    bool isWindow = a->kind == Kind::Window;
    if (isWindow != (b->kind == Kind::Window))
      return;
    if (!isWindow) {
      facts.push_back(get(a) == get(b) ||
                      !(getByte(a, position) == getByte(b, position)));
    } else if (expanded.contains(a) && expanded.contains(b)) {
      z3::expr length = get(a->args[1]);
      facts.push_back(
          get(a) == get(b) || !(length == get(b->args[1])) ||
          (z3::ult(position, length) &&
           !(getByte(a->args[0], position) == getByte(b->args[0], position))));
    }
  }

  void addLemmas(ArrayRef<Term> slice) {
    DenseMap<std::pair<uint64_t, size_t>, SmallVector<Term>> applications;
    for (Term term : slice) {
      if (!expanded.contains(term))
        continue;
      if (term->kind == Kind::Eq)
        addLemma(term->args[0], term->args[1]);
      if (term->kind == Kind::Refines)
        addRefinementLemma(term);
      if ((term->kind != Kind::Apply && term->kind != Kind::Call) ||
          compared.size() == kMaxLemmas)
        continue;
      SmallVector<Term> &alike =
          applications[{term->payload, term->args.size()}];
      for (Term other : alike)
        if (other->sides != term->sides)
          for (auto [a, b] : llvm::zip_equal(other->args, term->args))
            addLemma(a, b);
      alike.push_back(term);
    }
  }

  bool isLinear;
  z3::context &context;
  z3::sort bytesSort;
  z3::expr_vector facts;
  DenseMap<Term, z3::expr> encoded;
  DenseSet<Term> expanded;
  /// The position is kept, since Z3 reuses the ids of expressions that are
  /// gone.
  DenseMap<std::pair<Term, unsigned>, std::pair<z3::expr, z3::expr>> byteCache;
  DenseSet<std::pair<Term, Term>> compared;
  size_t byteSteps = 0, positions = 0;
};
} // namespace

QueryResult solve(Solver &solver, StringRef topic, ArrayRef<Term> formulas,
                  ArrayRef<Term> wanted, double share) {
  Encoder encoder(solver.getContext(), formulas);
  Solver::Answer answer = solver.check(topic, encoder.getFacts(), {}, share);
  QueryResult result{answer.result, DenseMap<Term, uint64_t>()};
  if (!answer.model || wanted.empty())
    return result;

  // Small sizes and trip counts replay faster, and read better.
  constexpr int kSmall = 64;
  z3::expr_vector smaller(solver.getContext());
  for (const z3::expr &fact : encoder.getFacts())
    smaller.push_back(fact);
  for (Term input : wanted)
    if (encoder.has(input) && input->width > 8)
      smaller.push_back(z3::ule(encoder.getBits(input), kSmall));
  if (smaller.size() > encoder.getFacts().size())
    if (Solver::Answer small = solver.check(topic, smaller, {}, share);
        small.model)
      answer.model = small.model;
  for (Term input : wanted)
    if (encoder.has(input))
      result.values[input] =
          answer.model->eval(encoder.getBits(input), true).get_numeral_uint64();
  return result;
}

bool isRuledOutLinearly(Solver &solver, StringRef topic,
                        ArrayRef<Term> formulas, double share,
                        bool onlyIfNonlinear) {
  Encoder encoder(solver.getContext(), formulas, /*isLinear=*/true);
  return (encoder.hasProducts || !onlyIfNonlinear) &&
         solver.check(topic, encoder.getFacts(), {}, share).result == z3::unsat;
}

static bool isConnective(Term term) {
  return term->width == 1 &&
         llvm::is_contained({Kind::And, Kind::Or, Kind::Xor, Kind::Ite},
                            term->kind);
}

/// Tries both values of each atom. Small cases are far cheaper so than in Z3.
bool isTautology(Terms &terms, Term condition) {
  int budget = 2000;
  auto decide = [&](auto &self, Term term, Term atom, bool value,
                    DenseMap<Term, Term> &done) -> Term {
    if (!isConnective(term) || term->id < atom->id || --budget < 0)
      return term == atom ? terms.truth(value) : term;
    if (Term known = done.lookup(term))
      return known;
    auto args = llvm::map_to_vector<3>(term->args, [&](Term arg) {
      return self(self, arg, atom, value, done);
    });
    return done[term] = terms.make(term->kind, 1, args);
  };
  auto holds = [&](auto &self, Term term) -> bool {
    if (term->isConstant() || budget < 0)
      return term->isTrue();
    Term atom = term;
    while (isConnective(atom))
      atom = atom->args[0];
    return llvm::all_of(std::array{false, true}, [&](bool value) {
      DenseMap<Term, Term> done;
      return self(self, decide(decide, term, atom, value, done));
    });
  };
  return holds(holds, condition);
}

} // namespace weir::prover
