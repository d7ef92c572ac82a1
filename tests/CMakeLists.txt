find_program(MIRFIX_LIT NAMES lit llvm-lit HINTS ${LLVM_TOOLS_BINARY_DIR} REQUIRED)
# These run with the core's asserts on. The others take the program that is shipped.
add_test(NAME lit
  COMMAND ${MIRFIX_LIT} -sv --no-progress-bar
    ${CMAKE_CURRENT_SOURCE_DIR}/lit ${PROJECT_SOURCE_DIR}/mir-samples
    --param mirfix=$<TARGET_FILE:mirfix_asserts>
    --param blackfin=${PROJECT_BINARY_DIR}/bfin.so
    --param llvm_bin=${LLVM_TOOLS_BINARY_DIR}
    --param output=${CMAKE_CURRENT_BINARY_DIR}/lit)

if(NOT MIRFIX_HAS_BLACKFIN)
  return()
endif()

find_package(Catch2 2 REQUIRED)
include(Catch)

add_library(mirfix_test_support STATIC support/Main.cpp support/Shell.cpp)
target_include_directories(mirfix_test_support PUBLIC support)
target_compile_definitions(mirfix_test_support PRIVATE
  MIRFIX_PROGRAM="$<TARGET_FILE:mirfix_asserts>"
  MIRFIX_BLACKFIN_MODULE="$<TARGET_FILE:mirfix_blackfin_module>"
  MIRFIX_LLC="${LLVM_TOOLS_BINARY_DIR}/llc"
  MIRFIX_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(mirfix_test_support PUBLIC mirfix_headers Catch2::Catch2)
# Tests spend their time in mirfix and LLVM, so optimising them only costs time.
target_compile_options(mirfix_test_support PUBLIC -O0)

# Every .cpp file of the folder goes into one program.
function(mirfix_add_tests folder)
  set(target mirfix_${folder}_tests)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_executable(${target} ${sources})
  target_link_libraries(${target} PRIVATE mirfix_test_support ${ARGN})
  add_dependencies(${target} mirfix_asserts mirfix_blackfin_module)
  mirfix_link_program(${target})
  catch_discover_tests(${target} TEST_PREFIX "${folder}: ")
endfunction()

mirfix_add_tests(lowering LLVMSupport)
mirfix_add_tests(unit mirfix_core_asserts mirfix_tool mirfix_blackfin ${MIRFIX_LLVM_LIBRARIES})
target_precompile_headers(mirfix_unit_tests PRIVATE <catch2/catch.hpp> <fmt/format.h>
  <llvm/CodeGen/MachineModuleInfo.h> <llvm/CodeGen/TargetInstrInfo.h> <llvm/IR/Module.h>)
add_subdirectory(install)
add_subdirectory(fuzz)

add_test(NAME "execution: repaired programs give the right result"
  COMMAND ${PROJECT_SOURCE_DIR}/scripts/execution-test --quick
    --mirfix $<TARGET_FILE:mirfix>)

find_package(Python3 REQUIRED COMPONENTS Interpreter)
foreach(target aarch64 arm blackfin hexagon riscv x86)
  add_test(NAME "meanings: the table for ${target} gives the right results"
    COMMAND Python3::Interpreter -B -m meanings ${target} --mirfix $<TARGET_FILE:mirfix>
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
endforeach()
