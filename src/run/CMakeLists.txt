rocksbench_module(run USES os policy databases releases results parse)
