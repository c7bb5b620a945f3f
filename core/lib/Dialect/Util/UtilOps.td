include "Dialect/Util/Util.td"

class Util_Op<string mnemonic, list<Trait> traits = []> : Op<Util_Dialect, mnemonic, traits>;

class Util_FunctionOp<string mnemonic>
    : Util_Op<mnemonic, [AutomaticAllocationScope, FunctionOpInterface, IsolatedFromAbove]> {
  let regions = (region AnyRegion:$body);
  let extraClassDeclaration = [{
    ::mlir::Region *getCallableRegion() { return getBody().empty() ? nullptr : &getBody(); }
    ::llvm::ArrayRef<::mlir::Type> getArgumentTypes() { return getFunctionType().getInputs(); }
    ::llvm::ArrayRef<::mlir::Type> getResultTypes() { return getFunctionType().getResults(); }
    bool isDeclaration() { return getBody().empty(); }
  }];
  let hasCustomAssemblyFormat = 1;
  let hasVerifier = 1;
}

def Util_FuncOp : Util_FunctionOp<"func"> {
  let summary = "A host function, whose results may be tied to its arguments.";
  let arguments = (ins SymbolNameAttr:$sym_name, TypeAttrOf<FunctionType>:$function_type,
    OptionalAttr<IndexAttrArray>:$tied_operands, OptionalAttr<StrAttr>:$sym_visibility,
    OptionalAttr<DictArrayAttr>:$arg_attrs, OptionalAttr<DictArrayAttr>:$res_attrs,
    OptionalAttr<AnyAttr>:$inlining_policy);
}

def Util_InitializerOp : Util_FunctionOp<"initializer"> {
  let summary = "A function that runs once, in module order, when the module loads.";
  let arguments = (ins OptionalAttr<StrAttr>:$sym_name, OptionalAttr<StrAttr>:$sym_visibility,
    TypeAttrOf<FunctionType>:$function_type,
    OptionalAttr<DictArrayAttr>:$arg_attrs, OptionalAttr<DictArrayAttr>:$res_attrs);
  let extraClassDeclaration = [{
    ::mlir::Region *getCallableRegion() { return &getBody(); }
    ::llvm::ArrayRef<::mlir::Type> getArgumentTypes() { return {}; }
    ::llvm::ArrayRef<::mlir::Type> getResultTypes() { return {}; }
    bool isOptionalSymbol() { return true; }
  }];
}

def Util_ReturnOp : Util_Op<"return",
    [Pure, ReturnLike, Terminator, ParentOneOf<["FuncOp", "InitializerOp"]>]> {
  let summary = "Returns from a function or an initializer.";
  let arguments = (ins Variadic<AnyType>:$operands);
  let assemblyFormat = "attr-dict ($operands^ `:` type($operands))?";
  let hasVerifier = 1;
}

def Util_UnreachableOp : Util_Op<"unreachable", [Terminator]> {
  let summary = "Ends a block that must not be reached, and aborts if it is.";
  let arguments = (ins OptionalAttr<StrAttr>:$message);
  let assemblyFormat = "($message^)? attr-dict";
}

def Util_SCFUnreachableOp : Util_Op<"scf.unreachable"> {
  let summary = "Aborts from inside a structured region.";
  let arguments = (ins OptionalAttr<StrAttr>:$message);
  let assemblyFormat = "($message^)? attr-dict";
}

