rocksbench_tests(tuning rocksbench_tuning)
add_dependencies(tuning_test rocksbench open_with_options)

# An application, which knows nothing of rocksbench.
add_executable(open_with_options open_with_options.cc)
target_link_libraries(open_with_options PRIVATE RocksDB::RocksDB)
target_compile_definitions(tuning_test PRIVATE OPEN_WITH_OPTIONS="$<TARGET_FILE:open_with_options>")
