#include "Symbolic/OrderByCases.h"

#include "llvm/Support/SaveAndRestore.h"

namespace weir::prover {

Term OrderByCases::covers(Time later, Time earlier) {
  return linksForward ? terms.truth(inDoubt) : search({later}, earlier);
}

Term OrderByCases::search(Times later, Time earlier) {
  constexpr size_t kMaxQuestions = 20'000, kMaxDepth = 600;
  llvm::erase(later, nullptr);
  llvm::sort(later, [](Time a, Time b) { return a->id < b->id; });
  later.erase(llvm::unique(later), later.end());
  if (!earlier || llvm::is_contained(later, earlier))
    return terms.truth(true);
  if (auto known = answers.find({later, earlier}); known != answers.end())
    return known->second;
  if (answers.size() >= kMaxQuestions || depth == kMaxDepth)
    return terms.truth(inDoubt);
  llvm::SaveAndRestore nested(depth, depth + 1);
  Term answer = takeApart(later, earlier);
  return answers[{std::move(later), earlier}] = answer;
}

Term OrderByCases::takeApart(const Times &later, Time earlier) {
  Timeline &timeline = summary.timeline;
  if (earlier->form == TimeNode::Event) {
    Term any = terms.truth(false);
    for (Time time : later)
      any = terms.either(any, inDoubt ? timeline.mayCover(time, earlier)
                                      : timeline.covers(time, earlier));
    return any;
  }
  if (!earlier->isPortal()) {
    Term first = search(later, earlier->first);
    Term second = search(later, earlier->second);
    return earlier->form == TimeNode::Join
               ? terms.both(first, second)
               : terms.ite(earlier->condition, first, second);
  }

  Time portal = earlier;
  for (Time time : later)
    if (time->isPortal() && time->id > portal->id)
      portal = time;
  // Its loop can be entered once all else is older than that.
  auto isInTheWay = [&](Time time) {
    return time->id >= portal->loop->firstHead && !time->isSiblingOf(portal);
  };
  auto latest = llvm::find_if(llvm::reverse(later), isInTheWay);
  if (latest == later.rend() && !isInTheWay(earlier))
    return crossLoop(portal, later, earlier);
  auto compound = std::find_if(latest, later.rend(), [&](Time time) {
    return isInTheWay(time) && !time->isPortal();
  });
  if (compound == later.rend())
    return terms.truth(inDoubt);

  Time time = *compound;
  auto searchWith = [&](std::initializer_list<Time> parts) {
    Times others = later;
    llvm::erase(others, time);
    others.insert(others.end(), parts);
    return search(std::move(others), earlier);
  };
  if (time->form != TimeNode::Select)
    return searchWith({time->first, time->second});
  Term first = searchWith({time->first}), second = searchWith({time->second});
  return terms.ite(time->condition, first, second);
}

Term OrderByCases::crossLoop(Time portal, const Times &later, Time earlier) {
  auto follow = [&](Time TimeNode::*link) {
    auto step = [&](Time time) {
      return time->isSiblingOf(portal) ? time->*link : time;
    };
    auto stepped = llvm::map_range(later, step);
    return search(Times(stepped.begin(), stepped.end()), step(earlier));
  };
  const LoopScope &loop = *portal->loop;
  Term first = follow(&TimeNode::first);
  if (portal->form == TimeNode::Exit)
    return terms.atExit(first, loop.goesOn, loop.depth);
  // The next trip's search may come back to this question.
  Term carried = answers[{later, earlier}] = terms.carry(first, loop.depth);
  Term next = terms.assume(follow(&TimeNode::second), loop.tripPath);
  summary.recurrences.push_back(
      {carried, next, loop.hasTrips, loop.outerPath, loop.tripPath});
  return carried;
}

} // namespace weir::prover
