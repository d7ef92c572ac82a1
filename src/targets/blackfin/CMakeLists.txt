# The Blackfin target: objects for libmirfix, and bfin.so for `llc -load`.

if(NOT MIRFIX_HAS_BLACKFIN)
  add_library(mirfix_blackfin OBJECT LeftOut.cpp)
  set_target_properties(mirfix_blackfin PROPERTIES POSITION_INDEPENDENT_CODE ON)
  target_include_directories(mirfix_blackfin PRIVATE ${PROJECT_SOURCE_DIR}/include)
  return()
endif()

find_program(MIRFIX_LLVM_TBLGEN llvm-tblgen
  PATHS ${LLVM_TOOLS_BINARY_DIR} NO_DEFAULT_PATH REQUIRED)

set(generated_dir ${CMAKE_CURRENT_BINARY_DIR}/generated)
set(generated_files)
file(MAKE_DIRECTORY ${generated_dir})
list(TRANSFORM LLVM_INCLUDE_DIRS PREPEND -I OUTPUT_VARIABLE tablegen_includes)

# Runs one TableGen backend. It writes BlackfinGen<name>.inc and, for each
# further argument, BlackfinGen<name><argument>.inc.
function(blackfin_tablegen backend name)
  set(stem ${generated_dir}/BlackfinGen${name})
  set(outputs ${stem}.inc)
  foreach(part IN LISTS ARGN)
    list(APPEND outputs ${stem}${part}.inc)
  endforeach()
  add_custom_command(OUTPUT ${outputs}
    COMMAND ${MIRFIX_LLVM_TBLGEN} ${backend} ${tablegen_includes}
            -I${CMAKE_CURRENT_SOURCE_DIR}
            ${CMAKE_CURRENT_SOURCE_DIR}/Blackfin.td -o ${stem}.inc
    DEPENDS Blackfin.td BlackfinRegisters.td BlackfinInstructions.td
            ${MIRFIX_LLVM_TBLGEN}
    COMMENT "Generating BlackfinGen${name}.inc"
    VERBATIM)
  set(generated_files ${generated_files} ${outputs} PARENT_SCOPE)
endfunction()

blackfin_tablegen(-gen-register-info RegisterInfo Enums MCDesc Header TargetDesc)
blackfin_tablegen(-gen-instr-info InstrInfo)
blackfin_tablegen(-gen-subtarget SubtargetInfo)
add_custom_target(mirfix_blackfin_tablegen DEPENDS ${generated_files})

add_library(mirfix_blackfin OBJECT
  Blackfin.cpp BlackfinInstrInfo.cpp BlackfinMC.cpp)
add_dependencies(mirfix_blackfin mirfix_blackfin_tablegen)
set_target_properties(mirfix_blackfin PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_include_directories(mirfix_blackfin SYSTEM PRIVATE ${generated_dir})
target_include_directories(mirfix_blackfin PRIVATE ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(mirfix_blackfin
  PRIVATE mirfix_llvm_headers $<BUILD_INTERFACE:mirfix_warnings>)

# LLVM's symbols stay undefined: a second copy of LLVM in the module would
# register the target in a registry that llc never reads.
add_library(mirfix_blackfin_module MODULE
  BlackfinModule.cpp $<TARGET_OBJECTS:mirfix_blackfin>)
set_target_properties(mirfix_blackfin_module PROPERTIES
  PREFIX "" OUTPUT_NAME bfin SUFFIX .so
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_include_directories(mirfix_blackfin_module
  PRIVATE ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(mirfix_blackfin_module
  PRIVATE $<BUILD_INTERFACE:mirfix_warnings>)
