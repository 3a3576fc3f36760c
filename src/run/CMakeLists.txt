find_package(Boost REQUIRED COMPONENTS filesystem)
find_package(simdjson REQUIRED)
rocksbench_module(run USES records analysis study
  PRIVATE Boost::filesystem Threads::Threads simdjson::simdjson)
target_compile_definitions(rocksbench_run PRIVATE BUILT_IN_RELEASE="${ROCKSDB_VERSION}")
include(DriverSources)

find_file(FLAMEGRAPH_SCRIPT flamegraph.pl PATHS /usr/share/perl5/Devel/NYTProf REQUIRED)
target_compile_definitions(rocksbench_run PRIVATE FLAMEGRAPH_SCRIPT="${FLAMEGRAPH_SCRIPT}")
