// Ops on resources that are still seen as tensors. They have value semantics:
// a tie says which storage a result should reuse, and overwrites nothing yet.

include "Dialect/Stream/Stream.td"

class Stream_TensorOp<string mnemonic, list<Trait> traits, list<string> sized, list<string> encodings,
                      list<MemoryEffect> effects = []>
    : Stream_Op<"tensor." # mnemonic, traits # [MemoryEffects<effects>], sized> {
  code moreDefinitions = "";
  let hasVerifier = 1;
  let extraClassDefinition = moreDefinitions # "::llvm::LogicalResult $cppClass::verify() {\n" #
    !interleave(!foreach(e, encodings, "  if (failed(verifyDims(*this, get" # e # "Encoding(), get" # e #
      "EncodingDims()))) return ::mlir::failure();\n"), "") # "  return ::mlir::success();\n}";
}

defvar Work = [AffinityOpInterface, StreamableOpInterface];
defvar Dims = Variadic<Index>;
class SourceTensor { string f = Encoded<"source">.f # Sized<"source">.f; }
class ResultTensor { string f = Encoded<"result">.f # Sized<"result">.f; }
class TargetTensor { string f = Encoded<"target">.f # InPlace<"target">.f; }
defvar InPlaceTraits = [AllTypesMatch<["target", "result"]>, AttrSizedOperandSegments, TiedOpInterface];
defvar TargetSizes = ["Target:TargetSize", "Result:TargetSize"];

def Stream_TensorImportOp : Stream_TensorOp<"import", [AffinityOpInterface, TiedOpInterface],
    ["Result:ResultSize"], ["Result"]> {
  let summary = "The storage of an outside object as a resource.";
  let description = "It borrows the storage. With `consume` it owns it, and may overwrite or free it.";
  let arguments = (ins AnyType:$source, TypeAttr:$result_encoding, Dims:$result_encoding_dims,
    Index:$result_size, UnitAttr:$consume, Affinity:$affinity);
  let results = (outs Resource:$result);
  let assemblyFormat = On<>.f # "(`consume` $consume^)? $source `:` type($source) `->`" # ResultTensor<>.f # Attrs<>.f;
}

def Stream_TensorExportOp : Stream_TensorOp<"export", [AffinityOpInterface, TiedOpInterface],
    ["Source:SourceSize"], ["Source"]> {
  let summary = "The storage of a resource as an outside object.";
  let arguments = (ins Resource:$source, TypeAttr:$source_encoding, Dims:$source_encoding_dims,
    Index:$source_size, Affinity:$affinity);
  let results = (outs AnyType:$result);
  let assemblyFormat = On<>.f # "$source `:`" # SourceTensor<>.f # "`->` type($result)" # Attrs<>.f;
}

def Stream_TensorSizeOfOp : Stream_TensorOp<"sizeof", [AffinityOpInterface, AlwaysSpeculatable], [], [""]> {
  let summary = "The bytes that a tensor takes on a device.";
  let arguments = (ins TypeAttr:$encoding, Dims:$encoding_dims, Affinity:$affinity);
  let results = (outs Index:$storage_size);
  let assemblyFormat = On<>.f # "$encoding (`` `{` $encoding_dims^ `}`)? attr-dict `:` type($storage_size)";
}

def Stream_TensorEmptyOp : Stream_TensorOp<"empty", Work # [Named], ["Result:ResultSize"], ["Result"]> {
  let summary = "A tensor with undefined contents.";
  let arguments = (ins TypeAttr:$result_encoding, Dims:$result_encoding_dims, Index:$result_size,
    Affinity:$affinity);
  let results = (outs Resource:$result);
  let assemblyFormat = On<>.f # "`:`" # ResultTensor<>.f # Attrs<>.f;
  let members = Cheap<>.f # Metadata<>.f;
  let moreDefinitions = NamedResult<"\"empty\"">.definition;
}

def Stream_TensorConstantOp : Stream_TensorOp<"constant", Work # [Named], [], ["Result"]> {
  let summary = "A tensor with given contents.";
  let arguments = (ins AnyAttr:$value, TypeAttr:$result_encoding, Dims:$result_encoding_dims,
    Affinity:$affinity);
  let results = (outs Resource:$result);
  let assemblyFormat = On<>.f # "`:`" # Encoded<"result">.f # TypeOf<"result">.f # "`=` $value" # Attrs<>.f;
  let moreDefinitions = NamedResult<"\"cst\"">.definition;
}

def Stream_TensorSplatOp : Stream_TensorOp<"splat", Work, ["Result:ResultSize"], ["Result"]> {
  let summary = "A tensor whose bytes repeat one value.";
  let arguments = (ins Element:$value, TypeAttr:$result_encoding, Dims:$result_encoding_dims,
    Index:$result_size, Affinity:$affinity);
  let results = (outs Resource:$result);
  let assemblyFormat = On<>.f # "$value `:` type($value) `->`" # ResultTensor<>.f # Attrs<>.f;
  let members = Cheap<>.f;
}

class Stream_TensorCopyOp<string mnemonic> : Stream_TensorOp<mnemonic, Work # [AttrSizedOperandSegments],
    ["Source:SourceSize", "Result:ResultSize"], ["Source", "Result"]> {
  let arguments = (ins Resource:$source, TypeAttr:$source_encoding, Dims:$source_encoding_dims,
    Index:$source_size, TypeAttr:$result_encoding, Dims:$result_encoding_dims, Index:$result_size,
    Affinity:$affinity);
  let results = (outs Resource:$result);
  let assemblyFormat = On<>.f # "$source `:`" # SourceTensor<>.f # "`->`" # ResultTensor<>.f # Attrs<>.f;
}
def Stream_TensorCloneOp : Stream_TensorCopyOp<"clone"> {
  let summary = "A copy of a tensor's bytes.";
}
def Stream_TensorEncodeOp : Stream_TensorCopyOp<"encode"> {
  let summary = "A tensor's elements in another layout.";
}

def Stream_TensorSliceOp : Stream_TensorCopyOp<"slice"> {
  let summary = "A copy of a box of a tensor.";
  let arguments = (ins Resource:$source, TypeAttr:$source_encoding, Dims:$source_encoding_dims,
    Index:$source_size, Dims:$start_indices, Dims:$lengths, TypeAttr:$result_encoding,
    Dims:$result_encoding_dims, Index:$result_size, Affinity:$affinity);
  let assemblyFormat = On<>.f # "$source `[` $start_indices `for` $lengths `]` `:`" # SourceTensor<>.f # "`->`" #
    ResultTensor<>.f # Attrs<>.f;
}

def Stream_TensorFillOp : Stream_TensorOp<"fill", Work # InPlaceTraits, TargetSizes, ["Target"]> {
  let summary = "A tensor with a box set to one value.";
  let arguments = (ins Resource:$target, TypeAttr:$target_encoding, Dims:$target_encoding_dims,
    Index:$target_size, Dims:$start_indices, Dims:$lengths, Element:$value, Affinity:$affinity);
  let results = (outs Resource:$result);
  let assemblyFormat = On<>.f # "$value `,` $target `[` $start_indices `for` $lengths `]` `:` type($value) `->`" #
    TargetTensor<>.f # Attrs<>.f;
}

