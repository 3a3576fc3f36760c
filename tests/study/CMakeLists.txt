rocksbench_tests(study rocksbench_study)
add_dependencies(study_test rocksbench-driver)
