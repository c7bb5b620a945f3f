// The normal form of bytes. A read goes back through the writes that made the
// contents, and keeps only those that reach its range, in the order of their
// offsets. So it has one form wherever the range lies and in whichever order
// its parts were written.

#include "Symbolic/Term.h"

#include <map>

namespace weir::prover {

static bool isSmall(Term term) {
  return term->isConstant() && term->payload < kSizeLimit;
}

/// One read, as pieces at constant distances from its start.
class Reader {
public:
  Reader(Terms &terms, Term length, unsigned depth)
      : terms(terms), length(length), depth(depth),
        end(isSmall(length) ? length->payload : kEndless) {}

  static Term read(Terms &terms, Term bytes, Range range, unsigned depth) {
    constexpr unsigned kMaxDepth = 300;
    if (range.length->is(0))
      return terms.unwritten();
    if (!hasParts(bytes) || depth == kMaxDepth)
      return terms.shift(bytes, range.offset);
    std::tuple key(bytes, range.offset, range.length, terms.context);
    if (Term known = terms.reads.lookup(key))
      return known;
    Reader reader(terms, range.length, depth + 1);
    reader.collect(bytes, range.offset, {{0, reader.end}});
    Term result = reader.assemble();
    return terms.reads[key] = result;
  }

private:
  static constexpr int64_t kEndless = int64_t{1} << 62;
  /// From the start of each stretch that is still wanted to its end.
  using Gaps = std::map<int64_t, int64_t>;
  struct Piece {
    int64_t start, end;
    Term bytes;
  };

  static bool hasParts(Term bytes) {
    return bytes->kind == Kind::Patch || bytes->kind == Kind::Ite ||
           bytes->kind == Kind::Window ||
           (bytes->kind == Kind::Shift && hasParts(bytes->args[0]));
  }

  bool holds(Term condition) const {
    return condition->isTrue() || (terms.context && !condition->isFalse() &&
                                   terms.oracle(terms.context, condition));
  }

  Range getRange(Term offset, int64_t start, int64_t stop) const {
    return {terms.add(offset, terms.index(start)),
            stop == end ? terms.subtract(length, terms.index(start))
                        : terms.index(stop - start)};
  }

  /// Removes what `gaps` has of a stretch, and returns it.
  static Gaps cut(Gaps &gaps, int64_t start, int64_t stop) {
    Gaps taken;
    auto gap = gaps.upper_bound(start);
    if (gap != gaps.begin() && std::prev(gap)->second > start)
      --gap;
    while (gap != gaps.end() && gap->first < stop) {
      auto [from, to] = *gap;
      gap = gaps.erase(gap);
      taken[std::max(from, start)] = std::min(to, stop);
      if (from < start)
        gaps[from] = start;
      if (to > stop)
        gaps[stop] = to;
    }
    return taken;
  }

  /// Whether to go on. Past the budget, reads look only at recent writes.
  bool mayStep() {
    constexpr uint64_t kBudget = 3'000'000, kFreeSteps = 32;
    return ++steps <= kFreeSteps || ++terms.readSteps < kBudget;
  }

  void collect(Term bytes, Term offset, Gaps gaps) {
    while (!gaps.empty()) {
      ArrayRef<Term> args = bytes->args;
      if (bytes->kind == Kind::Shift)
        offset = terms.add(offset, args[1]);
      if (bytes->kind == Kind::Shift || bytes->kind == Kind::Window) {
        bytes = args[0];
        continue;
      }
      if (bytes->kind != Kind::Patch || !mayStep())
        break;
      Range written{args[1], args[2]}, whole{offset, length};
      Term distance = terms.subtract(written.offset, offset);
      auto start = static_cast<int64_t>(distance->payload);
      if (distance->isConstant() && isSmall(written.length) &&
          start > -kEndless && start < kEndless) {
        if (!written.length->is(0))
          collect(args[3], terms.index(-start),
                  cut(gaps, start, start + written.length->payload));
        bytes = args[0];
      } else if (Term inside = terms.contains(written, whole),
                 meets = terms.overlap(written, whole);
                 !inside->isTrue() && holds(terms.negate(meets))) {
        bytes = args[0];
      } else if (holds(inside)) {
        offset = terms.scale(distance, -1);
        bytes = args[3];
      } else {
        break;
      }
    }
    for (auto [start, stop] : gaps)
      pieces.push_back(
          {start, stop, readRest(bytes, getRange(offset, start, stop))});
  }

