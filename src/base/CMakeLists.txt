rocksbench_module(base PUBLIC fmt::fmt nlohmann_json::nlohmann_json Boost::headers Threads::Threads)
