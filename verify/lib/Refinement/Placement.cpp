// Work has its counterparts in the other program by what it computes.

#include "Dialect/HAL/HALOps.h"
#include "Dialect/Stream/ResourceOps.h"
#include "Refinement/Relation.h"

#include "mlir/AsmParser/AsmParser.h"

namespace weir::prover {

/// Whether `actual` is `wanted`, or some of its queues.
static bool isWithin(Attribute actual, Attribute wanted) {
  auto narrow = dyn_cast<hal::DeviceAffinityAttr>(actual);
  auto wide = dyn_cast<hal::DeviceAffinityAttr>(wanted);
  return actual == wanted ||
         (narrow && wide && narrow.getDevice() == wide.getDevice() &&
          narrow.getQueues() && !(narrow.getQueues() & ~wide.getQueues()));
}

/// For constants that are uploaded once for several devices: those devices.
static ArrayRef<Attribute> getSharers(const Work &work) {
  auto shared =
      isa<stream::ResourceConstantsOp>(work.op) && !work.devices.empty()
          ? dyn_cast<OpaqueAttr>(work.devices.front())
          : nullptr;
  StringRef list = shared ? shared.getAttrData() : "";
  if (!list.consume_front("device.optimal<") || !list.consume_back(">"))
    return {};
  ScopedDiagnosticHandler silence(work.op->getContext(), [](Diagnostic &) {});
  auto devices = dyn_cast_if_present<ArrayAttr>(
      parseAttribute(list, work.op->getContext()));
  return devices ? devices.getValue() : ArrayRef<Attribute>();
}

namespace {
/// Equal work, on equal paths and devices.
struct Alike {
  const Work *work;
  Term fingerprint, reach;
  unsigned used = 0, count = 0;

  bool allows(const Alike &actual) const {
    const Devices &wanted = work->devices, &devices = actual.work->devices;
    auto isWanted = [&](Attribute device) {
      return llvm::any_of(wanted,
                          [&](Attribute one) { return isWithin(device, one); });
    };
    return wanted.empty() ||
           (!devices.empty() && llvm::all_of(devices, isWanted)) ||
           llvm::any_of(getSharers(*actual.work), isWanted);
  }
};

using Group = SmallVector<Alike, 1>;

class WorkMatcher {
public:
  explicit WorkMatcher(Relation &relation)
      : relation(relation), terms(relation.terms),
        before(index(relation.complete)), after(index(relation.after)) {
    for (const auto &[fingerprint, group] : before)
      for (const Alike &wanted : group)
        usedDevices.try_emplace(wanted.work->devices, &wanted);
  }

  void run() {
    for (const auto &[fingerprint, group] : after)
      for (const Alike &actual : group)
        if (actual.work->form == Work::Kernel)
          matchKernel(actual);
        else if (movesData(actual))
          matchMove(actual);
        else if (actual.work->form == Work::Allocation)
          matchAllocation(actual);
        else if (actual.work->form == Work::LentWrite)
          matchLentWrite(actual);
    for (const auto &[fingerprint, group] : before)
      for (const Alike &wanted : group)
        if (wanted.work->form == Work::Effect)
          matchEffect(wanted, group);
        else
          checkKept(wanted, group);
  }

private:
  using Index = MapVector<Term, Group>;
  static constexpr size_t kMaxCandidates = 12;

  Index index(const Summary &summary) const {
    Index made;
    for (const Work &work : summary.work) {
      Term fingerprint = relation.classes.get(work.fingerprint);
      Term reach = relation.classes.get(work.reach);
      Group &group = made[fingerprint];
      auto recent = MutableArrayRef(group).take_back(kMaxCandidates);
      Alike *alike = llvm::find_if(recent, [&](const Alike &one) {
        return one.reach == reach && one.work->form == work.form &&
               one.work->devices == work.devices;
      });
      if (alike == recent.end())
        alike = &group.emplace_back(&work, fingerprint, reach);
      ++alike->count;
      alike->used += !work.isUnused;
    }
    return made;
  }

  static ArrayRef<Alike> find(const Index &index, Term fingerprint) {
    const auto *entry = index.find(fingerprint);
    return entry == index.end() ? ArrayRef<Alike>() : entry->second;
  }

  static bool movesData(const Alike &one) {
    return one.work->form == Work::Fill || one.work->form == Work::Copy;
  }