  /// For bytes that no constant distance takes apart.
  Term readRest(Term bytes, Range range) {
    ArrayRef<Term> args = bytes->args;
    if (bytes->kind == Kind::Ite)
      return terms.ite(args[0], read(terms, args[1], range, depth),
                       read(terms, args[2], range, depth));
    if (bytes->kind != Kind::Patch || !mayStep())
      return terms.shift(bytes, range.offset);
    Range written{args[1], args[2]};
    Term distance = terms.subtract(written.offset, range.offset);
    if (holds(terms.contains(written, range)))
      return read(terms, args[3], {terms.scale(distance, -1), range.length},
                  depth);
    Term under = read(terms, args[0], range, depth);
    if (holds(terms.negate(terms.overlap(written, range))))
      return under;
    return terms.patch(under, {distance, written.length}, args[3]);
  }

  Term assemble() {
    llvm::sort(pieces, [](const Piece &a, const Piece &b) {
      return a.start < b.start;
    });
    SmallVector<Piece> joined;
    for (const Piece &piece : pieces)
      if (!joined.empty() &&
          terms.shift(joined.back().bytes,
                      terms.index(piece.start - joined.back().start)) ==
              piece.bytes)
        joined.back().end = piece.end;
      else
        joined.push_back(piece);
    // The last piece goes underneath, since it may have no constant length.
    Term bytes =
        terms.shift(joined.back().bytes, terms.index(-joined.back().start));
    for (auto [start, stop, source] : ArrayRef(joined).drop_back())
      bytes = terms.patch(
          bytes, {terms.index(start), terms.index(stop - start)}, source);
    return bytes;
  }

