#ifndef WEIR_UTIL
#define WEIR_UTIL

include "Dialect/Common/Interfaces.td"
include "mlir/IR/AttrTypeBase.td"
include "mlir/IR/BuiltinAttributeInterfaces.td"
include "mlir/IR/OpAsmInterface.td"
include "mlir/Interfaces/CallInterfaces.td"
include "mlir/Interfaces/ControlFlowInterfaces.td"
include "mlir/Interfaces/FunctionInterfaces.td"
include "mlir/Interfaces/InferTypeOpInterface.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def Util_Dialect : Dialect {
  let name = "util";
  let cppNamespace = "::weir::util";
  let summary = "Functions, globals and helpers of host programs.";
  let useDefaultTypePrinterParser = 0;
  let useDefaultAttributePrinterParser = 0;
  let extraClassDeclaration = [{
    ::mlir::Type parseType(::mlir::DialectAsmParser &) const override;
    void printType(::mlir::Type, ::mlir::DialectAsmPrinter &) const override;
    ::mlir::Attribute parseAttribute(::mlir::DialectAsmParser &, ::mlir::Type) const override;
    void printAttribute(::mlir::Attribute, ::mlir::DialectAsmPrinter &) const override;
  }];
}

def Util_Buffer : TypeDef<Util_Dialect, "Buffer"> {
  let mnemonic = "buffer";
  let summary = "host buffer";
}

def Util_Unused : TypeDef<Util_Dialect, "Unused"> {
  let mnemonic = "unused";
  let summary = "placeholder in a list of types";
}

def Util_IntAssumptionAttr : AttrDef<Util_Dialect, "IntAssumption"> {
  let mnemonic = "int.assumption";
  let summary = "Unsigned bounds and a divisor of an integer.";
  let parameters = (ins OptionalParameter<"std::optional<uint64_t>">:$umin,
                        OptionalParameter<"std::optional<uint64_t>">:$umax,
                        OptionalParameter<"std::optional<uint64_t>">:$udiv);
  let assemblyFormat = "`<` struct(params) `>`";
}

def IndexAttrArray : TypedArrayAttrBase<IndexAttr, "array of indices">;

#endif // WEIR_UTIL
