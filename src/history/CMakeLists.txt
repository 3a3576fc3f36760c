rocksbench_module(history USES report results)
