add_executable(rocksbench-bare-loop bare_loop.cc)
target_link_libraries(rocksbench-bare-loop PRIVATE rocksbench_driver)

add_executable(rocksbench-small-application small_application.cc)
target_link_libraries(rocksbench-small-application PRIVATE rocksbench_driver)
