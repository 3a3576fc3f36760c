rocksbench_module(driver USES os PUBLIC RocksDB::RocksDB)
target_compile_definitions(rocksbench_driver PRIVATE
  ROCKSDB_LINK="${ROCKSDB_LINK}" ROCKSDB_COMPILER="${ROCKSDB_COMPILER}")
rocksbench_embed(rocksbench_driver FlagFiles ${CMAKE_CURRENT_SOURCE_DIR}/flags/option_flags.table
  ${CMAKE_CURRENT_SOURCE_DIR}/flags/left_out_flags.table)

# A build is known by its code, which must not depend on the folder that it was made in.
target_compile_options(rocksbench_driver PRIVATE -fmacro-prefix-map=${PROJECT_SOURCE_DIR}=.
  -fmacro-prefix-map=${PROJECT_BINARY_DIR}=. -fmacro-prefix-map=${ROCKSDB_INCLUDE_DIR}=.)

# Two units, so that adding a release keeps two cores busy.
file(GLOB_RECURSE sources *.cc)
file(GLOB_RECURSE workloads workloads/*.cc)
set_source_files_properties(${sources} PROPERTIES UNITY_GROUP core)
set_source_files_properties(${workloads} PROPERTIES UNITY_GROUP workloads)
set_target_properties(rocksbench_driver PROPERTIES UNITY_BUILD_MODE GROUP)

add_executable(rocksbench-driver main.cc)
target_link_libraries(rocksbench-driver PRIVATE rocksbench_driver)