def Util_CallOp : Util_Op<"call", [CallOpInterface, TiedOpInterface,
    DeclareOpInterfaceMethods<SymbolUserOpInterface>,
    DeclareOpInterfaceMethods<TimelineAwareOpInterface>]> {
  let summary = "Calls a host function.";
  let description = [{
    Two kinds of call do not block, and read their operands until they signal a fence:

    - A call with `hal.abi.convention = #hal.abi.convention<coarse_fences>`. It signals its first fence
      result, or else its last fence operand, and waits for its other fence operands.
    - A call of a function without a body whose last two operands are fences. It waits for the first of
      them, and signals the second.

    Any other call blocks. If it is given a fence that is not yet signalled, it may still read its operands
    until that fence is reached.
  }];
  let arguments = (ins FlatSymbolRefAttr:$callee, Variadic<AnyType>:$args,
    OptionalAttr<IndexAttrArray>:$tied_operands,
    OptionalAttr<DictArrayAttr>:$arg_attrs, OptionalAttr<DictArrayAttr>:$res_attrs);
  let results = (outs Variadic<AnyType>:$results);
  let assemblyFormat = [{
    $callee `(` $args `)` `` custom<AttrsWithTies>(attr-dict) `:`
    custom<TiedSignature>(ref($args), type($args), type($results), $tied_operands)
  }];
  let extraClassDeclaration = ListedTies<"Args">.declaration # [{
    operand_range getArgOperands() { return getArgs(); }
    ::mlir::MutableOperandRange getArgOperandsMutable() { return getArgsMutable(); }
    ::mlir::CallInterfaceCallable getCallableForCallee() { return getCalleeAttr(); }
    void setCalleeFromCallable(::mlir::CallInterfaceCallable callee) {
      setCalleeAttr(::llvm::cast<::mlir::FlatSymbolRefAttr>(::llvm::cast<::mlir::SymbolRefAttr>(callee)));
    }
  }];
  let hasVerifier = 1;
}

def Util_GlobalOp : Util_Op<"global", [Symbol]> {
  let summary = "A variable of the module. Only initializers assign one that is not `mutable`.";
  let description = [{
    Written as `util.global private mutable @step = 1 : i32`, or with no value
    as `util.global private @device : !hal.device`.
  }];
  let arguments = (ins OptionalAttr<StrAttr>:$sym_visibility, SymbolNameAttr:$sym_name,
    TypeAttr:$type, UnitAttr:$is_mutable, OptionalAttr<AnyAttr>:$initial_value,
    OptionalAttr<AnyAttr>:$inlining_policy);
  let hasCustomAssemblyFormat = 1;
}

def Util_GlobalLoadOp : Util_Op<"global.load", [
    DeclareOpInterfaceMethods<MemoryEffectsOpInterface>,
    DeclareOpInterfaceMethods<OpAsmOpInterface, ["getAsmResultNames"]>,
    DeclareOpInterfaceMethods<SymbolUserOpInterface>]> {
  let summary = "Reads a global.";
  let description = [{
    Written as `%step = util.global.load @step : i32`. The word `immutable` may
    stand before the name.
  }];
  let arguments = (ins FlatSymbolRefAttr:$global, UnitAttr:$is_immutable);
  let results = (outs AnyType:$result);
  let hasCustomAssemblyFormat = 1;
  let extraClassDefinition = NamedResult<"getGlobal()">.definition;
}

def Util_GlobalStoreOp : Util_Op<"global.store",
    [MemoryEffects<[MemWrite]>, DeclareOpInterfaceMethods<SymbolUserOpInterface>]> {
  let summary = "Assigns a global.";
  let arguments = (ins AnyType:$value, FlatSymbolRefAttr:$global);
  let assemblyFormat = "$value `,` $global attr-dict `:` type($value)";
}

def Util_OptimizationBarrierOp : Util_Op<"optimization_barrier", [TiedOpInterface,
    MemoryEffects<[MemRead, MemWrite]>,
    RangedTypesMatchWith<"results have the operands' types", "values", "results", "$_self">]> {
  let summary = "Passes values on, and keeps them from being folded or deleted.";
  let arguments = (ins Variadic<AnyType>:$values);
  let results = (outs Variadic<AnyType>:$results);
  let assemblyFormat = "attr-dict ($values^ `:` type($values))?";
  let extraClassDeclaration = [{
    ::mlir::OpOperand *getTiedOperand(unsigned result) { return &(*this)->getOpOperand(result); }
  }];
}

