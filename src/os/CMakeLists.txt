find_package(Boost REQUIRED COMPONENTS filesystem)
rocksbench_module(os USES records PRIVATE Boost::filesystem)
