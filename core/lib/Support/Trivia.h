#ifndef WEIR_SUPPORT_TRIVIA_H
#define WEIR_SUPPORT_TRIVIA_H

#include "Support/MLIR.h"

namespace weir {

/// MLIR text from its next token on, without the spaces and comments before it.
inline StringRef skipTrivia(StringRef text) {
  for (text = text.ltrim(); text.starts_with("//"); text = text.ltrim())
    text = text.split('\n').second;
  return text;
}

} // namespace weir

#endif // WEIR_SUPPORT_TRIVIA_H
