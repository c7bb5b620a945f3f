include "Dialect/Stream/Stream.td"

def Stream_ResourceAllocOp : Stream_Op<"resource.alloc",
    [AffinityOpInterface, AlwaysSpeculatable], ["Result:StorageSize"]> {
  let summary = "Allocates storage at once. Its contents are undefined, with or without `uninitialized`.";
  let arguments = (ins Index:$storage_size, UnitAttr:$uninitialized, Affinity:$affinity);
  let results = (outs Fresh<>:$result);
  let assemblyFormat = "(`uninitialized` $uninitialized^)?" # On<>.f # "attr-dict `:`" #
    Sized<"result", "storage_size">.f;
}

def Stream_ResourceAllocaOp : Stream_Op<"resource.alloca",
    [AffinityOpInterface, TimelineOpInterface, AlwaysSpeculatable], ["Result:StorageSize"]> {
  let summary = "Allocates undefined storage, which is usable once the result timepoint is reached.";
  let arguments = (ins Index:$storage_size, UnitAttr:$indeterminate_lifetime,
    Optional<Timepoint>:$await_timepoint, Affinity:$affinity);
  let results = (outs Fresh<>:$result, Timepoint:$result_timepoint);
  let assemblyFormat = "`uninitialized` (`indeterminate` $indeterminate_lifetime^)?" # On<>.f #
    "(`await` `(` $await_timepoint^ `)` `=` `` `>`):(`:`)? attr-dict" #
    Sized<"result", "storage_size">.f # Completion<>.f;
}

def Stream_ResourceDeallocaOp : Stream_Op<"resource.dealloca",
    [AffinityOpInterface, TimelineOpInterface], ["Resource:ResourceSize"]> {
  let summary = "Frees storage after a timepoint. `origin` frees it on the queue that allocated it.";
  let arguments = (ins Arg<Resource, "", [MemFree]>:$resource, Index:$resource_size,
    UnitAttr:$prefer_origin, Optional<Timepoint>:$await_timepoint, Affinity:$affinity);
  let results = (outs Timepoint:$result_timepoint);
  let assemblyFormat = "(`origin` $prefer_origin^)?" # On<>.f # AwaitThen<>.f # "$resource `:`" #
    Sized<"resource">.f # Completion<>.f # "attr-dict";
}

class Stream_OwnershipOp<string mnemonic, list<MemoryEffect> effects>
    : Stream_Op<mnemonic, [MemoryEffects<effects>], ["Resource:ResourceSize"]> {
  let arguments = (ins Resource:$resource, Index:$resource_size);
  let assemblyFormat = "$resource `:`" # Sized<"resource">.f # "attr-dict";
}
def Stream_ResourceRetainOp : Stream_OwnershipOp<"resource.retain", [MemRead, MemWrite]> {
  let summary = "Adds an owner to storage.";
}
def Stream_ResourceReleaseOp : Stream_OwnershipOp<"resource.release", [MemRead, MemWrite]> {
  let summary = "Removes an owner from storage, and tells whether it was the last.";
  let results = (outs I1:$result);
}
def Stream_ResourceIsTerminalOp : Stream_OwnershipOp<"resource.is_terminal", [MemRead]> {
  let summary = "Whether storage has just one owner.";
  let results = (outs I1:$result);
}

def Stream_ResourceSizeOp : Stream_Op<"resource.size", [AffinityOpInterface, Pure]> {
  let summary = "The size of a resource in bytes.";
  let arguments = (ins Resource:$resource, Affinity:$affinity);
  let results = (outs Index:$result);
  let assemblyFormat = "$resource (` ` `<` `affinity` `=` $affinity^ `>`)? attr-dict `:`" #
    TypeOf<"resource">.f;
}

def Stream_ResourceTryMapOp : Stream_Op<"resource.try_map",
    [AffinityOpInterface, Pure], ["Result:ResultSize"]> {
  let summary = "Maps part of a host buffer as a resource without a copy, if the device can.";
  let arguments = (ins Util_Buffer:$source, Index:$source_offset, Index:$result_size, Affinity:$affinity);
  let results = (outs I1:$did_map, Resource:$result);
  let assemblyFormat = On<>.f # "$source `[` $source_offset `]` `:`" # TypeOf<"source">.f #
    "`->` type($did_map) `,`" # Sized<"result">.f # Attrs<>.f;
}

