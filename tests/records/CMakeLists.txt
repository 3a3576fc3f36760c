rocksbench_tests(records)
