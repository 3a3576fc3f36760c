rocksbench_module(bisect USES profile)
