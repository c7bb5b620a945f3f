#include "Campaign.h"
#include "Findings.h"
#include "TestCase.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Program.h"

#include <chrono>
#include <future>
#include <random>

namespace weir::fuzz {

namespace fs = llvm::sys::fs;
using Clock = std::chrono::steady_clock;

static StringRef findLine(StringRef log, StringRef marker) {
  return log.rsplit(marker).second.split('\n').first;
}

/// What a log says of the crash or timeout that ended its run.
static Failure explainStop(StringRef log) {
  if (log.contains("ERROR: libFuzzer: timeout"))
    return {"timeout", "", "one program took too long"};
  StringRef assertion = findLine(log, "Assertion `");
  StringRef summary =
      assertion.empty() ? findLine(log, "SUMMARY: ") : assertion;
  // The innermost frame of ours tells crashes apart that have one summary.
  StringRef frame = log.split(" in weir::").second.take_until([](char c) {
    return c == '(' || c == '\n';
  });
  std::string cause = (summary.split(" (").first + " " + frame).str();
  llvm::erase_if(cause, llvm::isDigit);
  return {"crash", cause, (summary + " " + frame).str()};
}

/// Restarts the target after each crash, until the time is up. Returns the
/// number of programs that it ran.
static llvm::Expected<uint64_t> runJob(const CampaignOptions &options,
                                       unsigned job,
                                       Clock::time_point deadline) {
  std::string stem =
      formatv("{0}/logs/{1}-{2}", options.directory, options.target->name, job);
  std::string logPath = stem + ".log", stopPath = stem + ".input";
  uint64_t programs = 0;
  for (unsigned restart = 0;; ++restart) {
    auto left =
        std::chrono::round<std::chrono::seconds>(deadline - Clock::now())
            .count();
    if (left <= 0)
      return programs;
    std::vector<std::string> words = {
        options.executable,
        formatv("-max_total_time={0}", left),
        "-timeout=60",
        "-rss_limit_mb=4096",
        "-print_final_stats=1",
        "-max_len=32768",
        "-exact_artifact_path=" + stopPath,
        formatv("-seed={0}",
                options.seed ? options.seed + job + restart * options.jobs : 0),
        formatv("{0}/corpus/{1}", options.directory, options.target->name)};
    llvm::append_range(words, options.seedDirectories);
    for (const std::string &path : {logPath, stopPath})
      if (std::error_code error = fs::remove(path))
        return llvm::createFileError(path, error);
    std::string problem;
    int status = llvm::sys::ExecuteAndWait(
        options.executable, llvm::to_vector_of<StringRef>(words), std::nullopt,
        {"", logPath, logPath}, 0, 0, &problem);
    llvm::Expected<std::string> log = readFile(logPath);
    if (!log)
      return log.takeError();
    uint64_t count = 0;
    findLine(*log, "stat::number_of_executed_units:")
        .trim()
        .getAsInteger(10, count);
    programs += count;
    if (status == 0)
      return programs;
    if (!fs::exists(stopPath))
      return llvm::createStringError("the fuzz target failed; see " + logPath +
                                     " " + problem);
    llvm::Expected<std::string> input = readFile(stopPath);
    if (!input)
      return input.takeError();
    // Reducing a crash would take a process for each try, so it is kept whole.
    if (llvm::Error error =
            fileFinding(options.directory + "/findings", *options.target,
                        *input, explainStop(*log), [&] { return *input; }))
      return error;
  }
}

/// Gives an empty corpus programs of many sizes, which libFuzzer would take
/// long to grow.
static llvm::Error seedCorpus(const CampaignOptions &options) {
  constexpr unsigned kPrograms = 64;
  std::string folder =
      formatv("{0}/corpus/{1}", options.directory, options.target->name);
  std::error_code unreadable;
  if (fs::directory_iterator(folder, unreadable) != fs::directory_iterator())
    return llvm::Error::success();
  std::mt19937_64 random(options.seed ? options.seed : std::random_device()());
  for (unsigned index = 0; index < kPrograms; ++index) {
    Bytes choices =
        makeProgramBytes(random(), options.target->mutatesText ? 3 : index / 2);
    if (llvm::Error error =
            writeFile(formatv("{0}/start-{1}", folder, index),
                      makeTestCase(choices, options.target->profile)))
      return error;
  }
  return llvm::Error::success();
}

static llvm::Expected<llvm::json::Object>
openCampaign(const CampaignOptions &options) {
  std::string path = options.directory + "/campaign.json";
  llvm::Expected<llvm::json::Object> record =
      fs::exists(path) ? readVersioned(path)
                       : llvm::json::Object{{"version", kFormatVersion},
                                            {"runs", llvm::json::Array()}};
  if (!record)
    return record;
  if (!record->getArray("runs"))
    return llvm::createFileError(
        path, llvm::createStringError("it has no list of runs"));
  for (const std::string &folder :
       {"corpus/" + options.target->name.str(), std::string("findings"),
        std::string("logs")})
    if (std::error_code error =
            fs::create_directories(options.directory + "/" + folder))
      return llvm::createFileError(options.directory, error);
  if (llvm::Error error = seedCorpus(options))
    return error;
  return record;
}

llvm::Expected<CampaignResult> runCampaign(const CampaignOptions &options) {
  llvm::Expected<llvm::json::Object> record = openCampaign(options);
  if (!record)
    return record.takeError();
  std::string findings = options.directory + "/findings";
  std::vector<std::string> known = listFindings(findings);
  setenv(kFindingsVariable.data(), findings.c_str(), /*replace=*/1);

  Clock::time_point start = Clock::now();
  std::vector<std::future<llvm::Expected<uint64_t>>> jobs(options.jobs);
  for (auto [index, job] : llvm::enumerate(jobs))
    job = std::async(std::launch::async, runJob, options, index,
                     start + std::chrono::seconds(options.seconds));
  CampaignResult result;
  llvm::Error errors = llvm::Error::success();
  for (auto &job : jobs) {
    llvm::Expected<uint64_t> programs = job.get();
    result.programs += programs ? *programs : 0;
    errors = llvm::joinErrors(std::move(errors), programs.takeError());
  }
  if (errors)
    return errors;
  result.seconds = std::chrono::duration<double>(Clock::now() - start).count();
  std::ranges::set_difference(listFindings(findings), known,
                              std::back_inserter(result.newFindings));

  record->getArray("runs")->push_back(
      llvm::json::Object{{"target", options.target->name},
                         {"seconds", result.seconds},
                         {"jobs", options.jobs},
                         {"programs", result.programs},
                         {"new_findings", result.newFindings.size()}});
  if (llvm::Error error = writeFile(
          options.directory + "/campaign.json",
          formatv("{0:2}\n", llvm::json::Value(std::move(*record))).str()))
    return error;
  return result;
}

} // namespace weir::fuzz
