rocksbench_tests(parse rocksbench_parse)
target_sources(parse_test PRIVATE fuzz_target.cc parse_support.cc)
add_dependencies(parse_test rocksbench rocksbench-driver)

# fuzz.sh builds and runs this.
if(ROCKSBENCH_SANITIZE MATCHES fuzzer)
  add_executable(parse_fuzz fuzz_target.cc)
  target_compile_options(parse_fuzz PRIVATE -O1 -g1)
  target_link_options(parse_fuzz PRIVATE -fsanitize=fuzzer)
  target_link_libraries(parse_fuzz PRIVATE rocksbench_parse)
endif()
