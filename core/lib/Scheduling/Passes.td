include "mlir/Pass/PassBase.td"

def ScheduleExecutionPass : Pass<"iree-stream-schedule-execution"> {
  let summary = "Moves device work into execute regions that timepoints order";
  let dependentDialects = ["stream::StreamDialect"];
  let options = [
    Option<"explain", "explain", "bool", "false",
           "Remark on why each partition, repeated op and wait exists">
  ];
}

def ScheduleConcurrencyPass : Pass<"iree-stream-schedule-concurrency"> {
  let summary = "Groups the independent ops of execute regions into waves";
  let dependentDialects = ["stream::StreamDialect"];
}

def CapCheckPass : Pass<"weir-check-memory-cap"> {
  let summary = "Fails unless the memory cap holds";
}
