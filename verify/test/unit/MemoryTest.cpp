// Cells with copies of their contents act as one array that views point into.

#include "Symbolic/Memory.h"
#include "Evaluation.h"

namespace weir::prover {
namespace {

/// Does each step to a Memory, and to plain bytes.
class Mirror {
public:
  explicit Mirror(Trial &trial) : trial(trial) {}

  void allocate() {
    constexpr uint64_t kSize = 12;
    Term content = createBytes();
    views.push_back({memory.create(++origin, trial.disguise(kSize), content),
                     bytes.size(), kSize});
    llvm::append_range(bytes, trial.evaluation.getBytes(content, kSize));
  }

  void narrow() { views.push_back(pickPart()); }

  void merge() {
    View a = pick(), b = pick();
    bool holds = trial.below(2);
    Sym merged =
        memory.merge(trial.createInput(holds, 1), a.ref, b.ref, ++origin);
    views.emplace_back(holds ? a : b).ref = merged.ref;
  }

  void write() {
    View view = pickPart();
    Term source = createBytes();
    memory.write(view.ref.cell.get(), view.ref.getRange(), source);
    llvm::copy(trial.evaluation.getBytes(source, view.size),
               &bytes[view.start]);
  }

  void expectSameBytes() {
    for (const View &view : views)
      EXPECT_EQ(
          trial.evaluation.getBytes(
              memory.read(view.ref.cell.get(), view.ref.getRange()), view.size),
          ArrayRef(bytes).slice(view.start, view.size).vec());
    EXPECT_EQ(memory.obstacle.str(), "");
  }

  void expectSameOverlaps() {
    for (const View &a : views)
      for (const View &b : views)
        EXPECT_EQ(trial.evaluation.getNumber(memory.overlap(a.ref, b.ref)) == 1,
                  a.start < b.start + b.size && b.start < a.start + a.size);
  }

private:
  struct View {
    Ref ref;
    uint64_t start, size;
  };

  View pick() { return views[trial.below(views.size())]; }

  View pickPart() {
    View view = pick();
    uint64_t offset = trial.below(view.size);
    view.start += offset;
    view.size = 1 + trial.below(view.size - offset);
    view.ref.offset = trial.terms.add(view.ref.offset, trial.disguise(offset));
    view.ref.size = trial.disguise(view.size);
    return view;
  }

  Term createBytes() {
    return trial.terms.apply("bytes " + std::to_string(++origin), kBytes);
  }

  Trial &trial;
  std::vector<Recurrence> recurrences;
  Timeline timeline{trial.terms, recurrences};
  State state{trial.terms};
  Memory memory{trial.terms, timeline, state};
  Origin origin = 0;
  std::vector<View> views;
  std::vector<int64_t> bytes;
};

void takeRandomSteps(Trial &trial, Mirror &mirror) {
  constexpr std::array kSteps = {&Mirror::narrow, &Mirror::merge,
                                 &Mirror::write};
  mirror.allocate();
  mirror.allocate();
  for (unsigned step = 0; step < 10; ++step)
    (mirror.*kSteps[trial.below(kSteps.size())])();
}

TEST(Memory, AWriteShowsThroughEachAliasAfterMerges) {
  forEachSeed(1000, [](Trial &trial) {
    Mirror mirror(trial);
    takeRandomSteps(trial, mirror);
    mirror.expectSameBytes();
  });
}

TEST(Memory, ViewsOverlapWhereTheyShareBytesAfterMerges) {
  forEachSeed(300, [](Trial &trial) {
    Mirror mirror(trial);
    takeRandomSteps(trial, mirror);
    mirror.expectSameOverlaps();
  });
}

} // namespace
} // namespace weir::prover
