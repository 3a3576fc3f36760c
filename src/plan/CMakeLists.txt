rocksbench_module(plan USES study)
