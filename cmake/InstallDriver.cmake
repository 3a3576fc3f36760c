# Installs the programs that link RocksDB. With ROCKSDB_ROOT, they get their own copy of a shared
# librocksdb and of what it loads from outside the system, so that the root may change or go.
include(GNUInstallDirs)

set(programs rocksbench-driver)
if(ROCKSBENCH_MICRO)
  list(APPEND programs rocksbench-micro)
endif()

if(ROCKSDB_ROOT)
  set(private_libraries ${CMAKE_INSTALL_BINDIR}/../lib/rocksbench)
  cmake_path(NORMAL_PATH private_libraries)
  set_target_properties(${programs} PROPERTIES INSTALL_RPATH "$ORIGIN/../lib/rocksbench")
  install(TARGETS ${programs} RUNTIME_DEPENDENCY_SET loaded)
  install(RUNTIME_DEPENDENCY_SET loaded DESTINATION ${private_libraries}
    PRE_EXCLUDE_REGEXES "^(ld-linux|lib(c|m|dl|rt|pthread)\\.so)"
    POST_INCLUDE_REGEXES "/librocksdb[^/]*$"
    POST_EXCLUDE_REGEXES "^/(usr/)?lib(64)?/(${CMAKE_LIBRARY_ARCHITECTURE}/)?[^/]+$")
  # A copy's own search path would lead back to the root.
  install(CODE "set(private_libraries \"${private_libraries}\")" CODE [[
    cmake_path(ABSOLUTE_PATH private_libraries BASE_DIRECTORY "${CMAKE_INSTALL_PREFIX}")
    file(GLOB copies "$ENV{DESTDIR}${private_libraries}/*")
    foreach(copy IN LISTS copies)
      if(NOT IS_SYMLINK "${copy}")
        file(RPATH_REMOVE FILE "${copy}")
      endif()
    endforeach()
  ]])
else()
  install(TARGETS ${programs})
endif()
