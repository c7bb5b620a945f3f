cmake_minimum_required(VERSION 3.25)

# Defaults that make a plain `cmake -B build` work on Debian.
if(NOT CMAKE_CXX_COMPILER AND NOT DEFINED ENV{CXX})
  find_program(WEIR_CLANG clang-22)
  find_program(WEIR_CLANGXX clang++-22)
  if(WEIR_CLANG AND WEIR_CLANGXX)
    set(CMAKE_C_COMPILER ${WEIR_CLANG})
    set(CMAKE_CXX_COMPILER ${WEIR_CLANGXX})
  endif()
endif()

project(Weir VERSION 0.1.0 LANGUAGES C CXX)

option(WEIR_ASSERTIONS "Keep assertions on in every build type" ON)
option(WEIR_SANITIZE "Build with libFuzzer coverage, ASan and UBSan" OFF)
option(WEIR_SELF_CONTAINED "Build tools that bring MLIR and Z3 with them, as in the wheel" OFF)
option(WEIR_WERROR "Treat warnings as errors" OFF)
set(WEIR_FUZZING_ENGINE -fsanitize=fuzzer CACHE STRING "The flag or library that links libFuzzer")
include(CTest)
include(GNUInstallDirs)

find_package(MLIR 22.1 REQUIRED CONFIG HINTS /usr/lib/llvm-22/lib/cmake/mlir)
find_path(Z3_INCLUDE_DIR z3++.h REQUIRED)
find_library(Z3_LIBRARY z3 REQUIRED)
include(ci/cmake/Weir.cmake)

add_subdirectory(core)
add_subdirectory(verify)
add_subdirectory(fuzz)
include(ci/cmake/Install.cmake)
if(WEIR_SELF_CONTAINED)
  return()
endif()
include(ci/cmake/Package.cmake)

# A test builds the example as a project of its own. This gives clang-tidy its flags.
add_library(WeirExample OBJECT EXCLUDE_FROM_ALL docs/example/embed.cpp)
target_link_libraries(WeirExample PRIVATE Weir::Core Weir::Verify)

weir_lit_tests(core core/test/lit)
weir_lit_tests(verify verify/test/lit)
weir_lit_tests(fuzz fuzz/test/lit)
weir_lit_tests(regressions regressions)
weir_lit_tests(product ci/test-product)
weir_lit_tests(iree ci/test-iree)
if(BUILD_TESTING)
  set_tests_properties(iree PROPERTIES LABELS iree SKIP_REGULAR_EXPRESSION "Unsupported: ")
endif()
