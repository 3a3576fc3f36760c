find_package(Boost REQUIRED COMPONENTS filesystem)
rocksbench_module(run USES records analysis study PRIVATE Boost::filesystem Threads::Threads)
find_package(simdjson REQUIRED)
target_link_libraries(rocksbench_run PRIVATE simdjson::simdjson)
