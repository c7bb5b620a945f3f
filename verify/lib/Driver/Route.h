// Takes a module through stages, and round those that go wrong.

#ifndef WEIR_DRIVER_ROUTE_H
#define WEIR_DRIVER_ROUTE_H

#include "Driver/Trial.h"

namespace weir::driver {

/// The trials that a module has come through. None has a refuted step.
struct Route {
  Snapshot module;
  std::vector<Trial> trials;
  /// A line for each pass that was left out.
  Words detours;
  /// The trial of a needed stage that went wrong, where the route ends early.
  std::optional<Trial> deadEnd;
};

/// Runs as many stages at once as their tool allows. Where that goes wrong, it
/// bisects them down to one. An optional one is then left out.
llvm::Expected<Route> findRoute(const Call &call, TrialRunner &runner,
                                Stages stages, Snapshot start);

/// The Stream phase, and after a dead end there, the same with safer input for
/// the stage that went wrong.
llvm::Expected<Route> findStreamRoute(const Call &call, TrialRunner &runner,
                                      Stages stages, const Snapshot &start);

} // namespace weir::driver

#endif // WEIR_DRIVER_ROUTE_H
