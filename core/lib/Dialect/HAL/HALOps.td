include "Dialect/HAL/HAL.td"

class HAL_Op<string mnemonic, list<Trait> traits = []> : Op<HAL_Dialect, mnemonic, traits>;

// The object that an op works on.
class Subject { string f = "`<` $subject `:` qualified(type($subject)) `>` "; }

class HAL_PropertyOp<string mnemonic, Type from, Type to, list<Trait> traits = []>
    : HAL_Op<mnemonic, traits # [Pure]> {
  let arguments = (ins from:$subject);
  let results = (outs to:$result);
  let assemblyFormat = Subject<>.f # "`:` qualified(type($result)) attr-dict-with-keyword";
}

def HAL_BufferLengthOp : HAL_PropertyOp<"buffer.length", HAL_Buffer, Index> {
  let summary = "The length of a buffer in bytes.";
}
def HAL_BufferViewBufferOp
    : HAL_PropertyOp<"buffer_view.buffer", HAL_BufferView, HAL_Buffer, [TiedOpInterface]> {
  let summary = "The buffer behind a view.";
}
def HAL_BufferViewElementTypeOp : HAL_PropertyOp<"buffer_view.element_type", HAL_BufferView, I32> {
  let summary = "The code of a view's element type.";
}
def HAL_BufferViewEncodingTypeOp : HAL_PropertyOp<"buffer_view.encoding_type", HAL_BufferView, I32> {
  let summary = "The code of a view's layout.";
}
def HAL_BufferViewRankOp : HAL_PropertyOp<"buffer_view.rank", HAL_BufferView, Index> {
  let summary = "The number of dimensions of a view.";
}
def HAL_DeviceAllocatorOp : HAL_PropertyOp<"device.allocator", HAL_Device, HAL_Allocator> {
  let summary = "The allocator of a device.";
}

def HAL_BufferViewDimOp : HAL_Op<"buffer_view.dim", [NoMemoryEffect]> {
  let summary = "One dimension of a view.";
  let arguments = (ins HAL_BufferView:$subject, IndexAttr:$index);
  let results = (outs Index:$result);
  let assemblyFormat = Subject<>.f # "`` `[` $index `]` `:` type($result) attr-dict-with-keyword";
}

def HAL_BufferViewAssertOp : HAL_Op<"buffer_view.assert"> {
  let summary = "Aborts unless a view has the given shape, element type and layout. Reads no contents.";
  let arguments = (ins HAL_BufferView:$subject, StrAttr:$message, I32:$element_type,
    I32:$encoding_type, Variadic<Index>:$shape);
  let assemblyFormat = Subject<>.f # [{
    `message` `(` $message `)` `shape` `(` `[` $shape `]` `)` `type` `(` $element_type `)`
    `encoding` `(` $encoding_type `)` attr-dict-with-keyword
  }];
}

def HAL_BufferViewTraceOp : HAL_Op<"buffer_view.trace"> {
  let summary = "Prints the contents of views.";
  let arguments = (ins StrAttr:$key, Variadic<HAL_BufferView>:$views);
  let assemblyFormat = "$key `=` $views `:` qualified(type($views)) attr-dict-with-keyword";
}

def HAL_ElementTypeOp : HAL_Op<"element_type", [Pure]> {
  let summary = "The code of an element type.";
  let arguments = (ins TypeAttr:$type);
  let results = (outs I32:$result);
  let assemblyFormat = "`<` $type `>` attr-dict `:` type($result)";
}

def HAL_EncodingTypeOp : HAL_Op<"encoding_type", [Pure]> {
  let summary = "The code of the dense row-major layout.";
  let arguments = (ins OptionalAttr<AnyAttr>:$encoding);
  let results = (outs I32:$result);
  let assemblyFormat = "`<` `dense_row_major` `>` attr-dict `:` type($result)";
}

def HAL_DevicesCountOp : HAL_Op<"devices.count", [Pure]> {
  let summary = "The number of devices.";
  let results = (outs Index:$result);
  let assemblyFormat = "attr-dict `:` type($result)";
}

def HAL_DevicesGetOp : HAL_Op<"devices.get", [Pure]> {
  let summary = "The device with a given number.";
  let arguments = (ins Index:$index);
  let results = (outs HAL_Device:$result);
  let assemblyFormat = "$index attr-dict `:` qualified(type($result))";
}

