rocksbench_module(databases USES plan)
