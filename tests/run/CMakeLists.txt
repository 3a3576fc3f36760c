rocksbench_tests(run rocksbench_run)
add_dependencies(run_test rocksbench)
