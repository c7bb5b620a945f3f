// The page of --weir-report.

#include "Pipeline/StepReport.h"
#include "Report/Graph.h"
#include "Report/HTML.h"

namespace weir {

static void showGraph(raw_ostream &page, StringRef dot) {
  page << "<h3>The ops near the fault, before and after the pass</h3>\n";
  if (llvm::Expected<std::string> svg = drawGraph(dot, "svg"))
    page << "<p>The fault is red. A solid arrow is a wait, and a dotted one is "
            "data alone.</p>\n"
         << embedGraph(*svg);
  else
    page << "<p>" << escapeHTML(llvm::toString(svg.takeError()))
         << ":</p>\n<pre>" << escapeHTML(dot) << "</pre>\n";
}

std::string StepReport::makePage(StringRef model, StringRef summary) const {
  std::string text = startPage(("weir-check: " + model).str());
  llvm::raw_string_ostream page(text);
  page << "<h1>" << escapeHTML(model) << "</h1>\n<p>" << escapeHTML(summary)
       << "</p>\n";
  for (auto [number, entry] : llvm::enumerate(entries)) {
    if (entry.result.faults.empty())
      continue;
    page << formatv(
        "<section id=step{0}><h2>{1} pass that went wrong: {2}</h2>\n"
        "<pre>{3}</pre>\n",
        number + 1, &entry == findFirstRefuted() ? "First" : "A later",
        escapeHTML(entry.pass), escapeHTML(explain(entry)));
    page << "<h3>What the pass changed</h3>\n"
         << (entry.result.diff.empty() ? "<p>No line of this function.</p>\n"
                                       : embedDiff(entry.result.diff));
    if (!entry.result.graph.empty())
      showGraph(page, entry.result.graph);
    page << "</section>\n";
  }
  page << "<section><h2>Steps</h2>\n"
          "<table><tr><th>step<th>verdict<th>pass<th>on<th>why\n";
  for (auto [number, entry] : llvm::enumerate(entries)) {
    const StepResult &result = entry.result;
    page << formatv("<tr><td>{0}<td class={1}>{1}<td>{2}<td>{3}<td>",
                    number + 1, describeVerdict(result), escapeHTML(entry.pass),
                    escapeHTML(entry.function));
    if (result.faults.empty())
      page << escapeHTML(result.reason) << '\n';
    else
      page << formatv("<a href=#step{0}>{1}</a>\n", number + 1,
                      escapeHTML(result.faults.front().message));
  }
  page << "</table></section>\n";
  return text;
}

} // namespace weir
