find_package(Boost REQUIRED COMPONENTS filesystem)
rocksbench_module(run USES records analysis study PRIVATE Boost::filesystem Threads::Threads)
