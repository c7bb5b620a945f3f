// MLIR keeps no operand names at run time, so this asks each op class which of
// the generated accessors it has.

#include "Edit/OperandNames.h"
#include "Dialect/Stream/AsyncOps.h"
#include "Dialect/Stream/CmdOps.h"
#include "Dialect/Stream/HostOps.h"
#include "Dialect/Stream/ParameterOps.h"
#include "Dialect/Stream/ResourceOps.h"
#include "Dialect/Stream/TensorOps.h"
#include "Dialect/Stream/TimepointOps.h"

namespace weir::fuzz {

// clang-format off
#define WEIR_OPERANDS(X) \
  X(Args) X(AwaitOperands) X(AwaitTimepoint) X(AwaitTimepoints) X(Channel)  \
  X(Color) X(Count) X(DynamicSliceSizes) X(ElementCount) X(EncodingDims)  \
  X(ExternalValues) X(Id) X(Indices) X(Key) X(Length) X(Lengths)  \
  X(MixedOperands) X(Offset) X(OperandEncodingDims) X(OperandSizes)  \
  X(Param) X(Rank) X(Resource) X(ResourceEncodingDims) X(ResourceLengths)  \
  X(ResourceOffsets) X(ResourceOperandEnds) X(ResourceOperandLengths)  \
  X(ResourceOperandOffsets) X(ResourceOperandSizes) X(ResourceOperands)  \
  X(ResourceSize) X(ResourceSizes) X(Resources) X(ResultEncodingDims)  \
  X(ResultSize) X(ResultSizes) X(Signal) X(Size) X(Source)  \
  X(SourceEncodingDims) X(SourceEnd) X(SourceEnds) X(SourceKey)  \
  X(SourceKeys) X(SourceLength) X(SourceLengths) X(SourceOffset)  \
  X(SourceOffsets) X(SourceScope) X(SourceSize) X(StartIndices) X(Storage)  \
  X(StorageSize) X(Target) X(TargetEncodingDims) X(TargetEnd) X(TargetEnds)  \
  X(TargetKey) X(TargetKeys) X(TargetLength) X(TargetLengths)  \
  X(TargetOffset) X(TargetOffsets) X(TargetScope) X(TargetSize)  \
  X(UniformOperands) X(Update) X(UpdateEncodingDims) X(UpdateSize) X(Value)  \
  X(Waits) X(Workload)
// clang-format on

static bool holds(OpOperand &single, OpOperand &operand) {
  return &single == &operand;
}

static bool holds(const MutableOperandRange &range, OpOperand &operand) {
  return llvm::any_of(range,
                      [&](OpOperand &one) { return holds(one, operand); });
}

template <typename Op>
static StringRef findAccessor(OpOperand &operand) {
  [[maybe_unused]] auto op = dyn_cast<Op>(operand.getOwner());
#define WEIR_TRY(NAME)                                                         \
  if constexpr (requires { op.get##NAME##Mutable(); })                         \
    if (op && holds(op.get##NAME##Mutable(), operand))                         \
      return #NAME;
  WEIR_OPERANDS(WEIR_TRY)
  return "";
}

template <typename... Ops>
static StringRef findAccessorOfAny(OpOperand &operand) {
  for (auto find : {&findAccessor<Ops>...})
    if (StringRef name = find(operand); !name.empty())
      return name;
  return "Operand";
}

std::string getOperandName(OpOperand &operand) {
  // clang-format off
  return llvm::convertToSnakeFromCamelCase(findAccessorOfAny<
#define GET_OP_LIST
#include "Dialect/Stream/AsyncOps.cpp.inc"
      ,
#define GET_OP_LIST
#include "Dialect/Stream/CmdOps.cpp.inc"
      ,
#define GET_OP_LIST
#include "Dialect/Stream/HostOps.cpp.inc"
      ,
#define GET_OP_LIST
#include "Dialect/Stream/ParameterOps.cpp.inc"
      ,
#define GET_OP_LIST
#include "Dialect/Stream/ResourceOps.cpp.inc"
      ,
#define GET_OP_LIST
#include "Dialect/Stream/TensorOps.cpp.inc"
      ,
#define GET_OP_LIST
#include "Dialect/Stream/TimepointOps.cpp.inc"
      >(operand));
  // clang-format on
}

} // namespace weir::fuzz
