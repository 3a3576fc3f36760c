find_package(tomlplusplus 3.3 REQUIRED)
find_package(muparser REQUIRED)
rocksbench_module(study USES records PRIVATE tomlplusplus::tomlplusplus muparser::muparser)

file(GLOB studies CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/bench/studies/*.toml)
rocksbench_embed(rocksbench_study BuiltInStudyFiles ${studies})
