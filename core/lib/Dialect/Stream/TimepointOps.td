include "Dialect/Stream/Stream.td"

def Stream_TimepointImmediateOp : Stream_Op<"timepoint.immediate", [Pure]> {
  let summary = "A timepoint that is already reached.";
  let results = (outs Timepoint:$result_timepoint);
  let assemblyFormat = "attr-dict" # Completion<>.f;
}

def Stream_TimepointImportOp : Stream_Op<"timepoint.import", [AffinityOpInterface, Pure]> {
  let summary = "The timepoint at which an outside fence is reached.";
  let arguments = (ins Variadic<AnyType>:$external_values, Affinity:$affinity);
  let results = (outs Timepoint:$result_timepoint);
  let assemblyFormat = On<>.f # "$external_values `:` `(` type($external_values) `)`" # Completion<>.f # Attrs<>.f;
}

def Stream_TimepointExportOp : Stream_Op<"timepoint.export", [AffinityOpInterface, Pure]> {
  let summary = "An outside fence that is reached with a timepoint.";
  let arguments = (ins Timepoint:$await_timepoint, Affinity:$affinity);
  let results = (outs Variadic<AnyType>:$results);
  let assemblyFormat = On<>.f # "$await_timepoint `=` `` `>` ` ` `(` type($results) `)`" # Attrs<>.f;
}

def Stream_TimepointChainExternalOp : Stream_Op<"timepoint.chain_external",
    [AffinityOpInterface, MemoryEffects<[MemWrite]>]> {
  let summary = "Signals an existing fence when a timepoint is reached.";
  let arguments = (ins Timepoint:$await_timepoint, Variadic<AnyType>:$external_values, Affinity:$affinity);
  let assemblyFormat = On<>.f #
    "$await_timepoint `=` `` `>` ` ` `(` $external_values `:` type($external_values) `)`" # Attrs<>.f;
}

def Stream_TimepointJoinOp : Stream_Op<"timepoint.join", [Pure]> {
  let summary = "The latest of several timepoints.";
  let arguments = (ins Variadic<Timepoint>:$await_timepoints);
  let results = (outs Timepoint:$result_timepoint);
  let assemblyFormat = "`max` `(` $await_timepoints `)`" # Completion<>.f # Attrs<>.f;
}

def Stream_TimepointBarrierOp : Stream_Op<"timepoint.barrier",
    [AffinityOpInterface, AllTypesMatch<["resource", "result"]>, TiedOpInterface],
    ["Resource:ResourceSize", "Result:ResourceSize"]> {
  let summary = "Passes a resource on with the timepoint at which it is ready, without blocking.";
  let description = "Whoever gets the timepoint may look at the storage, even if the result is unused.";
  let arguments = (ins Reads<>:$resource, Index:$resource_size, Affinity:$affinity);
  let results = (outs Resource:$result, Timepoint:$result_timepoint);
  let assemblyFormat = On<>.f # "$resource `:`" # Sized<"resource">.f # Completion<>.f # Attrs<>.f;
}

def Stream_TimepointAwaitOp : Stream_Op<"timepoint.await",
    [AttrSizedOperandSegments, OwnEffects, TiedOpInterface,
     RangedTypesMatchWith<"results have the resources' types", "resource_operands", "results", "$_self">],
    ["ResourceOperands:ResourceOperandSizes", "Results:ResourceOperandSizes"]> {
  let summary = "Blocks the host until a timepoint is reached, and passes resources on.";
  let description = [{
    Folds may delete an await whose results are unused, and may hand the wait
    over to the device work that uses them. `sync` forbids both.
  }];
  let arguments = (ins Variadic<Resource>:$resource_operands, Variadic<Index>:$resource_operand_sizes,
    Timepoint:$await_timepoint, UnitAttr:$sync);
  let results = (outs Variadic<Resource>:$results);
  let assemblyFormat = [{
    (`sync` $sync^)? $await_timepoint `=` `` `>` $resource_operands `:`
    custom<OptionalSizedTypes>(ref($resource_operands), type($resource_operands), $resource_operand_sizes)
  }] # Attrs<>.f;
  let members = [{
    ::mlir::OpOperand *getTiedOperand(unsigned result) { return &(*this)->getOpOperand(result); }
  }];
  let hasVerifier = 1;
}

def Stream_TestTimelineOp : Stream_Op<"test.timeline_op",
    [AttrSizedOperandSegments, TiedOpInterface, TimelineOpInterface],
    ["ResourceOperands:ResourceOperandSizes", "Results:ResultSizes"]> {
  let summary = "Opaque asynchronous work that timepoints order. For tests.";
  let arguments = (ins Variadic<Resource>:$resource_operands, Variadic<Index>:$resource_operand_sizes,
    Variadic<Index>:$result_sizes, Variadic<Timepoint>:$await_operands, Ties:$tied_operands,
    OptionalAttr<I64Attr>:$await_limit);
  let results = (outs Variadic<Resource>:$results, Timepoint:$result_timepoint);
  let assemblyFormat = [{
    (`await_limit` `(` $await_limit^ `)`)? (`await` `(` $await_operands^ `)` `=` `` `>`)?
    `with` `(` $resource_operands `)` `:`
    custom<SizedSignature>(ref($resource_operands), type($resource_operands), $resource_operand_sizes,
      type($results), $result_sizes, $tied_operands)}] # Completion<>.f # Attrs<>.f;
  let members = ListedTies<"ResourceOperands">.declaration # [{
    ::mlir::MutableOperandRange getAwaited() { return getAwaitOperandsMutable(); }
  }];
  let hasVerifier = 1;
}

def Stream_TestTimelineAwareOp : Stream_Op<"test.timeline_aware",
    [AttrSizedOperandSegments, DeclareOpInterfaceMethods<TimelineAwareOpInterface>]> {
  let summary = "Opaque asynchronous work that fences order. For tests.";
  let arguments = (ins Variadic<AnyType>:$args, Variadic<TestFence>:$waits, TestFence:$signal);
  let results = (outs Variadic<AnyType>:$results);
  let assemblyFormat = [{
    `(` $args `)` `waits` `(` $waits `)` `signals` `(` $signal `)` attr-dict `:`
    functional-type($args, $results)
  }];
}
