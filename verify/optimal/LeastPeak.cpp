// Each task has a time. Memory rises only where a buffer is made, so the peak
// is below a limit if the sum of what is live at each maker is. Tasks with one
// time count as running together, which never lowers a sum.

#include "LeastPeak.h"

namespace weir {

namespace {
class OrderProblem {
public:
  OrderProblem(const Tasks &row, z3::context &context)
      : row(row), context(context), users(row.buffers.size()) {
    for (auto [index, task] : llvm::enumerate(row.tasks)) {
      for (unsigned buffer : task.buffers)
        users[buffer].push_back(index);
      llvm::BitVector earlier(row.tasks.size());
      for (Task::Link link : task.predecessors)
        (earlier |= ancestors[link.task]).set(link.task);
      ancestors.push_back(std::move(earlier));
    }
  }

  z3::expr_vector requirePeakBelow(uint64_t limit) const {
    z3::expr_vector facts(context);
    for (auto [index, task] : llvm::enumerate(row.tasks))
      for (Task::Link link : task.predecessors)
        facts.push_back(getTime(link.task) < getTime(index));
    for (const TaskBuffer &made : row.buffers) {
      z3::expr_vector sizes(context);
      for (auto [index, buffer] : llvm::enumerate(row.buffers))
        if (buffer.device == made.device)
          sizes.push_back(z3::ite(isLiveAt(index, made.maker),
                                  context.int_val(buffer.bytes),
                                  context.int_val(0)));
      facts.push_back((z3::sum(sizes) < context.int_val(limit)).simplify());
    }
    return facts;
  }

  TaskOrder readOrder(const z3::model &model) const {
    TaskOrder order = row.getOwnOrder();
    auto getRank = [&](unsigned task) {
      return std::pair(model.eval(getTime(task), true).get_numeral_int64(),
                       task);
    };
    llvm::sort(order,
               [&](unsigned a, unsigned b) { return getRank(a) < getRank(b); });
    return order;
  }

private:
  z3::expr getTime(unsigned task) const {
    return context.int_const(formatv("time{0}", task).str().c_str());
  }

  z3::expr isNoLater(unsigned a, unsigned b) const {
    if (a == b || ancestors[b][a] || ancestors[a][b])
      return context.bool_val(!ancestors[a][b]);
    return getTime(a) <= getTime(b);
  }

  z3::expr isLiveAt(unsigned index, unsigned task) const {
    const TaskBuffer &buffer = row.buffers[index];
    z3::expr isNeeded =
        context.bool_val(buffer.lastUser == TaskBuffer::kOutside);
    for (unsigned user : users[index])
      isNeeded = isNeeded || isNoLater(task, user);
    return isNoLater(buffer.maker, task) && isNeeded;
  }

  const Tasks &row;
  z3::context &context;
  /// By buffer, and by task.
  std::vector<SmallVector<unsigned>> users;
  std::vector<llvm::BitVector> ancestors;
};
} // namespace

std::optional<uint64_t> findLeastPeak(const Tasks &tasks, uint64_t known,
                                      Solver &solver) {
  OrderProblem problem(tasks, solver.getContext());
  while (known) {
    Solver::Answer answer =
        solver.check("peak", problem.requirePeakBelow(known));
    if (!answer.model)
      return answer.result == z3::unsat ? std::optional(known) : std::nullopt;
    known = tasks.findPeak(problem.readOrder(*answer.model));
  }
  return known;
}

} // namespace weir
