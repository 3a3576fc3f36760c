find_package(tomlplusplus 3.3 REQUIRED)
find_package(Eigen3 3.3 REQUIRED NO_MODULE)
rocksbench_module(tuning USES run PRIVATE tomlplusplus::tomlplusplus Eigen3::Eigen)
rocksbench_embed(rocksbench_tuning BuiltInSpaceFiles ${CMAKE_CURRENT_SOURCE_DIR}/space.toml)

# The model is fitted after every trial, and Eigen is a hundred times slower unoptimised.
set_source_files_properties(effects.cc race.cc PROPERTIES
  COMPILE_OPTIONS -O1 SKIP_PRECOMPILE_HEADERS ON)
