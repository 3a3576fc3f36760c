rocksbench_module(analysis USES records)
