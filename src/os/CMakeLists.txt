rocksbench_module(os USES records)
