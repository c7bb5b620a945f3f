#include "Refinement/Facts.h"

namespace weir::prover {

Facts::Facts(Terms &terms, Solver &solver, const Summary &before,
             function_ref<Term(Term)> settle)
    : terms(terms), solver(solver) {
  for (const Obligation &one : before.obligations) {
    if (getInfo(one.claim).role != ClaimInfo::Requirement)
      continue;
    Term reach = settle(one.reach), holds = settle(one.holds);
    if (!reach || !holds || holds->isConstant())
      continue;
    reaches[holds].push_back(reach);
    if (Term fact = terms.implies(reach, holds); !fact->isConstant())
      all.insert(fact);
  }
}

bool Facts::repeats(Term reach, Term holds) const {
  auto entry = reaches.find(holds);
  return entry != reaches.end() &&
         (llvm::is_contained(entry->second, reach) ||
          llvm::any_of(entry->second, [&](Term old) {
            return terms.implies(reach, old)->isTrue();
          }));
}

/// The nearest scalars of `roots` of which nothing is known.
void Facts::findLeaves(ArrayRef<Term> roots, SetVector<Term> &leaves) const {
  constexpr size_t kMaxTerms = 600;
  SetVector<Term> seen(roots.begin(), roots.end());
  for (size_t next = 0; next < seen.size() && next < kMaxTerms; ++next) {
    Term term = seen[next];
    bool isUnknown = term->kind == Kind::Apply || term->kind >= Kind::Carried ||
                     term->kind == Kind::Load ||
                     term->kind == Kind::HasUnwritten;
    if (isUnknown && term->width != kBytes)
      leaves.insert(term);
    else if (term->kind < Kind::Carried &&
             (term->kind > Kind::Call || term->sides != kBothSides))
      seen.insert_range(term->args);
  }
}

SmallVector<Term> Facts::select(ArrayRef<Term> formulas) {
  constexpr size_t kMaxFacts = 120;
  constexpr double kShare = 0.005;
  for (; indexed < all.size(); ++indexed) {
    SetVector<Term> leaves;
    findLeaves(all[indexed], leaves);
    for (Term leaf : leaves)
      byLeaf[leaf].push_back(all[indexed]);
  }
  SetVector<Term> leaves, chosen;
  findLeaves(formulas, leaves);
  for (size_t next = 0; next < leaves.size(); ++next)
    if (auto entry = byLeaf.find(leaves[next]); entry != byLeaf.end())
      for (Term fact : entry->second) {
        if (chosen.size() == kMaxFacts)
          break;
        if (chosen.insert(fact))
          findLeaves(fact, leaves);
      }
  SmallVector<Term> facts(chosen.getArrayRef());
  llvm::sort(facts, [](Term a, Term b) { return a->id < b->id; });
  auto [entry, isNew] = canHold.try_emplace(facts, true);
  if (isNew && !facts.empty()) {
    entry->second =
        solve(solver, "preconditions", facts, {}, kShare).result != z3::unsat;
    hasContradiction |= !entry->second;
  }
  return entry->second ? facts : SmallVector<Term>();
}

} // namespace weir::prover
