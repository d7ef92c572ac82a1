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
  set_target_properties(${name} PROPERTIES POSITION_INDEPENDENT_CODE ON
    UNITY_BUILD ${MIRFIX_JOIN_FOLDERS} UNITY_BUILD_MODE GROUP)
  foreach(source IN LISTS ARGN)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME folder)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${folder})
  endforeach()
endfunction()

# Most of a file's time goes to templates that its neighbours instantiate too, so
# a folder is compiled as one file. These stay apart, because a neighbour has a
# local name of theirs or, for Header.cpp, GCC takes it for a header and warns.
file(GLOB apart CONFIGURE_DEPENDS core/effects/targets/*.cpp)
set_source_files_properties(${apart} core/rules/ChangedProducer.cpp tool/mir/Header.cpp
  tool/live/Formats.cpp tool/system/Paths.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# The tables of meanings are part of the program, as pairs of name and text.
file(GLOB tables CONFIGURE_DEPENDS core/meanings/tables/*.txt)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${tables})
foreach(table IN LISTS tables)
  file(READ ${table} text)
  cmake_path(GET table FILENAME name)
  string(APPEND pairs "{\"${name}\", R\"table(${text})table\"},\n")
endforeach()
file(CONFIGURE OUTPUT generated/Tables.inc CONTENT "@pairs@" @ONLY)
target_include_directories(mirfix_core_headers SYSTEM INTERFACE ${CMAKE_CURRENT_BINARY_DIR}/generated)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS core/*.cpp)
mirfix_add_layer(mirfix_core mirfix_core_headers ${sources})
if(MIRFIX_BUILD_TESTS)
  mirfix_add_layer(mirfix_core_asserts mirfix_core_headers ${sources})
  target_compile_options(mirfix_core_asserts PRIVATE -UNDEBUG $<$<CONFIG:Release>:-O1>)
  # Otherwise clang-tidy reads each file twice.
  set_target_properties(mirfix_core_asserts PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
endif()
file(GLOB_RECURSE sources CONFIGURE_DEPENDS tool/*.cpp)
list(FILTER sources EXCLUDE REGEX "/tool/cli/[^/]*$")
mirfix_add_layer(mirfix_tool mirfix_headers ${sources})
# GCC would inline less in a joined folder, which it takes for a large file.
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  foreach(layer mirfix_core mirfix_tool)
    target_compile_options(${layer} PRIVATE --param=inline-unit-growth=200
      -fno-semantic-interposition)
  endforeach()
endif()
set_source_files_properties(tool/blame/Reproduce.cpp PROPERTIES
  COMPILE_DEFINITIONS MIRFIX_OWN_LLC="${LLVM_TOOLS_BINARY_DIR}/llc")

add_library(mirfix_library STATIC $<TARGET_OBJECTS:mirfix_core>
  $<TARGET_OBJECTS:mirfix_tool> $<TARGET_OBJECTS:mirfix_blackfin>)
set_target_properties(mirfix_library PROPERTIES OUTPUT_NAME mirfix)

file(GLOB sources CONFIGURE_DEPENDS tool/cli/*.cpp)
add_library(mirfix_cli OBJECT ${sources})
target_compile_definitions(mirfix_cli PRIVATE MIRFIX_VERSION="${PROJECT_VERSION}")
target_link_libraries(mirfix_cli PRIVATE mirfix_headers CLI11::CLI11)
# It runs once, and optimising CLI11 takes longer than all the rest.
set_source_files_properties(tool/cli/Arguments.cpp PROPERTIES COMPILE_OPTIONS "-O1;-frtti")

function(mirfix_add_program name core folder)
  add_executable(${name})
  set_target_properties(${name} PROPERTIES
    OUTPUT_NAME mirfix RUNTIME_OUTPUT_DIRECTORY ${folder})
  target_link_libraries(${name} PRIVATE mirfix_cli ${core} mirfix_tool mirfix_blackfin
    ${MIRFIX_LLVM_LIBRARIES})
  mirfix_link_program(${name})
  # Loading libstdc++.so takes a fifth of the time for a small dump.
  if(MIRFIX_LLVM_IS_STATIC)
    target_link_options(${name} PRIVATE -static-libstdc++ -static-libgcc)
  endif()
endfunction()

mirfix_add_program(mirfix mirfix_core ${PROJECT_BINARY_DIR})
if(MIRFIX_BUILD_TESTS)
  mirfix_add_program(mirfix_asserts mirfix_core_asserts ${PROJECT_BINARY_DIR}/asserts)
endif()

add_subdirectory(plugin)
