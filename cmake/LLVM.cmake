# LLVM 19 or later, from Debian's package or from -DLLVM_DIR, with all the targets it has.

foreach(major 22 21 20 19)
  if(NOT LLVM_DIR AND EXISTS /usr/lib/llvm-${major}/lib/cmake/llvm/LLVMConfig.cmake)
    set(LLVM_DIR /usr/lib/llvm-${major}/lib/cmake/llvm CACHE PATH
      "Holds LLVMConfig.cmake" FORCE)
  endif()
endforeach()
find_package(LLVM REQUIRED CONFIG)
include(${CMAKE_CURRENT_LIST_DIR}/Releases.cmake)

add_library(mirfix_llvm_headers INTERFACE)
separate_arguments(llvm_definitions NATIVE_COMMAND "${LLVM_DEFINITIONS}")
target_include_directories(mirfix_llvm_headers SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
target_compile_options(mirfix_llvm_headers INTERFACE ${llvm_definitions})
if(NOT LLVM_ENABLE_RTTI)
  target_compile_options(mirfix_llvm_headers INTERFACE -fno-rtti)
endif()

if(TARGET LLVMCodeGen)
  set(lacks_components OFF)
else()
  set(lacks_components ON)
endif()
option(MIRFIX_SHARED_LLVM "Link libLLVM.so, not LLVM's components" ${lacks_components})
if(MIRFIX_SHARED_LLVM)
  if(NOT TARGET LLVM)
    message(FATAL_ERROR "${LLVM_DIR} has no libLLVM.so. Set -DMIRFIX_SHARED_LLVM=OFF.")
  endif()
  set(MIRFIX_LLVM_LIBRARIES LLVM)
  return()
endif()

# The components, not libLLVM.so, which takes longer to load than a small dump
# takes to check.
set(components Analysis AsmParser CodeGen Core FileCheck IRReader MC MIRParser
  ScalarOpts SelectionDAG Support Target TargetParser TransformUtils Vectorize)
foreach(target IN LISTS LLVM_TARGETS_TO_BUILD)
  list(APPEND components ${target}CodeGen ${target}Desc ${target}Info)
endforeach()
list(TRANSFORM components PREPEND LLVM OUTPUT_VARIABLE MIRFIX_LLVM_LIBRARIES)
get_target_property(llvm_kind LLVMSupport TYPE)
string(COMPARE EQUAL ${llvm_kind} STATIC_LIBRARY MIRFIX_LLVM_IS_STATIC)