def Stream_TensorUpdateOp : Stream_TensorOp<"update", Work # InPlaceTraits,
    TargetSizes # ["Update:UpdateSize"], ["Target", "Update"]> {
  let summary = "A tensor with a box replaced by another tensor.";
  let arguments = (ins Resource:$target, TypeAttr:$target_encoding, Dims:$target_encoding_dims,
    Index:$target_size, Dims:$start_indices, Resource:$update, TypeAttr:$update_encoding,
    Dims:$update_encoding_dims, Index:$update_size, Affinity:$affinity);
  let results = (outs Resource:$result);
  let assemblyFormat = On<>.f # "$update `,` $target `[` $start_indices `]` `:`" # Encoded<"update">.f #
    Sized<"update">.f # "`->`" # TargetTensor<>.f # Attrs<>.f;
}

def Stream_TensorLoadOp : Stream_TensorOp<"load", [AttrSizedOperandSegments], ["Source:SourceSize"], ["Source"]> {
  let summary = "One element of a staging tensor, on the host.";
  let arguments = (ins Staging:$source, TypeAttr:$source_encoding, Dims:$source_encoding_dims,
    Index:$source_size, Dims:$indices);
  let results = (outs Element:$result);
  let assemblyFormat = "$source (`[` $indices^ `]`)? `:`" # SourceTensor<>.f # "`->` type($result)" # Attrs<>.f;
}

