cmake_minimum_required(VERSION 3.25)
project(rocksbench VERSION 0.1.0 LANGUAGES CXX
  DESCRIPTION "Benchmark suite for RocksDB")

set(ROCKSDB_ROOT "" CACHE PATH "RocksDB's install prefix or built source tree; empty for the system's")
option(ROCKSBENCH_DRIVER_ONLY "Build only the programs that link RocksDB" OFF)
option(ROCKSBENCH_TESTS "Build the tests" ON)
option(ROCKSBENCH_WERROR "Treat warnings as errors" OFF)
option(ROCKSBENCH_UNITY "Compile each folder as a few large units, which shortens a cold build" ON)
set(ROCKSBENCH_SANITIZE "" CACHE STRING "Value for -fsanitize, such as address,undefined")

list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)
include(CompilerSettings)
include(Module)
include(Embed)

find_package(Threads REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(fmt REQUIRED)

add_subdirectory(src/records)
if(NOT ROCKSBENCH_DRIVER_ONLY)
  add_subdirectory(src/analysis)
  add_subdirectory(src/parse)
  add_subdirectory(src/report)
  add_subdirectory(src/study)
  add_subdirectory(src/run)
  add_subdirectory(src/cli)
endif()

if(ROCKSBENCH_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
