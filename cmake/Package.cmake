# The Debian package that `cpack` makes.

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "mirfix maintainers")
set(CPACK_PACKAGE_DESCRIPTION
"mirfix checks the kill, dead and undef flags and the live-in lists of LLVM's
machine IR, and repairs them with the smallest edits to the text.

The package also has the checker as a static library and as a plugin for llc,
clang and lld, and a Blackfin module for llc.")
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/DebianLayout.cmake)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# The program has LLVM linked in. Only the module and the library need these.
set(CPACK_DEBIAN_PACKAGE_SUGGESTS
  "llvm-${LLVM_VERSION_MAJOR}, llvm-${LLVM_VERSION_MAJOR}-dev")
include(CPack)
