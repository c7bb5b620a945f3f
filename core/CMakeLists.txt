# MLIR's headers take longer to compile than most of our files, so they are compiled once.
file(CONFIGURE OUTPUT Headers.cpp CONTENT "")
add_library(WeirHeaders OBJECT ${CMAKE_CURRENT_BINARY_DIR}/Headers.cpp)
target_precompile_headers(WeirHeaders PRIVATE lib/Support/MLIR.h)

foreach(kind op type)
  weir_tablegen(Dialect/Common/Interfaces .${kind}.h.inc -gen-${kind}-interface-decls)
  weir_tablegen(Dialect/Common/Interfaces .${kind}.cpp.inc -gen-${kind}-interface-defs)
endforeach()
foreach(dialect Stream Util HAL)
  string(TOLOWER ${dialect} namespace)
  set(stem Dialect/${dialect}/${dialect})
  foreach(generator dialect typedef attrdef)
    set(select -dialect=${namespace} -typedefs-dialect=${namespace} -attrdefs-dialect=${namespace})
    weir_tablegen(${stem} .${generator}.h.inc -gen-${generator}-decls ${select})
    weir_tablegen(${stem} .${generator}.cpp.inc -gen-${generator}-defs ${select})
  endforeach()
endforeach()
weir_tablegen(Dialect/Stream/Stream .enum.h.inc -gen-enum-decls)
weir_tablegen(Dialect/Stream/Stream .enum.cpp.inc -gen-enum-defs)

file(GLOB op_files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/lib lib/Dialect/*/*Ops.td lib/Transforms/*Ops.td)
foreach(file IN LISTS op_files)
  cmake_path(REMOVE_EXTENSION file)
  weir_tablegen(${file} .h.inc -gen-op-decls)
  weir_tablegen(${file} .cpp.inc -gen-op-defs)
endforeach()

foreach(stem Copies/Passes Scheduling/Passes Transforms/Passes Transforms/LoopPasses)
  weir_tablegen(${stem} .h.inc -gen-pass-decls)
endforeach()

# The checker links this library alone, so that it cannot share the scheduler's reasoning.
# `Memory` is the checker's bound on live bytes, which the scheduler asks for too.
weir_library(WeirDialects lib/Dialect/*.cpp lib/Dialect/*/*.cpp lib/Dialect/*/*/*.cpp lib/Memory/*.cpp lib/Support/*.cpp)
target_include_directories(WeirDialects SYSTEM PUBLIC $<BUILD_INTERFACE:${WEIR_GENERATED_DIR}>)
target_link_libraries(WeirDialects PUBLIC ${WEIR_MLIR_LIBRARIES})

weir_library(WeirCore lib/Copies/*.cpp lib/Scheduling/*.cpp lib/Transforms/*.cpp)
target_link_libraries(WeirCore PUBLIC WeirDialects)
# The transform dialect's assertions call a function that an MLIR without assertions lacks.
set_source_files_properties(lib/Transforms/MotionOps.cpp PROPERTIES COMPILE_OPTIONS -DNDEBUG SKIP_PRECOMPILE_HEADERS ON)

weir_unit_tests(WeirCoreTests test/unit/*.cpp WeirCore)

find_package(benchmark QUIET)
if(BUILD_TESTING AND benchmark_FOUND)
  add_executable(weir-benchmarks test/Benchmarks.cpp)
  target_link_libraries(weir-benchmarks PRIVATE WeirCore benchmark::benchmark_main)
  target_precompile_headers(weir-benchmarks REUSE_FROM WeirHeaders)
  set_target_properties(weir-benchmarks PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
endif()
