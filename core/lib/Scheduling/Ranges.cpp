#include "Scheduling/Ranges.h"
#include "Dialect/Stream/AsyncOps.h"
#include "Dialect/Stream/ResourceOps.h"
#include "Dialect/Stream/TimepointOps.h"

#include "mlir/Dialect/Utils/StaticValueUtils.h"

namespace weir {

using namespace stream;

std::optional<int64_t> getConstantOffset(Value value) {
  auto constant = value.getDefiningOp<arith::ConstantOp>();
  auto integer =
      constant ? dyn_cast<IntegerAttr>(constant.getValue()) : nullptr;
  if (!integer || !llvm::isUInt<48>(integer.getInt()))
    return std::nullopt;
  return integer.getInt();
}

static Bounds getBounds(Value offset, Value end, Value length) {
  auto sum = end.getDefiningOp<arith::AddIOp>();
  std::optional<int64_t> begin = getConstantOffset(offset);
  bool isSum = begin == 0 && end == length;
  if (!isSum && sum)
    isSum = (sum.getLhs() == offset && sum.getRhs() == length) ||
            (sum.getLhs() == length && sum.getRhs() == offset);
  if (std::optional<int64_t> count =
          !isSum && begin ? getConstantOffset(length) : std::nullopt)
    isSum = getConstantOffset(end) == *begin + *count;
  return isSum ? Bounds{offset, end} : Bounds();
}

/// An op states both an end and a length. If they disagree, the longer counts.
static std::optional<ByteRange> getRange(Value offset, Value end,
                                         Value length) {
  std::optional<int64_t> begin = getConstantOffset(offset),
                         last = getConstantOffset(end),
                         count = getConstantOffset(length);
  if (!begin || !last || !count)
    return std::nullopt;
  return ByteRange{*begin, std::max(*last, *begin + *count)};
}

static RangeAccess getAccess(Value resource, Value offset, Value end,
                             Value length, Value size, bool writes) {
  if (end == size && getConstantOffset(offset) == 0)
    return {resource, std::nullopt, writes};
  return {resource, getRange(offset, end, length), writes,
          getBounds(offset, end, length)};
}

template <typename Op>
static void addKernelAccesses(Op op, SmallVectorImpl<RangeAccess> &accesses) {
  SmallVector<OpOperand *, 2> tied;
  for (unsigned result = 0; result < op->getNumResults(); ++result)
    tied.push_back(op.getTiedOperand(result));
  OperandRange offsets = op.getResourceOperandOffsets(),
               ends = op.getResourceOperandEnds(),
               lengths = op.getResourceOperandLengths(),
               sizes = op.getResourceOperandSizes();
  unsigned index = 0;
  for (OpOperand &operand : op->getOpOperands())
    if (isResource(operand.get())) {
      accesses.push_back(getAccess(operand.get(), offsets[index], ends[index],
                                   lengths[index], sizes[index],
                                   llvm::is_contained(tied, &operand)));
      ++index;
    }
}

void getRangeAccesses(Operation *op, SmallVectorImpl<RangeAccess> &accesses) {
  auto write = [&](auto op, Value length) {
    accesses.push_back(getAccess(op.getTarget(), op.getTargetOffset(),
                                 op.getTargetEnd(), length, op.getTargetSize(),
                                 /*writes=*/true));
  };
  auto read = [&](auto op, Value length) {
    accesses.push_back(getAccess(op.getSource(), op.getSourceOffset(),
                                 op.getSourceEnd(), length, op.getSourceSize(),
                                 /*writes=*/false));
  };
  TypeSwitch<Operation *>(op)
      .Case<AsyncDispatchOp, AsyncCallOp>(
          [&](auto kernel) { addKernelAccesses(kernel, accesses); })
      .Case([&](AsyncSliceOp slice) { read(slice, slice.getResultSize()); })
      .Case([&](AsyncFillOp fill) { write(fill, fill.getTargetLength()); })
      .Case([&](AsyncUpdateOp update) {
        write(update, update.getUpdateSize());
        accesses.push_back({update.getUpdate(), std::nullopt, false});
      })
      .Case([&](AsyncCopyOp copy) {
        write(copy, copy.getLength());
        read(copy, copy.getLength());
      })
      .Case([&](AsyncCollectiveOp collective) {
        write(collective, collective.getTargetLength());
        read(collective, collective.getSourceLength());
      })
      .Default([&](Operation *) {
        for (Value operand :
             llvm::make_filter_range(op->getOperands(), isResource))
          accesses.push_back({operand, std::nullopt,
                              llvm::any_of(op->getResults(), getTiedOperand)});
      });
}

/// Restates `access` for an earlier name of the same storage.
static void traceBack(RangeAccess &access) {
  // Bounded, so that a long chain of writes takes linear time.
  constexpr unsigned kMostTies = 16;
  for (unsigned ties = 0; ties < kMostTies && access.range; ++ties) {
    OpOperand *tied = getTiedOperand(access.resource);
    if (!tied ||
        !isa<StreamableOpInterface, TimepointAwaitOp>(tied->getOwner()))
      return;
    if (auto subview = dyn_cast<ResourceSubviewOp>(tied->getOwner())) {
      std::optional<int64_t> shift =
          getConstantOffset(subview.getSourceOffset());
      if (!shift)
        return;
      access.range = {access.range->begin + *shift, access.range->end + *shift};
    }
    access.resource = tied->get();
  }
}

bool touchDisjointRanges(Operation *a, Operation *b,
                         function_ref<bool(Value)> isAtStake) {
  constexpr size_t kMostAccesses = 8;
  SmallVector<RangeAccess, 4> own, theirs;
  for (auto [op, accesses] : {std::pair(a, &own), std::pair(b, &theirs)}) {
    getRangeAccesses(op, *accesses);
    llvm::erase_if(*accesses, [&](const RangeAccess &access) {
      return !isAtStake(access.resource);
    });
    if (accesses->empty() || accesses->size() > kMostAccesses)
      return false;
    llvm::for_each(*accesses, traceBack);
  }
  for (const RangeAccess &one : own)
    for (const RangeAccess &other : theirs)
      if ((one.writes || other.writes) &&
          (one.resource != other.resource || !one.range || !other.range ||
           (one.range->begin < other.range->end &&
            other.range->begin < one.range->end)))
        return false;
  return true;
}

SmallVector<std::optional<ByteRange>> rankAdjacent(ArrayRef<Bounds> ranges) {
  // Equal constants are one point.
  using Point = llvm::PointerUnion<Attribute, Value>;
  auto getPoint = [](Value value) -> Point { return getAsOpFoldResult(value); };
  DenseMap<Point, Point> ends;
  Point next;
  for (auto [begin, end] : ranges) {
    if (!begin)
      continue;
    ends.try_emplace(getPoint(begin), getPoint(end));
    if (getConstantOffset(begin) == 0)
      next = getPoint(begin);
  }
  DenseMap<Point, int64_t> ranks;
  while (next && ranks.try_emplace(next, ranks.size()).second)
    next = ends.lookup(next);
  return llvm::map_to_vector(
      ranges, [&](Bounds range) -> std::optional<ByteRange> {
        if (!range.begin)
          return std::nullopt;
        ByteRange ranked{ranks.lookup_or(getPoint(range.begin), -1),
                         ranks.lookup_or(getPoint(range.end), -1)};
        if (ranked.begin < 0 || ranked.end <= ranked.begin)
          return std::nullopt;
        return ranked;
      });
}

unsigned RangeLevels::getConflict(std::optional<ByteRange> range,
                                  bool writes) const {
  if (!range)
    return any.getConflict(writes);
  unsigned level = whole.getConflict(writes);
  auto piece = pieces.upper_bound(range->begin);
  if (piece != pieces.begin())
    --piece;
  for (; piece != pieces.end() && piece->first < range->end; ++piece)
    level = std::max(level, piece->second.getConflict(writes));
  return level;
}

RangeLevels::Pieces::iterator RangeLevels::splitAt(int64_t offset) {
  auto next = pieces.upper_bound(offset);
  return pieces.emplace_hint(next, offset,
                             next == pieces.begin() ? Levels()
                                                    : std::prev(next)->second);
}

void RangeLevels::add(std::optional<ByteRange> range, bool writes,
                      unsigned level) {
  any.raise(writes, level);
  if (!range)
    return whole.raise(writes, level);
  for (auto piece = splitAt(range->begin), end = splitAt(range->end);
       piece != end; ++piece)
    piece->second.raise(writes, level);
}

} // namespace weir
