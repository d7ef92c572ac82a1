# scripts/fuzz links libFuzzer in. Any other build replays a few samples, so that
# the targets keep compiling and holding.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(mirfix_fuzz ${sources})
set_target_properties(mirfix_fuzz PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_link_libraries(mirfix_fuzz PRIVATE mirfix_headers mirfix_library ${MIRFIX_LLVM_LIBRARIES})
mirfix_link_program(mirfix_fuzz)
if(CMAKE_CXX_FLAGS MATCHES fuzzer-no-link)
  target_compile_definitions(mirfix_fuzz PRIVATE MIRFIX_LIBFUZZER)
  target_link_options(mirfix_fuzz PRIVATE -fsanitize=fuzzer)
else()
  target_compile_options(mirfix_fuzz PRIVATE -O0)
endif()

file(GLOB samples ${PROJECT_SOURCE_DIR}/mir-samples/*/*.mir ../data/*.json ../data/*.ll)
add_test(NAME "fuzz: the targets hold on the samples" COMMAND mirfix_fuzz ${samples})
