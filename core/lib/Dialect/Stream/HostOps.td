// Contexts, files and channels: handles that the host holds.

include "Dialect/Stream/Stream.td"

def Stream_ContextResolveOp : Stream_Op<"context.resolve", [AffinityOpInterface, Pure]> {
  let summary = "The runtime objects, such as a device and a queue mask, behind an affinity.";
  let arguments = (ins Affinity:$affinity);
  let results = (outs Variadic<AnyType>:$results);
  let assemblyFormat = On<>.f # "attr-dict `:` type($results)";
}

def Stream_FileConstantOp : Stream_Op<"file.constant", [AffinityOpInterface, Named, Pure]> {
  let summary = "Part of a host buffer as a read-only file.";
  let arguments = (ins Util_Buffer:$source, Index:$source_size, Index:$source_offset,
    Index:$source_length, Affinity:$affinity);
  let results = (outs File:$result);
  let assemblyFormat = On<>.f # Extent<"source">.f # "`:`" # Sized<"source">.f # "`->`" # TypeOf<"result">.f # Attrs<>.f;
  let extraClassDefinition = NamedResult<"\"file\"">.definition;
}

class Stream_FileCopyOp<string mnemonic, string types, string sized>
    : Stream_Op<mnemonic, [AffinityOpInterface, TimelineOpInterface], [sized]> {
  let results = (outs Timepoint:$result_timepoint);
  let assemblyFormat = On<>.f # AwaitThen<>.f #
    "$source `[` $source_offset `]` `,` $target `[` $target_offset `]` `,` $length `:`" #
    types # Completion<>.f # Attrs<>.f;
}

def Stream_FileReadOp : Stream_FileCopyOp<"file.read",
    TypeOf<"source">.f # "`->`" # Sized<"target">.f, "Target:TargetSize"> {
  let summary = "Copies bytes from a file into a resource, asynchronously.";
  let arguments = (ins Reads<File>:$source, I64:$source_offset, Writes<>:$target, Index:$target_size,
    Index:$target_offset, Index:$length, Optional<Timepoint>:$await_timepoint, Affinity:$affinity);
}

def Stream_FileWriteOp : Stream_FileCopyOp<"file.write",
    Sized<"source">.f # "`->`" # TypeOf<"target">.f, "Source:SourceSize"> {
  let summary = "Copies bytes from a resource into a file, asynchronously.";
  let arguments = (ins Reads<>:$source, Index:$source_size, Index:$source_offset, Writes<File>:$target,
    I64:$target_offset, Index:$length, Optional<Timepoint>:$await_timepoint, Affinity:$affinity);
}

def Stream_ChannelCreateOp : Stream_Op<"channel.create",
    [AffinityOpInterface, AttrSizedOperandSegments, Named, NoMemoryEffect]> {
  let summary = "Joins a channel. The runtime supplies whatever is left out.";
  let arguments = (ins Optional<Util_Buffer>:$id, OptionalAttr<StrAttr>:$group, Optional<Index>:$rank,
    Optional<Index>:$count, Affinity:$affinity);
  let results = (outs Channel:$result);
  let assemblyFormat = On<>.f # [{(`id` `(` $id^ `)`)? (`group` `(` $group^ `)`)?
    (`rank` `(` $rank^ `)`)? (`count` `(` $count^ `)`)? `:`}] # TypeOf<"result">.f # Attrs<>.f;
  let extraClassDefinition = NamedResult<"\"channel\"">.definition;
}

def Stream_ChannelSplitOp : Stream_Op<"channel.split", [Named, MemoryEffects<[MemRead, MemWrite]>]> {
  let summary = "The channel of the participants that give the same color, ranked by key. All must call it.";
  let arguments = (ins Channel:$channel, Index:$color, Index:$key);
  let results = (outs Channel:$result);
  let assemblyFormat = "$channel `,` $color `,` $key `:`" # TypeOf<"channel">.f # "`->`" #
    TypeOf<"result">.f # Attrs<>.f;
  let extraClassDefinition = NamedResult<"\"channel\"">.definition;
}

class Stream_ChannelQueryOp<string mnemonic> : Stream_Op<mnemonic, [Pure]> {
  let arguments = (ins Channel:$channel);
  let results = (outs Index:$result);
  let assemblyFormat = "$channel `:` type($result)" # Attrs<>.f;
}
def Stream_ChannelRankOp : Stream_ChannelQueryOp<"channel.rank"> {
  let summary = "This participant's number in a channel.";
}
def Stream_ChannelCountOp : Stream_ChannelQueryOp<"channel.count"> {
  let summary = "The number of participants in a channel.";
}
