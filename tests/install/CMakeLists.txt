# Tests of mirfix as it is installed.

set(here ${CMAKE_CURRENT_SOURCE_DIR})
set(scratch ${CMAKE_CURRENT_BINARY_DIR}/scratch)
set(prefix "${scratch}/a prefix")
set(program ${prefix}/${CMAKE_INSTALL_BINDIR}/mirfix)
set(samples ${PROJECT_SOURCE_DIR}/mir-samples)

add_test(NAME "install: empty the scratch folder"
  COMMAND ${CMAKE_COMMAND} -E rm -rf ${scratch})
add_test(NAME "install: to a scratch prefix"
  COMMAND ${CMAKE_COMMAND} -E env --unset=DESTDIR
          ${CMAKE_COMMAND} --install ${PROJECT_BINARY_DIR} --prefix ${prefix})
set_tests_properties("install: empty the scratch folder" PROPERTIES FIXTURES_SETUP no_prefix)
set_tests_properties("install: to a scratch prefix" PROPERTIES
  FIXTURES_REQUIRED no_prefix FIXTURES_SETUP installed)

function(mirfix_add_install_test name)
  add_test(NAME "install: ${name}" COMMAND ${ARGN})
  set_tests_properties("install: ${name}" PROPERTIES FIXTURES_REQUIRED installed)
endfunction()

mirfix_add_install_test("repairs a Hexagon sample" ${here}/repair.sh
  ${program} ${samples}/hexagon/branch-folding-lost-implicit-def.mir)
mirfix_add_install_test("repairs a Blackfin sample" ${here}/repair.sh
  ${program} ${samples}/bfin/anyext-high-half.mir)
mirfix_add_install_test("llc loads the Blackfin module"
  ${LLVM_TOOLS_BINARY_DIR}/llc -load ${prefix}/${CMAKE_INSTALL_LIBDIR}/mirfix/bfin.so
  -march=bfin -run-pass=machineverifier ${samples}/bfin/packed-halves.mir -o -)
if(TARGET mirfix_plugin)
  mirfix_add_install_test("llc loads the plugin" ${LLVM_TOOLS_BINARY_DIR}/llc
    -load ${prefix}/${CMAKE_INSTALL_LIBDIR}/mirfix/mirfix-plugin.so -mirfix-warn
    ${PROJECT_SOURCE_DIR}/tests/lit/plugin/options.ll -o -)
endif()
mirfix_add_install_test("the manual page has every option and rule" ${here}/manual.sh
  ${program} ${prefix}/${CMAKE_INSTALL_MANDIR}/man1/mirfix.1)
mirfix_add_install_test("a back end calls the library"
  ${CMAKE_CTEST_COMMAND} --build-and-test ${here}/example ${scratch}/example
  --build-generator ${CMAKE_GENERATOR}
  --build-options -DCMAKE_PREFIX_PATH=${prefix} -DLLVM_DIR=${LLVM_DIR} -Dfmt_DIR=${fmt_DIR}
    -DCMAKE_C_COMPILER=${CMAKE_C_COMPILER} -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER}
    -DCMAKE_CXX_FLAGS=${CMAKE_CXX_FLAGS}
  --test-command ${CMAKE_CTEST_COMMAND} --output-on-failure --no-tests=error)
