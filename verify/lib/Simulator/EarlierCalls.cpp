// The calls that come before the compared one, and the caller that makes them.
//
// That caller is patient: it waits for each fence and timepoint of a call
// before it makes the next. It cannot wait for those in hidden globals, so work
// that only they guard is still in flight when the next call starts.

#include "Simulator/Machine.h"

namespace weir::sim {

void Machine::noteCarriedState() {
  for (auto &[name, global] : globals)
    if (isEvent(global.type) && global.datum.event && program.isHidden(name))
      carried.insert(global.datum.event);
}

/// Such as `@set(3, _)`, where the second argument is no number.
static std::string describeCall(FunctionOpInterface function,
                                ArrayRef<Datum> arguments) {
  SmallVector<std::string> values;
  for (auto [datum, type] : llvm::zip(arguments, function.getArgumentTypes()))
    values.push_back(type.isIntOrIndexOrFloat() ? print(datum, type) : "_");
  return formatv("@{0}({1})", function.getName(), llvm::join(values, ", "));
}

void Machine::runEarlierCall(FunctionOpInterface function) {
  size_t number = past.calls.size() + 1;
  auto getName = [&](StringRef kind, size_t position) {
    return formatv("{0} {1} of earlier call {2}", kind, position, number).str();
  };
  Data arguments;
  SmallVector<Event *> awaited;
  for (auto [position, type] : llvm::enumerate(function.getArgumentTypes())) {
    Hash key = mix(0xea7, number, position);
    arguments.push_back(invent(type, key));
    awaited.push_back(arguments.back().event);
    if (isStorage(type))
      getOutsideStorage(key, getName("argument", position));
  }
  past.calls.push_back(describeCall(function, arguments));
  Data given = call(function, arguments);
  past.hasHalted = halt.has_value();
  if (halt)
    return;

  current = returnOp;
  for (auto [position, type] : llvm::enumerate(function.getResultTypes())) {
    const Datum &result = given[position];
    awaited.push_back(
        handOut(result, type, mix(getResultKey(position), number)));
    past.results.push_back({getName("result", position),
                            {type, result, true, device.commands.size()}});
  }
  for (const Datum &argument : arguments)
    if (argument.storage)
      argument.storage->lentUntil = device.commands.size();
  // A later call may be what signals one. If none does, the end shows it.
  for (Event *event : awaited)
    if (!timeline.force(event))
      timeline.acquire(event);
}

void Machine::runEarlierCalls() {
  ArrayRef<FunctionOpInterface> choices = program.entryPoints;
  auto leaveCall = [&] {
    noteCarriedState();
    for (auto &[name, global] : globals)
      if (global.datum.storage && program.isHidden(name))
        past.state.insert(global.datum.storage);
    // A blocking wait is a promise about the rest of its own call only.
    blocked = nullptr;
  };
  leaveCall();

  // The digits of the seed say how many functions to skip, starting from the
  // compared one. So the first seeds give each sequence once, and those that
  // repeat a function come last.
  uint64_t digits = inputs.seed;
  size_t next = llvm::find(choices, program.function) - choices.begin();
  while (!halt && !choices.empty() && past.calls.size() < inputs.earlierCalls) {
    next = (next + digits % choices.size()) % choices.size();
    digits /= choices.size();
    runEarlierCall(choices[next++]);
    leaveCall();
  }

  past.commandCount = device.commands.size();
  for (auto [key, event] : device.sharedFences)
    if (!event || !event->isOpen())
      past.exits.insert(key);
}

} // namespace weir::sim
