rocksbench_tests(report rocksbench_history rocksbench_run rocksbench_parse)
add_dependencies(report_test rocksbench rocksbench-driver)

# The system's own comes first, as those of Python environments come and go.
find_program(JSONSCHEMA jsonschema HINTS /usr/bin)
target_compile_definitions(report_test PRIVATE JSONSCHEMA="${JSONSCHEMA}")
