#include "Simulator/Timeline.h"

#include <gtest/gtest.h>

#include <bitset>

namespace weir::sim {
namespace {

// The shortcuts of `precedes` must agree with a plain transitive closure.
TEST(TimelineTest, OrderIsTheTransitiveClosure) {
  constexpr size_t kTasks = 48;
  for (Hash seed = 0; seed < 150; ++seed) {
    Random random(seed);
    Timeline timeline(static_cast<Interleaving>(seed % 3), seed,
                      [](Event &) {});
    std::vector<Event *> tasks;
    std::vector<std::bitset<kTasks>> closure;
    std::bitset<kTasks> seenByHost;
    for (size_t next = 0; next < kTasks; ++next) {
      closure.push_back(seenByHost);
      closure[next].set(next);
      SmallVector<Event *> awaited;
      for (size_t left = next ? random.below(4) : 0; left; --left) {
        size_t earlier = random.below(next);
        awaited.push_back(tasks[earlier]);
        closure[next] |= closure[earlier];
      }
      tasks.push_back(
          timeline.submit(nullptr, timeline.join(awaited), 0, 0, 1));
      if (random.below(10))
        continue;
      size_t waited = random.below(next + 1);
      ASSERT_EQ(timeline.force(tasks[waited]), nullptr);
      EXPECT_EQ(timeline.acquire(tasks[waited]), !seenByHost[waited]);
      seenByHost |= closure[waited];
    }
    ASSERT_EQ(timeline.drain(), nullptr);
    for (size_t second = 0; second < kTasks; ++second)
      for (size_t query = 0; query < kTasks; ++query) {
        size_t first = random.below(kTasks);
        ASSERT_EQ(timeline.precedes(tasks[first], tasks[second]),
                  closure[second][first]);
      }
  }
}

} // namespace
} // namespace weir::sim
