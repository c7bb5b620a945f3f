# The CMake package, for programs that embed Weir, and the .deb.

include(CMakePackageConfigHelpers)

install(DIRECTORY core/include/ verify/include/ TYPE INCLUDE)
foreach(library Dialects Core Simulator Verify)
  set_target_properties(Weir${library} PROPERTIES EXPORT_NAME ${library})
  target_compile_features(Weir${library} INTERFACE cxx_std_20)
  add_library(Weir::${library} ALIAS Weir${library})
  install(TARGETS Weir${library} EXPORT WeirTargets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
endforeach()
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/Weir)
install(EXPORT WeirTargets NAMESPACE Weir:: DESTINATION ${package_folder})
file(CONFIGURE OUTPUT WeirConfig.cmake CONTENT [[
include(CMakeFindDependencyMacro)
# LLVM's package probes for its own dependencies in C.
enable_language(C)
find_dependency(MLIR 22.1 CONFIG HINTS "@MLIR_DIR@")
include("${CMAKE_CURRENT_LIST_DIR}/WeirTargets.cmake")
set_property(TARGET Weir::Dialects APPEND PROPERTY
  INTERFACE_INCLUDE_DIRECTORIES ${MLIR_INCLUDE_DIRS} ${LLVM_INCLUDE_DIRS})
]] @ONLY)
write_basic_package_version_file(WeirConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/WeirConfig.cmake ${PROJECT_BINARY_DIR}/WeirConfigVersion.cmake
  DESTINATION ${package_folder})

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The Weir project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Schedules device work in MLIR, and proves schedules right")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "A scheduler, a checker and a fuzzer for IREE's Stream dialect.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS graphviz)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libmlir-22-dev, llvm-22-dev, mlir-22-tools, libz3-dev")
include(CPack)
