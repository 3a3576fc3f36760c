rocksbench_module(report USES records analysis)
