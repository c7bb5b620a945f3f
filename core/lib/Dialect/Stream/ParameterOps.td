// Asynchronous transfers between resources and parameters, which are named
// `%scope::%key[%offset]`. The scope is optional.

include "Dialect/Stream/Stream.td"

class Stream_ParameterOp<string mnemonic, list<Trait> traits, list<string> sized, MemoryEffect effect>
    : Stream_Op<mnemonic, traits # [AffinityOpInterface, AttrSizedOperandSegments, TimelineOpInterface,
                                    MemoryEffects<[effect]>], sized>;

class Stream_ParameterInOp<string mnemonic, list<Trait> traits = [], list<string> sized = []>
    : Stream_ParameterOp<mnemonic, traits, sized # ["Target:TargetSize"], MemRead>;
class Stream_ParameterOutOp<string mnemonic, list<Trait> traits = [], list<string> sized = []>
    : Stream_ParameterOp<mnemonic, traits, sized # ["Source:SourceSize"], MemWrite>;

defvar Scope = Optional<Util_Buffer>;
defvar Keys = Variadic<Util_Buffer>;
defvar Indices = Variadic<Index>;
defvar Tail = (ins Optional<Timepoint>:$await_timepoint, Affinity:$affinity);
defvar TiedResults = (outs Resource:$result, Timepoint:$result_timepoint);
defvar TiedTarget = [AllTypesMatch<["target", "result"]>, TiedOpInterface];
defvar TiedSource = [AllTypesMatch<["source", "result"]>, TiedOpInterface];
class From { string f = " custom<Parameter>($source_scope, $source_key, $source_offset) "; }
class To { string f = " custom<Parameter>($target_scope, $target_key, $target_offset) "; }

def Stream_AsyncParameterLoadOp : Stream_ParameterOp<"async.parameter.load", [], ["Result:ResultSize"], MemRead> {
  let summary = "New storage with bytes of a parameter.";
  let arguments = (ins Optional<Timepoint>:$await_timepoint, Scope:$source_scope, Util_Buffer:$source_key,
    I64:$source_offset, Index:$result_size, Affinity:$affinity);
  let results = (outs Fresh<>:$result, Timepoint:$result_timepoint);
  let assemblyFormat = On<>.f # Await<>.f # From<>.f # "`:`" # Sized<"result">.f # Completion<>.f # Attrs<>.f;
}

def Stream_AsyncParameterReadOp : Stream_ParameterInOp<"async.parameter.read", TiedTarget, ["Result:TargetSize"]> {
  let summary = "Overwrites a byte range with bytes of a parameter.";
  let arguments = !con((ins Writes<>:$target, Index:$target_size, Index:$target_offset, Index:$target_end,
    Index:$target_length, Scope:$source_scope, Util_Buffer:$source_key, I64:$source_offset), Tail);
  let results = TiedResults;
  let assemblyFormat = On<>.f # Await<>.f # From<>.f # "`->`" # Span<"target">.f # "`:`" # Sized<"target">.f #
    Completion<>.f # Attrs<>.f;
}

def Stream_AsyncParameterWriteOp : Stream_ParameterOutOp<"async.parameter.write", TiedSource, ["Result:SourceSize"]> {
  let summary = "Writes a byte range to a parameter, and passes the resource on.";
  let arguments = !con((ins Reads<>:$source, Index:$source_size, Index:$source_offset, Index:$source_end,
    Index:$source_length, Scope:$target_scope, Util_Buffer:$target_key, I64:$target_offset), Tail);
  let results = TiedResults;
  let assemblyFormat = On<>.f # Await<>.f # Span<"source">.f # "`->`" # To<>.f # "`:`" # Sized<"source">.f #
    Completion<>.f # Attrs<>.f;
}

// AllTypesMatch would infer the result from the wrong operand, since lists come before the target.
def Stream_AsyncParameterGatherOp : Stream_ParameterInOp<"async.parameter.gather", [TiedOpInterface,
    PredOpTrait<"result has the target's type", CPred<"$target.getType() == $result.getType()">>],
    ["Result:TargetSize"]> {
  let summary = "Several parameter reads into one resource.";
  let arguments = !con((ins Scope:$source_scope, Keys:$source_keys, Variadic<I64>:$source_offsets,
    Writes<>:$target, Index:$target_size, Indices:$target_offsets, Indices:$target_ends,
    Indices:$target_lengths), Tail);
  let results = TiedResults;
  let assemblyFormat = On<>.f # Await<>.f # [{
    custom<Gathered>($source_scope, $source_keys, $source_offsets, $target, type($target), $target_size,
      $target_offsets, $target_lengths, $target_ends) `:`}] # TypeOf<"result">.f # Completion<>.f # Attrs<>.f;
  let members = [{
    ::mlir::OpOperand *getTiedOperand(unsigned result) { return result ? nullptr : &getTargetMutable(); }
  }];
  let hasVerifier = 1;
}

