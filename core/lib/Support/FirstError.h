#ifndef WEIR_SUPPORT_FIRSTERROR_H
#define WEIR_SUPPORT_FIRSTERROR_H

#include "Support/Input.h"
#include "Support/Location.h"

namespace weir {

/// Takes all diagnostics while it lives, and keeps the first error.
class FirstError : ScopedDiagnosticHandler {
public:
  explicit FirstError(MLIRContext &context)
      : ScopedDiagnosticHandler(&context, [this](Diagnostic &diagnostic) {
          if (!message.empty() ||
              diagnostic.getSeverity() != DiagnosticSeverity::Error)
            return;
          message = diagnostic.str();
          explanation =
              formatLocation(diagnostic.getLocation()) + ": " + message;
          if (std::optional<StringRef> advice = getSyntaxAdvice(diagnostic))
            explanation += ". " + advice->str();
        }) {}

  /// The second has its place too, and any advice.
  std::string message, explanation;
};

} // namespace weir

#endif // WEIR_SUPPORT_FIRSTERROR_H