  bool mayBothRun(const Alike &a, const Alike &b) const {
    return !terms.both(a.reach, b.reach)->isFalse();
  }

  /// The work of BEFORE that has no counterpart by its form.
  ArrayRef<const Alike *> getVanished() {
    if (!vanished)
      for (vanished.emplace(); const auto &[fingerprint, group] : before)
        for (const Alike &wanted : group)
          if (wanted.work->form <= Work::Copy &&
              llvm::none_of(find(after, fingerprint), [](const Alike &actual) {
                return actual.work->form <= Work::Copy;
              }))
            vanished->push_back(&wanted);
    return *vanished;
  }

  /// A memoized region has one cache, so all its runs must be those of one
  /// region of BEFORE.
  void keepOneRegion(const Alike &actual,
                     SmallVectorImpl<const Alike *> &candidates) {
    if (candidates.empty())
      return;
    const auto *likely = llvm::find_if(candidates, [&](const Alike *wanted) {
      return wanted->reach == actual.reach;
    });
    Operation *&twin = memoizedTwins[actual.work->op];
    if (!twin)
      twin =
          (likely == candidates.end() ? candidates.front() : *likely)->work->op;
    llvm::erase_if(candidates, [&](const Alike *wanted) {
      return wanted->work->op != twin;
    });
  }

  /// A kernel is known to be safe only on what BEFORE gives it, and only where
  /// the branches and asserts before it have let it run.
  void matchKernel(const Alike &actual) {
    auto candidates = llvm::to_vector(
        llvm::make_pointer_range(find(before, actual.fingerprint)));
    bool isMemoized = isa<hal::DeviceMemoizeOp>(actual.work->op);
    if (!isMemoized && llvm::any_of(candidates, [&](const Alike *wanted) {
          return wanted->reach == actual.reach && wanted->allows(actual);
        }))
      return;
    if (kernelsByName.empty())
      for (const auto &[fingerprint, group] : before)
        for (const Alike &wanted : group)
          if (wanted.work->form == Work::Kernel)
            kernelsByName[fingerprint->payload].push_back(&wanted);
    if (candidates.empty())
      for (const Alike *wanted : kernelsByName[actual.fingerprint->payload])
        if (candidates.size() < kMaxCandidates &&
            !after.contains(wanted->fingerprint))
          candidates.push_back(wanted);
    if (isMemoized)
      keepOneRegion(actual, candidates);
    Term isKnown = terms.truth(false), isPlaced = isKnown;
    for (const Alike *wanted : candidates) {
      Term isSame = terms.both(
          wanted->reach, terms.equal(wanted->fingerprint, actual.fingerprint));
      isKnown = terms.either(isKnown, isSame);
      if (wanted->allows(actual))
        isPlaced = terms.either(isPlaced, isSame);
    }
    relation.add(isPlaced == isKnown ? Claim::KnownCall : Claim::SameDevice,
                 actual.reach, isPlaced,
                 {candidates.empty() ? nullptr : candidates.front()->work->op,
                  actual.work->op});
  }

  /// Fills and copies turn into each other, and new copies protect operands.
  void matchMove(const Alike &actual) {
    if (llvm::none_of(
            usedDevices.values(),
            [&](const Alike *wanted) { return wanted->allows(actual); }) &&
        !usedDevices.empty())
      return relation.add(
          Claim::SameDevice, actual.reach, terms.truth(false),
          {usedDevices.front().second->work->op, actual.work->op});
    const Alike *forbids = nullptr;
    Term isPlaced = terms.truth(false);
    bool isForbiddenHere = false;
    for (const Alike &wanted : find(before, actual.fingerprint)) {
      if (wanted.work->form > Work::Operand || !mayBothRun(wanted, actual))
        continue;
      if (wanted.allows(actual)) {
        if (wanted.reach == actual.reach)
          return;
        isPlaced = terms.either(isPlaced, wanted.reach);
      } else if (movesData(wanted)) {
        forbids = &wanted;
        isForbiddenHere |= terms.implies(actual.reach, wanted.reach)->isTrue();
      }
    }
    // Work on another path is an example only if there is none on this one.
    if (!isPlaced->isFalse() && !isForbiddenHere)
      return;
    // With no counterpart, it may stand for any fill or copy that is gone.
    size_t tried = 0;
    for (const Alike *wanted :
         forbids ? ArrayRef<const Alike *>() : getVanished()) {
      if (!movesData(*wanted) || !mayBothRun(*wanted, actual))
        continue;
      if (!wanted->allows(actual))
        forbids = wanted->used ? wanted : forbids;
      else if (++tried <= kMaxCandidates)
        isPlaced = terms.either(
            isPlaced, terms.equal(wanted->fingerprint, actual.fingerprint));
    }
    if (forbids)
      relation.add(Claim::SameDevice, actual.reach, isPlaced,
                   {forbids->work->op, actual.work->op});
  }

