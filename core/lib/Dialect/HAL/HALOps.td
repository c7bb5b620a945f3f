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

def FenceFlags : ConfinedAttr<I64Attr, [IntNonNegative, IntMaxValue<1>]>;
class Flags { string f = " `flags` `(` custom<FenceFlags>($flags) `)` "; }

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
