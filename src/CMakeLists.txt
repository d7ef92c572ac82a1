add_subdirectory(targets/blackfin)

# A layer sees only the folders that it is given, so an include that goes the
# wrong way does not compile.
add_library(mirfix_core_headers INTERFACE)
target_include_directories(mirfix_core_headers INTERFACE ${PROJECT_SOURCE_DIR}/include core)
target_link_libraries(mirfix_core_headers INTERFACE mirfix_llvm_headers mirfix_warnings
  fmt::fmt-header-only)
add_library(mirfix_headers INTERFACE)
target_include_directories(mirfix_headers INTERFACE tool)
target_link_libraries(mirfix_headers INTERFACE mirfix_core_headers)

function(mirfix_add_layer name headers)
  add_library(${name} OBJECT ${ARGN})
  target_link_libraries(${name} PRIVATE ${headers})
  target_precompile_headers(${name} PRIVATE <llvm/ADT/StringExtras.h>
    <llvm/CodeGen/MachineRegisterInfo.h> <llvm/CodeGen/TargetInstrInfo.h>
    <llvm/IR/Module.h> <llvm/Target/TargetMachine.h> <fmt/format.h> <map> <set>)
  set_target_properties(${name} PROPERTIES POSITION_INDEPENDENT_CODE ON)
endfunction()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS core/*.cpp)
mirfix_add_layer(mirfix_core mirfix_core_headers ${sources})
file(GLOB_RECURSE sources CONFIGURE_DEPENDS tool/*.cpp)
list(FILTER sources EXCLUDE REGEX "/tool/cli/[^/]*$")
mirfix_add_layer(mirfix_tool mirfix_headers ${sources})

add_library(mirfix_library STATIC $<TARGET_OBJECTS:mirfix_core>
  $<TARGET_OBJECTS:mirfix_tool> $<TARGET_OBJECTS:mirfix_blackfin>)
set_target_properties(mirfix_library PROPERTIES OUTPUT_NAME mirfix)

file(GLOB sources CONFIGURE_DEPENDS tool/cli/*.cpp)
add_executable(mirfix ${sources})
set_target_properties(mirfix PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_compile_definitions(mirfix PRIVATE MIRFIX_VERSION="${PROJECT_VERSION}")
target_link_libraries(mirfix PRIVATE mirfix_headers mirfix_library
  ${MIRFIX_LLVM_LIBRARIES} CLI11::CLI11)
# It runs once, and optimising CLI11 takes longer than all the rest.
set_source_files_properties(tool/cli/Arguments.cpp PROPERTIES COMPILE_OPTIONS "-O1;-frtti")
mirfix_link_program(mirfix)
# Loading libstdc++.so takes a fifth of the time for a small dump.
get_target_property(llvm_kind LLVMSupport TYPE)
if(llvm_kind STREQUAL STATIC_LIBRARY)
  target_link_options(mirfix PRIVATE -static-libstdc++ -static-libgcc)
endif()
