# Finds RocksDB under ROCKSDB_ROOT (an install prefix, or a source tree built with make or CMake) or
# else on the system. Defines the target RocksDB::RocksDB, which carries the gflags that the library
# itself uses, and ROCKSDB_VERSION, ROCKSDB_LINK and ROCKSDB_COMPILER.
include(CheckCXXSourceCompiles)
set(ROCKSDB_OLDEST_VERSION 6.29)

# What was found under another root says nothing about this one.
if(DEFINED ROCKSDB_SEARCHED_ROOT AND NOT ROCKSDB_SEARCHED_ROOT STREQUAL ROCKSDB_ROOT)
  get_cmake_property(stale CACHE_VARIABLES)
  list(FILTER stale INCLUDE REGEX "^(GFLAGS_LIBRARY|ROCKSDB_(INCLUDE_DIR|LIBRARY|HAS_RTTI|NEEDS_.*))$")
  foreach(variable IN LISTS stale)
    unset(${variable} CACHE)
  endforeach()
endif()
set(ROCKSDB_SEARCHED_ROOT "${ROCKSDB_ROOT}" CACHE INTERNAL "")

if(ROCKSDB_ROOT)
  # CMake's build folder may lie anywhere, but it knows its sources.
  set(source_dir "")
  if(EXISTS "${ROCKSDB_ROOT}/CMakeCache.txt")
    load_cache("${ROCKSDB_ROOT}" READ_WITH_PREFIX their_ CMAKE_HOME_DIRECTORY)
    set(source_dir "${their_CMAKE_HOME_DIRECTORY}")
  endif()
  find_path(ROCKSDB_INCLUDE_DIR rocksdb/db.h
    PATHS "${ROCKSDB_ROOT}" ${source_dir} "${ROCKSDB_ROOT}/.." PATH_SUFFIXES include NO_DEFAULT_PATH)
  find_library(ROCKSDB_LIBRARY NAMES rocksdb rocksdb_debug NAMES_PER_DIR PATHS "${ROCKSDB_ROOT}"
    PATH_SUFFIXES lib lib64 lib/${CMAKE_LIBRARY_ARCHITECTURE} NO_DEFAULT_PATH)
  if(NOT ROCKSDB_LIBRARY)
    file(GLOB builds "${ROCKSDB_ROOT}/*/librocksdb.*" "${ROCKSDB_ROOT}/*/*/librocksdb.*")
    list(TRANSFORM builds REPLACE "/[^/]*$" "")
    list(REMOVE_DUPLICATES builds)
    list(LENGTH builds count)
    if(count GREATER 1)
      list(JOIN builds ", " builds)
      message(FATAL_ERROR "${ROCKSDB_ROOT} holds several builds of RocksDB. Name one of: ${builds}")
    endif()
    find_library(ROCKSDB_LIBRARY rocksdb PATHS ${builds} NO_DEFAULT_PATH)
  endif()
  set(remedy "${ROCKSDB_ROOT} must hold include/rocksdb/db.h and a built librocksdb.")
else()
  find_path(ROCKSDB_INCLUDE_DIR rocksdb/db.h)
  find_library(ROCKSDB_LIBRARY rocksdb)
  set(remedy "Install librocksdb-dev, or name a prefix with -DROCKSDB_ROOT=DIR.")
endif()
if(NOT ROCKSDB_INCLUDE_DIR OR NOT ROCKSDB_LIBRARY)
  message(FATAL_ERROR "RocksDB was not found. ${remedy}")
endif()
file(STRINGS "${ROCKSDB_INCLUDE_DIR}/rocksdb/version.h" parts REGEX "^#define ROCKSDB_(MAJOR|MINOR|PATCH) ")
list(TRANSFORM parts REPLACE "^.* " "")
list(JOIN parts . ROCKSDB_VERSION)
if(ROCKSDB_VERSION VERSION_LESS ROCKSDB_OLDEST_VERSION)
  message(FATAL_ERROR "RocksDB ${ROCKSDB_VERSION} is too old. Use ${ROCKSDB_OLDEST_VERSION} or later.")
endif()
get_filename_component(rocksdb_library_dir "${ROCKSDB_LIBRARY}" DIRECTORY)

# Two copies of gflags in one process abort, so one that lies beside the library comes first.
find_library(GFLAGS_LIBRARY gflags HINTS "${rocksdb_library_dir}" REQUIRED)
set(rocksdb_needs "${GFLAGS_LIBRARY}" Threads::Threads ${CMAKE_DL_LIBS})

if(ROCKSDB_LIBRARY MATCHES "\\.a$")
  set(ROCKSDB_LINK static)
  # An archive does not list its dependencies, but its undefined symbols name them.
  execute_process(COMMAND ${CMAKE_NM} --undefined-only "${ROCKSDB_LIBRARY}"
    OUTPUT_VARIABLE undefined ERROR_QUIET)
  set(symbols _ZN6snappy LZ4_ ZSTD_ deflate BZ2_ io_uring_ numa_ _ZN3tbb mallocx)
  set(libraries snappy lz4 zstd z bz2 uring numa tbb jemalloc)
  foreach(symbol library IN ZIP_LISTS symbols libraries)
    if(undefined MATCHES " [Uw] ${symbol}")
      find_library(ROCKSDB_NEEDS_${library} ${library} HINTS "${rocksdb_library_dir}" REQUIRED)
      list(APPEND rocksdb_needs "${ROCKSDB_NEEDS_${library}}")
    endif()
  endforeach()
else()
  set(ROCKSDB_LINK shared)
endif()

