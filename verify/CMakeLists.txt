if(WEIR_SANITIZE)
  # Tracing comparisons takes a quarter of an oracle's time, and its operands are no bytes of the input.
  add_compile_options(-fno-sanitize-coverage=trace-cmp,stack-depth)
endif()

# The simulator and the prover share nothing but the IR, so that each can catch the other out.
weir_library(WeirSimulator lib/Simulator/*.cpp lib/Functions/*.cpp)
target_link_libraries(WeirSimulator PUBLIC WeirDialects)
weir_unit_tests(WeirSimulatorTests test/Simulator/*.cpp WeirSimulator)

weir_library(WeirVerify lib/*.cpp lib/Conventions/*.cpp lib/Semantics/*.cpp lib/Symbolic/*.cpp
  lib/Refinement/*.cpp lib/Structure/*.cpp lib/Solver/*.cpp lib/Pipeline/*.cpp lib/Report/*.cpp)
target_include_directories(WeirVerify SYSTEM PUBLIC $<BUILD_INTERFACE:${Z3_INCLUDE_DIR}>)
target_link_libraries(WeirVerify PUBLIC WeirSimulator ${Z3_LIBRARY})
weir_unit_tests(WeirVerifyTests test/unit/*.cpp WeirVerify)
if(TARGET WeirVerifyTests)
  target_compile_definitions(WeirVerifyTests PRIVATE WEIR_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
endif()

# weir-opt needs the checker for --weir-verify-each.
weir_tool(weir-opt tools/weir-opt.cpp WeirCore WeirVerify)
weir_tool(weir-check tools/weir-check.cpp WeirVerify)
# It goes into another program, so it has no sanitizers.
add_library(weir-line-buffer MODULE tools/LineBuffer.cpp)
set_target_properties(weir-line-buffer PROPERTIES
  COMPILE_OPTIONS "-Wall;-Wextra" LINK_OPTIONS "" LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
install(TARGETS weir-line-buffer LIBRARY DESTINATION lib)
add_dependencies(weir-check weir-line-buffer)
weir_tool(weir-run tools/weir-run.cpp WeirVerify)

weir_library(WeirDriver lib/Driver/*.cpp)
target_link_libraries(WeirDriver PUBLIC WeirVerify)
weir_tool(iree-compile-with-weir tools/iree-compile-with-weir.cpp WeirDriver)
add_dependencies(iree-compile-with-weir weir-opt weir-line-buffer)

weir_library(WeirOptimal optimal/*.cpp)
target_include_directories(WeirOptimal PUBLIC optimal)
target_link_libraries(WeirOptimal PUBLIC WeirVerify WeirCore)
weir_tool(weir-verify tools/weir-verify.cpp WeirOptimal)
