include "Dialect/Stream/Stream.td"

def Stream_ExecutableOp : Stream_Op<"executable", [IsolatedFromAbove, NoRegionArguments,
    SingleBlockImplicitTerminator<"ExecutableEndOp">, Symbol, SymbolTable]> {
  let summary = "Kernels: their exports and a module with their code.";
  let arguments = (ins OptionalAttr<StrAttr>:$sym_visibility, SymbolNameAttr:$sym_name);
  let regions = (region SizedRegion<1>:$body_region);
  let assemblyFormat = "custom<SymbolVisibility>($sym_visibility) $sym_name" # Attrs<>.f # "$body_region";
}

def Stream_ExecutableEndOp : Stream_Op<"executable.end", [HasParent<"ExecutableOp">, Terminator]> {
  let summary = "Ends an executable. Implicit in custom syntax.";
  let assemblyFormat = "attr-dict";
}

def Stream_ExecutableExportOp : Stream_Op<"executable.export",
    [HasParent<"ExecutableOp">, IsolatedFromAbove, Symbol]> {
  let summary = "An entry point, with a region that turns a workload into three workgroup counts.";
  let arguments = (ins OptionalAttr<StrAttr>:$sym_visibility, SymbolNameAttr:$sym_name,
    FlatSymbolRefAttr:$function_ref);
  let regions = (region AnyRegion:$workgroup_count);
  let assemblyFormat = [{
    custom<SymbolVisibility>($sym_visibility) custom<ExportName>($sym_name, $function_ref)
    `` custom<WorkgroupCount>($workgroup_count)}] # Attrs<>.f;
  let hasRegionVerifier = 1;
}

def Stream_ReturnOp : Stream_Op<"return", [HasParent<"ExecutableExportOp">, Pure, ReturnLike, Terminator]> {
  let summary = "Gives the workgroup counts of an export.";
  let arguments = (ins Variadic<AnyType>:$operands);
  let assemblyFormat = "attr-dict ($operands^ `:` type($operands))?";
}

def Stream_BindingSubspanOp : Stream_Op<"binding.subspan", [Pure]> {
  let summary = "A binding from a byte offset on, as a type that a kernel can access.";
  let arguments = (ins Binding:$binding, Index:$byte_offset, Variadic<Index>:$dynamic_dims);
  let results = (outs AnyType:$result);
  let assemblyFormat = "$binding `[` $byte_offset `]` `:`" # TypeOf<"binding">.f #
    "`->` type($result) (`` `{` $dynamic_dims^ `}`)?" # Attrs<>.f;
}

class Stream_WorkgroupOp<string property> : Stream_Op<"dispatch.workgroup." # property, [Pure]> {
  let arguments = (ins ConfinedAttr<IndexAttr, [IntNonNegative]>:$dimension);
  let results = (outs Index:$result);
  let assemblyFormat = "`[` $dimension `]` attr-dict `:` type($result)";
}
def Stream_DispatchWorkgroupIDOp : Stream_WorkgroupOp<"id"> {
  let summary = "This workgroup's position along a dimension.";
}
def Stream_DispatchWorkgroupCountOp : Stream_WorkgroupOp<"count"> {
  let summary = "The number of workgroups along a dimension.";
}
def Stream_DispatchWorkgroupSizeOp : Stream_WorkgroupOp<"size"> {
  let summary = "The size of a workgroup along a dimension.";
}
