# CPack runs this on the staged files. Debian wants manual pages compressed, and
# the licence named "copyright".

set(share "${CPACK_TEMPORARY_DIRECTORY}${CPACK_PACKAGING_INSTALL_PREFIX}/share")
if(CPACK_GENERATOR STREQUAL DEB)
  execute_process(COMMAND gzip -9n "${share}/man/man1/mirfix.1" COMMAND_ERROR_IS_FATAL ANY)
  file(RENAME "${share}/doc/mirfix/LICENSE" "${share}/doc/mirfix/copyright")
endif()
