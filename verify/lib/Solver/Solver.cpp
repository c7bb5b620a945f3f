#include "Solver/Solver.h"
#include "Support/Files.h"

#include <atomic>

namespace weir {

using Clock = std::chrono::steady_clock;

/// Setting Z3 up takes far longer than a small query, so a thread keeps one
/// solver. It is renewed now and then, since Z3 never forgets a name.
struct Solver::Session {
  static constexpr unsigned kMaxUses = 2000;
  z3::context context;
  z3::solver solver{context, z3::solver::simple()};
  unsigned uses = 0;

  // Z3 would catch Ctrl-C, and answer as if time had run out.
  Session() { solver.set("ctrl_c", false); }
};

Solver::Solver(double timeoutSeconds, StringRef smtDirectory)
    : deadline(Clock::now() + std::chrono::duration_cast<Clock::duration>(
                                  std::chrono::duration<double>(
                                      std::min(timeoutSeconds, 1e6)))),
      smtDirectory(smtDirectory) {}

Solver::~Solver() = default;

z3::context &Solver::getContext() {
  static thread_local std::shared_ptr<Session> shared;
  if (!session) {
    if (!shared || ++shared->uses > Session::kMaxUses)
      shared = std::make_shared<Session>();
    session = shared;
  }
  return session->context;
}

bool Solver::isOutOfTime() const { return Clock::now() >= deadline; }

Clock::time_point Solver::getDeadline(double share) const {
  Clock::time_point now = Clock::now();
  return now +
         std::chrono::duration_cast<Clock::duration>((deadline - now) * share);
}

Solver::Answer Solver::check(StringRef topic, const z3::expr_vector &facts,
                             ArrayRef<z3::expr> tracked, double share) {
  if (isOutOfTime())
    return {z3::unknown};
  z3::context &context = getContext();
  z3::solver &solver = session->solver;
  std::chrono::duration<double, std::milli> left = deadline - Clock::now();
  context.set("timeout", static_cast<int>(left.count() * share) + 1);

  solver.push();
  z3::expr_vector all(context), labels(context);
  DenseMap<unsigned, unsigned> positions;
  for (const z3::expr &fact : facts) {
    solver.add(fact);
    all.push_back(fact);
  }
  for (auto [position, formula] : llvm::enumerate(tracked)) {
    z3::expr label = context.bool_const(("c" + Twine(position)).str().c_str());
    positions[label.id()] = position;
    solver.add(z3::implies(label, formula));
    labels.push_back(label);
    all.push_back(formula);
  }
  Answer answer{solver.check(labels)};
  if (answer.result == z3::sat)
    answer.model = solver.get_model();
  if (answer.result == z3::unsat && !tracked.empty())
    for (const z3::expr &label : solver.unsat_core())
      answer.core.push_back(positions.at(label.id()));
  solver.pop();
  record(topic, all, answer.result);
  return answer;
}

bool Solver::confirm(StringRef topic, const z3::expr_vector &facts,
                     const z3::model &witness) {
  bool holds = witness.eval(z3::mk_and(facts)).is_true();
  if (holds)
    record(topic, facts, z3::sat);
  return holds;
}

void Solver::record(StringRef topic, const z3::expr_vector &facts,
                    z3::check_result result) {
  if (smtDirectory.empty())
    return;
  static std::atomic<unsigned> count;
  std::string path =
      formatv("{0}/{1:D5}-{2}.smt2", smtDirectory, ++count, topic);
  const char *status = result == z3::sat     ? "sat"
                       : result == z3::unsat ? "unsat"
                                             : "unknown";
  z3::array<Z3_ast> formulas(facts);
  llvm::Error error = writeFile(
      path, Z3_benchmark_to_smtlib_string(
                getContext(), topic.str().c_str(), "ALL", status, "",
                formulas.size(), formulas.ptr(), getContext().bool_val(true)));
  if (error)
    writeError = llvm::toString(std::move(error));
}

} // namespace weir
