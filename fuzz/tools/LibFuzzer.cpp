// The libFuzzer entry points. Each weir-fuzz-TARGET adds only its name.

#include "Findings.h"
#include "Support/Input.h"
#include "TestCase.h"

#include "llvm/Support/xxhash.h"

using namespace weir;
using namespace weir::fuzz;

// NOLINTBEGIN(readability-identifier-naming): libFuzzer chooses these names.
extern "C" const char *weirTargetName();
extern "C" size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t maxSize);

static constexpr size_t kMaxChoices = 64 * kRecordSize;

static const Target &getTarget() {
  static const Target *target = findTarget(weirTargetName());
  return *target;
}

/// Counts as coverage, so that new shapes of IR are kept even in a build that
/// has no instrumentation.
__attribute__((section("__libfuzzer_extra_counters"),
               used)) static uint8_t shapes[1 << 14];

static void countShapes(ModuleOp module) {
  auto hashName = [](Operation *op) {
    return op ? llvm::xxh3_64bits(op->getName().getStringRef()) : 0;
  };
  module.walk([&](Operation *op) {
    uint64_t user = hashName(op) * 3 + hashName(op->getParentOp());
    for (Value operand : op->getOperands())
      if (!operand.getType().isIndex())
        shapes[(user + 7 * hashName(operand.getDefiningOp())) %
               std::size(shapes)] = 1;
  });
}

static size_t store(ArrayRef<uint8_t> choices, uint8_t *data, size_t maxSize) {
  for (;; choices = choices.take_front(choices.size() / 2)) {
    std::string text = makeTestCase(choices, getTarget().profile);
    if (text.size() <= maxSize || choices.empty())
      return llvm::copy(StringRef(text).take_front(maxSize), data) - data;
  }
}

/// A program that was not generated has no choices, so it only inspires some.
static Bytes load(const uint8_t *data, size_t size, unsigned seed) {
  std::optional<Bytes> choices =
      getChoices(llvm::toStringRef(ArrayRef(data, size)));
  return choices ? *choices : makeProgramBytes(seed, seed % 32);
}

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size,
                                          size_t maxSize, unsigned seed) {
  constexpr unsigned kFreshOneIn = 64;
  std::minstd_rand random(seed);
  bool isFresh = random() % kFreshOneIn == 0;
  if (getTarget().mutatesText && !isFresh)
    return LLVMFuzzerMutate(data, size, maxSize);
  Bytes choices =
      isFresh
          ? makeProgramBytes(seed, getTarget().mutatesText ? 3 : random() % 48)
          : load(data, size, seed);
  choices.resize(llvm::alignTo(
      std::clamp(choices.size(), 3 * kRecordSize, kMaxChoices), kRecordSize));
  size_t offset = random() % (choices.size() / kRecordSize) * kRecordSize;
  auto record = choices.begin() + static_cast<ptrdiff_t>(offset);
  unsigned kind = offset < 2 * kRecordSize ? 2 : random() % 4;
  if (kind == 0) {
    Bytes added = makeBytes(random(), kRecordSize);
    choices.insert(record, added.begin(), added.end());
  } else if (kind == 1) {
    choices.erase(record, record + kRecordSize);
  } else {
    LLVMFuzzerMutate(&*record, kRecordSize, kRecordSize);
  }
  return store(choices, data, maxSize);
}

extern "C" size_t LLVMFuzzerCustomCrossOver(const uint8_t *first,
                                            size_t firstSize,
                                            const uint8_t *second,
                                            size_t secondSize, uint8_t *out,
                                            size_t maxSize, unsigned seed) {
  std::minstd_rand random(seed);
  bool isText = getTarget().mutatesText;
  size_t unit = isText ? 1 : kRecordSize;
  Bytes head =
      isText ? Bytes(first, first + firstSize) : load(first, firstSize, seed);
  Bytes tail = isText ? Bytes(second, second + secondSize)
                      : load(second, secondSize, seed);
  head.resize(random() % (head.size() / unit + 1) * unit);
  llvm::append_range(head, ArrayRef(tail).drop_front(
                               random() % (tail.size() / unit + 1) * unit));
  if (isText)
    return llvm::copy(ArrayRef(head).take_front(maxSize), out) - out;
  return store(ArrayRef(head).take_front(kMaxChoices), out, maxSize);
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  // A context never frees the attributes and locations that it has seen.
  constexpr unsigned kRunsPerContext = 500;
  static std::unique_ptr<MLIRContext> context;
  static unsigned runs = 0;
  if (runs++ % kRunsPerContext == 0)
    context = createContext();

  const Target &target = getTarget();
  StringRef text = llvm::toStringRef(ArrayRef(data, size));
  std::optional<Failure> failure = target.run(*context, text, countShapes);
  if (!failure)
    return 0;
  const char *findings = getenv(kFindingsVariable.data());
  if (!findings) {
    llvm::errs() << failure->kind << ": " << failure->message << '\n';
    abort();
  }
  llvm::ExitOnError("cannot file a finding: ")(
      fileFinding(findings, target, text, *failure,
                  [&] { return shrink(target, text, *failure); }));
  return -1;
}

// MLIR's libraries are not instrumented, so ASan cannot see how they use
// containers and allocators that we share with them.
extern "C" const char *
__asan_default_options() { // NOLINT(bugprone-reserved-identifier)
  return "allow_user_poisoning=0:detect_container_overflow=0:malloc_context_"
         "size=8";
}
// NOLINTEND(readability-identifier-naming)
