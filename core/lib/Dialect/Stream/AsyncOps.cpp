#include "Dialect/Stream/AsyncOps.h"
#include "Dialect/Stream/Internals.h"

namespace weir::stream {

/// What a collective calls its parameter. Empty if it has none.
static StringRef getPeerKeyword(CollectiveAttr collective) {
  switch (collective.getKind()) {
  case CollectiveKind::Broadcast:
  case CollectiveKind::Recv:
    return "source";
  case CollectiveKind::Reduce:
  case CollectiveKind::Send:
    return "target";
  case CollectiveKind::SendRecv:
    return "source_target_pair";
  default:
    return "";
  }
}

static ParseResult parsePeer(OpAsmParser &parser, CollectiveAttr collective,
                             std::optional<Operand> &peer) {
  StringRef keyword = getPeerKeyword(collective);
  return failure(!keyword.empty() &&
                 (parser.parseKeyword(keyword) || parser.parseLParen() ||
                  parser.parseOperand(peer.emplace()) || parser.parseRParen()));
}

static void printPeer(OpAsmPrinter &printer, Operation *,
                      CollectiveAttr collective, Value peer) {
  if (peer)
    printer << ' ' << getPeerKeyword(collective) << '(' << peer << ')';
}

LogicalResult AsyncCollectiveOp::verify() {
  if (getPeerKeyword(getOp()).empty() == static_cast<bool>(getParam()))
    return emitOpError() << getOp() << (getParam() ? " takes no" : " needs a")
                         << " peer";
  return success();
}

Attribute AsyncTransferOp::getPlacement() {
  if (Attribute placed = getExecutionAffinityAttr())
    return placed;
  Attribute source = getSourceAffinityAttr(), target = getTargetAffinityAttr();
  return !source || (target && getSource().getType().isStaging()) ? target
                                                                  : source;
}

void AsyncTransferOp::setPlacement(Attribute affinity) {
  setExecutionAffinityAttr(affinity);
}

bool AsyncTransferOp::isLocalCopy() {
  return getSourceAffinityAttr() == getTargetAffinityAttr() &&
         (!getExecutionAffinityAttr() ||
          getExecutionAffinityAttr() == getSourceAffinityAttr()) &&
         !getSource().getType().isStaging() && !getType().isStaging();
}

static ParseResult parseRangedOperands(OpAsmParser &parser,
                                       OperandList &operands,
                                       OperandList &offsets, OperandList &ends,
                                       OperandList &lengths) {
  return parser.parseCommaSeparatedList(AsmParser::Delimiter::Paren, [&] {
    return failure(parser.parseOperand(operands.emplace_back()) ||
                   (succeeded(parser.parseOptionalLSquare()) &&
                    parseRange(parser, offsets, &ends, lengths)));
  });
}

static void printRangedOperands(OpAsmPrinter &printer, Operation *,
                                ValueRange operands, ValueRange offsets,
                                ValueRange ends, ValueRange lengths) {
  unsigned range = 0;
  printer << '(';
  llvm::interleaveComma(operands, printer, [&](Value operand) {
    printer << operand;
    if (!isResource(operand))
      return;
    printRange(printer, offsets[range], ends[range], lengths[range]);
    ++range;
  });
  printer << ')';
}

template <typename OpT>
static LogicalResult verifyKernel(OpT op) {
  TypeRange operands = op.getResourceOperands().getTypes();
  return failure(
      failed(verifyCounts(op, "resource operands", countResources(operands),
                          {op.getResourceOperandSizes().size(),
                           op.getResourceOperandOffsets().size(),
                           op.getResourceOperandEnds().size(),
                           op.getResourceOperandLengths().size()})) ||
      failed(verifyCounts(op, "resource results",
                          countResources(op.getResultTypes()),
                          op.getResultSizes().size())) ||
      failed(verifyResourceTies(op, op.getTiedOperandsAttr(), operands,
                                op.getResultTypes())));
}

template <typename OpT>
static void getKernelEffects(OpT op, EffectList &effects) {
  for (OpOperand &operand : op->getOpOperands())
    if (isResource(operand.get()))
      effects.emplace_back(MemoryEffects::Read::get(), &operand);
  for (OpResult result : op->getResults()) {
    if (OpOperand *tied = op.getTiedOperand(result.getResultNumber()))
      effects.emplace_back(MemoryEffects::Write::get(), tied);
    else if (isResource(result))
      effects.emplace_back(MemoryEffects::Allocate::get(), result);
  }
}

// Most ops of a large file are dispatches, and a declared format would build a
// dictionary of each one's attributes just to leave them out.
ParseResult AsyncDispatchOp::parse(OpAsmParser &parser, OperationState &state) {
  auto &properties = state.getOrAddProperties<Properties>();
  std::array<SmallVector<Operand, 4>, 7> groups;
  auto &[workload, operands, sizes, offsets, ends, lengths, resultSizes] =
      groups;
  SmallVector<Type, 4> types;
  SMLoc location = parser.getCurrentLocation();
  if ((succeeded(parser.parseOptionalKeyword("on")) &&
       (parser.parseLParen() || parser.parseAttribute(properties.affinity) ||
        parser.parseRParen())) ||
      parseEntryPoints(parser, properties.entry_points) ||
      parser.parseOperandList(workload, AsmParser::Delimiter::OptionalSquare) ||
      parseRangedOperands(parser, operands, offsets, ends, lengths) ||
      parser.parseOptionalAttrDict(state.attributes) || parser.parseColon() ||
      parseSizedSignature(parser, operands, types, sizes, state.types,
                          resultSizes, properties.tied_operands))
    return failure();
  if (!state.attributes.empty() &&
      failed(verifyInherentAttrs(state.name, state.attributes,
                                 [&] { return parser.emitError(location); })))
    return failure();
  Type index = parser.getBuilder().getIndexType();
  for (auto [group, count] :
       llvm::zip_equal(groups, properties.operandSegmentSizes)) {
    count = static_cast<int32_t>(group.size());
    if (&group == &operands
            ? parser.resolveOperands(group, types, location, state.operands)
            : parser.resolveOperands(group, index, state.operands))
      return failure();
  }
  return success();
}

void AsyncDispatchOp::print(OpAsmPrinter &printer) {
  if (Attribute affinity = getAffinityAttr())
    printer << " on(" << affinity << ')';
  printer << ' ';
  printEntryPoints(printer, *this, getEntryPoints());
  if (!getWorkload().empty())
    printer << '[' << getWorkload() << ']';
  OperandRange operands = getResourceOperands();
  printRangedOperands(printer, *this, operands, getResourceOperandOffsets(),
                      getResourceOperandEnds(), getResourceOperandLengths());
  if (!(*this)->getRawDictionaryAttrs().empty() || hasAmbiguousTie(*this))
    printAttrsWithTies(printer, *this, (*this)->getAttrDictionary());
  printer << " : ";
  printSizedSignature(printer, *this, operands, operands.getTypes(),
                      getResourceOperandSizes(), getResultTypes(),
                      getResultSizes(), getTiedOperandsAttr());
}

LogicalResult AsyncDispatchOp::verify() { return verifyKernel(*this); }

LogicalResult
AsyncDispatchOp::verifySymbolUses(SymbolTableCollection &symbols) {
  return verifyEntryPoints(*this, getEntryPoints(), getWorkload().size(),
                           symbols);
}

void AsyncDispatchOp::getEffects(EffectList &effects) {
  getKernelEffects(*this, effects);
}

LogicalResult AsyncCallOp::verify() { return verifyKernel(*this); }

LogicalResult AsyncCallOp::verifySymbolUses(SymbolTableCollection &symbols) {
  Operation *symbol = symbols.lookupNearestSymbolFrom(*this, getCalleeAttr());
  if (!symbol)
    return success();
  auto callee = dyn_cast<AsyncFuncOp>(symbol);
  if (!callee)
    return emitOpError() << getCalleeAttr() << " is not a stream.async.func";
  auto compare = [&](StringRef what, TypeRange given,
                     TypeRange declared) -> LogicalResult {
    if (given.size() != declared.size())
      return emitOpError() << "has " << given.size() << " " << what
                           << "s, but its callee has " << declared.size();
    Type anyResource = ResourceType::get(getContext(), Lifetime::Unknown);
    for (auto [ours, theirs] : llvm::zip_equal(given, declared))
      if (ours != theirs && !(theirs == anyResource && isa<ResourceType>(ours)))
        return emitOpError()
               << "function " << what << " type mismatch; expected " << ours
               << " but callee provides " << theirs;
    return success();
  };
  return failure(
      failed(compare("argument", getResourceOperands().getTypes(),
                     callee.getArgumentTypes())) ||
      failed(compare("result", getResultTypes(), callee.getResultTypes())));
}

void AsyncCallOp::getEffects(EffectList &effects) {
  getKernelEffects(*this, effects);
  // Nobody would call it for nothing, so it must not look dead.
  if (getNumResults() == 0)
    effects.emplace_back(MemoryEffects::Write::get());
}

ParseResult AsyncFuncOp::parse(OpAsmParser &parser, OperationState &state) {
  return parseFunction(parser, state, FunctionStyle::Async);
}

void AsyncFuncOp::print(OpAsmPrinter &printer) {
  printFunction(printer, *this, FunctionStyle::Async);
}

LogicalResult AsyncFuncOp::verify() {
  return verifyListedTies(*this, getTiedOperandsAttr(),
                          getArgumentTypes().size(), getResultTypes().size());
}

static ParseResult
parseCapturingRegion(OpAsmParser &parser, OperandList &operands,
                     TypeList &types, OperandList &sizes, TypeList &resultTypes,
                     OperandList &resultSizes, ArrayAttr &ties, Region &body) {
  SmallVector<OpAsmParser::Argument> arguments;
  return failure(parseCaptures(parser, operands, types, sizes, arguments) ||
                 (succeeded(parser.parseOptionalArrow()) &&
                  parseResults(parser, operands, types, resultTypes,
                               &resultSizes, ties)) ||
                 parser.parseRegion(body, arguments));
}

static void printCapturingRegion(OpAsmPrinter &printer, Operation *,
                                 ValueRange operands, TypeRange,
                                 ValueRange sizes, TypeRange resultTypes,
                                 ValueRange resultSizes, ArrayAttr ties,
                                 Region &body) {
  printCaptures(printer, operands, sizes, body);
  if (!resultTypes.empty()) {
    printer << " -> ";
    printResults(printer, operands, resultTypes, resultSizes, ties);
  }
  printer << ' ';
  printer.printRegion(body, /*printEntryBlockArgs=*/false);
}

template <typename OpT>
static LogicalResult verifyRegionOp(OpT op) {
  return failure(
      failed(verifyCaptures(op, op.getResourceOperands(),
                            op.getResourceOperandSizes(), op.getRegion())) ||
      failed(verifyCounts(op, "resource results", op.getResults().size(),
                          op.getResultSizes().size())) ||
      failed(verifyListedTies(op, op.getTiedOperandsAttr(),
                              op.getResourceOperands().size(),
                              op.getResults().size())));
}

template <typename OpT>
static LogicalResult verifyYield(OpT op) {
  auto yield = dyn_cast<YieldOp>(op.getBody()->back());
  if (!yield)
    return op.emitOpError("must end with stream.yield");
  if (!llvm::equal(yield.getResourceOperands().getTypes(),
                   op.getResults().getTypes()))
    return yield.emitOpError("does not match the results of its region");
  return success();
}

template <typename OpT>
static void getRegionEffects(OpT op, EffectList &effects) {
  getBodyEffects(op.getRegion(), op.getResourceOperands(), effects);
  for (OpResult result : op.getResults()) {
    unsigned index = result.getResultNumber();
    OpOperand *tied = op.getTiedOperand(index);
    if (!tied) {
      effects.emplace_back(MemoryEffects::Allocate::get(), result);
      continue;
    }
    // A tied result that the body computes elsewhere is copied into place.
    Value base = getTiedBase(op.getBody()->back().getOperand(index));
    if (base != op.getBody()->getArgument(tied->getOperandNumber()))
      effects.emplace_back(MemoryEffects::Write::get(), tied);
  }
}

LogicalResult AsyncExecuteOp::verify() { return verifyRegionOp(*this); }
LogicalResult AsyncExecuteOp::verifyRegions() { return verifyYield(*this); }
void AsyncExecuteOp::getEffects(EffectList &effects) {
  getRegionEffects(*this, effects);
}

LogicalResult AsyncConcurrentOp::verify() { return verifyRegionOp(*this); }
LogicalResult AsyncConcurrentOp::verifyRegions() { return verifyYield(*this); }
void AsyncConcurrentOp::getEffects(EffectList &effects) {
  getRegionEffects(*this, effects);
}

LogicalResult YieldOp::verify() {
  if (getNumOperands() % 2)
    return emitOpError("needs a size for each resource");
  Operation *parent = (*this)->getParentOp();
  if (!isa<AsyncExecuteOp, AsyncConcurrentOp>(parent) && getNumOperands())
    return emitOpError("has operands outside an execute region or a wave");
  return success();
}

void addAsyncOps(StreamDialect &dialect) {
  dialect.addFamily<
#define GET_OP_LIST
#include "Dialect/Stream/AsyncOps.cpp.inc"
      >();
}

} // namespace weir::stream

#define GET_OP_CLASSES
#include "Dialect/Stream/AsyncOps.cpp.inc"
