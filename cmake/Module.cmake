# Makes the library rocksbench_NAME from the current folder. A module sees only the headers of the
# modules that it USES, so a wrong dependency fails to compile. A main.cc is left for a program.
function(rocksbench_module name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "USES;PUBLIC;PRIVATE")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cc)
  list(FILTER sources EXCLUDE REGEX "/main\\.cc$")
  add_library(rocksbench_${name} STATIC ${sources})

  set(include_root ${PROJECT_BINARY_DIR}/modules/${name})
  file(MAKE_DIRECTORY ${include_root})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${include_root}/${name} SYMBOLIC)
  target_include_directories(rocksbench_${name} PUBLIC ${include_root})

  list(TRANSFORM arg_USES PREPEND rocksbench_)
  target_link_libraries(rocksbench_${name} PUBLIC ${arg_USES} ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
  if(RocksDB::RocksDB IN_LIST arg_PUBLIC)
    rocksbench_use_headers(rocksbench_${name} driver)
  else()
    rocksbench_use_headers(rocksbench_${name} common)
  endif()
endfunction()
