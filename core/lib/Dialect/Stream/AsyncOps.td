// Ops on byte ranges of resources. A tied result is written in place.

include "Dialect/Stream/Stream.td"

defvar Work = [AffinityOpInterface, StreamableOpInterface];
defvar InPlaceTraits = [AllTypesMatch<["target", "result"]>, TiedOpInterface];
defvar TargetSizes = ["Target:TargetSize", "Result:TargetSize"];
defvar CopySizes = ["Source:SourceSize", "Result:ResultSize"];
defvar ListSizes = ["ResourceOperands:ResourceOperandSizes", "Results:ResultSizes"];
class SourceToResult { string f = "`:`" # Sized<"source">.f # "`->`" # Sized<"result">.f # Attrs<>.f; }

def Stream_AsyncAllocaOp : Stream_Op<"async.alloca", Work # [AlwaysSpeculatable], ["Result:StorageSize"]> {
  let summary = "New storage with undefined contents.";
  let arguments = (ins Index:$storage_size, Affinity:$affinity);
  let results = (outs Fresh<>:$result);
  let assemblyFormat = On<>.f # "attr-dict `:`" # Sized<"result", "storage_size">.f;
  let members = Cheap<>.f;
}

def Stream_AsyncConstantOp : Stream_Op<"async.constant", Work # [Named, TimelineOpInterface],
    ["Result:ResultSize"]> {
  let summary = "New storage with given contents.";
  let arguments = (ins Optional<Timepoint>:$await_timepoint, AnyAttr:$value, Index:$result_size,
    Affinity:$affinity);
  let results = (outs Fresh<>:$result);
  let assemblyFormat = On<>.f # Await<>.f # "`:`" # Sized<"result">.f # "`=` $value" # Attrs<>.f;
  let extraClassDefinition = NamedResult<"\"cst\"">.definition;
}

def Stream_AsyncSplatOp : Stream_Op<"async.splat", Work # [TimelineOpInterface], ["Result:ResultSize"]> {
  let summary = "New storage whose bytes repeat one value.";
  let arguments = (ins Optional<Timepoint>:$await_timepoint, Pattern:$value, Index:$result_size,
    Affinity:$affinity);
  let results = (outs Fresh<>:$result);
  let assemblyFormat = On<>.f # Await<>.f # "$value `:` type($value) `->`" # Sized<"result">.f # Attrs<>.f;
  let members = Cheap<>.f;
}

def Stream_AsyncCloneOp : Stream_Op<"async.clone", Work, CopySizes> {
  let summary = "New storage with a copy of a resource.";
  let arguments = (ins Reads<>:$source, Index:$source_size, Index:$result_size, Affinity:$affinity);
  let results = (outs Fresh<>:$result);
  let assemblyFormat = On<>.f # "$source" # SourceToResult<>.f;
  let members = Cheap<>.f;
}

def Stream_AsyncSliceOp : Stream_Op<"async.slice", Work, CopySizes> {
  let summary = "New storage with a copy of a byte range.";
  let arguments = (ins Reads<>:$source, Index:$source_size, Index:$source_offset, Index:$source_end,
    Index:$result_size, Affinity:$affinity);
  let results = (outs Fresh<>:$result);
  let assemblyFormat = On<>.f # "$source `[` $source_offset `to` $source_end `]`" # SourceToResult<>.f;
}

def Stream_AsyncFillOp : Stream_Op<"async.fill", Work # InPlaceTraits, TargetSizes> {
  let summary = "Overwrites a byte range with a repeated value.";
  let arguments = (ins Writes<>:$target, Index:$target_size, Index:$target_offset, Index:$target_end,
    Index:$target_length, Pattern:$value, Affinity:$affinity);
  let results = (outs Resource:$result);
  let assemblyFormat = On<>.f # "$value `,`" # Span<"target">.f # "`:` type($value) `->`" #
    InPlace<"target">.f # Attrs<>.f;
}

def Stream_AsyncUpdateOp : Stream_Op<"async.update", Work # InPlaceTraits,
    TargetSizes # ["Update:UpdateSize"]> {
  let summary = "Overwrites a byte range with the whole of another resource.";
  let arguments = (ins Writes<>:$target, Index:$target_size, Index:$target_offset, Index:$target_end,
    Reads<>:$update, Index:$update_size, Affinity:$affinity);
  let results = (outs Resource:$result);
  let assemblyFormat = On<>.f # "$update `,` $target `[` $target_offset `to` $target_end `]` `:`" #
    Sized<"update">.f # "`->`" # InPlace<"target">.f # Attrs<>.f;
}

def Stream_AsyncCopyOp : Stream_Op<"async.copy", Work # InPlaceTraits,
    TargetSizes # ["Source:SourceSize"]> {
  let summary = "Overwrites a byte range with a range of another resource.";
  let arguments = (ins Writes<>:$target, Index:$target_size, Index:$target_offset, Index:$target_end,
    Reads<>:$source, Index:$source_size, Index:$source_offset, Index:$source_end, Index:$length,
    Affinity:$affinity);
  let results = (outs Resource:$result);
  let assemblyFormat = On<>.f # [{$source `[` $source_offset `to` $source_end `]` `,`
    $target `[` $target_offset `to` $target_end `]` `,` $length `:`}] # Sized<"source">.f # "`->`" #
    InPlace<"target">.f # Attrs<>.f;
}

