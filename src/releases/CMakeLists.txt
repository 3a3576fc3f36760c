find_package(ZLIB REQUIRED)
rocksbench_module(releases USES os plan results PRIVATE ZLIB::ZLIB)
target_compile_definitions(rocksbench_releases PRIVATE BUILT_IN_RELEASE="${ROCKSDB_VERSION}")
include(DriverSources)
