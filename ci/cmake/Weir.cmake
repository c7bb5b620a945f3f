# Compiler settings and helper functions that core, verify and fuzz share.

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")

include_directories(SYSTEM ${MLIR_INCLUDE_DIRS} ${LLVM_INCLUDE_DIRS})
add_compile_definitions(WEIR_VERSION="${PROJECT_VERSION}")
add_compile_options(-Wall -Wextra -Wno-unused-parameter -Wno-missing-field-initializers)
if(WEIR_WERROR)
  add_compile_options(-Werror)
endif()
if(WEIR_ASSERTIONS)
  add_compile_options(-UNDEBUG)
endif()
if(WEIR_SANITIZE)
  # The mutators edit choices and IR, so the operands of comparisons would not guide them.
  add_compile_options(-O1 -gline-tables-only -fno-sanitize-recover=all
    -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize=vptr -fno-sanitize-coverage=trace-cmp)
  add_link_options(-fsanitize=fuzzer-no-link,address,undefined)
endif()

find_program(WEIR_CCACHE ccache)
if(WEIR_CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  # Without this sloppiness ccache skips every file that uses a precompiled header.
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CMAKE_COMMAND} -E env
    CCACHE_SLOPPINESS=pch_defines,time_macros ${WEIR_CCACHE})
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  add_compile_options("SHELL:-Xclang -fno-pch-timestamp")
  find_program(WEIR_LLD ld.lld HINTS ${LLVM_TOOLS_BINARY_DIR})
  if(WEIR_LLD)
    add_link_options(--ld-path=${WEIR_LLD})
  endif()
endif()

if(WEIR_SELF_CONTAINED)
  include(${CMAKE_CURRENT_LIST_DIR}/SelfContained.cmake)
else()
  set(WEIR_MLIR_LIBRARIES MLIR LLVM)
endif()

find_program(WEIR_TBLGEN mlir-tblgen HINTS ${LLVM_TOOLS_BINARY_DIR} REQUIRED)
set(WEIR_GENERATED_DIR ${PROJECT_BINARY_DIR}/generated)
add_custom_target(WeirGenerated)

# weir_tablegen(Dir/Name <suffix> <flag>...) generates Dir/Name<suffix> from Dir/Name.td.
function(weir_tablegen stem suffix)
  set(output ${WEIR_GENERATED_DIR}/${stem}${suffix})
  cmake_path(GET output PARENT_PATH directory)
  file(MAKE_DIRECTORY ${directory})
  list(TRANSFORM MLIR_INCLUDE_DIRS PREPEND -I OUTPUT_VARIABLE includes)
  add_custom_command(OUTPUT ${output} DEPFILE ${output}.d
    COMMAND ${WEIR_TBLGEN} ${ARGN} ${includes} -I${PROJECT_SOURCE_DIR}/core/lib
      ${PROJECT_SOURCE_DIR}/core/lib/${stem}.td -o ${output} -d ${output}.d --write-if-changed
    DEPENDS ${PROJECT_SOURCE_DIR}/core/lib/${stem}.td
    VERBATIM)
  string(MAKE_C_IDENTIFIER ${stem}${suffix} name)
  add_custom_target(${name} DEPENDS ${output})
  add_dependencies(WeirGenerated ${name})
endfunction()

# weir_library(<name> <glob>...) builds a library whose private headers are under lib/.
function(weir_library name)
  file(GLOB sources CONFIGURE_DEPENDS ${ARGN})
  add_library(${name} STATIC ${sources})
  target_include_directories(${name} PUBLIC
    "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include;${CMAKE_CURRENT_SOURCE_DIR}/lib>")
  target_precompile_headers(${name} REUSE_FROM WeirHeaders)
  add_dependencies(${name} WeirGenerated)
  if(WEIR_SELF_CONTAINED)
    target_sources(WeirShared PRIVATE $<TARGET_OBJECTS:${name}>)
  endif()
endfunction()

# Every program links this. From a static library, ASan's own default would win.
add_library(WeirSanitizerOptions OBJECT core/tools/SanitizerOptions.cpp)

# weir_tool(<name> <source> <library>...)
function(weir_tool name source)
  add_executable(${name} ${source})
  install(TARGETS ${name})
  target_link_libraries(${name} PRIVATE ${WEIR_SHARED_LIBRARY} ${ARGN} WeirSanitizerOptions)
  target_precompile_headers(${name} REUSE_FROM WeirHeaders)
endfunction()

if(BUILD_TESTING)
  find_package(GTest REQUIRED)
  include(GoogleTest)
endif()

# weir_unit_tests(<name> <glob> <library>...)
function(weir_unit_tests name glob)
  if(NOT BUILD_TESTING)
    return()
  endif()
  file(GLOB sources CONFIGURE_DEPENDS ${glob})
  add_executable(${name} ${sources})
  target_link_libraries(${name} PRIVATE ${ARGN} WeirSanitizerOptions GTest::gmock GTest::gtest_main)
  target_precompile_headers(${name} REUSE_FROM WeirHeaders)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endfunction()

# weir_lit_tests(<name> <folder>) runs the folder's files as one test. ci/helpers/lit.cfg.py has the settings.
function(weir_lit_tests name folder)
  if(NOT BUILD_TESTING)
    return()
  endif()
  find_program(WEIR_LIT NAMES lit lit.py REQUIRED
    HINTS ${LLVM_TOOLS_BINARY_DIR} ${LLVM_TOOLS_BINARY_DIR}/../build/utils/lit)
  file(CONFIGURE OUTPUT lit/${name}/lit.site.cfg.py CONTENT [[
config.name = "@name@"
config.test_source_root = r"@PROJECT_SOURCE_DIR@/@folder@"
config.test_exec_root = r"@PROJECT_BINARY_DIR@/lit/@name@"
config.weir_source = r"@PROJECT_SOURCE_DIR@"
config.weir_build = r"@PROJECT_BINARY_DIR@"
config.weir_compiler = r"@CMAKE_CXX_COMPILER@"
config.weir_paths = [r"@CMAKE_RUNTIME_OUTPUT_DIRECTORY@", r"@LLVM_TOOLS_BINARY_DIR@"]
lit_config.load_config(config, config.weir_source + "/ci/helpers/lit.cfg.py")
]] @ONLY)
  add_test(NAME ${name} COMMAND ${WEIR_LIT} -sv ${PROJECT_BINARY_DIR}/lit/${name})
endfunction()
