rocksbench_module(logs USES analysis)
