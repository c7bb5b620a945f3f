#include "Campaign/Page.h"
#include "Campaign/Findings.h"
#include "Campaign/Issue.h"
#include "Report/HTML.h"

#include "llvm/Support/Chrono.h"
#include "llvm/Support/Path.h"

#include <map>

namespace weir::fuzz {

using llvm::json::Object;

static std::string getText(const Object &record, StringRef key) {
  return escapeHTML(record.getString(key).value_or(""));
}
static double getNumber(const Object &record, StringRef key) {
  return record.getNumber(key).value_or(0);
}

static std::string getCompiler(const Object &record) {
  return escapeHTML(
      llvm::sys::path::filename(record.getString("tool").value_or("weir")));
}

/// Seconds of fuzzing, and a figure that never falls.
using Series = std::vector<std::pair<double, double>>;

static void drawChart(raw_ostream &page, const Twine &title,
                      const Series &series, double seconds) {
  constexpr double kLeft = 48, kTop = 10, kWidth = 280, kHeight = 120;
  double most = series.empty() ? 1 : std::max(1.0, series.back().second);
  page << "<figure><figcaption>" << title
       << "</figcaption><svg role=img width=340 height=150>"
       << formatv("<path d='M{0} {1}v{2}h{3}' fill=none stroke=#99a /><path "
                  "fill=none stroke=#2563c9 stroke-width=2 d='M{0} {4}",
                  kLeft, kTop, kHeight, kWidth, kTop + kHeight);
  for (auto [time, value] : series)
    page << formatv("H{0:f1}V{1:f1}",
                    kLeft + kWidth * time / std::max(seconds, 1.0),
                    kTop + kHeight * (1 - value / most));
  page << formatv("H{0}' /><g text-anchor=end><text x=44 "
                  "y=14>{1:f0}</text><text x=44 y=133>0</text><text x={0} "
                  "y=145>{2:f0} s of fuzzing</text></g></svg></figure>\n",
                  kLeft + kWidth, most, seconds);
}

namespace {
struct Run {
  double start, seconds;
};
using Records = std::vector<std::pair<std::string, Object>>;
} // namespace

static llvm::Expected<Records> readAll(ArrayRef<std::string> paths,
                                       StringRef suffix, StringRef order) {
  Records records;
  for (const std::string &path : paths)
    if (llvm::Error error =
            readRecord(path + suffix)
                .moveInto(records.emplace_back(path, Object()).second))
      return error;
  llvm::sort(records, [&](const auto &a, const auto &b) {
    return getNumber(a.second, order) < getNumber(b.second, order);
  });
  return records;
}

/// The time up to `moment` in which some run was going.
static double getSecondsFuzzed(ArrayRef<Run> runs, double moment) {
  double seconds = 0, counted = 0;
  for (const Run &run : runs) {
    double end = std::min(moment, run.start + run.seconds);
    seconds += std::max(0.0, end - std::max(run.start, counted));
    counted = std::max(counted, end);
  }
  return seconds;
}

static SmallVector<const Object *> getSamples(const Object &run) {
  SmallVector<const Object *> samples;
  if (const llvm::json::Array *all = run.getArray("samples"))
    for (const llvm::json::Value &sample : *all)
      if (sample.getAsObject())
        samples.push_back(sample.getAsObject());
  return samples;
}

static std::vector<Run> listRuns(raw_ostream &page, const Records &records) {
  std::vector<Run> runs;
  page << "<table><tr><th>started "
          "(UTC)<th>target<th>compiler<th>jobs<th>seconds<th>programs<th>edges<"
          "th>features<th>MiB\n";
  for (const Object &record : llvm::make_second_range(records)) {
    SmallVector<const Object *> samples = getSamples(record);
    if (samples.empty())
      continue;
    runs.push_back(
        {getNumber(record, "start"), getNumber(*samples.back(), "seconds")});
    page << formatv(
        "<tr><td>{0:%Y-%m-%d %H:%M}<td>{1}<td>{2}<td>{3:f0}",
        llvm::sys::toUtcTime(static_cast<std::time_t>(runs.back().start)),
        getText(record, "target"), getCompiler(record),
        getNumber(record, "jobs"));
    for (StringRef key :
         {"seconds", "programs", "edges", "features", "mebibytes"})
      page << formatv("<td>{0:f0}", getNumber(*samples.back(), key));
    page << '\n';
  }
  page << "</table>\n";
  return runs;
}

/// Only runs that agree in this have features that can be compared.
static std::string getSubject(const Object &run) {
  std::string passes = getText(run, "pipeline") + getText(run, "pass");
  return getText(run, "target") + " on " + getCompiler(run) +
         (passes.empty() ? "" : " with " + passes);
}

static void drawCoverage(raw_ostream &page, const Records &records,
                         ArrayRef<Run> runs, double seconds) {
  std::map<std::string, Series> bySubject;
  for (const Object &record : llvm::make_second_range(records))
    for (const Object *sample : getSamples(record))
      bySubject[getSubject(record)].emplace_back(
          getSecondsFuzzed(runs, getNumber(record, "start") +
                                     getNumber(*sample, "seconds")),
          getNumber(*sample, "features"));
  for (auto &[subject, series] : bySubject) {
    llvm::sort(series);
    for (size_t index = 1; index < series.size(); ++index)
      series[index].second =
          std::max(series[index].second, series[index - 1].second);
    drawChart(page, "Coverage of " + subject + ", in features", series,
              seconds);
  }
}

static llvm::Error describeFinding(raw_ostream &page,
                                   const std::string &folder) {
  llvm::Expected<Issue> issue = Issue::read(folder);
  if (!issue)
    return issue.takeError();
  page << formatv("<section id=\"{0}\"><h3>{0}: {1}</h3>\n{2}",
                  escapeHTML(llvm::sys::path::filename(folder)),
                  escapeHTML(issue->title), issue->toHTML());
  if (std::optional<std::string> graph =
          llvm::expectedToOptional(readFile(folder + "/graph.svg")))
    page << embedGraph(*graph);
  page << "<p>To run it again:</p><pre>" << escapeHTML(getReplayCommand(folder))
       << "</pre>\n</section>\n";
  return llvm::Error::success();
}

llvm::Expected<std::string> makePage(StringRef campaignFolder) {
  if (llvm::Error error =
          readRecord(campaignFolder + "/campaign.json").takeError())
    return error;
  std::vector<std::string> runFiles = listFolder(campaignFolder + "/runs");
  llvm::erase_if(runFiles,
                 [](StringRef path) { return !path.ends_with(".json"); });
  Records records, findings;
  if (llvm::Error error =
          llvm::joinErrors(readAll(runFiles, "", "start").moveInto(records),
                           readAll(listFindings(campaignFolder + "/findings"),
                                   "/finding.json", "found")
                               .moveInto(findings)))
    return error;
  std::string text;
  llvm::raw_string_ostream page(text);
  page << startPage("Weir campaign") << "<h1>Weir campaign: " << findings.size()
       << (findings.size() == 1 ? " finding" : " findings")
       << "</h1>\n<h2>Runs</h2>\n";
  std::vector<Run> runs = listRuns(page, records);
  double seconds = getSecondsFuzzed(runs, INFINITY);
  Series found;
  for (const Object &finding : llvm::make_second_range(findings))
    found.emplace_back(getSecondsFuzzed(runs, getNumber(finding, "found")),
                       found.size() + 1);
  drawCoverage(page, records, runs, seconds);
  drawChart(page, "Findings", found, seconds);

  page << "<h2>Findings</h2>\n<table><tr><th>finding<th>cause<th>after "
          "seconds<th>ops\n";
  for (auto [entry, point] : llvm::zip_equal(findings, found))
    page << formatv(
        "<tr><td><a href=\"#{0}\">{0}</a><td>{1}<td>{2:f0}<td>{3}\n",
        escapeHTML(llvm::sys::path::filename(entry.first)),
        getText(entry.second, "cause"), point.first,
        entry.second.getInteger("ops")
            ? std::to_string(*entry.second.getInteger("ops"))
            : "");
  page << "</table>\n";
  for (const std::string &folder : llvm::make_first_range(findings))
    if (llvm::Error error = describeFinding(page, folder))
      return error;
  return text + "</html>\n";
}

} // namespace weir::fuzz
