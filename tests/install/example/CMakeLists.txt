# A project of its own that uses the installed library, with either form of LLVM.

cmake_minimum_required(VERSION 3.25)
project(example LANGUAGES C CXX)
enable_testing()

find_package(LLVM REQUIRED CONFIG)
find_package(mirfix 0.1 REQUIRED CONFIG)

add_library(example OBJECT Example.cpp)
target_include_directories(example SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
separate_arguments(llvm_definitions NATIVE_COMMAND "${LLVM_DEFINITIONS}")
target_compile_options(example PRIVATE ${llvm_definitions})
if(NOT LLVM_ENABLE_RTTI)
  target_compile_options(example PRIVATE -fno-rtti)
endif()
target_link_libraries(example PRIVATE mirfix::mirfix)

add_executable(with_components $<TARGET_OBJECTS:example>)
target_link_libraries(with_components PRIVATE mirfix::mirfix LLVMCodeGen LLVMSelectionDAG)
add_test(NAME with_components COMMAND with_components)

if(TARGET LLVM)
  add_executable(with_shared_llvm $<TARGET_OBJECTS:example>)
  target_link_libraries(with_shared_llvm PRIVATE mirfix::mirfix LLVM)
  add_test(NAME with_shared_llvm COMMAND with_shared_llvm)
endif()
