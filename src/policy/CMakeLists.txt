rocksbench_module(policy USES analysis plan)
