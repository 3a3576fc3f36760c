find_package(benchmark REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cc)
add_executable(rocksbench-micro ${sources})
target_link_libraries(rocksbench-micro PRIVATE rocksbench_driver benchmark::benchmark)