def HAL_DeviceResolveOp : HAL_Op<"device.resolve", [Pure]> {
  let summary = "The device, allocator or queue mask that an affinity stands for.";
  let arguments = (ins OptionalAttr<AnyAffinity>:$affinity);
  let results = (outs Variadic<AnyType>:$results);
  let assemblyFormat = "(`on` `(` $affinity^ `)`)? attr-dict `:` type($results)";
}

def HAL_DeviceQueryOp : HAL_Op<"device.query", [Pure]> {
  let summary = "A fixed property of a device, and whether the device has it.";
  let arguments = (ins HAL_Device:$subject, StrAttr:$category, StrAttr:$key,
    OptionalAttr<AnyAttr>:$default_value);
  let results = (outs I1:$ok, AnyType:$value);
  let assemblyFormat = Subject<>.f # [{
    `key` `(` $category `:` `` `:` $key `)` `:` type($ok) `,` type($value)
    (`=` $default_value^)? attr-dict-with-keyword
  }];
}

// `keyword(A)` or `keyword("A|B")`. `names` has the name of each bit, lowest first, between bars.
class Bits<string keyword, string attribute, string names, int width> {
  string f = " `" # keyword # "` `(` custom<Bits>($" # attribute # ", \"\\\"" # names # "\\\"\", \"" # width # "\") `)` ";
}

def FenceFlags : ConfinedAttr<I64Attr, [IntNonNegative, IntMaxValue<1>]>;
class Flags { string f = Bits<"flags", "flags", "Reserved", 64>.f; }

def HAL_FenceCreateOp : HAL_Op<"fence.create",
    [DeclareOpInterfaceMethods<OpAsmOpInterface, ["getAsmResultNames"]>]> {
  let summary = "A new fence that is not signalled.";
  let arguments = (ins HAL_Device:$device, FenceFlags:$flags);
  let results = (outs Res<HAL_Fence, "", [MemAlloc]>:$result);
  let assemblyFormat = "`device` `(` $device `:` qualified(type($device)) `)`" # Flags<>.f #
    "`:` qualified(type($result)) attr-dict-with-keyword";
  let extraClassDefinition = NamedResult<"\"fence\"">.definition;
}

def HAL_FenceJoinOp : HAL_Op<"fence.join", [Pure]> {
  let summary = "A fence that is reached when all of its operands are.";
  let arguments = (ins Variadic<HAL_Fence>:$fences, FenceFlags:$flags);
  let results = (outs HAL_Fence:$result);
  let assemblyFormat = "`at` `(` `[` $fences `]` `)`" # Flags<>.f #
    "`->` qualified(type($result)) attr-dict-with-keyword";
}

def HAL_FenceAwaitOp : HAL_Op<"fence.await", [MemoryEffects<[MemRead, MemWrite]>]> {
  let summary = "Blocks the host until fences are reached or time runs out, and gives a status.";
  let arguments = (ins I32:$timeout_millis, Variadic<HAL_Fence>:$fences, FenceFlags:$flags);
  let results = (outs I32:$status);
  let assemblyFormat = "`until` `(` `[` $fences `]` `)` `timeout_millis` `(` $timeout_millis `)`" #
    Flags<>.f # "`:` type($status) attr-dict-with-keyword";
}

def HAL_FenceSignalOp : HAL_Op<"fence.signal", [MemoryEffects<[MemWrite]>]> {
  let summary = "Signals a fence from the host.";
  let arguments = (ins HAL_Fence:$subject);
  let assemblyFormat = Subject<>.f # "attr-dict-with-keyword";
}

def HAL_FenceFailOp : HAL_Op<"fence.fail"> {
  let summary = "Marks a fence as failed.";
  let arguments = (ins HAL_Fence:$subject, I32:$status);
  let assemblyFormat = Subject<>.f # "`status` `(` $status `)` attr-dict-with-keyword";
}

def HAL_FenceQueryOp : HAL_Op<"fence.query"> {
  let summary = "The status of a fence at this moment.";
  let arguments = (ins HAL_Fence:$subject);
  let results = (outs I32:$status);
  let assemblyFormat = Subject<>.f # "`:` type($status) attr-dict-with-keyword";
}

