rocksbench_module(explain USES policy)
