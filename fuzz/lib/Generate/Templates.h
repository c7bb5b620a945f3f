// Writes programs from templates, where types are all that must be tracked.
//
//   $v      a value of class v that is in scope; later ones are likelier
//   $V      a new value of class v, in scope from the next line
//   $3      the third value of this template again
//   $( $)   the start and the end of a scope
//   $*      a few more steps
//   $@      a place for a marker attribute
//   `a|b`   one of the options

#ifndef WEIR_FUZZ_TEMPLATES_H
#define WEIR_FUZZ_TEMPLATES_H

#include "Generate/Generator.h"

namespace weir::fuzz {

class TemplateWriter {
public:
  TemplateWriter(Choices &records, ArrayRef<StringRef> steps)
      : records(records), steps(steps) {}

  /// Makes values of class `kind` available.
  void provide(char kind, ArrayRef<StringRef> names);
  void write(StringRef pattern);
  /// Uses up the records.
  void writeAllSteps() { writeSteps(~0U); }
  /// The text so far, with each of `markers` at another place.
  std::string take(ArrayRef<StringRef> markers = {},
                   Choices choices = Choices({}));

private:
  struct Named {
    char kind;
    std::string name;
  };
  struct Scope {
    std::vector<Named> visible, pending;
  };

  void writeSteps(unsigned count);
  std::string pick(char kind, Choices &choices) const;

  Choices &records;
  ArrayRef<StringRef> steps;
  std::vector<Scope> scopes = std::vector<Scope>(1);
  std::string text;
  std::vector<size_t> markerPlaces;
  unsigned nameCount = 0;
};

/// Each of these uses up `records`.
std::string generateLowered(Choices &records);
std::string generateMotion(Choices &records);
std::string generateMemoize(Choices &records);
std::string generateLoops(Choices &records, bool isForMlir);

} // namespace weir::fuzz

#endif // WEIR_FUZZ_TEMPLATES_H
