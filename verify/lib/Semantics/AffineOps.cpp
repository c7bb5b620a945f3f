// affine.apply, which frontends use for products of extents. It means what its
// lowering does, so a product that overflows is poison.

#include "Semantics/PureOps.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"

namespace weir::prover {

/// Rounds down, or up, by dividing a number that is not negative. `divisor` is
/// positive.
static Term divide(Terms &terms, Term a, Term divisor, bool roundsUp) {
  Term zero = terms.index(0), one = terms.index(1);
  Term isMirrored = roundsUp ? terms.negate(terms.make(Kind::Slt, 1, {zero, a}))
                             : terms.make(Kind::Slt, 1, {a, zero});
  Term axis = terms.index(roundsUp ? 0 : -1), lift = roundsUp ? one : zero;
  Term quotient = terms.binary(
      Kind::SDiv,
      terms.ite(isMirrored, terms.subtract(axis, a), terms.subtract(a, lift)),
      divisor);
  return terms.ite(isMirrored, terms.subtract(axis, quotient),
                   terms.add(quotient, lift));
}

static Term evaluate(Terms &terms, AffineExpr expr, ArrayRef<Sym> dims,
                     ArrayRef<Sym> symbols, Term &poison) {
  if (auto constant = dyn_cast<AffineConstantExpr>(expr))
    return terms.index(constant.getValue());
  if (auto dim = dyn_cast<AffineDimExpr>(expr))
    return dims[dim.getPosition()].term;
  if (auto symbol = dyn_cast<AffineSymbolExpr>(expr))
    return symbols[symbol.getPosition()].term;
  auto binary = cast<AffineBinaryOpExpr>(expr);
  Term a = evaluate(terms, binary.getLHS(), dims, symbols, poison),
       b = evaluate(terms, binary.getRHS(), dims, symbols, poison);
  switch (expr.getKind()) {
  case AffineExprKind::Add:
    return terms.add(a, b);
  case AffineExprKind::Mul:
    poison = terms.either(
        poison, terms.negate(terms.make(Kind::FitsSigned, 1, {a, b})));
    return terms.binary(Kind::Mul, a, b);
  case AffineExprKind::Mod: {
    Term rest = terms.binary(Kind::SRem, a, b);
    return terms.ite(terms.make(Kind::Slt, 1, {rest, terms.index(0)}),
                     terms.add(rest, b), rest);
  }
  default:
    return divide(terms, a, b, expr.getKind() == AffineExprKind::CeilDiv);
  }
}

static void runApply(Step &s, affine::AffineApplyOp op) {
  // It may divide by zero.
  if (!isTotal(op))
    return runPure(s, op);
  AffineMap map = s.attribute<AffineMapAttr>("map").getValue();
  Syms operands = s.values(op->getOpOperands());
  Term poison = s.terms.truth(false);
  Term result =
      evaluate(s.terms, map.getResult(0), operands,
               ArrayRef(operands).drop_front(map.getNumDims()), poison);
  s.define(op, inheritPoison(s.terms, result, poison, operands));
}

void addAffineOps(Table &table) { table.add<affine::AffineApplyOp>(runApply); }

} // namespace weir::prover
