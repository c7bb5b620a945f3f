#include "Prover/WorkChecks.h"
#include "Dialect/Stream/AsyncOps.h"
#include "Structure/Structure.h"

namespace weir::prover {

using Group = SmallVector<const WorkRecord *, 1>;

static bool isKernel(const WorkRecord &work) {
  return isa<stream::AsyncDispatchOp, stream::AsyncCallOp>(work.op);
}

namespace {
/// Finds the work of the input that an op of the output stands for.
class Counterparts {
public:
  Counterparts(const Summary &before, const Induction &classes)
      : classes(classes) {
    for (const WorkRecord &work : before.work) {
      byFingerprint[classes.get(work.fingerprint)].push_back(&work);
      if (isKernel(work) || work.writes)
        byName[getName(work)].push_back(&work);
    }
  }

  /// Those that compute the same. `isExact` is cleared where they only have
  /// the same callee or kind, since the inputs differ in form.
  const Group &find(const WorkRecord &work, bool &isExact) {
    Group &same = byFingerprint[classes.get(work.fingerprint)];
    isExact = !same.empty() || !(isKernel(work) || work.writes);
    return isExact ? same : byName[getName(work)];
  }

private:
  static uint64_t getName(const WorkRecord &work) {
    return work.fingerprint->payload;
  }

  const Induction &classes;
  DenseMap<Term, Group> byFingerprint;
  DenseMap<uint64_t, Group> byName;
};
} // namespace

/// Whether `actual` is `wanted`, or some of its queues.
static bool isWithin(Attribute actual, Attribute wanted) {
  auto narrow = dyn_cast_if_present<hal::DeviceAffinityAttr>(actual);
  auto wide = dyn_cast_if_present<hal::DeviceAffinityAttr>(wanted);
  return (wanted && actual == wanted) ||
         (narrow && wide && narrow.getDevice() == wide.getDevice() &&
          narrow.getQueues() && !(narrow.getQueues() & ~wide.getQueues()));
}

static bool isAllowed(const WorkRecord &actual, const WorkRecord &wanted) {
  return !wanted.device || isWithin(actual.device, wanted.device) ||
         isWithin(actual.device, wanted.otherDevice);
}

static std::vector<Fault> makeFault(const WorkRecord &wanted,
                                    const WorkRecord &actual) {
  std::string device =
      actual.device ? formatv("{0}", actual.device).str() : "any device";
  return {{"placement",
           "work runs on the wrong device",
           {makeStep(wanted.op, formatv(" is placed on {0}", wanted.device)),
            makeStep(actual.op, " runs on " + device)}}};
}

/// Equal work of another kind, or in another branch, does not stand in.
static std::vector<Fault> checkPlacementByRole(const Summary &before,
                                               const Summary &after,
                                               const Induction &classes) {
  using Role = std::tuple<Term, Term, unsigned>;
  auto getRole = [&](const WorkRecord &work) {
    return Role(
        classes.get(work.fingerprint),
        work.path ? classes.get(work.path) : nullptr,
        isa<stream::AsyncSplatOp, stream::AsyncConstantOp, stream::AsyncFillOp>(
            work.op));
  };
  DenseMap<Role, std::array<Group, 2>> roles;
  for (auto [side, summary] : llvm::enumerate(std::array{&before, &after}))
    for (const WorkRecord &work : summary->work)
      roles[getRole(work)][side].push_back(&work);
  for (const WorkRecord &actual : after.work) {
    auto &[wanteds, peers] = roles[getRole(actual)];
    if (llvm::any_of(wanteds, [&](const WorkRecord *wanted) {
          return isAllowed(actual, *wanted);
        }))
      continue;
    for (const WorkRecord *wanted : wanteds)
      if (llvm::none_of(peers, [&](const WorkRecord *peer) {
            return isAllowed(*peer, *wanted);
          }))
        return makeFault(*wanted, actual);
  }
  return {};
}

std::vector<Fault> checkPlacement(const Summary &before, const Summary &after,
                                  const Induction &classes) {
  if (llvm::none_of(before.work,
                    [](const WorkRecord &work) { return work.device; }))
    return {};
  Counterparts counterparts(before, classes);
  DenseMap<Term, Group> actuals;
  for (const WorkRecord &actual : after.work) {
    bool isExact = false;
    const Group &group = counterparts.find(actual, isExact);
    actuals[classes.get(actual.fingerprint)].push_back(&actual);
    auto allows = [&](const WorkRecord *wanted) {
      return isAllowed(actual, *wanted);
    };
    if (!group.empty() &&
        !(isExact ? llvm::any_of(group, allows) : llvm::all_of(group, allows)))
      return makeFault(**llvm::find_if_not(group, allows), actual);
  }
  DenseMap<Term, size_t> usedCounts;
  for (const WorkRecord &wanted : before.work)
    usedCounts[classes.get(wanted.fingerprint)] += !wanted.isUnused;
  // Where the input computes one thing on two devices, neither may take over.
  for (const WorkRecord &wanted : before.work) {
    const Group &group = actuals[classes.get(wanted.fingerprint)];
    // Copies and splats may be folded away, and then a lone one shows nothing.
    bool mustRemain =
        isKernel(wanted) || wanted.writes ||
        group.size() >= usedCounts[classes.get(wanted.fingerprint)];
    if (!group.empty() && !wanted.isUnused && mustRemain &&
        llvm::none_of(group, [&](const WorkRecord *actual) {
          return isAllowed(*actual, wanted);
        }))
      return makeFault(wanted, *group.front());
  }
  return checkPlacementByRole(before, after, classes);
}

std::vector<Fault> checkAssertOrder(const Summary &before, const Summary &after,
                                    const Induction &classes) {
  if (before.asserts.empty())
    return {};
  DenseMap<Term, unsigned> positions;
  for (auto [position, trace] : llvm::enumerate(after.asserts))
    positions.try_emplace(classes.get(trace), position);
  Counterparts counterparts(before, classes);
  for (const WorkRecord &actual : after.work) {
    if (!isKernel(actual) &&
        (!actual.writes || !isa<StreamableOpInterface>(actual.op)))
      continue;
    auto isLateEnough = [&](const WorkRecord *wanted) {
      if (!wanted->lastAssert)
        return true;
      auto same =
          positions.find(classes.get(before.asserts[*wanted->lastAssert]));
      if (same != positions.end())
        return same->second < actual.assertsBefore;
      return before.asserts.size() == after.asserts.size() &&
             wanted->assertsBefore <= actual.assertsBefore;
    };
    bool isExact = false;
    const Group &group = counterparts.find(actual, isExact);
    if (!group.empty() && !(isExact ? llvm::any_of(group, isLateEnough)
                                    : llvm::all_of(group, isLateEnough)))
      return {{"effect",
               "work is submitted before an assert that it followed",
               {makeStep(actual.op)}}};
  }
  return {};
}

} // namespace weir::prover
