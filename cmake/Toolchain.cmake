# Warnings, and how programs are linked.

add_library(mirfix_warnings INTERFACE)
target_compile_options(mirfix_warnings INTERFACE -Wall -Wextra
  $<$<BOOL:${MIRFIX_WERROR}>:-Werror>)
# These are false alarms from inside libstdc++ 12: for Clang in stable_sort, and
# for GCC 12 wherever a std::string made from a long literal is moved.
if(CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  target_compile_options(mirfix_warnings INTERFACE -Wno-deprecated-declarations)
elseif(CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  target_compile_options(mirfix_warnings INTERFACE
    -Wno-array-bounds -Wno-stringop-overflow -Wno-stringop-overread)
endif()

# lld links LLVM's static libraries many times faster than GNU ld.
include(CheckLinkerFlag)
set(use_lld -B${LLVM_TOOLS_BINARY_DIR} -fuse-ld=lld)
check_linker_flag(CXX "${use_lld}" MIRFIX_HAS_LLD)

# Start-up is most of the time for a small dump, and relocating LLVM's tables
# or loading unused libraries would double it.
function(mirfix_link_program target)
  target_link_options(${target} PRIVATE -no-pie LINKER:--as-needed
    LINKER:--gc-sections)
  if(MIRFIX_HAS_LLD)
    target_link_options(${target} PRIVATE ${use_lld}
      LINKER:-z,keep-text-section-prefix LINKER:-T,${PROJECT_SOURCE_DIR}/cmake/startup.ld)
  endif()
endfunction()
