rocksbench_tests(x3 rocksbench_os rocksbench_plan rocksbench_report)
add_dependencies(x3_test rocksbench)
target_compile_definitions(x3_test PRIVATE ROCKSDB_VERSION="${ROCKSDB_VERSION}")
