rocksbench_tests(base)