execute_process(COMMAND ${CMAKE_READELF} -p .comment "${ROCKSDB_LIBRARY}"
  OUTPUT_VARIABLE comments ERROR_QUIET)
# Start-up files leave their own, older compiler first.
string(REGEX MATCHALL "clang version [0-9.]+" compilers "${comments}")
if(NOT compilers)
  string(REGEX MATCHALL "GCC: [^\n;\"]+" compilers "${comments}")
endif()
list(POP_BACK compilers ROCKSDB_COMPILER)

add_library(RocksDB::RocksDB UNKNOWN IMPORTED GLOBAL)
set_target_properties(RocksDB::RocksDB PROPERTIES IMPORTED_LOCATION "${ROCKSDB_LIBRARY}")
target_include_directories(RocksDB::RocksDB INTERFACE "${ROCKSDB_INCLUDE_DIR}")
target_link_libraries(RocksDB::RocksDB INTERFACE ${rocksdb_needs})
if(ROCKSDB_ROOT)
  # A package may bring its own libstdc++. Only the newer of the two serves both sides.
  execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=libstdc++.so
    OUTPUT_VARIABLE our_runtime OUTPUT_STRIP_TRAILING_WHITESPACE)
  file(REAL_PATH "${our_runtime}" our_runtime)
  file(GLOB their_runtime "${rocksdb_library_dir}/libstdc++.so.6.*[0-9]")
  cmake_path(GET our_runtime FILENAME ours)
  cmake_path(GET their_runtime FILENAME theirs)
  if(theirs AND theirs STRLESS ours)
    # Alone in a folder, it takes the place of no other library of the package.
    set(runtime_dir "${PROJECT_BINARY_DIR}/runtime")
    file(MAKE_DIRECTORY "${runtime_dir}")
    foreach(name IN ITEMS libstdc++.so libstdc++.so.6)
      file(CREATE_LINK "${our_runtime}" "${runtime_dir}/${name}" SYMBOLIC)
    endforeach()
    target_link_directories(RocksDB::RocksDB INTERFACE "${runtime_dir}")
  endif()
  target_link_directories(RocksDB::RocksDB INTERFACE "${rocksdb_library_dir}")
  # Unlike a RUNPATH, an RPATH does not let LD_LIBRARY_PATH swap the release.
  target_link_options(RocksDB::RocksDB INTERFACE LINKER:--disable-new-dtags)

  # A tree that was checked out anew but not rebuilt may link, and then misread every option.
  try_run(status linked SOURCE_FROM_CONTENT rocksdb_version.cc [[
    #include <rocksdb/version.h>
    #include <cstdio>
    int main() { std::fputs(rocksdb::GetRocksVersionAsString().c_str(), stdout); }
    ]] NO_CACHE LINK_LIBRARIES RocksDB::RocksDB
    COMPILE_OUTPUT_VARIABLE link_output RUN_OUTPUT_VARIABLE library_version)
  if(NOT linked OR NOT status EQUAL 0)
    string(REGEX MATCH "[^\n]*(undefined|error|not found)[^\n]*" cause "${library_version}\n${link_output}")
    message(FATAL_ERROR "${ROCKSDB_LIBRARY} cannot be used with this machine's compiler and libraries. "
      "Rebuild it here, or set CXX to the compiler that built it. ${cause}")
  elseif(NOT library_version STREQUAL ROCKSDB_VERSION)
    message(FATAL_ERROR "${ROCKSDB_LIBRARY} is RocksDB ${library_version}, but the headers in "
      "${ROCKSDB_INCLUDE_DIR} are ${ROCKSDB_VERSION}. Rebuild the library.")
  endif()
endif()
message(STATUS "Found RocksDB ${ROCKSDB_VERSION}: ${ROCKSDB_LIBRARY}")

# A build folder that serves one RocksDB after another cannot go by the headers' times. Under a
# name that follows their content, they are compiled again exactly when they have changed.
if(ROCKSDB_SNAPSHOT_HEADERS)
  file(GLOB_RECURSE headers FOLLOW_SYMLINKS RELATIVE "${ROCKSDB_INCLUDE_DIR}"
    "${ROCKSDB_INCLUDE_DIR}/rocksdb/*.h")
  set(content "")
  foreach(header IN LISTS headers)
    file(SHA1 "${ROCKSDB_INCLUDE_DIR}/${header}" hash)
    string(SHA1 content "${content} ${header} ${hash}")
  endforeach()
  set(snapshot "${PROJECT_BINARY_DIR}/headers/${content}")
  foreach(header IN LISTS headers)
    configure_file("${ROCKSDB_INCLUDE_DIR}/${header}" "${snapshot}/${header}" COPYONLY)
  endforeach()
  set(ROCKSDB_INCLUDE_DIR "${snapshot}")
  set_target_properties(RocksDB::RocksDB PROPERTIES INTERFACE_INCLUDE_DIRECTORIES "${snapshot}")
endif()

# A subclass of one of RocksDB's classes links only when both sides agree on RTTI.
set(CMAKE_REQUIRED_LIBRARIES RocksDB::RocksDB)
set(CMAKE_REQUIRED_QUIET ON)
check_cxx_source_compiles([[
  extern "C" const char _ZTIN7rocksdb12CustomizableE[];
  int main(int count, char**) { return _ZTIN7rocksdb12CustomizableE[count]; }
]] ROCKSDB_HAS_RTTI)
unset(CMAKE_REQUIRED_LIBRARIES)
if(NOT ROCKSDB_HAS_RTTI)
  target_compile_options(RocksDB::RocksDB INTERFACE
    $<$<NOT:$<BOOL:$<TARGET_PROPERTY:NEEDS_RTTI>>>:-fno-rtti>)
endif()