def Stream_AsyncCollectiveOp : Stream_Op<"async.collective", Work # InPlaceTraits,
    TargetSizes # ["Source:SourceSize"]> {
  let summary = "Sends a byte range to the participants of a channel, and receives into another.";
  let description = [{
    All participants must issue a channel's collectives in the same order. The target keeps its bytes in a
    `send`, in a `reduce` on every rank but the one named, and in a `broadcast` on the rank named.
  }];
  let arguments = (ins Stream_CollectiveAttr:$op, Writes<>:$target, Index:$target_size,
    Index:$target_offset, Index:$target_end, Index:$target_length, Reads<>:$source, Index:$source_size,
    Index:$source_offset, Index:$source_end, Index:$source_length, Index:$element_count,
    Writes<Channel>:$channel, Optional<I32>:$param, Affinity:$affinity);
  let results = (outs Resource:$result);
  let assemblyFormat = "`` $op `` `[` $element_count `]`" # On<>.f #
    "`channel` `(` $channel `)` `` custom<Peer>(ref($op), $param)" # Span<"source">.f # "`,`" #
    Span<"target">.f # "`:`" # Sized<"source">.f # "`->`" # InPlace<"target">.f # Attrs<>.f;
  let hasVerifier = 1;
}

def Stream_AsyncBarrierOp : Stream_Op<"async.barrier",
    Work # [AllTypesMatch<["source", "result"]>, NoMemoryEffect, TiedOpInterface],
    ["Source:Size", "Result:Size"]> {
  let summary = "Passes a resource on, and asks that its producer and users be in different partitions.";
  let arguments = (ins Resource:$source, Index:$size, Affinity:$affinity);
  let results = (outs Resource:$result);
  let assemblyFormat = On<>.f # "$source `:`" # Sized<"source", "size">.f # Attrs<>.f;
}

def Stream_AsyncTransferOp : Stream_Op<"async.transfer", [StreamableOpInterface,
    DeclareOpInterfaceMethods<AffinityOpInterface, ["getPlacement", "setPlacement"]>], CopySizes> {
  let summary = "New storage with a copy of a resource, on another device or with another lifetime.";
  let description = [{
    It runs where `on` says. Otherwise it runs on the source's device, or on the
    target's if the source is staging or names no device.
  }];
  let arguments = (ins Reads<>:$source, Index:$source_size, Index:$result_size,
    Affinity:$source_affinity, Affinity:$target_affinity, Affinity:$execution_affinity);
  let results = (outs Fresh<>:$result);
  let assemblyFormat = "(`on` `(` $execution_affinity^ `)`)? $source `:`" # Sized<"source">.f #
    "(`from` `(` $source_affinity^ `)`)? `->` (`to` `(` $target_affinity^ `)`)?" # Sized<"result">.f # Attrs<>.f;
  let members = [{
    /// Whether a clone would do the same: one device, and no staging.
    bool isLocalCopy();
  }];
}

def Stream_AsyncCastOp : Stream_Op<"async.cast", Work # [Pure, TiedOpInterface], CopySizes> {
  let summary = "The same storage under another lifetime.";
  let arguments = (ins Resource:$source, Index:$source_size, Index:$result_size, Affinity:$affinity);
  let results = (outs Resource:$result);
  let assemblyFormat = On<>.f # "$source" # SourceToResult<>.f;
  let members = Metadata<>.f;
}

def Stream_AsyncLoadOp : Stream_Op<"async.load", [], ["Source:SourceSize"]> {
  let summary = "Reads a value from staging storage on the host.";
  let arguments = (ins Reads<Staging>:$source, Index:$source_size, Index:$source_offset);
  let results = (outs Element:$result);
  let assemblyFormat = "$source `[` $source_offset `]` `:`" # Sized<"source">.f # "`->` type($result)" # Attrs<>.f;
}

def Stream_AsyncStoreOp : Stream_Op<"async.store", InPlaceTraits, TargetSizes> {
  let summary = "Writes a value to staging storage on the host.";
  let arguments = (ins Writes<Staging>:$target, Index:$target_size, Index:$target_offset, Element:$value);
  let results = (outs Staging:$result);
  let assemblyFormat = "$value `,` $target `[` $target_offset `]` `:` type($value) `->`" #
    InPlace<"target">.f # Attrs<>.f;
}

// Sizes, offsets, ends and lengths have one entry for each operand that is a resource.
defvar RangedOperands = (ins Variadic<AnyType>:$resource_operands, Variadic<Index>:$resource_operand_sizes,
  Variadic<Index>:$resource_operand_offsets, Variadic<Index>:$resource_operand_ends,
  Variadic<Index>:$resource_operand_lengths, Variadic<Index>:$result_sizes, Ties:$tied_operands,
  Affinity:$affinity);

