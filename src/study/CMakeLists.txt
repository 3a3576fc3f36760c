rocksbench_module(study USES records)
