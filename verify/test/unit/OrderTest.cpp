// The timeline's conditions, against reachability in each choice of branches.

#include "Evaluation.h"
#include "Symbolic/Timeline.h"

#include <bitset>

namespace weir::prover {
namespace {

constexpr unsigned kConditions = 3, kChoices = 1 << kConditions, kMoments = 16;

struct Moment {
  Time time = nullptr;
  /// For each choice of the conditions, the events that it is or comes after.
  std::array<std::bitset<kMoments>, kChoices> events;
};

/// A random graph of events, joins, selects and waits of the host.
class Graph {
public:
  explicit Graph(Trial &trial) : trial(trial) {
    for (Term &condition : conditions)
      condition = trial.createInput(0, 1);
    while (moments.size() < kMoments)
      moments.push_back(pickMoment());
  }

  /// Calls `check` with the value of `ask` and the truth, for each two moments
  /// and each choice.
  void compare(function_ref<Term(Timeline &, Time, Time)> ask,
               function_ref<void(bool answer, bool truth)> check) {
    for (const Moment &later : moments)
      for (const Moment &earlier : moments) {
        Term answer = ask(timeline, later.time, earlier.time);
        for (unsigned choice = 0; choice < kChoices; ++choice) {
          for (auto [bit, condition] : llvm::enumerate(conditions))
            trial.evaluation.inputs[condition] = choice >> bit & 1;
          check(trial.evaluation.getNumber(answer),
                (earlier.events[choice] & ~later.events[choice]).none());
          if (testing::Test::HasFailure())
            return;
        }
      }
  }

private:
  Moment pickMoment() {
    enum Form : uint8_t { Event, Join, Select, Wait };
    auto form = static_cast<Form>(trial.below(5) % 4);
    Moment a = moments[trial.below(moments.size())],
           b = form == Wait || form == Event
                   ? host
                   : moments[trial.below(moments.size())];
    uint64_t bit = trial.below(kConditions);
    Moment made;
    made.time = form == Event  ? timeline.createEvent(nullptr, a.time, b.time)
                : form == Join ? timeline.join(a.time, b.time)
                : form == Select
                    ? timeline.select(conditions[bit], a.time, b.time)
                    : timeline.advanceHost(b.time, a.time, nullptr);
    for (auto [choice, events] : llvm::enumerate(made.events)) {
      events = form == Select ? (choice >> bit & 1 ? a : b).events[choice]
                              : a.events[choice] | b.events[choice];
      events[moments.size()] = form == Event;
    }
    if (form == Wait)
      host = made;
    return made;
  }

  Trial &trial;
  std::vector<Recurrence> recurrences;
  Timeline timeline{trial.terms, recurrences};
  std::array<Term, kConditions> conditions{};
  std::vector<Moment> moments = {Moment()};
  Moment host;
};

TEST(Order, CoversIsReachability) {
  forEachSeed(500, [](Trial &trial) {
    Graph(trial).compare(
        std::mem_fn(&Timeline::covers),
        [](bool answer, bool truth) { EXPECT_EQ(answer, truth); });
  });
}

TEST(Order, MayCoverMissesNoOrder) {
  forEachSeed(500, [](Trial &trial) {
    Graph(trial).compare(
        [](Timeline &timeline, Time later, Time earlier) {
          return timeline.mayCover(later, earlier);
        },
        [](bool answer, bool truth) { EXPECT_GE(answer, truth); });
  });
}

} // namespace
} // namespace weir::prover
