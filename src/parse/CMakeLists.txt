rocksbench_module(parse USES records)
