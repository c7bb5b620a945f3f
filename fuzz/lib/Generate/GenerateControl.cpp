#include "Generate/ProgramWriter.h"

#include "llvm/Support/SaveAndRestore.h"

namespace weir::fuzz {

static constexpr unsigned kMaxDepth = 4;

std::string ProgramWriter::listTypes(size_t count) const {
  return llvm::join(SmallVector<std::string>(count, getResourceType()), ", ");
}

std::string ProgramWriter::listArguments(ArrayRef<std::string> names) const {
  return list(("{0}: " + getResourceType()).c_str(), names);
}

/// Writes a few steps whose values go out of scope afterwards.
void ProgramWriter::writeScope(function_ref<void()> start,
                               function_ref<void()> finish) {
  size_t resourceCount = resources.size(), scalarCount = scalars.size(),
         conditionCount = conditions.size(), timepointCount = timepoints.size();
  unsigned count = 1 + step.below(6);
  ++depth;
  start();
  writeSteps(count);
  step = records.take(kRecordSize);
  finish();
  --depth;
  resources.resize(resourceCount);
  scalars.truncate(scalarCount);
  conditions.truncate(conditionCount);
  timepoints.truncate(timepointCount);
}

SmallVector<ProgramWriter::Slot> ProgramWriter::pickSlots() {
  SmallVector<Slot> slots(1 + step.oneIn(3));
  for (Slot &slot : slots)
    slot = {pickSize(), step.below(deviceCount)};
  return slots;
}

std::string ProgramWriter::pickYields(MutableArrayRef<Slot> slots) {
  SmallVector<std::string> names;
  SmallVector<unsigned> taken;
  bool mustBeApart = llvm::any_of(slots, std::mem_fn(&Slot::isOwned));
  for (Slot &slot : slots) {
    Resource &yielded = pickResource(slot.size, [&](const Resource &one) {
      auto isTaken = [&](unsigned root) {
        return llvm::is_contained(taken, root);
      };
      return !(mustBeApart && llvm::any_of(one.roots, isTaken)) &&
             (!slot.isOwned ||
              (isWritable(one) && one.roots.front() != kGlobalRoot));
    });
    names.push_back(yielded.name);
    llvm::append_range(taken, yielded.roots);
    llvm::append_range(slot.roots, yielded.roots);
  }
  return llvm::join(names, ", ");
}

SmallVector<ProgramWriter::Slot>
ProgramWriter::pickCarried(SmallVectorImpl<std::string> &initial) {
  SmallVector<Slot> slots = pickSlots();
  bool mayOwn = has(kInPlace) && step.oneIn(2);
  for (Slot &slot : slots) {
    Resource &first =
        pickResource(slot.size, [](const Resource &) { return true; });
    initial.push_back(first.name);
    slot.roots = first.roots;
    // Only the first, so that no earlier one is the same storage.
    slot.isOwned = std::exchange(mayOwn, false) && isWritable(first) &&
                   first.roots.front() != kGlobalRoot;
    if (slot.isOwned)
      retire(first);
  }
  // A write through a global would make these stale in the next trip.
  for (const Resource &resource : resources)
    if (resource.isLive && resource.roots.front() == kGlobalRoot)
      frozenRoots.insert(kGlobalRoot);
  return slots;
}

/// Names the values that a loop carries, as its body sees them.
SmallVector<std::string> ProgramWriter::defineSlots(ArrayRef<Slot> slots) {
  SmallVector<std::string> names;
  for (const Slot &slot : slots) {
    Resource &carried =
        define(names.emplace_back(makeName()), slot.size, slot.device);
    if (slot.isOwned)
      continue;
    // It may be anything that the body yields.
    frozenRoots.insert(carried.roots.front());
    if (has(kGlobals))
      carried.roots.insert(carried.roots.begin(), kGlobalRoot);
  }
  return names;
}

void ProgramWriter::defineResults(ArrayRef<std::string> names,
                                  ArrayRef<Slot> slots) {
  for (auto [name, slot] : llvm::zip_equal(names, slots))
    define(name, slot.size, slot.device, slot.roots);
}

void ProgramWriter::writeIf() {
  if (depth == kMaxDepth)
    return writeDispatch();
  SmallVector<Slot> slots = pickSlots();
  SmallVector<std::string> results = makeNames(slots.size());
  bool isSwitch = step.oneIn(8);
  std::string types = listTypes(slots.size());
  if (isSwitch)
    emit("{0} = scf.index_switch %n -> {1} case 1 {{", list("{0}", results),
         types);
  else
    emit("{0} = scf.if {1} -> ({2}) {{", list("{0}", results),
         step.pick(conditions), types);
  for (const char *end : {isSwitch ? "} default {{" : "} else {{", "}"}) {
    writeScope([] {},
               [&] { emit("scf.yield {0} : {1}", pickYields(slots), types); });
    emit(end);
  }
  defineResults(results, slots);
}

void ProgramWriter::writeFor() {
  if (depth == kMaxDepth)
    return writeDispatch();
  SmallVector<std::string> initial;
  SmallVector<Slot> slots = pickCarried(initial);
  SmallVector<std::string> results = makeNames(slots.size());
  std::string index = makeName(), types = listTypes(slots.size());
  std::string upper = step.oneIn(3) ? getConstant(step.below(4)) : "%n";
  llvm::SaveAndRestore outer(firstLoopRoot, rootCount);
  writeScope(
      [&] {
        --depth;
        emit("{0} = scf.for {1} = {2} to {3} step {4} iter_args({5}) -> ({6}) "
             "{{",
             list("{0}", results), index, getConstant(0), upper, getConstant(1),
             list("{0} = {1}", defineSlots(slots), initial), types);
        ++depth;
        if (step.oneIn(2))
          scalars.push_back(
              emitValue("arith.index_cast {0} : index to i32", index));
      },
      [&] { emit("scf.yield {0} : {1}", pickYields(slots), types); });
  emit("}");
  defineResults(results, slots);
}

void ProgramWriter::writeWhile() {
  if (depth == kMaxDepth)
    return writeDispatch();
  SmallVector<std::string> initial;
  SmallVector<Slot> slots = pickCarried(initial);
  SmallVector<std::string> results = makeNames(slots.size());
  std::string trip = makeName(), types = listTypes(slots.size());
  llvm::SaveAndRestore outer(firstLoopRoot, rootCount);
  writeScope(
      [&] {
        --depth;
        emit("{0}, {1} = scf.while ({2}, {3} = {4}) : ({5}, index) -> ({5}, "
             "index) {{",
             list("{0}", results), makeName(),
             list("{0} = {1}", defineSlots(slots), initial), trip,
             getConstant(0), types);
        ++depth;
      },
      [&] {
        std::string more = emitValue("arith.cmpi slt, {0}, %n : index", trip);
        if (step.oneIn(2))
          more = emitValue("arith.andi {0}, {1} : i1", more, conditions.back());
        emit("scf.condition({0}) {1}, {2} : {3}, index", more,
             pickYields(slots), trip, types);
      });
  emit("} do {{");
  writeScope(
      [&] {
        trip = makeName();
        emit("^body({0}, {1}: index):", listArguments(defineSlots(slots)),
             trip);
      },
      [&] {
        std::string next =
            emitValue("arith.addi {0}, {1} : index", trip, getConstant(1));
        emit("scf.yield {0}, {1} : {2}, index", pickYields(slots), next, types);
      });
  emit("}");
  defineResults(results, slots);
}

void ProgramWriter::writeDiamond() {
  if (depth)
    return writeDispatch();
  SmallVector<Slot> slots = pickSlots();
  unsigned label = nameCount++;
  emit("cf.cond_br {0}, ^then{1}, ^else{1}", step.pick(conditions), label);
  for (const char *arm : {"then", "else"}) {
    emit("^{0}{1}:", arm, label);
    writeScope([] {},
               [&] {
                 emit("cf.br ^join{0}({1} : {2})", label, pickYields(slots),
                      listTypes(slots.size()));
               });
  }
  SmallVector<std::string> names = makeNames(slots.size());
  defineResults(names, slots);
  emit("^join{0}({1}):", label, listArguments(names));
}

void ProgramWriter::writeBlockLoop() {
  if (depth)
    return writeDispatch();
  SmallVector<std::string> initial;
  SmallVector<Slot> slots = pickCarried(initial);
  unsigned label = nameCount++;
  std::string trip = makeName(), types = listTypes(slots.size());
  emit("cf.br ^loop{0}({1}, {2} : {3}, index)", label, list("{0}", initial),
       getConstant(0), types);
  llvm::SaveAndRestore outer(firstLoopRoot, rootCount);
  writeScope(
      [&] {
        emit("^loop{0}({1}, {2}: index):", label,
             listArguments(defineSlots(slots)), trip);
      },
      [&] {
        std::string next =
            emitValue("arith.addi {0}, {1} : index", trip, getConstant(1));
        std::string more = emitValue("arith.cmpi slt, {0}, %n : index", next);
        emit("cf.cond_br {0}, ^loop{1}({2}, {3} : {4}, index), ^exit{1}({2} : "
             "{4})",
             more, label, pickYields(slots), next, types);
      });
  SmallVector<std::string> names = makeNames(slots.size());
  defineResults(names, slots);
  emit("^exit{0}({1}):", label, listArguments(names));
}

void ProgramWriter::writeUnreachable() {
  if (depth || profile == Profile::Iree)
    return writeDispatch();
  unsigned label = nameCount++;
  emit("cf.br ^on{0}\n^never{0}:", label);
  writeScope([] {}, [&] { emit("cf.br ^on{0}", label); });
  emit("^on{0}:", label);
}

} // namespace weir::fuzz
