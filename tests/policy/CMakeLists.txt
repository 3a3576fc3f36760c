rocksbench_tests(policy rocksbench_policy)
# Its simulations run millions of trials.
target_compile_options(policy_test PRIVATE -O1)
set_target_properties(policy_test PROPERTIES DISABLE_PRECOMPILE_HEADERS ON)