def HAL_DeviceMemoizeOp : HAL_Op<"device.memoize", [RecursiveMemoryEffects]> {
  let summary = "Runs a region whose results may be computed once for each device, and kept.";
  let arguments = (ins HAL_Device:$subject, I64:$queue_affinity);
  let results = (outs Variadic<AnyType>:$results);
  let regions = (region MinSizedRegion<1>:$body);
  let assemblyFormat = Subject<>.f # [{
    `affinity` `(` $queue_affinity `)` (`->` type($results)^)? attr-dict-with-keyword $body
  }];
  let hasRegionVerifier = 1;
}

def HAL_ReturnOp : HAL_Op<"return", [Pure, Terminator]> {
  let summary = "Ends the region of a hal op, and gives its results.";
  let arguments = (ins Variadic<AnyType>:$operands);
  let assemblyFormat = "attr-dict ($operands^ `:` type($operands))?";
}

def HAL_CommandBufferCreateOp : HAL_Op<"command_buffer.create",
    [DeclareOpInterfaceMethods<OpAsmOpInterface, ["getAsmResultNames"]>]> {
  let summary = "A new, empty recording of device commands.";
  let arguments = (ins HAL_Device:$device, I32Attr:$modes, I32Attr:$command_categories, I64:$queue_affinity,
    Optional<Index>:$binding_capacity);
  let results = (outs Res<HAL_CommandBuffer, "", [MemAlloc]>:$result);
  let assemblyFormat = "`device` `(` $device `:` qualified(type($device)) `)`" #
    Bits<"mode", "modes", "OneShot||||AllowInlineExecution", 32>.f #
    Bits<"categories", "command_categories", "Transfer|Dispatch", 32>.f # [{
    `affinity` `(` $queue_affinity `)` (`bindings` `(` $binding_capacity^ `)`)?
    `:` qualified(type($result)) attr-dict-with-keyword
  }];
  let extraClassDefinition = NamedResult<"\"cmd\"">.definition;
}

def BufferOrSlot : AnyTypeOf<[HAL_Buffer, Index]>;

def HAL_CommandBufferDispatchIndirectOp : HAL_Op<"command_buffer.dispatch.indirect", [AttrSizedOperandSegments]> {
  let summary = "Records a dispatch whose workgroup count is in a buffer.";
  let arguments = (ins HAL_CommandBuffer:$subject, HAL_Executable:$executable, I64:$entry_point,
    BufferOrSlot:$workgroups, Index:$workgroups_offset, Variadic<I32>:$constants, Variadic<BufferOrSlot>:$buffers,
    Variadic<Index>:$offsets, Variadic<Index>:$lengths, I64Attr:$flags);
  let assemblyFormat = Subject<>.f # [{
    `target` `(` $executable `:` qualified(type($executable)) `)` `` `[` $entry_point `]`
    `workgroups` `(` $workgroups `:` type($workgroups) `)` `` `[` $workgroups_offset `]`
    (`constants` `(` `[` $constants^ `]` `)`)?
    `bindings` `(` `[` `` custom<Bindings>($buffers, type($buffers), $offsets, $lengths) `]` `)`
  }] # Flags<>.f # "attr-dict-with-keyword";
  let hasVerifier = 1;
}

defvar Stages = "CommandIssue|CommandProcess|Dispatch|Transfer|CommandRetire|Host";

def HAL_CommandBufferExecutionBarrierOp : HAL_Op<"command_buffer.execution_barrier"> {
  let summary = "Records that later commands wait for earlier ones.";
  let arguments = (ins HAL_CommandBuffer:$subject, I32Attr:$source_stage_mask, I32Attr:$target_stage_mask,
    I64Attr:$flags);
  let assemblyFormat = Subject<>.f # Bits<"source", "source_stage_mask", Stages, 32>.f #
    Bits<"target", "target_stage_mask", Stages, 32>.f # Flags<>.f # "attr-dict-with-keyword";
}

def HAL_CommandBufferFinalizeOp : HAL_Op<"command_buffer.finalize"> {
  let summary = "Ends a recording.";
  let arguments = (ins HAL_CommandBuffer:$subject);
  let assemblyFormat = Subject<>.f # "attr-dict-with-keyword";
}
