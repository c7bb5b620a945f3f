#ifndef WEIR_STREAM
#define WEIR_STREAM

include "Dialect/HAL/HAL.td"
include "mlir/IR/EnumAttr.td"

def Stream_Dialect : Dialect {
  let name = "stream";
  let cppNamespace = "::weir::stream";
  let summary = "Asynchronous device work on resources, ordered by timepoints.";
  let dependentDialects = ["::mlir::arith::ArithDialect", "::mlir::complex::ComplexDialect",
                           "::weir::hal::HALDialect", "::weir::util::UtilDialect"];
  let useDefaultTypePrinterParser = 1;
  let useDefaultAttributePrinterParser = 1;
  let hasCanonicalizer = 1;
  let hasConstantMaterializer = 1;
  let extraClassDeclaration = [{
    template <typename... Ops> void addFamily() { addOperations<Ops...>(); }
  }];
}

// Enums

class Stream_Enum<string name, string summary, list<string> keywords, list<string> symbols>
    : I32Enum<name, summary, !foreach(i, !range(keywords), I32EnumCase<symbols[i], i, keywords[i]>)> {
  let cppNamespace = "::weir::stream";
}

def Stream_Lifetime : Stream_Enum<"Lifetime", "lifetime",
  ["unknown", "external", "staging", "transient", "variable", "constant"],
  ["Unknown", "External", "Staging", "Transient", "Variable", "Constant"]>;
def Stream_Favor : Stream_Enum<"Favor", "partitioning goal",
  ["debug", "min-peak-memory", "max-concurrency"], ["Debug", "MinPeakMemory", "MaxConcurrency"]>;
def Stream_CollectiveKind : Stream_Enum<"CollectiveKind", "collective",
  ["all_gather", "all_reduce", "all_to_all", "broadcast", "reduce", "reduce_scatter", "send", "recv", "send_recv"],
  ["AllGather", "AllReduce", "AllToAll", "Broadcast", "Reduce", "ReduceScatter", "Send", "Recv", "SendRecv"]>;
def Stream_Reduction : Stream_Enum<"Reduction", "reduction",
  ["sum", "product", "minimum", "maximum", "average"], ["Sum", "Product", "Minimum", "Maximum", "Average"]>;
def Stream_CollectiveElement : Stream_Enum<"CollectiveElement", "element type",
  ["si8", "ui8", "si16", "ui16", "si32", "ui32", "si64", "ui64", "f16", "f32", "f64", "bf16"],
  ["SI8", "UI8", "SI16", "UI16", "SI32", "UI32", "SI64", "UI64", "F16", "F32", "F64", "BF16"]>;

// Types

class Stream_Type<string name, string keyword> : TypeDef<Stream_Dialect, name> {
  let mnemonic = keyword;
  let summary = keyword;
}

def Resource : Stream_Type<"Resource", "resource"> {
  let traits = [SizedTypeInterface];
  let description = [{
    A reference to device storage. The lifetime is `external` (shared with the
    caller), `staging` (the host can load and store it), `transient` (within one
    call), `variable` (kept between calls), `constant`, or `*` (not decided).
  }];
  let parameters = (ins "Lifetime":$lifetime);
  let extraClassDeclaration = "bool isStaging() const { return getLifetime() == Lifetime::Staging; }";
  let hasCustomAssemblyFormat = 1;
}
def Timepoint : Stream_Type<"Timepoint", "timepoint"> {
  let description = "The moment at which some asynchronous work is done.";
}
def Channel : Stream_Type<"Channel", "channel"> {
  let description = "A group of participants in collective operations.";
}
def File : Stream_Type<"File", "file"> {
  let description = "Bytes outside the device that can be streamed to or from it.";
}
def Binding : Stream_Type<"Binding", "binding"> {
  let description = "A resource as a kernel sees it.";
}
def TestFence : Stream_Type<"TestFence", "test.fence"> {
  let description = "A fence for tests that should not depend on the hal dialect.";
}

def Staging : Type<And<[Resource.predicate, CPred<[{
    ::llvm::cast<::weir::stream::ResourceType>($_self).isStaging()}]>]>,
  "staging resource", "::weir::stream::ResourceType">;
def Pattern : AnyTypeOf<[I8, I16, I32, I64], "integer of 8, 16, 32 or 64 bits">;
def Element : AnyTypeOf<[Index, AnyInteger, AnyFloat, AnyComplex, AnyVectorOfAnyRank], "scalar or vector">;

// Attributes

class Stream_Attr<string name, string keyword, list<Trait> traits = []>
    : AttrDef<Stream_Dialect, name, traits> {
  let mnemonic = keyword;
}

def Stream_TimepointAttr : Stream_Attr<"Timepoint", "timepoint", [TypedAttrInterface]> {
  let summary = "A timepoint that is already reached, as a global's initial value.";
  let parameters = (ins AttributeSelfTypeParameter<"", "::mlir::Type",
    "TimepointType::get($_ctxt)">:$type);
  let assemblyFormat = "`<` `immediate` `>`";
}

def Stream_CollectiveAttr : Stream_Attr<"Collective", "collective"> {
  let summary = "The kind, reduction and element type of a collective operation.";
  let parameters = (ins "CollectiveKind":$kind,
    OptionalParameter<"std::optional<Reduction>">:$reduction, "CollectiveElement":$element);
  let assemblyFormat = "`<` $kind (`with` $reduction^)? `:` $element `>`";
}