def Util_UnfoldableConstantOp : Util_Op<"unfoldable_constant",
    [NoMemoryEffect, AllTypesMatch<["value", "result"]>]> {
  let summary = "A constant that folds do not see.";
  let arguments = (ins TypedAttrInterface:$value);
  let results = (outs AnyType:$result);
  let assemblyFormat = "attr-dict $value";
}

def Util_AssumeIntOp : Util_Op<"assume.int", [Pure,
    RangedTypesMatchWith<"results have the operands' types", "values", "results", "$_self">]> {
  let summary = "Passes integers on, with promises about their ranges.";
  let arguments = (ins Variadic<AnySignlessIntegerOrIndex>:$values,
    TypedArrayAttrBase<TypedArrayAttrBase<Util_IntAssumptionAttr, "assumptions">,
                       "assumptions for each operand">:$assumptions);
  let results = (outs Variadic<AnySignlessIntegerOrIndex>:$results);
  let assemblyFormat = "custom<Assumptions>($values, $assumptions) `:` type($values) attr-dict";
  let hasVerifier = 1;
}

def Util_NullOp : Util_Op<"null", [Pure]> {
  let summary = "A null reference. A null fence counts as reached.";
  let results = (outs AnyType:$result);
  let assemblyFormat = "attr-dict `:` type($result)";
}

class Util_CompareOp<string mnemonic> : Util_Op<mnemonic, [Pure, SameTypeOperands]> {
  let arguments = (ins AnyType:$lhs, AnyType:$rhs);
  let results = (outs I1:$result);
  let assemblyFormat = "$lhs `,` $rhs attr-dict `:` type($lhs)";
}
def Util_CmpEqOp : Util_CompareOp<"cmp.eq"> { let summary = "Whether two references are the same."; }
def Util_CmpNeOp : Util_CompareOp<"cmp.ne"> { let summary = "Whether two references differ."; }

def Util_AlignOp : Util_Op<"align", [Pure, SameOperandsAndResultType]> {
  let summary = "Rounds an integer up to a multiple of a power of two.";
  let arguments = (ins AnySignlessIntegerOrIndex:$value, AnySignlessIntegerOrIndex:$alignment);
  let results = (outs AnySignlessIntegerOrIndex:$result);
  let assemblyFormat = "$value `,` $alignment attr-dict `:` type($result)";
}

def Util_SizeOfOp : Util_Op<"sizeof", [Pure]> {
  let summary = "The size of a type in bytes.";
  let arguments = (ins TypeAttr:$sizedType);
  let results = (outs Index:$size);
  let assemblyFormat = "$sizedType attr-dict-with-keyword";
}

def Util_StatusCheckOkOp : Util_Op<"status.check_ok"> {
  let summary = "Aborts unless a status is zero.";
  let arguments = (ins I32:$status, OptionalAttr<StrAttr>:$message);
  let assemblyFormat = "$status (`,` $message^)? attr-dict";
}

def Util_BufferConstantOp : Util_Op<"buffer.constant", [Pure]> {
  let summary = "A read-only host buffer, such as the key of a parameter.";
  let arguments = (ins OptionalAttr<StrAttr>:$name, AnyAttr:$value,
    OptionalAttr<IndexAttr>:$alignment, OptionalAttr<StrAttr>:$mime_type);
  let results = (outs Util_Buffer:$result);
  let assemblyFormat = [{
    ($name^)? `` custom<BufferLayout>($alignment, $mime_type) attr-dict `:` qualified(type($result)) `=` $value
  }];
}

def Util_BufferSizeOp : Util_Op<"buffer.size", [Pure]> {
  let summary = "The length of a host buffer in bytes.";
  let arguments = (ins Util_Buffer:$operand);
  let results = (outs Index:$result);
  let assemblyFormat = "$operand `:` qualified(type($operand)) attr-dict-with-keyword";
}
