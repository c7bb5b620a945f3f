// The libFuzzer entry points. Each weir-fuzz-TARGET adds only its name.

#include "Campaign/Findings.h"
#include "Campaign/Job.h"
#include "Campaign/Seeds.h"
#include "Edit/Mutator.h"
#include "Generate/TestCase.h"
#include "Support/Input.h"

#include "llvm/Support/Process.h"
#include "llvm/Support/xxhash.h"

using namespace weir;
using namespace weir::fuzz;

extern "C" const char *weirTargetName();
extern "C" size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t maxSize);

static const llvm::ExitOnError orExit("error: ", 2);

/// What a campaign has set. Empty outside one.
static const llvm::json::Object &getSettings() {
  static const llvm::json::Value settings = orExit(llvm::json::parse(
      llvm::sys::Process::GetEnv(kJobVariable).value_or("{}")));
  return *settings.getAsObject();
}

static const Subject &getSubject() {
  static const Subject subject = [] {
    // Outside a campaign, it may be replaying a finding.
    if (getSettings().empty())
      return orExit(Subject::create(weirTargetName(), {}));
    Subject fuzzed = orExit(Subject::fromJSON(getSettings()));
    fuzzed.isInHaste = fuzzed.compiler.isOurs();
    return fuzzed;
  }();
  return subject;
}

static Seeds &getSeeds() {
  static Seeds seeds([] {
    std::vector<std::string> folders;
    if (const llvm::json::Array *all = getSettings().getArray("seeds"))
      for (const llvm::json::Value &folder : *all)
        folders.push_back(llvm::fromHex(folder.getAsString().value_or("")));
    return folders;
  }());
  return seeds;
}

/// A context never frees the attributes and locations that it has seen, so it
/// is replaced now and then.
static MLIRContext &takeContext() {
  constexpr unsigned kUsesPerContext = 500;
  static std::unique_ptr<MLIRContext> context;
  static unsigned uses = 0;
  if (uses++ % kUsesPerContext == 0)
    context = createContext();
  return *context;
}

/// Counts as coverage, so that new shapes of IR are kept even in a build that
/// has no instrumentation.
__attribute__((section("__libfuzzer_extra_counters"),
               used)) static uint8_t shapes[1 << 14];

static void countShapes(ModuleOp module) {
  auto hashName = [](Operation *op) {
    return op ? llvm::xxh3_64bits(op->getName().getStringRef()) : 0;
  };
  auto count = [](uint64_t hash) { shapes[hash % std::size(shapes)] = 1; };
  module.walk([&](Operation *op) {
    uint64_t user = hashName(op) * 3 + hashName(op->getParentOp());
    for (Value operand : op->getOperands())
      if (!operand.getType().isIndex())
        count(user + 7 * hashName(operand.getDefiningOp()));
    // The size of each partition, wave and loop.
    for (Region &region : op->getRegions())
      count(user +
            11 * llvm::Log2_64_Ceil(llvm::range_size(region.getOps()) + 1) +
            1009 * llvm::Log2_32_Ceil(op->getNumResults() + 1));
  });
}

static size_t store(ArrayRef<uint8_t> choices, uint8_t *data, size_t maxSize) {
  for (;; choices = choices.take_front(choices.size() / 2)) {
    std::string text = makeTestCase(choices, getSubject().getProfile());
    if (text.size() <= maxSize || choices.empty())
      return llvm::copy(StringRef(text).take_front(maxSize), data) - data;
  }
}

static StringRef toText(const uint8_t *data, size_t size) {
  return llvm::toStringRef(ArrayRef(data, size));
}

static Bytes load(const uint8_t *data, size_t size, unsigned seed) {
  return getChoices(toText(data, size))
      .value_or(makeProgramBytes(seed, seed % 32));
}

