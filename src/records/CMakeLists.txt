rocksbench_module(records PUBLIC fmt::fmt nlohmann_json::nlohmann_json Boost::headers)
