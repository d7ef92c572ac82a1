# What `cmake --install` installs.

include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

# An LLVM of the user's own may be made of shared libraries outside the search path.
set_target_properties(mirfix PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS mirfix)
# All that is installed, without the tests.
add_custom_target(mirfix_product)
add_dependencies(mirfix_product mirfix mirfix_library mirfix_manual)
if(TARGET mirfix_plugin)
  add_dependencies(mirfix_product mirfix_plugin)
  install(TARGETS mirfix_plugin DESTINATION ${CMAKE_INSTALL_LIBDIR}/mirfix)
endif()
if(MIRFIX_HAS_BLACKFIN)
  add_dependencies(mirfix_product mirfix_blackfin_module)
  install(TARGETS mirfix_blackfin_module DESTINATION ${CMAKE_INSTALL_LIBDIR}/mirfix)
endif()

# The manual page takes its rules from the program.
configure_file(docs/mirfix.1.in mirfix.1.in @ONLY)
set(fill_rules ${PROJECT_SOURCE_DIR}/scripts/fill-rules)
add_custom_command(OUTPUT mirfix.1
  COMMAND ${fill_rules} $<TARGET_FILE:mirfix> mirfix.1.in mirfix.1
  DEPENDS mirfix ${fill_rules} ${PROJECT_BINARY_DIR}/mirfix.1.in
  VERBATIM)
add_custom_target(mirfix_manual ALL DEPENDS mirfix.1)
install(FILES ${PROJECT_BINARY_DIR}/mirfix.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
file(GLOB front_pages CONFIGURE_DEPENDS LICENSE README.md)
install(FILES ${front_pages} TYPE DOC)
install(DIRECTORY docs TYPE DOC PATTERN *.in EXCLUDE)

# The library names no LLVM library: its user links one copy, static or shared.
set_target_properties(mirfix_library PROPERTIES EXPORT_NAME mirfix)
target_compile_features(mirfix_library INTERFACE cxx_std_20)
target_sources(mirfix_library INTERFACE FILE_SET HEADERS
  BASE_DIRS ${PROJECT_SOURCE_DIR}/include
  FILES ${PROJECT_SOURCE_DIR}/include/mirfix/Check.h
        ${PROJECT_SOURCE_DIR}/include/mirfix/model/Finding.h
        ${PROJECT_SOURCE_DIR}/include/mirfix/targets/Blackfin.h)
install(TARGETS mirfix_library EXPORT mirfixTargets
  FILE_SET HEADERS INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})

set(config_dir ${CMAKE_INSTALL_LIBDIR}/cmake/mirfix)
configure_file(cmake/mirfixConfig.cmake.in package/mirfixConfig.cmake @ONLY)
write_basic_package_version_file(package/mirfixConfigVersion.cmake
  COMPATIBILITY SameMinorVersion)
install(EXPORT mirfixTargets NAMESPACE mirfix:: DESTINATION ${config_dir})
install(DIRECTORY ${PROJECT_BINARY_DIR}/package/ DESTINATION ${config_dir})

# The program finds the plugin from its own place, wherever the two are moved.
file(RELATIVE_PATH plugin_folder ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR}/mirfix)
target_compile_definitions(mirfix_cli PRIVATE MIRFIX_PLUGIN_FOLDER="${plugin_folder}")