def Stream_TensorStoreOp : Stream_TensorOp<"store", InPlaceTraits, TargetSizes, ["Target"]> {
  let summary = "A staging tensor with one element replaced, on the host.";
  let arguments = (ins Staging:$target, TypeAttr:$target_encoding, Dims:$target_encoding_dims,
    Index:$target_size, Dims:$indices, Element:$value);
  let results = (outs Staging:$result);
  let assemblyFormat = "$value `,` $target (`[` $indices^ `]`)? `:` type($value) `->`" # TargetTensor<>.f # Attrs<>.f;
}

def Stream_TensorTraceOp : Stream_Op<"tensor.trace", [AttrSizedOperandSegments], ["Resources:ResourceSizes"]> {
  let summary = "Prints staging tensors under a key.";
  let arguments = (ins StrAttr:$key, Variadic<Staging>:$resources, Variadic<Index>:$resource_sizes,
    TypeArrayAttr:$resource_encodings, Dims:$resource_encoding_dims);
  let assemblyFormat = [{$key `=` custom<Traced>($resources, type($resources), $resource_sizes,
    $resource_encodings, $resource_encoding_dims)}] # Attrs<>.f;
  let hasVerifier = 1;
}

def Stream_TensorDispatchOp : Stream_Op<"tensor.dispatch",
    Work # [AttrSizedOperandSegments, NoMemoryEffect, TiedOpInterface,
            DeclareOpInterfaceMethods<SymbolUserOpInterface>],
    ["MixedOperands:OperandSizes", "Results:ResultSizes"]> {
  let summary = "Runs a kernel on tensors and scalars.";
  let arguments = (ins Variadic<Index>:$workload, SymbolRefArrayAttr:$entry_points,
    Variadic<AnyType>:$mixed_operands, Variadic<Index>:$operand_sizes, TypeArrayAttr:$operand_encodings,
    Dims:$operand_encoding_dims, Variadic<Index>:$result_sizes, TypeArrayAttr:$result_encodings,
    Dims:$result_encoding_dims, Ties:$tied_operands, Affinity:$affinity);
  let results = (outs Variadic<Resource>:$results);
  let assemblyFormat = On<>.f # [{
    custom<EntryPoints>($entry_points) (`` `[` $workload^ `]`)? `` `(` $mixed_operands `)` attr-dict `:`
    custom<EncodedSignature>(ref($mixed_operands), type($mixed_operands), $operand_sizes,
      $operand_encodings, $operand_encoding_dims, type($results), $result_sizes, $result_encodings,
      $result_encoding_dims, $tied_operands)
  }];
  let members = ListedTies<"MixedOperands">.declaration;
  let hasVerifier = 1;
}

def Stream_TensorParameterLoadOp : Stream_TensorOp<"parameter.load",
    [AffinityOpInterface, AttrSizedOperandSegments], ["Result:ResultSize"], ["Result"], [MemRead]> {
  let summary = "A tensor read from a parameter.";
  let arguments = (ins Optional<Util_Buffer>:$source_scope, Util_Buffer:$source_key, I64:$source_offset,
    TypeAttr:$result_encoding, Dims:$result_encoding_dims, Index:$result_size, Affinity:$affinity);
  let results = (outs Resource:$result);
  let assemblyFormat = On<>.f # "custom<Parameter>($source_scope, $source_key, $source_offset) `:`" #
    ResultTensor<>.f # Attrs<>.f;
}

def Stream_TensorParameterWriteOp : Stream_TensorOp<"parameter.write",
    [AffinityOpInterface, AllTypesMatch<["source", "result"]>, AttrSizedOperandSegments, TiedOpInterface],
    ["Source:SourceSize", "Result:SourceSize"], ["Source"], [MemWrite]> {
  let summary = "Writes a tensor to a parameter, and passes it on.";
  let arguments = (ins Resource:$source, TypeAttr:$source_encoding, Dims:$source_encoding_dims,
    Index:$source_size, Optional<Util_Buffer>:$target_scope, Util_Buffer:$target_key, I64:$target_offset,
    Affinity:$affinity);
  let results = (outs Resource:$result);
  let assemblyFormat = On<>.f # "$source `->` custom<Parameter>($target_scope, $target_key, $target_offset) `:`" #
    SourceTensor<>.f # Attrs<>.f;
}
