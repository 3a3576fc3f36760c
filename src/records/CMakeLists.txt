rocksbench_module(records USES base)
