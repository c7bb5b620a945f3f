#ifndef WEIR_HAL
#define WEIR_HAL

include "Dialect/Util/Util.td"

def HAL_Dialect : Dialect {
  let name = "hal";
  let cppNamespace = "::weir::hal";
  let summary = "Devices, fences and buffer views, as far as host programs hold them before scheduling.";
  let extraClassDeclaration = Util_Dialect.extraClassDeclaration;
}

class HAL_Type<string name, string keyword> : TypeDef<HAL_Dialect, name> {
  let mnemonic = keyword;
  let summary = !subst("_", " ", keyword);
}
def HAL_Allocator : HAL_Type<"Allocator", "allocator">;
def HAL_Buffer : HAL_Type<"Buffer", "buffer">;
def HAL_BufferView : HAL_Type<"BufferView", "buffer_view">;
def HAL_CommandBuffer : HAL_Type<"CommandBuffer", "command_buffer">;
def HAL_Executable : HAL_Type<"Executable", "executable">;
def HAL_Device : HAL_Type<"Device", "device">;
def HAL_Fence : HAL_Type<"Fence", "fence"> {
  let traits = [FenceTypeInterface];
}

class HAL_PlacementAttr<string name, string keyword> : AttrDef<HAL_Dialect, name> {
  let mnemonic = keyword;
  let parameters = (ins "::mlir::SymbolRefAttr":$device, "int64_t":$queues);
  let assemblyFormat = "`<` $device `` custom<Queues>($queues) `>`";
}
def HAL_DeviceAffinityAttr : HAL_PlacementAttr<"DeviceAffinity", "device.affinity"> {
  let summary = "A device global and, optionally, some of its queues.";
}
def HAL_DevicePromiseAttr : HAL_PlacementAttr<"DevicePromise", "device.promise"> {
  let summary = "Like an affinity, for a device that is not declared yet.";
}

def AnyAffinity : Attr<CPred<[{::llvm::isa<::weir::hal::DeviceAffinityAttr,
    ::weir::hal::DevicePromiseAttr, ::mlir::OpaqueAttr>($_self)}]>, "device affinity"> {
  let storageType = "::mlir::Attribute";
  let returnType = "::mlir::Attribute";
  let convertFromStorage = "$_self";
}

#endif // WEIR_HAL
