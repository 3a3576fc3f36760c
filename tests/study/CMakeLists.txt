rocksbench_tests(study rocksbench_plan)
add_dependencies(study_test rocksbench-driver)
