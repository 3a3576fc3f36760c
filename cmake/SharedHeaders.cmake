# Libraries' headers take most of a small file's compile time, so each set is compiled once. A unity
# build has few units, and does without.
function(rocksbench_precompile set)
  if(ROCKSBENCH_UNITY)
    return()
  endif()
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "HEADERS;LIBRARIES")
  set(source ${PROJECT_BINARY_DIR}/no_code.cc)
  file(CONFIGURE OUTPUT ${source} CONTENT "")
  add_library(${set}_headers OBJECT EXCLUDE_FROM_ALL ${source})
  target_link_libraries(${set}_headers PRIVATE
    fmt::fmt nlohmann_json::nlohmann_json Threads::Threads ${arg_LIBRARIES})
  target_precompile_headers(${set}_headers PRIVATE
    <algorithm> <chrono> <filesystem> <fstream> <functional> <map> <mutex> <random> <set> <thread>
    <fmt/format.h> <nlohmann/json.hpp> ${arg_HEADERS})
endfunction()

function(rocksbench_use_headers target set)
  if(TARGET ${set}_headers)
    target_precompile_headers(${target} REUSE_FROM ${set}_headers)
  endif()
endfunction()

rocksbench_precompile(common)
rocksbench_precompile(driver HEADERS <rocksdb/db.h> <rocksdb/table.h> LIBRARIES RocksDB::RocksDB)
