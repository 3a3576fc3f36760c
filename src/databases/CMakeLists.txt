rocksbench_module(databases USES os plan)
