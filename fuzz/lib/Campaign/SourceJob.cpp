#include "Campaign/SourceJob.h"
#include "Campaign/Findings.h"
#include "Campaign/Job.h"
#include "Campaign/Seeds.h"
#include "Generate/TestCase.h"
#include "Source/Steering.h"

#include "llvm/Support/FileSystem.h"

#include <sys/resource.h>

namespace weir::fuzz {

namespace {
class SourceJob {
public:
  SourceJob(const CampaignOptions &options, uint64_t seed)
      : options(options), subject(options.subject),
        random(seed ? seed : std::random_device()()) {}

  llvm::Error run(double seconds, bool takesSeeds) {
    double deadline = getTime() + seconds;
    for (const std::string &path : listFolder(options.getCorpus()))
      if (std::optional<std::string> text =
              llvm::expectedToOptional(readFile(path)))
        remember(*text, listShapes(*text));
    std::vector<std::string> seeds = takesSeeds
                                         ? Seeds(options.seedFolders).getPaths()
                                         : std::vector<std::string>();
    for (size_t size = 1; getTime() < deadline;) {
      double start = getTime();
      std::vector<std::string> batch, paths;
      for (; batch.size() < size && !seeds.empty(); seeds.pop_back())
        if (llvm::Error error = readFile(paths.emplace_back(seeds.back()))
                                    .moveInto(batch.emplace_back()))
          return error;
      while (batch.size() < size)
        batch.push_back(makeProgram());
      if (llvm::Error error = test(batch, paths))
        return error;
      // A batch that is cut off is lost, so the next must fit in the time left.
      double growth =
          std::min(4.0, (deadline - getTime()) / (getTime() - start));
      size = static_cast<size_t>(
          std::clamp<double>(growth * static_cast<double>(size), 1,
                             hasCoverage ? 1 : options.batchSize));
    }
    return llvm::Error::success();
  }

private:
  Bytes makeChoices() {
    // Small programs compile fast, have one fault at most, and reduce fast.
    constexpr unsigned kFewestSteps = 3, kMostSteps = 20;
    if (corpus.empty() || random() % 4 < (hasCoverage ? 1 : 3))
      return makeProgramBytes(
          random(), kFewestSteps + random() % (kMostSteps - kFewestSteps));
    Bytes choices = corpus[random() % corpus.size()];
    std::minstd_rand changes(random());
    for (unsigned count = 1 + random() % 3; count--;)
      mutateChoices(choices, changes, [&](MutableArrayRef<uint8_t> record) {
        record[changes() % 2 ? 0 : changes() % record.size()] = changes();
      });
    return choices;
  }

  std::string makeProgram() {
    while (true)
      if (std::string text = makeTestCase(makeChoices(), Profile::Source);
          std::bernoulli_distribution(steering.getShare(listShapes(text)))(
              random))
        return text;
  }

  /// Short, and never one of the two values that a DenseSet reserves.
  static uint32_t toKey(uint64_t hash) {
    return static_cast<uint32_t>(hash) >> 1;
  }

  /// Gives whether some feature is new.
  bool remember(StringRef text, ArrayRef<uint64_t> features) {
    size_t known = seen.size();
    seen.insert_range(llvm::map_range(features, toKey));
    std::optional<Bytes> choices = getChoices(text);
    if (seen.size() == known || !choices)
      return false;
    corpus.push_back(std::move(*choices));
    return true;
  }

  llvm::Error take(const std::string &text, Outcome &outcome) {
    std::vector<uint64_t> shapes = listShapes(text);
    std::string findings = options.folder + "/findings";
    bool isTested = outcome.refusal.empty();
    steering.learn(
        shapes, !isTested || (outcome.failure &&
                              isSettled(findings, subject, *outcome.failure)));
    if (!isTested) {
      llvm::errs() << kRefusedLine
                   << StringRef(outcome.refusal).split('\n').first << '\n';
      return llvm::Error::success();
    }
    llvm::errs() << kTestedLine << (outcome.isDecided ? kDecidedWord : "")
                 << (outcome.isChanged ? kChangedWord : "")
                 << (outcome.failure ? kFailedWord : "") << '\n';
    if (outcome.failure)
      return fileFinding(findings, subject, outcome.failure->evidence.program,
                         *outcome.failure);
    hasCoverage |= !outcome.coverage.empty();
    edges.insert_range(llvm::map_range(outcome.coverage, toKey));
    llvm::append_range(outcome.features, outcome.coverage);
    if (outcome.isChanged)
      llvm::append_range(outcome.features, shapes);
    return remember(text, outcome.features)
               ? writeFile(options.getCorpus() + "/" + nameInCorpus(text), text)
               : llvm::Error::success();
  }

  /// The first programs are seeds, from `paths`.
  llvm::Error test(ArrayRef<std::string> batch, ArrayRef<std::string> paths) {
    constexpr size_t kEnoughToJudgeTool = 64;
    Outcomes outcomes = subject.target->checkSources(subject.compiler, batch,
                                                     options.needsSymptom);
    if (!outcomes)
      return outcomes.takeError();
    for (auto [path, outcome] : llvm::zip(paths, *outcomes))
      if (!outcome.refusal.empty())
        outcome.refusal = "your seed " + path + ": " + outcome.refusal;
    for (auto [text, outcome] : llvm::zip_equal(batch, *outcomes))
      if (llvm::Error error = take(text, outcome))
        return error;
    programs += batch.size();
    rusage usage = {};
    getrusage(RUSAGE_SELF, &usage);
    llvm::errs() << formatv("#{0}\t{1} cov: {2} ft: {3} rss: {4}Mb\n", programs,
                            programs < kEnoughToJudgeTool ? "pulse" : "INITED",
                            edges.size(), seen.size(), usage.ru_maxrss >> 10);
    return llvm::Error::success();
  }

  const CampaignOptions &options;
  const Subject &subject;
  std::mt19937_64 random;
  Steering steering;
  std::vector<Bytes> corpus;
  DenseSet<uint32_t> seen, edges;
  /// Coverage is that of a launch, so each program then gets its own.
  bool hasCoverage = false;
  uint64_t programs = 0;
};
} // namespace

int runSourceJob(const CampaignOptions &options, double seconds, uint64_t seed,
                 bool takesSeeds) {
  llvm::Error error = SourceJob(options, seed).run(seconds, takesSeeds);
  if (!error)
    return 0;
  llvm::errs() << kWrongCallLine << toString(std::move(error)) << '\n';
  return 2;
}

} // namespace weir::fuzz
