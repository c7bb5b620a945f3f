#ifndef WEIR_INTERFACES
#define WEIR_INTERFACES

include "mlir/IR/OpBase.td"

def SizedTypeInterface : TypeInterface<"SizedTypeInterface"> {
  let cppNamespace = "::weir";
  let description = "A type that signatures follow with a byte size.";
  let methods = [
    InterfaceMethod<"Prints the type with its dialect, without building a string as the printer does.",
      "void", "printQualified", (ins "::mlir::AsmPrinter &":$printer), [{
        printer << '!' << ConcreteType::name;
        $_type.print(printer);
      }]>
  ];
}

def FenceTypeInterface : TypeInterface<"FenceTypeInterface"> {
  let cppNamespace = "::weir";
  let description = "A type whose values order an asynchronous call.";
}

class Weir_OpInterface<string name> : OpInterface<name> {
  let cppNamespace = "::weir";
}

def TiedOpInterface : Weir_OpInterface<"TiedOpInterface"> {
  let description = "An op with results that are the storage of an operand.";
  let methods = [
    InterfaceMethod<"The operand whose storage a result is, or null.",
      "::mlir::OpOperand *", "getTiedOperand", (ins "unsigned":$result), "",
      "return result == 0 ? &$_op->getOpOperand(0) : nullptr;">
  ];
}

def SizedOpInterface : Weir_OpInterface<"SizedOpInterface"> {
  let description = "An op that states the byte size of its resources.";
  let methods = [
    InterfaceMethod<"The size of an operand or result, or null.",
      "::mlir::Value", "getSizeOf", (ins "::mlir::Value":$resource)>
  ];
}

def StreamableOpInterface : Weir_OpInterface<"StreamableOpInterface"> {
  let description = "Device work that belongs in an execute region.";
  let methods = [
    InterfaceMethod<"Whether the op only renames storage, and may stay on the host.",
      "bool", "isMetadata", (ins), "", "return false;">,
    InterfaceMethod<"Whether repeating the op is cheaper than keeping its result.",
      "bool", "preferCloneToConsumers", (ins), "", "return false;">
  ];
}

def AffinityOpInterface : Weir_OpInterface<"AffinityOpInterface"> {
  let description = "An op that can be placed on a device.";
  let methods = [
    InterfaceMethod<"Where the op runs, or null for anywhere.",
      "::mlir::Attribute", "getPlacement", (ins), "",
      "return $_op.getAffinityAttr();">,
    InterfaceMethod<"Places the op. Null leaves the choice to what encloses it.",
      "void", "setPlacement", (ins "::mlir::Attribute":$affinity), "",
      "$_op.setAffinityAttr(affinity);">
  ];
}

def TimelineOpInterface : Weir_OpInterface<"TimelineOpInterface"> {
  let description = "An op that can wait for a timepoint without blocking the host.";
  let methods = [
    InterfaceMethod<"The timepoints that the op starts after.",
      "::mlir::MutableOperandRange", "getAwaited", (ins), "",
      "return $_op.getAwaitTimepointMutable();">
  ];
}

def TimelineAwareOpInterface : Weir_OpInterface<"TimelineAwareOpInterface"> {
  let description = "A host op that fences order, so that it need not block.";
  let methods = [
    InterfaceMethod<"The fence reached when the op is done. Null for an op that blocks.",
      "::mlir::Value", "getSignalFence">,
    InterfaceMethod<"The fences that the op starts after.",
      "::llvm::SmallVector<::mlir::OpOperand *>", "getWaitFences">
  ];
}

// An op whose first result prints under a name.
class NamedResult<string name> {
  code definition = [{
    void $cppClass::getAsmResultNames(::mlir::OpAsmSetValueNameFn setName) {
      setName((*this)->getResult(0), }] # name # [{);
    }
  }];
}

// Ties that a `tied_operands` attribute lists, counted from the start of `operands`.
class ListedTies<string operands> {
  code declaration = [{
    ::mlir::OpOperand *getTiedOperand(unsigned result) {
      return ::weir::findListedTie(getTiedOperandsAttr(), get}] # operands # [{(), result);
    }
  }];
}

#endif // WEIR_INTERFACES
