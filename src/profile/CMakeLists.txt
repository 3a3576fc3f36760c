rocksbench_module(profile USES run)

find_file(FLAMEGRAPH_SCRIPT flamegraph.pl PATHS /usr/share/perl5/Devel/NYTProf REQUIRED)
target_compile_definitions(rocksbench_profile PRIVATE FLAMEGRAPH_SCRIPT="${FLAMEGRAPH_SCRIPT}")
