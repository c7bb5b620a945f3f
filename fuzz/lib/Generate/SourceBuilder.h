// Builds tensor programs as frontends write them. Every program is defined for
// all inputs of inventInput: each index lies between 0 and 3, and each tensor
// has at least one row. Only the number of rows is ever dynamic.

#ifndef WEIR_FUZZ_SOURCEBUILDER_H
#define WEIR_FUZZ_SOURCEBUILDER_H

#include "Dialect/Util/UtilOps.h"
#include "Generate/Generator.h"
#include "Reference/SourceCase.h"

#include <bitset>

namespace weir::fuzz {

/// The text of a SourceCase.
std::string generateSource(ArrayRef<uint8_t> bytes);

class SourceBuilder {
public:
  SourceBuilder(MLIRContext &context, ArrayRef<uint8_t> bytes);

  std::string build();

private:
  enum Feature : uint8_t {
    kAlways,
    kUpdates,
    kSlices,
    kElements,
    kFills,
    kAccumulators,
    kBarriers,
    kSelects,
    kReshapes,
    kLoops,
    kWhiles,
    kBranches,
    kSwitches,
    kBlocks,
    kGlobals,
    kWeights,
    kCalls,
    kDynamic,
    kMatrices,
    kTypes,
    kScalarResults,
    kParameters,
    kDevices,
    kFences,
    kNativeCode,
    kFeatureCount
  };
  using Values = SmallVector<Value, 4>;

  // The module, and the values at hand (SourceBuilder.cpp).
  bool has(Feature feature) const { return features[feature]; }
  void addSteps(unsigned count);
  std::vector<std::string> getFlags() const;
  util::FuncOp addFunction(const Twine &name, TypeRange arguments,
                           unsigned steps, bool isPublic);
  Values pickResults(bool isPublic);
  Value keep(Value value);
  /// Null if there is none. The latest is the likeliest.
  Value pick(function_ref<bool(Type)> suits);
  Value pickTensor();
  /// One that is at hand, or else a new one.
  Value get(Type type);
  Values get(TypeRange types);
  Value getIndex(int64_t constant);
  /// A constant, or a value that is less than `limit`.
  OpFoldResult pickPosition(int64_t limit);
  Value pickCondition();
  RankedTensorType getType(int64_t rows, Type element) const;
  TypedAttr makeNumbers(Type type);
  /// Ops of the flow dialect are not registered.
  Value addFlowOp(StringRef name, Value operand, Value like,
                  ArrayRef<NamedAttribute> attributes = {});

  // Work on tensors (SourceTensors.cpp).
  Value combine(Value a, Value b);
  OpFoldResult getRows(Value tensor);
  Value takeRows(Value tensor, OpFoldResult first, OpFoldResult count);
  Value putRows(Value part, Value tensor, OpFoldResult first);
  Value makeFilled(Value like);
  Value getPartner(Value tensor);
  Values pickIndices(Value tensor);
  void addArithmetic();
  void addAccumulation();
  void addFill();
  void addConstant();
  void addSlice();
  void addUpdate();
  void addColumnUpdate();
  void addElementRead();
  void addElementWrite();
  void addConversion();
  void addReshape();
  void addConcatenation();
  void addSelect();
  void addBarrier();
  void addTransfer();

  // Regions, blocks, calls and globals (SourceControl.cpp).
  Values pickCarried();
  Value pickTripCount();
  /// Adds steps at the end of `block`, and gives values of `types` from there.
  Values fillBlock(Block *block, ValueRange arguments, TypeRange types);
  void fillArms(Operation *op, MutableArrayRef<Region> arms);
  Block *addBlock(TypeRange arguments);
  void addFor();
  void addWhile();
  void addIf();
  void addSwitch();
  void addDiamond();
  void addBlockLoop();
  void addCall();
  util::GlobalOp addGlobal(Type type, bool isMutable);
  util::GlobalOp pickState();
  void addGlobalLoad();
  void addGlobalStore();
  void addWeight();

  Choices records, step;
  std::bitset<kFeatureCount> features;
  uint64_t seed;
  OwningOpRef<ModuleOp> module;
  ImplicitLocOpBuilder builder;
  int64_t rows = 0;
  std::array<Type, 2> elementTypes;
  /// The values that the next op may use.
  std::vector<Value> pool;
  SmallVector<util::GlobalOp> states;
  SmallVector<util::FuncOp> callees;
  unsigned depth = 0, symbolCount = 0;
};

inline RankedTensorType getTensorType(Value tensor) {
  return cast<RankedTensorType>(tensor.getType());
}

} // namespace weir::fuzz

#endif // WEIR_FUZZ_SOURCEBUILDER_H
