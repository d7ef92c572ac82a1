# Built on request only; scripts/fuzz does that.
add_custom_target(mirfix_fuzzers)
add_library(mirfix_fuzz_entry OBJECT EXCLUDE_FROM_ALL Entry.cpp)
target_link_libraries(mirfix_fuzz_entry PRIVATE mirfix_headers)
foreach(name Scanner Projection Log Baseline Patcher Repair Matcher Database Cuts)
  add_executable(fuzz${name} EXCLUDE_FROM_ALL ${name}.cpp)
  target_link_libraries(fuzz${name} PRIVATE mirfix_fuzz_entry mirfix_headers
    mirfix_library ${MIRFIX_LLVM_LIBRARIES})
  target_link_options(fuzz${name} PRIVATE -fsanitize=fuzzer)
  mirfix_link_program(fuzz${name})
  add_dependencies(mirfix_fuzzers fuzz${name})
endforeach()
