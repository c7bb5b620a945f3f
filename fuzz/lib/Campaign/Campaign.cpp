#include "Campaign/Campaign.h"
#include "Campaign/Finishing.h"
#include "Campaign/Job.h"
#include "Campaign/Seeds.h"
#include "Generate/TestCase.h"

#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/SHA1.h"
#include "llvm/Support/WithColor.h"

#include <csignal>
#include <deque>
#include <thread>

namespace weir::fuzz {

namespace fs = llvm::sys::fs;
using llvm::sys::path::filename;

static volatile std::sig_atomic_t isInterrupted = false;

std::string nameInCorpus(StringRef text) {
  return llvm::toHex(llvm::SHA1::hash(llvm::arrayRefFromStringRef(text)),
                     /*LowerCase=*/true);
}

/// Gives an empty corpus programs of many sizes, which libFuzzer would take
/// long to grow. Drops the files that a kill or a full disk has cut short.
static llvm::Error prepareCorpus(const CampaignOptions &options,
                                 const std::string &folder) {
  constexpr unsigned kPrograms = 64;
  for (const std::string &path : listFolder(folder))
    if (StringRef name = filename(path);
        name.size() == nameInCorpus("").size() &&
        llvm::all_of(name, llvm::isHexDigit))
      if (std::optional<std::string> text =
              llvm::expectedToOptional(readFile(path));
          text && nameInCorpus(*text) != name)
        fs::remove(path);
  if (options.subject.takesSource() || !listFolder(folder).empty())
    return llvm::Error::success();
  std::mt19937_64 random(options.seed ? options.seed : std::random_device()());
  for (unsigned index = 0; index < kPrograms; ++index) {
    std::string text = makeTestCase(
        makeProgramBytes(random(),
                         options.subject.target->mutatesText() ? 4 : index / 2),
        options.subject.getProfile());
    if (llvm::Error error = writeFile(folder + "/" + nameInCorpus(text), text))
      return error;
  }
  return llvm::Error::success();
}

static raw_ostream &warn() {
  return llvm::WithColor::warning(llvm::errs(), "weir-fuzz");
}

namespace {
class Campaign {
public:
  explicit Campaign(const CampaignOptions &options)
      : options(options), findings(options.folder + "/findings") {}

  llvm::Expected<CampaignResult> run() {
    constexpr double kSecondsPerSample = 5, kSecondsToEnd = 2;
    if (llvm::Error error = open())
      return error;
    answers.time = result.start = getTime();
    for (double nextSample = kSecondsPerSample, now = 0; !isDone(now);
         now = getTime() - result.start) {
      for (Job &job : jobs) {
        if (llvm::Error error = job.advance(options.seconds - now))
          return error;
        if (isStopped() || now > options.seconds + kSecondsToEnd)
          job.interrupt();
      }
      bool isFuzzing = llvm::any_of(jobs, std::mem_fn(&Job::isRunning));
      result.seconds = isFuzzing ? now : result.seconds;
      if (llvm::Error error = advanceReductions(isFuzzing ? 1 : options.jobs))
        return error;
      if (isFuzzing && now >= nextSample) {
        nextSample += std::max(kSecondsPerSample, now / 50);
        if (llvm::Error error = takeSample())
          return error;
      }
      std::this_thread::sleep_for(std::chrono::milliseconds(100));
    }
    if (llvm::Error error = takeSample())
      return error;
    if (!options.subject.compiler.isOurs())
      judgeAnswers();
    result.tested = answers.tested;
    result.decided = answers.decided;
    result.changed = answers.changed;
    result.failed = answers.failed;
    if (result.whyUntested.empty())
      result.newFindings = claimFindings(findings);
    return result;
  }

private:
  llvm::Error open() {
    std::string path = options.folder + "/campaign.json",
                corpus = options.getCorpus();
    if (fs::exists(path))
      if (llvm::Error error = readRecord(path).takeError())
        return error;
    for (const std::string &folder :
         {corpus, findings, options.folder + "/logs", options.folder + "/runs"})
      if (llvm::Error error = createFolder(folder))
        return error;
    if (llvm::Error error = scratch.create())
      return error;
    name =
        formatv("{0:%Y%m%d-%H%M%S}-{1}-{2:x-4}",
                llvm::sys::toUtcTime(std::time(nullptr)),
                options.subject.target->name, std::random_device()() & 0xFFFF);
    size_t maxLength = std::max<size_t>(
        options.subject.target->mutatesText() ? 1 << 13 : 1 << 15,
        options.subject.takesSource() ? 0
                                      : 2 * Seeds(options.seedFolders).check());
    for (unsigned number = 0; number < options.jobs; ++number)
      jobs.emplace_back(options, name + "-" + std::to_string(number), number,
                        maxLength, scratch, answers);
    old.insert_range(listFindings(findings));
    return llvm::joinErrors(fs::exists(path) ? llvm::Error::success()
                                             : writeRecord(path, {}),
                            prepareCorpus(options, corpus));
  }