def Stream_PartitioningConfigAttr : Stream_Attr<"PartitioningConfig", "partitioning_config"> {
  let summary = "What partitioning favours: `debug`, `min-peak-memory` or `max-concurrency`.";
  let parameters = (ins "Favor":$favor);
  let hasCustomAssemblyFormat = 1;
}

def Stream_ResourceConfigAttr : Stream_Attr<"ResourceConfig", "resource_config"> {
  let summary = "A device's limits on the size and alignment of buffers.";
  let parameters = (ins "int64_t":$max_allocation_size, "int64_t":$min_buffer_offset_alignment,
    "int64_t":$max_buffer_range, "int64_t":$min_buffer_range_alignment, "int64_t":$index_bits,
    "bool":$alias_mutable_bindings, "bool":$unified_memory);
  let hasCustomAssemblyFormat = 1;
}

def Stream_NamedParameterAttr : Stream_Attr<"NamedParameter", "parameter.named", [TypedAttrInterface]> {
  let summary = "A constant that is loaded by scope and key when the program starts.";
  let parameters = (ins AttributeSelfTypeParameter<"">:$type,
    OptionalParameter<"::mlir::StringAttr">:$scope, "::mlir::StringAttr":$key,
    OptionalParameter<"::mlir::DictionaryAttr">:$config);
  let hasCustomAssemblyFormat = 1;
}

def Accesses : TypedArrayAttrBase<ConfinedAttr<I32Attr, [IntMinValue<1>, IntMaxValue<3>]>,
  "array of accesses: 1 to read, 2 to write, 3 for both">;
defvar Affinity = OptionalAttr<AnyAffinity>;
defvar Ties = OptionalAttr<IndexAttrArray>;

// Ops

// `sized` pairs resources with their sizes, each as "Resource:Size" in getter spelling.
class Stream_Op<string mnemonic, list<Trait> traits = [], list<string> sized = []>
    : Op<Stream_Dialect, mnemonic, traits # !if(!empty(sized), []<Trait>, [SizedOpInterface])> {
  code members = "";
  let extraClassDeclaration = members # !if(!empty(sized), "",
    "::mlir::Value getSizeOf(::mlir::Value resource) {\n" #
    !interleave(!foreach(pair, sized,
      "  if (auto size = findSize(resource, get" # !subst(":", "(), get", pair) # "())) return size;\n"), "") #
    "  return {};\n}");
}

defvar FunctionAttrs = (ins SymbolNameAttr:$sym_name, TypeAttrOf<FunctionType>:$function_type,
  OptionalAttr<StrAttr>:$sym_visibility, OptionalAttr<DictArrayAttr>:$arg_attrs,
  OptionalAttr<DictArrayAttr>:$res_attrs);

class Stream_DeclarationOp<string mnemonic> : Stream_Op<mnemonic, [FunctionOpInterface, IsolatedFromAbove]> {
  let regions = (region MaxSizedRegion<0>:$body);
  let members = [{
    ::mlir::Region *getCallableRegion() { return nullptr; }
    ::llvm::ArrayRef<::mlir::Type> getArgumentTypes() { return getFunctionType().getInputs(); }
    ::llvm::ArrayRef<::mlir::Type> getResultTypes() { return getFunctionType().getResults(); }
  }];
  let hasCustomAssemblyFormat = 1;
}

class Reads<Constraint type = Resource> : Arg<type, "", [MemRead]>;
class Writes<Constraint type = Resource> : Arg<type, "", [MemWrite]>;
class Fresh<Constraint type = Resource> : Res<type, "", [MemAlloc]>;

defvar Named = DeclareOpInterfaceMethods<OpAsmOpInterface, ["getAsmResultNames"]>;
defvar OwnEffects = DeclareOpInterfaceMethods<MemoryEffectsOpInterface>;
class Cheap { string f = "bool preferCloneToConsumers() { return true; }\n"; }
class Metadata { string f = "bool isMetadata() { return true; }\n"; }

// Pieces of assembly formats. They are classes because `#` does not expand a defvar.

class On { string f = " (`on` `(` $affinity^ `)`)? "; }
class Await { string f = " (`await` `(` $await_timepoint^ `)`)? "; }
class AwaitThen { string f = " (`await` `(` $await_timepoint^ `)` `=` `` `>`)? "; }
class Completion { string f = " `=` `` `>` qualified(type($result_timepoint)) "; }
class Attrs { string f = " attr-dict-with-keyword "; }

class TypeOf<string value> { string f = " qualified(type($" # value # ")) "; }
class Sized<string value, string size = value # "_size"> {
  string f = TypeOf<value>.f # "`` `{` $" # size # " `}` ";
}
// `%target as type{%size}`
class InPlace<string value> {
  string f = " `` custom<InPlace>(ref($" # value # ")) " # Sized<value>.f;
}
// `%value[%offset to %end for %length]`
class Span<string value> {
  string f = " $" # value # " `[` $" # value # "_offset `to` $" # value # "_end `for` $" # value # "_length `]` ";
}
// `%value[%offset for %length]`
class Extent<string value> {
  string f = " $" # value # " `[` $" # value # "_offset `for` $" # value # "_length `]` ";
}
// `tensor<?x4xf32>{%dim} in`
class Encoded<string value> {
  string f = " $" # value # "_encoding (`` `{` $" # value # "_encoding_dims^ `}`)? `in` ";
}

#endif // WEIR_STREAM
