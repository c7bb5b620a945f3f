// What is known of a function without running it, kept between its runs.

#ifndef WEIR_SIMULATOR_PROGRAM_H
#define WEIR_SIMULATOR_PROGRAM_H

#include "Simulator/Hash.h"

#include <map>

namespace weir::sim {

struct Global {
  StringRef name;
  Type type;
  bool isMutable = false, isPublic = false;
  Attribute initialValue;
  /// Its declaration, or a later initializer that assigns it.
  Operation *lastSetter = nullptr;
  /// Whether an initializer that the reference lacks assigns it.
  bool isSetByAdded = false;
  /// Whether it is internal state, which the outside neither sees nor assigns.
  bool isHidden = false;
  bool isAddressed = false;
  SmallVector<Value, 0> loads = {};
};

class Program {
public:
  Program(FunctionOpInterface function, bool hidesPrivateGlobals,
          FunctionOpInterface reference = {});

  bool isHidden(StringRef global) const;

  /// The function that `name` stands for, if it has a body.
  FunctionOpInterface findBody(SymbolRefAttr name);
  /// By content, so that it is the same in every context.
  Hash hashAttribute(Attribute attribute);
  /// Of all attributes of `op`, the affinity that it inherits, and the
  /// declarations of the globals that it names.
  Hash hashAttributes(Operation *op);
  /// The types that the kernels of an executable take. Empty if it is not in
  /// the module.
  std::string getConvention(StringRef executable);
  /// Whether `value` leads, through any chain of ops, to something observable.
  bool isUsed(Value value);

  FunctionOpInterface function;
  /// Those that the module declares, in order of name.
  std::map<StringRef, Global> globals;
  /// Those that the outside may assign.
  SmallVector<const Global *> mutableGlobals;
  /// Those that run before the function, and of them those that the reference
  /// lacks.
  SmallVector<FunctionOpInterface> initializers, addedInitializers;
  /// What the earlier calls are chosen from.
  SmallVector<FunctionOpInterface> entryPoints;

private:
  Hash computeHash(Attribute attribute);
  void findGlobalUses();
  /// Adds the values that depend on `use`. False if it is observed.
  bool follow(OpOperand &use, SmallVectorImpl<Value> &next);

  Operation *module;
  SymbolTableCollection symbols;
  DenseMap<Attribute, Hash> hashes;
  DenseMap<Operation *, Hash> attributeHashes;
  DenseMap<Value, bool> used;
  DominanceInfo dominance;
};

/// Of `dense_resource<key> : type`, alone or as a part of a composite.
Hash hashResource(StringRef key, Type type);
/// Whether values of `type` refer to bytes.
bool isStorage(Type type);
/// Whether `type` is a timepoint or a fence.
bool isEvent(Type type);
/// The bits in a value of `type`. One that has no layout is a 64-bit hash.
unsigned getWidth(Type type);
inline uint64_t getByteWidth(Type type) {
  return llvm::divideCeil(getWidth(type), 8);
}
/// With the properties of an unregistered op, which MLIR keeps apart.
NamedAttrList getAttributes(Operation *op);
/// The op's own affinity, or else the nearest that it inherits.
Attribute findAffinity(Operation *op);

} // namespace weir::sim

#endif // WEIR_SIMULATOR_PROGRAM_H
