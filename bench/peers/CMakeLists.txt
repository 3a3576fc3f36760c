add_executable(rocksbench-bare-loop bare_loop.cc)
target_link_libraries(rocksbench-bare-loop PRIVATE rocksbench_driver)