  /// A tool that reads none of the corpus will read none of its mutants.
  bool isStopped() const {
    return isInterrupted ||
           (answers.coverCorpus && answers.refused && !answers.tested);
  }

  /// Keeps a run that tested little or nothing from looking like a pass.
  void judgeAnswers() {
    constexpr double kSuspectSeconds = 2;
    const Compiler &compiler = options.subject.compiler;
    double silence = result.start + result.seconds - answers.time;
    std::string advice =
        formatv("a hang is found only after the {0} s of --tool-timeout, so "
                "lower that or raise --time",
                llvm::format("%g", compiler.seconds));
    if (!answers.tested && answers.refused)
      result.whyUntested = answers.firstRefusal;
    else if (!answers.tested && !isInterrupted)
      result.whyUntested =
          compiler.getName() + " finished no program in time; " + advice;
    else if (silence > kSuspectSeconds && !options.subject.takesSource() &&
             !isInterrupted)
      warn() << formatv("no program was finished in the last {0:f0} s; {1}\n",
                        silence, advice);
    if (answers.tested && answers.refused)
      warn() << formatv("{0} of {1} programs were not tested. The first: {2}\n",
                        answers.refused, answers.refused + answers.tested,
                        answers.firstRefusal);
  }

  bool isDone(double now) {
    return llvm::none_of(jobs, std::mem_fn(&Job::isRunning)) &&
           (isStopped() ||
            (now > options.seconds && reductions.empty() && waiting.empty()));
  }

  llvm::Error advanceReductions(size_t most) {
    for (const std::string &folder : listFindings(findings)) {
      // A symptom that comes later has its program reduced too.
      bool isNew = seen.insert(folder).second;
      if (!(hasLateSymptom(folder) && seenWithSymptom.insert(folder).second) &&
          !isNew)
        continue;
      llvm::Expected<llvm::json::Object> record =
          readRecord(folder + "/finding.json");
      if (!record)
        return record.takeError();
      if (isNew && !old.contains(folder)) {
        llvm::errs() << formatv("{0,5:f0} s: found {1}: {2}\n",
                                getTime() - result.start, filename(folder),
                                record->getString("cause").value_or(""));
      }
      if (needsReducing(folder, *record) && options.reduceSeconds)
        waiting.push_back(folder);
    }
    llvm::erase_if(reductions, [](std::unique_ptr<Child> &child) {
      std::optional<int> status = child->poll();
      if (status.value_or(0) && !wasToldToEnd(*status))
        warn() << "a finding is not fully reduced: " << child->readErrors()
               << '\n';
      return status.has_value();
    });
    for (; !waiting.empty() && reductions.size() < most && !isInterrupted;
         waiting.pop_back())
      if (llvm::Error error = Child::start([&] {
                                scratch.holdTemporaryFiles();
                                llvm::ExitOnError()(finishFinding(
                                    waiting.back(), options.reduceSeconds));
                                return 0;
                              }).moveInto(reductions.emplace_back()))
        return error;
    return llvm::Error::success();
  }

  llvm::Error takeSample() {
    Progress all;
    for (const Job &job : jobs) {
      Progress one = job.getProgress();
      all = {all.programs + one.programs, std::max(all.edges, one.edges),
             std::max(all.features, one.features),
             std::max(all.mebibytes, one.mebibytes)};
    }
    result.programs = all.programs;
    llvm::errs() << formatv(
        "{0,5:f0} s: {1} programs, {2} features, {3} MiB, {4} findings\n",
        result.seconds, all.programs, all.features, all.mebibytes, seen.size());
    samples.push_back(llvm::json::Object{{"seconds", result.seconds},
                                         {"programs", all.programs},
                                         {"edges", all.edges},
                                         {"features", all.features},
                                         {"failures", answers.failed},
                                         {"mebibytes", all.mebibytes}});
    llvm::json::Object record = options.subject.toJSON(options.folder);
    record["start"] = result.start;
    record["jobs"] = options.jobs;
    record["samples"] = llvm::json::Array(samples);
    return writeRecord(formatv("{0}/runs/{1}.json", options.folder, name),
                       std::move(record));
  }

  const CampaignOptions &options;
  std::string findings, name;
  /// It takes what the processes that are killed leave behind.
  Scratch scratch;
  Answers answers;
  std::deque<Job> jobs;
  llvm::StringSet<> old, seen, seenWithSymptom;
  std::vector<std::string> waiting;
  std::vector<std::unique_ptr<Child>> reductions;
  llvm::json::Array samples;
  CampaignResult result;
};
} // namespace

llvm::Expected<CampaignResult> runCampaign(const CampaignOptions &options) {
  for (int number : {SIGINT, SIGTERM})
    std::signal(number, [](int) { isInterrupted = true; });
  // A limit on file size is then an error, as a full disk is.
  std::signal(SIGXFSZ, SIG_IGN);
  return Campaign(options).run();
}

} // namespace weir::fuzz
