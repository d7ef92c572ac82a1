# LLVM 22, from Debian's package or from -DLLVM_DIR, with all the targets it has.

if(NOT LLVM_DIR AND EXISTS /usr/lib/llvm-22/lib/cmake/llvm)
  set(LLVM_DIR /usr/lib/llvm-22/lib/cmake/llvm CACHE PATH "Holds LLVMConfig.cmake")
endif()
find_package(LLVM REQUIRED CONFIG)
if(NOT LLVM_VERSION_MAJOR EQUAL 22)
  message(FATAL_ERROR "mirfix needs LLVM 22, but ${LLVM_DIR} has "
    "${LLVM_PACKAGE_VERSION}. Install llvm-22-dev, or set -DLLVM_DIR.")
endif()

add_library(mirfix_llvm_headers INTERFACE)
separate_arguments(llvm_definitions NATIVE_COMMAND "${LLVM_DEFINITIONS}")
target_include_directories(mirfix_llvm_headers SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
target_compile_options(mirfix_llvm_headers INTERFACE ${llvm_definitions})
if(NOT LLVM_ENABLE_RTTI)
  target_compile_options(mirfix_llvm_headers INTERFACE -fno-rtti)
endif()

# The components, not libLLVM.so, which takes longer to load than a small dump
# takes to check.
set(components Analysis AsmParser CodeGen Core IRReader MC MIRParser ScalarOpts
  SelectionDAG Support Target TargetParser TransformUtils Vectorize)
foreach(target IN LISTS LLVM_TARGETS_TO_BUILD)
  list(APPEND components ${target}CodeGen ${target}Desc ${target}Info)
endforeach()
list(TRANSFORM components PREPEND LLVM OUTPUT_VARIABLE MIRFIX_LLVM_LIBRARIES)
