# Tools that need only glibc and libstdc++ of the system, as the wheel has them.
#
# The shared MLIR and LLVM are too large to ship, and so is a static copy in each tool. So one shared
# library holds Weir's code, with the parts of the static MLIR and LLVM that it uses.

add_compile_options(-fPIC)
# An RPATH, unlike a RUNPATH, wins over another Z3 on LD_LIBRARY_PATH.
add_link_options(LINKER:--as-needed,--gc-sections,--disable-new-dtags)
# The wheel installs into the prefix of an environment. Other programs there must not see our libraries.
set(CMAKE_INSTALL_RPATH "$ORIGIN/../lib/weir;$ORIGIN")
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH OFF)

# The imported targets of the archives would bring in the shared LLVM.
file(GLOB archives ${MLIR_DIR}/../../libMLIR*.a ${LLVM_LIBRARY_DIR}/libLLVM*.a)
if(NOT archives MATCHES libMLIRIR.a OR NOT archives MATCHES libLLVMSupport.a)
  message(FATAL_ERROR "The wheel needs the static libraries of MLIR and LLVM, in ${LLVM_LIBRARY_DIR}")
endif()
get_target_property(system_libraries LLVMSupport INTERFACE_LINK_LIBRARIES)
# Where these archives exist, they take the place of the shared libraries.
file(GLOB compressors /usr/lib/${CMAKE_LIBRARY_ARCHITECTURE}/libz.a /usr/lib/${CMAKE_LIBRARY_ARCHITECTURE}/libzstd.a)
list(APPEND archives ${compressors})
list(JOIN archives , archives)
set(WEIR_MLIR_LIBRARIES $<LINK_GROUP:RESCAN,${archives}> ${system_libraries})

add_library(WeirShared SHARED core/tools/Arc4random.cpp)
set_target_properties(WeirShared PROPERTIES OUTPUT_NAME weir LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
target_link_libraries(WeirShared PRIVATE ${WEIR_MLIR_LIBRARIES} ${Z3_LIBRARY})
target_link_options(WeirShared PRIVATE LINKER:--no-undefined,-Bsymbolic-functions,--exclude-libs=libz.a:libzstd.a)
# A tool links this first, and so takes from the archives only what no other tool needs.
set(WEIR_SHARED_LIBRARY WeirShared)

install(TARGETS WeirShared RUNTIME_DEPENDENCY_SET third_party LIBRARY DESTINATION lib/weir)
install(RUNTIME_DEPENDENCY_SET third_party DESTINATION lib/weir
  PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|m|dl|rt|pthread|gcc_s|stdc\\+\\+)\\.so")
foreach(package libllvm22 libz3-4 libzstd1 zlib1g)
  install(FILES /usr/share/doc/${package}/copyright OPTIONAL
    DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/weir/licences RENAME ${package})
endforeach()
