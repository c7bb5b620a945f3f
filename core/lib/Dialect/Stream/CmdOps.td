// Commands on storage that is already allocated.

include "Dialect/Stream/Stream.td"

class Stream_CmdRangeOp<string mnemonic, string prefix = "">
    : Stream_Op<mnemonic, [], ["Target:TargetSize"]> {
  dag range = (ins Writes<>:$target, Index:$target_size, Index:$target_offset, Index:$target_length);
  let arguments = range;
  let assemblyFormat = prefix # Extent<"target">.f # "`:`" # Sized<"target">.f # Attrs<>.f;
}

def Stream_CmdFlushOp : Stream_CmdRangeOp<"cmd.flush", "(`to` `(` $source_affinity^ `)`)?"> {
  let summary = "Makes this device's writes to a range visible to the host or another device.";
  let arguments = !con(range, (ins Affinity:$source_affinity));
}

def Stream_CmdInvalidateOp : Stream_CmdRangeOp<"cmd.invalidate", "(`from` `(` $source_affinity^ `)`)?"> {
  let summary = "Makes the host's or another device's writes to a range visible to this device.";
  let arguments = !con(range, (ins Affinity:$source_affinity));
}

def Stream_CmdDiscardOp : Stream_CmdRangeOp<"cmd.discard"> {
  let summary = "Says that the contents of a range are no longer needed.";
}

def Stream_CmdFillOp : Stream_CmdRangeOp<"cmd.fill"> {
  let summary = "Overwrites a range with a repeated value.";
  let arguments = !con(range, (ins Pattern:$value));
  let assemblyFormat = "$value `,`" # Extent<"target">.f # "`:` type($value) `->`" # Sized<"target">.f # Attrs<>.f;
}

def Stream_CmdCopyOp : Stream_Op<"cmd.copy", [], ["Source:SourceSize", "Target:TargetSize"]> {
  let summary = "Copies a range from one resource to another.";
  let arguments = (ins Reads<>:$source, Index:$source_size, Index:$source_offset, Writes<>:$target,
    Index:$target_size, Index:$target_offset, Index:$length);
  let assemblyFormat = "$source `[` $source_offset `]` `,` $target `[` $target_offset `]` `,` $length `:`" #
    Sized<"source">.f # "`->`" # Sized<"target">.f # Attrs<>.f;
}

defvar Bindings = (ins Variadic<Resource>:$resources, Variadic<Index>:$resource_sizes,
  Variadic<Index>:$resource_offsets, Variadic<Index>:$resource_lengths, Accesses:$resource_accesses);

class Stream_CmdBindingOp<string mnemonic, string prefix, list<Trait> traits = []>
    : Stream_Op<mnemonic, traits # [AttrSizedOperandSegments, OwnEffects], ["Resources:ResourceSizes"]> {
  let assemblyFormat = prefix # [{
    custom<Bindings>($resources, type($resources), $resource_sizes, $resource_offsets, $resource_lengths,
      $resource_accesses)}] # Attrs<>.f;
  let hasVerifier = 1;
}

def Stream_CmdCollectiveOp : Stream_CmdBindingOp<"cmd.collective",
    "`` $op `` `[` $element_count `]` `channel` `(` $channel `)` (`param` `(` $param^ `:` type($param) `)`)?"> {
  let summary = "Exchanges ranges with the participants of a channel.";
  let arguments = !con((ins Stream_CollectiveAttr:$op, Channel:$channel, Index:$element_count,
    Optional<I32>:$param), Bindings);
}

def Stream_CmdDispatchOp : Stream_CmdBindingOp<"cmd.dispatch", [{
    custom<EntryPoints>($entry_points) (`` `[` $workload^ `]`)?
    (`` `(` $uniform_operands^ `:` type($uniform_operands) `)`)?
  }], [DeclareOpInterfaceMethods<SymbolUserOpInterface>]> {
  let summary = "Runs a kernel on scalars and on ranges that are read (`ro`), written (`wo`) or both (`rw`).";
  let arguments = !con((ins Variadic<Index>:$workload, SymbolRefArrayAttr:$entry_points,
    Variadic<Element>:$uniform_operands), Bindings);
}

def Stream_CmdFuncOp : Stream_DeclarationOp<"cmd.func"> {
  let summary = "Declares a function that `stream.cmd.call` can call. A resource is passed with its range.";
  let arguments = FunctionAttrs;
}

def Stream_CmdCallOp : Stream_Op<"cmd.call", [AttrSizedOperandSegments, TiedOpInterface],
    ["ResourceOperands:ResourceOperandSizes", "Results:ResultSizes"]> {
  let summary = "Calls a `stream.cmd.func` as a command.";
  let arguments = (ins FlatSymbolRefAttr:$callee, Variadic<AnyType>:$resource_operands,
    Variadic<Index>:$resource_operand_sizes, Variadic<Index>:$resource_operand_offsets,
    Variadic<Index>:$resource_operand_lengths, Variadic<Index>:$result_sizes, Ties:$tied_operands,
    OptionalAttr<DictArrayAttr>:$arg_attrs, OptionalAttr<DictArrayAttr>:$res_attrs,
    Accesses:$resource_operand_accesses);
  let results = (outs Variadic<AnyType>:$results);
  let assemblyFormat = [{
    $callee `` custom<AccessedOperands>($resource_operands, $resource_operand_offsets,
      $resource_operand_lengths, $resource_operand_accesses) attr-dict `:`
    custom<SizedSignature>(ref($resource_operands), type($resource_operands), $resource_operand_sizes,
      type($results), $result_sizes, $tied_operands)
  }];
  let members = ListedTies<"ResourceOperands">.declaration;
  let hasVerifier = 1;
}

defvar ImplicitYield = SingleBlockImplicitTerminator<"::weir::stream::YieldOp">;

def Stream_CmdExecuteOp : Stream_Op<"cmd.execute",
    [AffinityOpInterface, AttrSizedOperandSegments, ImplicitYield, OwnEffects, TimelineOpInterface],
    ["ResourceOperands:ResourceOperandSizes"]> {
  let summary = "Submits commands that start after a timepoint, run in order, and then reach their own.";
  let description = "`once` says that the region runs at most once, so recording it for reuse is pointless.";
  let arguments = (ins Variadic<Resource>:$resource_operands, Variadic<Index>:$resource_operand_sizes,
    Optional<Timepoint>:$await_timepoint, UnitAttr:$once, Affinity:$affinity);
  let results = (outs Timepoint:$result_timepoint);
  let regions = (region SizedRegion<1>:$body_region);
  let assemblyFormat = "(`once` $once^)?" # On<>.f # AwaitThen<>.f # [{
    `with` `` custom<CommandRegion>($resource_operands, type($resource_operands), $resource_operand_sizes,
      $body_region)}] # Completion<>.f # Attrs<>.f;
  let hasVerifier = 1;
}

class Stream_CmdGroupOp<string mnemonic> : Stream_Op<mnemonic, [ImplicitYield, NoRegionArguments,
    ParentOneOf<["CmdExecuteOp", "CmdSerialOp", "CmdConcurrentOp"]>, RecursiveMemoryEffects]> {
  let regions = (region SizedRegion<1>:$body_region);
  let assemblyFormat = "$body_region" # Attrs<>.f;
}
def Stream_CmdSerialOp : Stream_CmdGroupOp<"cmd.serial"> {
  let summary = "Commands that run in order.";
}
def Stream_CmdConcurrentOp : Stream_CmdGroupOp<"cmd.concurrent"> {
  let summary = "Commands that run in no particular order.";
}