  Terms &terms;
  Term length;
  unsigned depth;
  int64_t end;
  uint64_t steps = 0;
  SmallVector<Piece> pieces;
};

Term Terms::read(Term bytes, Range range) {
  return Reader::read(*this, bytes, range, 0);
}

/// `offset` without the parts that are multiples of `period`.
static Term reduceOffset(Terms &terms, Term offset, uint64_t period) {
  Sum sum = Terms::getSum(offset);
  Term rest = terms.index(sum.constant % period);
  for (auto [part, factor] : sum.parts)
    if (uint64_t alignment = getAlignment(part);
        !alignment || alignment % period)
      rest = terms.add(rest, terms.scale(part, factor % period));
  return rest;
}

Term Terms::simplifyBytes(Kind kind, unsigned width, ArrayRef<Term> args) {
  Term first = args[0];
  switch (kind) {
  case Kind::Splat:
    if (unsigned half = first->width / 2;
        first->isConstant() && half >= 8 && first->getValue().isSplat(half))
      return splat(constant(half, first->payload));
    break;
  case Kind::Shift:
    if (args[1]->is(0) || first->kind == Kind::Unwritten)
      return first;
    if (first->kind == Kind::Shift)
      return shift(first->args[0], add(first->args[1], args[1]));
    if (first->kind == Kind::Splat) {
      Term pattern = first->args[0];
      Term offset = reduceOffset(*this, args[1], pattern->width / 8);
      if (offset->isConstant() && pattern->isConstant())
        return splat(constant(
            pattern->width,
            pattern->getValue().rotr(offset->payload * 8).getZExtValue()));
      return offset->is(0) ? first : intern(kind, width, {first, offset}, 0);
    }
    break;
  case Kind::Patch:
    if (args[2]->is(0) || (first->kind == Kind::Unwritten && args[3] == first))
      return first;
    break;
  case Kind::Window:
    return intern(kind, width, {read(first, {index(0), args[1]}), args[1]}, 0);
  case Kind::Load:
    first = read(first, {index(0), index(llvm::divideCeil(width, 8))});
    if (first->kind == Kind::Splat && width <= first->args[0]->width)
      return resize(first->args[0], width);
    if (first->kind == Kind::Splat && first->args[0]->isConstant())
      return constant(
          width,
          APInt::getSplat(64, first->args[0]->getValue()).getZExtValue());
    return intern(kind, width, first, 0);
  case Kind::HasUnwritten:
    if (!first->hasUnwritten && !first->hasCarriedBytes)
      return truth(false);
    break;
  case Kind::Refines:
    if (first == args[1] || (!args[1]->hasUnwritten && !args[1]->isOpen))
      return equal(first, args[1]);
    if (plainlyRefines(first, args[1], nullptr, 0))
      return truth(true);
    break;
  case Kind::Disturbed:
    if (args[1] == args[2])
      return first;
    if (first->kind == Kind::Window)
      return make(kind, width, {first->args[0], args[1], args[2], args[3]});
    // Storage that a branch has chosen is disturbed as either choice is.
    if (args[3]->kind == Kind::Ite) {
      Term condition = args[3]->args[0];
      auto inArm = [&](unsigned arm) {
        return make(kind, width, llvm::map_to_vector(args, [&](Term arg) {
                      return arg->kind == Kind::Ite && arg->args[0] == condition
                                 ? arg->args[arm]
                                 : arg;
                    }));
      };
      if (llvm::none_of(args[3]->args,
                        [](Term arg) { return arg->kind == Kind::Ite; }))
        return ite(condition, inArm(1), inArm(2));
    }
    break;
  default:
    llvm_unreachable("not an operation on bytes");
  }
  return intern(kind, width, args, 0);
}

/// Both are windows, or else reads of `length` bytes.
bool Terms::plainlyRefines(Term actual, Term wanted, Term length,
                           unsigned depth) {
  constexpr unsigned kMaxDepth = 12;
  if (actual == wanted || wanted->kind == Kind::Unwritten)
    return true;
  if (!wanted->hasUnwritten || depth == kMaxDepth)
    return false;
  auto refines = [&](Term a, Term b) {
    return plainlyRefines(a, b, length, depth + 1);
  };
  ArrayRef<Term> have = actual->args, want = wanted->args;
  if (!length)
    return actual->kind == Kind::Window && wanted->kind == Kind::Window &&
           have[1] == want[1] &&
           plainlyRefines(have[0], want[0], want[1], depth);
  if (wanted->kind == Kind::Ite)
    return actual->kind == Kind::Ite && have[0] == want[0]
               ? refines(have[1], want[1]) && refines(have[2], want[2])
               : refines(actual, want[1]) && refines(actual, want[2]);
  if (actual->kind == Kind::Ite)
    return refines(have[1], wanted) && refines(have[2], wanted);
  if (wanted->kind != Kind::Patch)
    return false;
  if (!isSmall(want[1]) || !isSmall(want[2]))
    return actual->kind == Kind::Patch && have[1] == want[1] &&
           have[2] == want[2] && refines(have[0], want[0]) &&
           plainlyRefines(have[3], want[3], want[2], depth + 1);
  // A range is as good as its parts: the patch, and what lies on either side.
  Term stop = add(want[1], want[2]);
  if (isSmall(length) && stop->payload > length->payload)
    return false;
  return llvm::all_of(std::array<Range, 3>{{{index(0), want[1]},
                                            {want[1], want[2]},
                                            {stop, subtract(length, stop)}}},
                      [&](Range part) {
                        return plainlyRefines(read(actual, part),
                                              read(wanted, part), part.length,
                                              depth + 1);
                      });
}

static uint64_t hashCall(uint64_t name, ArrayRef<Term> args,
                         const llvm::SmallBitVector &isLoose) {
  llvm::hash_code hash = llvm::hash_value(name);
  for (auto [position, arg] : llvm::enumerate(args))
    hash = llvm::hash_combine(hash, isLoose[position] ? nullptr : arg);
  // DenseMap reserves the top values.
  return static_cast<size_t>(hash) >> 1;
}

/// A call of AFTER becomes one of BEFORE that differs only in having unwritten
/// bytes, since those cannot have mattered.
Term Terms::makeCall(ArrayRef<Term> args, uint64_t name) {
  Term call = intern(Kind::Call, kBytes, args, name);
  llvm::SmallBitVector isLoose(args.size());
  for (auto [position, arg] : llvm::enumerate(args))
    isLoose[position] = arg->hasUnwritten;
  if (side & kBefore && isLoose.any()) {
    if (!llvm::is_contained(callShapes[name], isLoose))
      callShapes[name].push_back(isLoose);
    SmallVector<Term, 1> &alike =
        looseCalls[isRebuilding][hashCall(name, args, isLoose)];
    if (alike.empty() || alike.back() != call)
      alike.push_back(call);
  }
  auto shapes = callShapes.find(name);
  if (side != kAfter || call->sides & kBefore || shapes == callShapes.end())
    return call;
  for (const llvm::SmallBitVector &shape : shapes->second)
    for (const auto &calls : looseCalls) {
      auto alike = shape.size() == args.size()
                       ? calls.find(hashCall(name, args, shape))
                       : calls.end();
      if (alike == calls.end())
        continue;
      for (Term loose : alike->second)
        if (loose->payload == name && loose->args.size() == args.size() &&
            llvm::all_of(llvm::zip(args, loose->args), [&](auto pair) {
              return plainlyRefines(std::get<0>(pair), std::get<1>(pair),
                                    nullptr, 0);
            }))
          return intern(Kind::Call, kBytes, loose->args, name);
    }
  return call;
}

void Terms::forgetCalls(bool onlyRebuilt) {
  looseCalls[1].clear();
  if (!onlyRebuilt)
    looseCalls[0].clear();
}

} // namespace weir::prover
