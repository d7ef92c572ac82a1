# What each release of LLVM can have. The differences in code are all in
# src/core/support/Compat.h.

if(LLVM_VERSION_MAJOR LESS 19)
  message(FATAL_ERROR "mirfix needs LLVM 19 or later, but ${LLVM_DIR} has "
    "${LLVM_PACKAGE_VERSION}. Install llvm-22-dev, or set -DLLVM_DIR.")
elseif(LLVM_VERSION_MAJOR GREATER 22)
  message(WARNING "mirfix is tested with LLVM 19 to 22, and ${LLVM_DIR} has "
    "${LLVM_PACKAGE_VERSION}. If it does not compile, see src/core/support/Compat.h.")
endif()

# A target is written against one release's TableGen and base classes.
string(COMPARE EQUAL ${LLVM_VERSION_MAJOR} 22 MIRFIX_HAS_BLACKFIN)
if(NOT MIRFIX_HAS_BLACKFIN)
  message(STATUS "Leaving out Blackfin and every test but lit's: they need LLVM 22")
endif()
