#include "Report/HTML.h"
#include "Report/Report.h"

#include "llvm/Support/Base64.h"

namespace weir {

std::string escapeHTML(StringRef text) {
  std::string escaped;
  llvm::raw_string_ostream stream(escaped);
  llvm::printHTMLEscaped(*toJSONText(text).getAsString(), stream);
  return escaped;
}

std::string startPage(StringRef title) {
  return R"(<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">
<style>
body { font: 15px/1.45 system-ui, sans-serif; max-width: 72em; margin: 2em auto; padding: 0 1em; color: #1c2430 }
table { border-collapse: collapse } th, td { padding: .25em 1.2em .25em 0; text-align: left; border-bottom: 1px solid #dde }
pre { background: #f4f5f8; padding: .7em; overflow-x: auto; font-size: 13px } img { max-width: 100% }
figure { display: inline-block; margin: .5em 1.5em .5em 0 } figcaption { font-weight: 600 }
svg text { font-size: 11px; fill: #556 } section { border-top: 2px solid #dde; margin-top: 2em }
del { background: #fdd } ins { background: #cfd } del, ins { text-decoration: none }
.refuted { color: #b00020; font-weight: 600 } .bounded, .unknown { color: #8a5a00 } .unchecked { color: #667 }
</style>
<title>)" +
         escapeHTML(title) + "</title>\n";
}

std::string embedDiff(StringRef diff) {
  std::string text = "<pre>";
  for (StringRef line : llvm::split(diff.rtrim('\n'), '\n')) {
    StringRef tag = line.starts_with("-")   ? "del"
                    : line.starts_with("+") ? "ins"
                                            : "span";
    text += formatv("<{0}>{1}</{0}>\n", tag, escapeHTML(line));
  }
  return text + "</pre>\n";
}

std::string embedGraph(StringRef svg) {
  return "<img alt='The schedule, with the fault in red' "
         "src='data:image/svg+xml;base64," +
         llvm::encodeBase64(svg) + "'>\n";
}

} // namespace weir
