// The contents of all parameters are one term, since any two keys may be equal.

#include "Dialect/Stream/ParameterOps.h"
#include "Semantics/Constants.h"
#include "Semantics/Parameters.h"

namespace weir::prover {

using namespace stream;

static SmallVector<Term> nameParameter(Step &s, const ParameterPlace &place) {
  SmallVector<Term> name = {s.machine.peekShared(Machine::kParameters)};
  for (Operands part : {place.scope, Operands(place.key)})
    for (OpOperand &operand : part)
      name.push_back(s.machine.readAtSubmission(s.storage(operand)));
  return name;
}

static Term hasRange(Terms &terms, Term parameter, Range range) {
  return terms.apply("parameter has", 1,
                     {parameter, range.offset, range.length});
}

Term getNamedParameter(Step &s, NamedParameterAttr name, Term size) {
  Terms &terms = s.terms;
  SmallVector<Term> parts = {terms.apply("parameters", kBytes)};
  for (StringAttr part : {name.getScope(), name.getKey()})
    if (part)
      parts.push_back(terms.window(getConstantBytes(terms, part, nullptr),
                                   getConstantSize(terms, part)));
  DictionaryAttr config = name.getConfig();
  auto start = config ? config.getAs<IntegerAttr>("offset") : nullptr;
  if (config && config.size() != (start ? 1 : 0))
    return getConstantBytes(terms, name, size);
  Term parameter = terms.apply("parameter", kBytes, parts);
  Term offset = terms.index(start ? start.getValue().getLimitedValue() : 0);
  s.machine.takeAsGiven(hasRange(terms, parameter, {offset, size}));
  return terms.shift(parameter, offset);
}

void readParameter(Step &s, const ParameterPlace &from, const Place &to) {
  Term parameter = s.terms.apply("parameter", kBytes, nameParameter(s, from));
  Term offset = s.scalar(from.offset);
  s.machine.require(Claim::InRange,
                    hasRange(s.terms, parameter, {offset, to.range.length}));
  Term bytes = s.terms.shift(parameter, offset);
  s.machine.accessShared(Machine::kParameters, bytes, /*writes=*/false);
  s.machine.fill(to, bytes);
}

void writeParameter(Step &s, const Place &from, const ParameterPlace &to) {
  SmallVector<Term> inputs = nameParameter(s, to);
  inputs.append({s.scalar(to.offset), s.machine.observe(from)});
  Term call = s.terms.make(Kind::Call, kBytes, inputs,
                           s.terms.getName("parameter write"));
  s.machine.recordWork(Work::Kernel, call, s.machine.site.devices);
  s.machine.read(from, call);
  s.machine.accessShared(Machine::kParameters, call, /*writes=*/true);
}

/// Adds a row whose work starts after the op's timepoint and ends at its own.
template <typename... Ops, typename Function>
static void addTransfer(Table &table, Function transfer) {
  table.add<Ops...>([=](Step &s, auto op) {
    s.placeWork();
    s.machine.site.isCommand = op->getNumResults() == 1;
    s.define(op.getResultTimepoint(),
             s.machine.submit(s.moment(op.getAwaitTimepointMutable()),
                              [&] { transfer(s, op); }));
  });
}

/// The range of each transfer of a list. Only the async level gives ends.
static SmallVector<Range> getRanges(Step &s, Operands offsets, Operands lengths,
                                    Operands ends = {}) {
  SmallVector<Range> ranges;
  for (auto [index, offset, length] : llvm::enumerate(offsets, lengths))
    ranges.push_back(ends.empty() ? s.range(offset, length)
                                  : s.span(offset, ends[index], length));
  return ranges;
}

template <typename OpT>
static void gather(Step &s, OpT op, Operands keys, Operands offsets,
                   ArrayRef<Range> ranges) {
  Term size = s.scalar(op.getTargetSizeMutable());
  Ref target = op->getNumResults() == 1
                   ? s.storage(op.getTargetMutable())
                   : s.tied(op->getResult(0), op.getTargetMutable(),
                            op.getTargetSizeMutable(), {s.terms.index(0), size})
                         .view;
  s.values(op.getSourceScopeMutable());
  // The transfers of one op run in no order.
  s.machine.runWave(ranges.size(), [&](size_t index) {
    readParameter(s, {op.getSourceScopeMutable(), keys[index], offsets[index]},
                  s.machine.locate(target, size, ranges[index]));
  });
}

template <typename OpT>
static void scatter(Step &s, OpT op, Operands keys, Operands offsets,
                    ArrayRef<Range> ranges) {
  Ref source = s.sized(op.getSourceMutable(), op.getSourceSizeMutable());
  s.values(op.getTargetScopeMutable());
  // The transfers of one op run in no order, so no two may write one byte.
  auto getTarget = [&](size_t index) {
    Ref key = s.storage(keys[index]);
    return std::pair(s.machine.observe({key, key.getRange()}),
                     Range{s.scalar(offsets[index]), ranges[index].length});
  };
  for (size_t index = 0; index < ranges.size(); ++index)
    for (size_t earlier = 0; earlier < index; ++earlier) {
      auto [key, range] = getTarget(index);
      auto [otherKey, otherRange] = getTarget(earlier);
      s.machine.require(
          Claim::ApartFromItself,
          s.terms.negate(s.terms.both(s.terms.equal(key, otherKey),
                                      s.terms.overlap(range, otherRange))));
    }
  for (auto [key, offset, range] : llvm::zip_equal(keys, offsets, ranges))
    writeParameter(
        s, s.place(op.getSourceMutable(), op.getSourceSizeMutable(), range),
        {op.getTargetScopeMutable(), key, offset});
  if (op->getNumResults() == 2)
    s.define(op->getResult(0), source);
}

static void addReads(Table &table) {
  addTransfer<AsyncParameterLoadOp>(table, [](Step &s, auto op) {
    Place place = s.fresh(op.getResult(), s.scalar(op.getResultSizeMutable()));
    readParameter(s,
                  {op.getSourceScopeMutable(), op.getSourceKeyMutable(),
                   op.getSourceOffsetMutable()},
                  place);
    s.protectIfMapped(op.getResult(), place);
  });
  addTransfer<CmdParameterLoadOp>(table, [](Step &s, auto op) {
    for (auto [result, size, key, offset] : llvm::zip_equal(
             op.getResults(), s.scalars(op.getResultSizes()),
             Operands(op.getSourceKeys()), Operands(op.getSourceOffsets()))) {
      Place place = s.fresh(result, size);
      readParameter(s, {op.getSourceScopeMutable(), key, offset}, place);
      s.protectIfMapped(result, place);
    }
  });
  addTransfer<AsyncParameterReadOp>(table, [](Step &s, auto op) {
    gather(s, op, op.getSourceKeyMutable(), op.getSourceOffsetMutable(),
           s.span(op.getTargetOffsetMutable(), op.getTargetEndMutable(),
                  op.getTargetLengthMutable()));
  });
  addTransfer<CmdParameterReadOp>(table, [](Step &s, auto op) {
    gather(s, op, op.getSourceKeyMutable(), op.getSourceOffsetMutable(),
           s.range(op.getTargetOffsetMutable(), op.getTargetLengthMutable()));
  });
  addTransfer<AsyncParameterGatherOp>(table, [](Step &s, auto op) {
    gather(s, op, op.getSourceKeys(), op.getSourceOffsets(),
           getRanges(s, op.getTargetOffsets(), op.getTargetLengths(),
                     op.getTargetEnds()));
  });
  addTransfer<CmdParameterGatherOp>(table, [](Step &s, auto op) {
    gather(s, op, op.getSourceKeys(), op.getSourceOffsets(),
           getRanges(s, op.getTargetOffsets(), op.getTargetLengths()));
  });
}

void addParameterOps(Table &table) {
  addReads(table);
  addTransfer<AsyncParameterWriteOp>(table, [](Step &s, auto op) {
    scatter(s, op, op.getTargetKeyMutable(), op.getTargetOffsetMutable(),
            s.span(op.getSourceOffsetMutable(), op.getSourceEndMutable(),
                   op.getSourceLengthMutable()));
  });
  addTransfer<CmdParameterWriteOp>(table, [](Step &s, auto op) {
    scatter(s, op, op.getTargetKeyMutable(), op.getTargetOffsetMutable(),
            s.range(op.getSourceOffsetMutable(), op.getSourceLengthMutable()));
  });
  addTransfer<AsyncParameterScatterOp>(table, [](Step &s, auto op) {
    scatter(s, op, op.getTargetKeys(), op.getTargetOffsets(),
            getRanges(s, op.getSourceOffsets(), op.getSourceLengths(),
                      op.getSourceEnds()));
  });
  addTransfer<CmdParameterScatterOp>(table, [](Step &s, auto op) {
    scatter(s, op, op.getTargetKeys(), op.getTargetOffsets(),
            getRanges(s, op.getSourceOffsets(), op.getSourceLengths()));
  });
}

} // namespace weir::prover
