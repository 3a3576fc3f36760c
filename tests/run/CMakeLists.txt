rocksbench_tests(run rocksbench_run)
add_library(log_syncs MODULE log_syncs.cc)
add_dependencies(run_test rocksbench log_syncs)
target_compile_definitions(run_test PRIVATE LOG_SYNCS="$<TARGET_FILE:log_syncs>")
