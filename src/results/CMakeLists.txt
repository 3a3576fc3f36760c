find_package(simdjson REQUIRED)
rocksbench_module(results USES records PUBLIC simdjson::simdjson)
