// What is known of a function without running it, kept between its runs.

#ifndef WEIR_SIMULATOR_PROGRAM_H
#define WEIR_SIMULATOR_PROGRAM_H

#include "Simulator/Hash.h"

#include <map>

namespace weir::sim {

struct Global {
  StringRef name;
  Type type;
  bool isMutable = false;
  Attribute initialValue;
  /// Its declaration, or a later initializer that assigns it.
  Operation *lastSetter = nullptr;
};

class Program {
public:
  explicit Program(FunctionOpInterface function,
                   FunctionOpInterface reference = {});

  /// The function that `name` stands for, if it has a body.
  FunctionOpInterface findBody(SymbolRefAttr name);
  /// By content, so that it is the same in every context.
  Hash hashAttribute(Attribute attribute);
  /// Whether `value` leads, through any chain of ops, to something observable.
  bool isUsed(Value value);

  FunctionOpInterface function;
  /// Those that the module declares, in order of name.
  std::map<StringRef, Global> globals;
  SmallVector<const Global *> mutableGlobals;
  /// Those that the reference lacks, and that run before the function.
  SmallVector<FunctionOpInterface> addedInitializers;

private:
  Hash computeHash(Attribute attribute);

  Operation *module;
  SymbolTableCollection symbols;
  DenseMap<Attribute, Hash> hashes;
  DenseMap<Value, bool> used;
  DominanceInfo dominance;
};

/// Whether values of `type` refer to bytes.
bool isStorage(Type type);
/// Whether `type` is a timepoint or a fence.
bool isEvent(Type type);
/// The bits in a value of `type`. One that has no layout is a 64-bit hash.
unsigned getWidth(Type type);

} // namespace weir::sim

#endif // WEIR_SIMULATOR_PROGRAM_H