class Stream_KernelOp<string mnemonic> : Stream_Op<mnemonic,
    Work # [AttrSizedOperandSegments, OwnEffects, TiedOpInterface,
            DeclareOpInterfaceMethods<SymbolUserOpInterface>], ListSizes> {
  let results = (outs Variadic<Resource>:$results);
  let members = ListedTies<"ResourceOperands">.declaration;
  let hasVerifier = 1;
}

def Stream_AsyncDispatchOp : Stream_KernelOp<"async.dispatch"> {
  let summary = "Runs a kernel on byte ranges and scalars.";
  let description = [{
    It reads every range, writes those that are tied, and fills its other results. The device and the
    workload may be left out.

    ```mlir
    %r = stream.async.dispatch on(#device) @executable::@kernel[%x, %y](%a[%from to %to for %length], %scalar)
        : (!stream.resource<*>{%size}, i32) -> %a{%size}
    ```
  }];
  let hasCustomAssemblyFormat = 1;
  let arguments = !con((ins Variadic<Index>:$workload, SymbolRefArrayAttr:$entry_points), RangedOperands);
}

def Stream_AsyncCallOp : Stream_KernelOp<"async.call"> {
  let summary = "Calls a `stream.async.func` as device work, like a dispatch.";
  let arguments = !con((ins FlatSymbolRefAttr:$callee), RangedOperands,
    (ins OptionalAttr<DictArrayAttr>:$arg_attrs, OptionalAttr<DictArrayAttr>:$res_attrs));
  let results = (outs Variadic<AnyType>:$results);
  let assemblyFormat = On<>.f # "$callee" # [{
    `` custom<RangedOperands>($resource_operands, $resource_operand_offsets, $resource_operand_ends,
      $resource_operand_lengths) `` custom<AttrsWithTies>(attr-dict) `:`
    custom<SizedSignature>(ref($resource_operands), type($resource_operands), $resource_operand_sizes,
      type($results), $result_sizes, $tied_operands)
  }];
}

def Stream_AsyncFuncOp : Stream_DeclarationOp<"async.func"> {
  let summary = "Declares a function that `stream.async.call` can call.";
  let arguments = !con(FunctionAttrs, (ins Ties:$tied_operands));
  let hasVerifier = 1;
}

defvar Captures = (ins Variadic<Resource>:$resource_operands, Variadic<Index>:$resource_operand_sizes,
  Variadic<Index>:$result_sizes);
class CapturingBody { string f = [{
  `with` `` custom<CapturingRegion>($resource_operands, type($resource_operands), $resource_operand_sizes,
    type($results), $result_sizes, $tied_operands, $body_region)
}]; }

class Stream_AsyncRegionOp<string mnemonic, list<Trait> traits> : Stream_Op<mnemonic,
    traits # [AffinityOpInterface, AttrSizedOperandSegments, OwnEffects, SingleBlock, TiedOpInterface], ListSizes> {
  let regions = (region SizedRegion<1>:$body_region);
  let members = ListedTies<"ResourceOperands">.declaration;
  let hasVerifier = 1;
  let hasRegionVerifier = 1;
}

def Stream_AsyncExecuteOp : Stream_AsyncRegionOp<"async.execute", [TimelineOpInterface]> {
  let summary = "Submits work that starts after a timepoint, runs in order, and then reaches its own.";
  let description = "Nothing but timepoints orders two execute regions, even on one device.";
  let arguments = !con(Captures,
    (ins Optional<Timepoint>:$await_timepoint, Ties:$tied_operands, Affinity:$affinity));
  let results = (outs Variadic<Resource>:$results, Timepoint:$result_timepoint);
  let assemblyFormat = On<>.f # AwaitThen<>.f # CapturingBody<>.f # Completion<>.f # Attrs<>.f;
}

def Stream_AsyncConcurrentOp : Stream_AsyncRegionOp<"async.concurrent",
    [ParentOneOf<["AsyncExecuteOp", "AsyncConcurrentOp"]>]> {
  let summary = "A wave: ops of an execute region that run in no particular order.";
  let arguments = !con(Captures, (ins Ties:$tied_operands, Affinity:$affinity));
  let results = (outs Variadic<Resource>:$results);
  let assemblyFormat = On<>.f # CapturingBody<>.f # Attrs<>.f;
}

def Stream_YieldOp : Stream_Op<"yield", [Pure, SameVariadicOperandSize, Terminator],
    ["ResourceOperands:ResourceOperandSizes"]> {
  let summary = "Ends an execute region or a wave, and gives its results.";
  let arguments = (ins Variadic<Resource>:$resource_operands, Variadic<Index>:$resource_operand_sizes);
  let assemblyFormat = [{
    attr-dict ($resource_operands^ `:` custom<SizedTypes>(type($resource_operands), $resource_operand_sizes))?
  }];
  let builders = [OpBuilder<(ins), [{ /* no operands */ }]>];
  let hasVerifier = 1;
}
