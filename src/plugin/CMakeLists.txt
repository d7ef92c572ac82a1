# mirfix-plugin.so, for llc -load, clang -fplugin= and lld's LTO.

find_file(callback_header llvm/Target/RegisterTargetPassConfigCallback.h
  PATHS ${LLVM_INCLUDE_DIRS} NO_DEFAULT_PATH NO_CACHE)
if(NOT callback_header)
  message(STATUS "Leaving out mirfix-plugin.so: LLVM ${LLVM_PACKAGE_VERSION} "
    "has no RegisterTargetPassConfigCallback")
  return()
endif()

# LLVM's symbols stay undefined, and are those of the compiler that loads it.
add_library(mirfix_plugin MODULE Plugin.cpp)
target_link_libraries(mirfix_plugin PRIVATE mirfix_headers mirfix_library)
# Calls within mirfix stay there, even if the compiler has its own libmirfix.a.
target_link_options(mirfix_plugin PRIVATE LINKER:--gc-sections
  LINKER:-Bsymbolic-functions)
set_target_properties(mirfix_plugin PROPERTIES
  PREFIX "" OUTPUT_NAME mirfix-plugin SUFFIX .so
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
