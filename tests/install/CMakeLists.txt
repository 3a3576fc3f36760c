rocksbench_tests(install rocksbench_releases)
add_dependencies(install_test rocksbench-micro
  generate-rocksbench.1 generate-rocksbench-driver.1 generate-rocksbench.bash)
target_compile_definitions(install_test PRIVATE BUILD_DIR="${PROJECT_BINARY_DIR}"
  ROCKSDB_ROOT="${ROCKSDB_ROOT}" ROCKSDB_VERSION="${ROCKSDB_VERSION}"
  ROCKSDB_LIBRARY="${ROCKSDB_LIBRARY}" ROCKSDB_INCLUDE_DIR="${ROCKSDB_INCLUDE_DIR}")
