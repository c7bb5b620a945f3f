#include "Refinement/Sizes.h"

namespace weir::prover {

/// Whether `term` is a function of the scalar inputs alone.
static bool isOfScalarInputs(Term term, uint64_t sizeName, unsigned depth = 0) {
  constexpr unsigned kMaxDepth = 12;
  return term->width != kBytes && !term->isOpen && depth < kMaxDepth &&
         (term->kind != Kind::Apply || term->payload != sizeName) &&
         llvm::all_of(
             term->args,
             [&](Term arg) {
               return isOfScalarInputs(arg, sizeName, depth + 1);
             });
}

void inferSizes(const Machine &machine, Interface &interface) {
  uint64_t sizeName = machine.terms.getName("size");
  DenseMap<Term, Term> nexts;
  for (const Recurrence &one : machine.summary.recurrences)
    nexts[one.carried] = one.next;

  struct Finding {
    /// The last is null if statements differ, or the program looks at the size.
    Term always = nullptr, sometimes = nullptr;
  };
  MapVector<Term, Finding> findings;
  DenseSet<std::pair<Term, Term>> seen;
  for (auto [actual, stated, isAlwaysReached] : machine.sizeStatements) {
    if (stated && !isOfScalarInputs(stated, sizeName))
      stated = nullptr;
    for (SmallVector<Term> pending = {actual}; !pending.empty();) {
      Term size = pending.pop_back_val();
      bool isSure = isAlwaysReached && size == actual && stated;
      if (!seen.insert({size, stated}).second && !isSure)
        continue;
      if (size->kind == Kind::Ite) {
        llvm::append_range(pending, size->args.drop_front());
      } else if (size->kind == Kind::Exit) {
        pending.push_back(size->args[0]);
      } else if (size->kind == Kind::Carried) {
        pending.append({size->args[0], nexts.at(size)});
      } else if (size->kind == Kind::Apply && size->payload == sizeName &&
                 !size->args.empty() &&
                 isOfScalarInputs(size->args[0], sizeName)) {
        Finding &finding =
            findings.try_emplace(size, Finding{nullptr, stated}).first->second;
        if (finding.sometimes != stated)
          finding.sometimes = nullptr;
        if (isSure && !finding.always)
          finding.always = stated;
      }
    }
  }
  for (auto [size, finding] : findings) {
    if (finding.always || finding.sometimes)
      interface.sizes[size] =
          finding.always ? finding.always : finding.sometimes;
    if (!finding.always && finding.sometimes)
      interface.unsureStorage.insert(size->args[0]);
  }
}

} // namespace weir::prover
