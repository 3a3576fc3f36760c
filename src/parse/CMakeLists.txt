find_package(ZLIB REQUIRED)
rocksbench_module(parse USES records PRIVATE ZLIB::ZLIB)
