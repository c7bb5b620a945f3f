# Whoever submits this adds homepage, main_repo and primary_contact.
language: c++
base_os_version: ubuntu-24-04
# The mutator calls libFuzzer's own.
fuzzing_engines: [libfuzzer]
# MemorySanitizer would need an instrumented MLIR.
sanitizers: [address, undefined]
