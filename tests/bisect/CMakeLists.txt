rocksbench_tests(bisect rocksbench_bisect)
add_dependencies(bisect_test rocksbench)
set(archives base records os driver)
list(TRANSFORM archives REPLACE ".+" "$<TARGET_FILE:rocksbench_\\0>")
list(JOIN archives "' '" archives)
target_compile_definitions(bisect_test PRIVATE
  DRIVER_OBJECTS="'$<TARGET_OBJECTS:rocksbench-driver>' --whole-archive '${archives}'"
  ROCKSDB_LIBRARY="${ROCKSDB_LIBRARY}" ROCKSDB_INCLUDE_DIR="${ROCKSDB_INCLUDE_DIR}"
  ROCKSDB_ROOT="${ROCKSDB_ROOT}" PLAIN_BUILD=$<NOT:$<BOOL:${ROCKSDB_ROOT}${ROCKSBENCH_SANITIZE}>>)