def Stream_ResourceLoadOp : Stream_Op<"resource.load", [], ["Source:SourceSize"]> {
  let summary = "Reads a value from staging storage on the host.";
  let arguments = (ins Reads<Staging>:$source, Index:$source_size, Index:$source_offset);
  let results = (outs Element:$result);
  let assemblyFormat = "$source `[` $source_offset `]` `:`" # Sized<"source">.f # "`->` type($result)" # Attrs<>.f;
}

def Stream_ResourceStoreOp : Stream_Op<"resource.store", [], ["Target:TargetSize"]> {
  let summary = "Writes a value to staging storage on the host.";
  let arguments = (ins Writes<Staging>:$target, Index:$target_size, Index:$target_offset, Element:$value);
  let assemblyFormat = "$value `,` $target `[` $target_offset `]` `:` type($value) `->`" #
    Sized<"target">.f # Attrs<>.f;
}

def Stream_ResourcePackOp : Stream_Op<"resource.pack",
    [AffinityOpInterface, AttrSizedOperandSegments, Named, Pure]> {
  let summary = "Lays slices out in one allocation, and gives its length and their offsets.";
  let description = "Slices whose lifetime intervals do not meet may share bytes.";
  let arguments = (ins Optional<Index>:$offset, IndexAttrArray:$lifetime_intervals,
    Variadic<Index>:$dynamic_slice_sizes, Affinity:$affinity);
  let results = (outs Index:$total_length, Variadic<Index>:$packed_offsets);
  let assemblyFormat = On<>.f # [{(`offset` `(` $offset^ `)`)? `slices` `(`
    custom<Slices>($lifetime_intervals, $dynamic_slice_sizes, type($packed_offsets))
    `)` `:` type($total_length)}] # Attrs<>.f;
  let extraClassDefinition = "void $cppClass::getAsmResultNames(::mlir::OpAsmSetValueNameFn) {}";
  let hasVerifier = 1;
}

def Stream_ResourceConstantsOp : Stream_Op<"resource.constants",
    [AffinityOpInterface], ["Results:ResultSizes"]> {
  let summary = "Uploads constants, which are usable once the result timepoint is reached.";
  let arguments = (ins ArrayAttr:$values, Variadic<Index>:$result_sizes, Affinity:$affinity);
  let results = (outs Fresh<Variadic<Resource>>:$results, Timepoint:$result_timepoint);
  let assemblyFormat = On<>.f # "`:` `` custom<Constants>(type($results), $result_sizes, $values)" #
    Completion<>.f # Attrs<>.f;
  let hasVerifier = 1;
}

def Stream_ResourceSubviewOp : Stream_Op<"resource.subview",
    [AllTypesMatch<["source", "result"]>, Pure, StreamableOpInterface, TiedOpInterface],
    ["Source:SourceSize", "Result:ResultSize"]> {
  let summary = "A byte range of a resource, in the same storage.";
  let arguments = (ins Resource:$source, Index:$source_size, Index:$source_offset, Index:$result_size);
  let results = (outs Resource:$result);
  let assemblyFormat = "$source `[` $source_offset `]` `:`" # Sized<"source">.f # "`->`" #
    Sized<"result">.f # Attrs<>.f;
  let members = Metadata<>.f;
}

def Stream_ResourceTransientsOp : Stream_Op<"resource.transients",
    [AffinityOpInterface, AllTypesMatch<["resource", "result"]>, NoMemoryEffect, TiedOpInterface,
     TimelineOpInterface], ["Resource:ResourceSize", "Storage:StorageSize", "Result:ResourceSize"]> {
  let summary = "Names the storage that should hold the temporaries of the work behind a resource.";
  let arguments = (ins Resource:$resource, Index:$resource_size, Resource:$storage, Index:$storage_size,
    Optional<Timepoint>:$await_timepoint, Affinity:$affinity);
  let results = (outs Resource:$result, Timepoint:$result_timepoint);
  let assemblyFormat = On<>.f # AwaitThen<>.f # "$resource `:`" # Sized<"resource">.f # "`from` $storage `:`" #
    Sized<"storage">.f # Completion<>.f # Attrs<>.f;
}