/// Mutates a program that was not generated, as IR. Gives 0 for any other.
static size_t mutateProgram(StringRef text, StringRef donorText, uint8_t *out,
                            size_t maxSize, unsigned seed) {
  if (getChoices(text) || getSubject().target->mutatesText())
    return 0;
  MLIRContext &context = takeContext();
  OwningOpRef<ModuleOp> program = parseQuietly(context, text),
                        donor = donorText.empty()
                                    ? nullptr
                                    : parseQuietly(context, donorText);
  std::optional<std::string> mutant =
      program ? mutate(*program, donor.get(), seed) : std::nullopt;
  return mutant && mutant->size() <= maxSize ? llvm::copy(*mutant, out) - out
                                             : 0;
}

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size,
                                          size_t maxSize, unsigned seed) {
  // A launch of a tool is so slow that few programs get mutated twice.
  const unsigned freshOneIn = getSubject().compiler.isOurs() ? 64 : 2;
  std::minstd_rand random(seed);
  bool isFresh = random() % freshOneIn == 0;
  // libFuzzer drops a seed that shows nothing new, and seldom picks the others.
  constexpr unsigned kSeedOneIn = 4;
  if (!getSeeds().empty() && random() % kSeedOneIn == 0)
    if (std::optional<std::string> text =
            getSeeds().pick(takeContext(), random());
        text && !text->empty() && text->size() <= maxSize) {
      size = llvm::copy(*text, data) - data;
      isFresh = false;
    }
  if (getSubject().target->mutatesText() && !isFresh)
    return LLVMFuzzerMutate(data, size, maxSize);
  if (size_t mutated =
          isFresh ? 0
                  : mutateProgram(toText(data, size), "", data, maxSize, seed))
    return mutated;
  Bytes choices =
      isFresh
          ? makeProgramBytes(
                seed, getSubject().target->mutatesText() ? 3 : random() % 48)
          : load(data, size, seed);
  mutateChoices(choices, random, [](MutableArrayRef<uint8_t> record) {
    LLVMFuzzerMutate(record.data(), record.size(), record.size());
  });
  return store(choices, data, maxSize);
}

extern "C" size_t LLVMFuzzerCustomCrossOver(const uint8_t *first,
                                            size_t firstSize,
                                            const uint8_t *second,
                                            size_t secondSize, uint8_t *out,
                                            size_t maxSize, unsigned seed) {
  if (size_t mutated =
          mutateProgram(toText(first, firstSize), toText(second, secondSize),
                        out, maxSize, seed))
    return mutated;
  std::minstd_rand random(seed);
  bool isText = getSubject().target->mutatesText();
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

/// Sets defaults, which the caller's flags overrule. With so many features,
/// the entropic schedule takes a third of the time. A context's growth looks
/// like a leak after each input, so leaks are looked for at exit.
extern "C" int LLVMFuzzerInitialize(int *argc, char ***argv) {
  static std::vector<const char *> words(*argv, *argv + *argc + 1);
  words.insert(words.begin() + 1, {"-entropic=0", "-detect_leaks=0"});
  *argc = static_cast<int>(words.size() - 1);
  *argv = const_cast<char **>(words.data());
  return 0;
}

static void tellJob(const Reception &reception) {
  const std::optional<Refusal> &refusal = reception.refusal;
  if (refusal && refusal->isWrongCall) {
    llvm::errs() << kWrongCallLine << refusal->message << '\n';
    // libFuzzer would take `exit` for a crash.
    std::_Exit(2);
  }
  if (reception.isTested)
    llvm::errs() << kTestedLine << '\n';
  else if (refusal)
    llvm::errs() << kRefusedLine << refusal->message << '\n';
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  StringRef text = toText(data, size);
  Reception reception;
  Result failure =
      getSubject().run(takeContext(), text, countShapes, &reception);
  if (!getSubject().compiler.isOurs())
    tellJob(reception);
  if (!failure)
    return 0;
  std::optional<StringRef> findings = getSettings().getString("findings");
  if (!findings) {
    llvm::errs() << failure->kind << ": " << failure->message << '\n';
    abort();
  }
  orExit(fileFinding(llvm::fromHex(*findings), getSubject(), text, *failure));
  return -1;
}
