#include "Campaign/Job.h"
#include "Campaign/Findings.h"
#include "Campaign/SourceJob.h"
#include "Report/Report.h"
#include "Support/Input.h"

#include "llvm/Support/FileSystem.h"

#include <csignal>
#include <sys/wait.h>

namespace weir::fuzz {

namespace fs = llvm::sys::fs;

std::string Job::getPath(StringRef extension) const {
  return formatv("{0}/logs/{1}.{2}", options.folder, name, extension);
}

Progress Job::getProgress() const {
  Progress progress = current;
  progress.programs += earlierPrograms;
  return progress;
}

int Job::runLibFuzzer(double seconds) const {
  std::vector<std::string> words = {
      options.executable,
      formatv("-max_total_time={0:f0}", seconds),
      formatv("-timeout={0:f0}", 60 + 4 * options.subject.compiler.seconds),
      formatv("-max_len={0}", maxLength),
      formatv("-seed={0}", seed),
      "-rss_limit_mb=4096",
      "-print_final_stats=1",
      "-print_funcs=0",
      "-report_slow_units=3600",
      "-handle_xfsz=0",
      "-exact_artifact_path=" + getPath("input"),
      options.getCorpus()};
  llvm::append_range(words, options.seedFolders);
  llvm::json::Object settings = options.subject.toJSON();
  settings["findings"] = llvm::toHex(options.folder + "/findings");
  llvm::json::Array seeds;
  for (const std::string &folder : options.seedFolders)
    seeds.push_back(llvm::toHex(folder));
  settings["seeds"] = std::move(seeds);
  std::string variable = formatv("{0}", llvm::json::Value(std::move(settings)));
  setenv(kJobVariable.data(), variable.c_str(), /*replace=*/1);
  return execute(words);
}

llvm::Error Job::start(double seconds) {
  // Each new process runs the whole corpus first.
  constexpr double kLoadsPerLife = 10;
  double life =
      std::max<double>(options.renewSeconds, kLoadsPerLife * secondsToLoad);
  logOffset = 0;
  startedAt = getTime();
  llvm::Error error = Child::start([&] {
                        if (!options.subject.takesSource())
                          return runLibFuzzer(std::min(seconds, life));
                        scratch.holdTemporaryFiles();
                        return runSourceJob(options, seconds, seed, takesSeeds);
                      }).moveInto(child);
  seed += seed ? options.jobs : 0;
  takesSeeds = false;
  return error;
}

void Job::readLog() {
  std::string log = child->readErrors(logOffset);
  log.resize(log.rfind('\n') + 1);
  logOffset += log.size();
  auto read = [&](StringRef marker, uint64_t &number) {
    if (uint64_t found = 0;
        !StringRef(log).rsplit(marker).second.ltrim().consumeInteger(10, found))
      number = found;
  };
  for (StringRef line : llvm::split(log, '\n')) {
    if (line.contains("\tINITED ")) {
      answers.coverCorpus = true;
      secondsToLoad = getTime() - startedAt;
    }
    if (line.consume_front(kTestedLine)) {
      ++answers.tested;
      answers.decided += line.contains(kDecidedWord);
      answers.changed += line.contains(kChangedWord);
      answers.failed += line.contains(kFailedWord);
    } else if (!line.consume_front(kRefusedLine)) {
      continue;
    } else if (!answers.refused++) {
      answers.firstRefusal = line;
    }
    answers.time = getTime();
  }
  log.insert(0, "\n");
  read("\n#", current.programs);
  read("stat::number_of_executed_units:", current.programs);
  read(" cov: ", current.edges);
  read(" ft: ", current.features);
  read(" rss: ", current.mebibytes);
}

llvm::Error Job::finish(int status) {
  std::string log = child->readErrors();
  child = nullptr;
  earlierPrograms += std::exchange(current.programs, 0);
  // The log is only an aid, and the disk may be full.
  llvm::consumeError(writeFile(getPath("log"), log));
  if (StringRef message = StringRef(log).split(kWrongCallLine).second;
      !message.empty())
    return llvm::createStringError(message.split('\n').first);
  if (!fs::exists(getPath("input"))) {
    // A batch system may tell the job to end before it tells the campaign.
    if (!status || interruptedAt || wasToldToEnd(status) ||
        StringRef(log).contains("libFuzzer: run interrupted"))
      return llvm::Error::success();
    if (WIFSIGNALED(status) && WTERMSIG(status) == SIGXFSZ)
      return llvm::createStringError(
          "the fuzz target cannot write: the size of "
          "files is limited; see ulimit -f");
    return llvm::createStringError("the fuzz target failed: " +
                                   StringRef(log).rtrim().rsplit('\n').second +
                                   "; see " + getPath("log"));
  }
  llvm::Expected<std::string> input = readFile(getPath("input"));
  if (!input)
    return input.takeError();
  ++answers.tested;
  Failure failure = classifyCrash(log);
  failure.errors = getTail(log);
  // libFuzzer does not say which signal it caught.
  if (StringRef(failure.cause).contains("deadly signal"))
    if (Result again = llvm::expectedToOptional(
                           options.subject.runApart(*createContext(), *input))
                           .value_or(std::nullopt);
        again && again->kind == "crash") {
      failure.cause = again->cause;
      failure.message = again->message;
    }
  if (llvm::Error error = fileFinding(options.folder + "/findings",
                                      options.subject, *input, failure))
    return error;
  return llvm::errorCodeToError(fs::remove(getPath("input")));
}

llvm::Error Job::advance(double secondsLeft) {
  if (child) {
    std::optional<int> status = child->poll();
    readLog();
    return status ? finish(*status) : llvm::Error::success();
  }
  return secondsLeft > 0.75 && !interruptedAt ? start(secondsLeft)
                                              : llvm::Error::success();
}

void Job::interrupt() {
  // libFuzzer's handler allocates, so it hangs if it breaks into malloc or
  // fork.
  constexpr double kSecondsToObey = 5;
  if (!interruptedAt)
    interruptedAt = getTime();
  // Each time, since Z3 catches a signal that comes while it solves.
  if (child)
    child->signal(getTime() < *interruptedAt + kSecondsToObey ? SIGINT
                                                              : SIGKILL);
}

} // namespace weir::fuzz
