add_subdirectory(targets/blackfin)

function(mirfix_sources result)
  list(TRANSFORM ARGN APPEND /*.cpp)
  file(GLOB files CONFIGURE_DEPENDS ${ARGN})
  set(${result} ${files} PARENT_SCOPE)
endfunction()

add_library(mirfix_headers INTERFACE)
target_include_directories(mirfix_headers INTERFACE ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(mirfix_headers INTERFACE mirfix_llvm_headers mirfix_warnings
  fmt::fmt-header-only)

# What needs no code generator: text in, text out.
mirfix_sources(sources support text report)
add_library(mirfix_text OBJECT ${sources})
target_link_libraries(mirfix_text PRIVATE mirfix_headers)
target_precompile_headers(mirfix_text PRIVATE
  <llvm/ADT/StringExtras.h> <llvm/Support/Error.h> <fmt/format.h> <map> <set>)

mirfix_sources(sources analysis rules mir fix triage driver)
add_library(mirfix_codegen OBJECT ${sources})
target_link_libraries(mirfix_codegen PRIVATE mirfix_headers)
target_precompile_headers(mirfix_codegen PRIVATE
  <llvm/CodeGen/MachineRegisterInfo.h> <llvm/CodeGen/TargetInstrInfo.h>
  <llvm/IR/Module.h> <llvm/Target/TargetMachine.h> <fmt/format.h> <map> <set>)
set_target_properties(mirfix_text mirfix_codegen PROPERTIES POSITION_INDEPENDENT_CODE ON)

add_library(mirfix_library STATIC $<TARGET_OBJECTS:mirfix_text>
  $<TARGET_OBJECTS:mirfix_codegen> $<TARGET_OBJECTS:mirfix_blackfin>)
set_target_properties(mirfix_library PROPERTIES OUTPUT_NAME mirfix)

mirfix_sources(sources cli)
add_executable(mirfix ${sources})
set_target_properties(mirfix PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_compile_definitions(mirfix PRIVATE MIRFIX_VERSION="${PROJECT_VERSION}")
target_link_libraries(mirfix PRIVATE mirfix_headers mirfix_library
  ${MIRFIX_LLVM_LIBRARIES} CLI11::CLI11)
# It runs once, and optimising CLI11 takes longer than all the rest.
set_source_files_properties(cli/Arguments.cpp PROPERTIES COMPILE_OPTIONS "-O1;-frtti")
mirfix_link_program(mirfix)
# Loading libstdc++.so takes a fifth of the time for a small dump.
get_target_property(llvm_kind LLVMSupport TYPE)
if(llvm_kind STREQUAL STATIC_LIBRARY)
  target_link_options(mirfix PRIVATE -static-libstdc++ -static-libgcc)
endif()
