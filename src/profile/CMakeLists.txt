rocksbench_module(profile USES run report)