def Stream_AsyncParameterScatterOp : Stream_ParameterOutOp<"async.parameter.scatter", TiedSource, ["Result:SourceSize"]> {
  let summary = "Several parameter writes from one resource.";
  let arguments = !con((ins Reads<>:$source, Index:$source_size, Indices:$source_offsets, Indices:$source_ends,
    Indices:$source_lengths, Scope:$target_scope, Keys:$target_keys, Variadic<I64>:$target_offsets), Tail);
  let results = TiedResults;
  let assemblyFormat = On<>.f # Await<>.f # [{
    custom<Scattered>($target_scope, $target_keys, $target_offsets, $source, type($source), $source_size,
      $source_offsets, $source_lengths, $source_ends) `:`}] # TypeOf<"result">.f # Completion<>.f # Attrs<>.f;
  let hasVerifier = 1;
}

def Stream_CmdParameterLoadOp : Stream_ParameterOp<"cmd.parameter.load", [], ["Results:ResultSizes"], MemRead> {
  let summary = "New storage for each of several parameters.";
  let arguments = !con((ins Scope:$source_scope, Keys:$source_keys, Variadic<I64>:$source_offsets,
    Indices:$result_sizes), Tail);
  let results = (outs Fresh<Variadic<Resource>>:$results, Timepoint:$result_timepoint);
  let assemblyFormat = On<>.f # AwaitThen<>.f #
    "custom<Loaded>($source_scope, $source_keys, $source_offsets, type($results), $result_sizes)" #
    Completion<>.f # Attrs<>.f;
  let hasVerifier = 1;
}

def Stream_CmdParameterReadOp : Stream_ParameterInOp<"cmd.parameter.read"> {
  let summary = "Overwrites a range with bytes of a parameter.";
  let arguments = !con((ins Scope:$source_scope, Util_Buffer:$source_key, I64:$source_offset,
    Writes<>:$target, Index:$target_size, Index:$target_offset, Index:$target_length), Tail);
  let results = (outs Timepoint:$result_timepoint);
  let assemblyFormat = On<>.f # AwaitThen<>.f # From<>.f # "`->`" # Extent<"target">.f # "`:`" # Sized<"target">.f #
    Completion<>.f # Attrs<>.f;
}

def Stream_CmdParameterWriteOp : Stream_ParameterOutOp<"cmd.parameter.write"> {
  let summary = "Writes a range to a parameter.";
  let arguments = !con((ins Reads<>:$source, Index:$source_size, Index:$source_offset, Index:$source_length,
    Scope:$target_scope, Util_Buffer:$target_key, I64:$target_offset), Tail);
  let results = (outs Timepoint:$result_timepoint);
  let assemblyFormat = On<>.f # AwaitThen<>.f # Extent<"source">.f # "`:`" # Sized<"source">.f # "`->`" # To<>.f #
    Completion<>.f # Attrs<>.f;
}

def Stream_CmdParameterGatherOp : Stream_ParameterInOp<"cmd.parameter.gather"> {
  let summary = "Several parameter reads into one resource.";
  let arguments = !con((ins Scope:$source_scope, Keys:$source_keys, Variadic<I64>:$source_offsets,
    Writes<>:$target, Index:$target_size, Indices:$target_offsets, Indices:$target_lengths), Tail);
  let results = (outs Timepoint:$result_timepoint);
  let assemblyFormat = On<>.f # AwaitThen<>.f # [{
    custom<Gathered>($source_scope, $source_keys, $source_offsets, $target, type($target), $target_size,
      $target_offsets, $target_lengths)}] # Completion<>.f # Attrs<>.f;
  let hasVerifier = 1;
}

def Stream_CmdParameterScatterOp : Stream_ParameterOutOp<"cmd.parameter.scatter"> {
  let summary = "Several parameter writes from one resource.";
  let arguments = !con((ins Reads<>:$source, Index:$source_size, Indices:$source_offsets,
    Indices:$source_lengths, Scope:$target_scope, Keys:$target_keys, Variadic<I64>:$target_offsets), Tail);
  let results = (outs Timepoint:$result_timepoint);
  let assemblyFormat = On<>.f # AwaitThen<>.f # [{
    custom<Scattered>($target_scope, $target_keys, $target_offsets, $source, type($source), $source_size,
      $source_offsets, $source_lengths)}] # Completion<>.f # Attrs<>.f;
  let hasVerifier = 1;
}