  /// Laying slices out changes sizes, so any allocation of BEFORE may be its
  /// own.
  void matchAllocation(const Alike &actual) {
    if (!allocations)
      for (allocations.emplace(); const auto &[fingerprint, group] : before)
        for (const Alike &wanted : group)
          if (wanted.work->form == Work::Allocation)
            allocations->try_emplace(wanted.work->devices.empty()
                                         ? nullptr
                                         : wanted.work->devices.front(),
                                     &wanted);
    if (!allocations->empty() &&
        llvm::none_of(allocations->values(), [&](const Alike *wanted) {
          return wanted->allows(actual);
        }))
      relation.add(Claim::SameDevice, actual.reach, terms.truth(false),
                   {allocations->front().second->work->op, actual.work->op});
  }

  /// Equal fills and copies differ by their targets.
  void matchLentWrite(const Alike &actual) {
    ArrayRef<Alike> known = find(before, actual.fingerprint);
    if (!known.empty() && llvm::none_of(known, [&](const Alike &wanted) {
          return wanted.allows(actual);
        }))
      relation.add(Claim::SameDevice, actual.reach, terms.truth(false),
                   {known.front().work->op, actual.work->op});
  }

  void matchEffect(const Alike &wanted, ArrayRef<Alike> group) {
    // One command must not stand for those of several paths.
    bool isAlone = llvm::count_if(group, [](const Alike &one) {
                     return one.work->form == Work::Effect;
                   }) == 1;
    Term isKept = terms.truth(false);
    for (const Alike &actual : find(after, wanted.fingerprint))
      if (actual.work->form == Work::Effect && wanted.allows(actual) &&
          actual.count >= wanted.count &&
          (isAlone || actual.reach == wanted.reach))
        isKept = terms.either(isKept, actual.reach);
    relation.add(Claim::SameEvents, wanted.reach, isKept, wanted.work->op,
                 "a command is gone");
  }

  /// Where BEFORE computes one thing on two devices, neither may take over.
  void checkKept(const Alike &wanted, ArrayRef<Alike> group) {
    if (wanted.work->devices.empty() || wanted.work->form == Work::Operand ||
        wanted.work->form == Work::LentWrite)
      return;
    auto isPeer = [&](const Alike &one) {
      return one.work->form == wanted.work->form && mayBothRun(one, wanted);
    };
    const Alike *peer = nullptr;
    bool hasStray = false;
    int surplus = 0;
    for (const Alike &actual :
         llvm::make_filter_range(find(after, wanted.fingerprint), isPeer)) {
      if (wanted.allows(actual))
        return;
      peer = &actual;
      surplus += actual.count;
      hasStray |= llvm::none_of(group, [&](const Alike &one) {
        return isPeer(one) && one.allows(actual);
      });
    }
    for (const Alike &one : llvm::make_filter_range(group, isPeer))
      surplus -= one.used;
    // Copies and fills may be folded away, and then those left show nothing.
    if (peer &&
        (hasStray ||
         (wanted.used && (surplus >= 0 || wanted.work->form == Work::Kernel))))
      relation.add(Claim::SameDevice, terms.both(wanted.reach, peer->reach),
                   terms.truth(false), {wanted.work->op, peer->work->op});
  }

  Relation &relation;
  Terms &terms;
  const Index before, after;
  /// Some work of BEFORE for each choice of devices.
  MapVector<ArrayRef<Attribute>, const Alike *> usedDevices;
  std::optional<SmallVector<const Alike *>> vanished;
  /// One for each device.
  std::optional<MapVector<Attribute, const Alike *>> allocations;
  DenseMap<uint64_t, SmallVector<const Alike *>> kernelsByName;
  DenseMap<Operation *, Operation *> memoizedTwins;
};
} // namespace

void relateWork(Relation &relation) { WorkMatcher(relation).run(); }

} // namespace weir::prover
