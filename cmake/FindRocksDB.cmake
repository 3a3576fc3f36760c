# Finds RocksDB under ROCKSDB_ROOT (an install prefix, or a source tree built with make or CMake) or
# else on the system. Defines the target RocksDB::RocksDB, which carries the gflags that the library
# itself uses, and ROCKSDB_VERSION, ROCKSDB_LINK and ROCKSDB_COMPILER.
include(CheckCXXSourceCompiles)

if(ROCKSDB_ROOT)
  file(GLOB build_dirs LIST_DIRECTORIES true "${ROCKSDB_ROOT}/*build*" "${ROCKSDB_ROOT}/out*")
  find_path(ROCKSDB_INCLUDE_DIR rocksdb/db.h
    PATHS "${ROCKSDB_ROOT}/include" "${ROCKSDB_ROOT}/../include" NO_DEFAULT_PATH)
  find_library(ROCKSDB_LIBRARY NAMES rocksdb rocksdb_debug NAMES_PER_DIR
    PATHS "${ROCKSDB_ROOT}" ${build_dirs}
    PATH_SUFFIXES lib lib64 lib/${CMAKE_LIBRARY_ARCHITECTURE} NO_DEFAULT_PATH)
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
  # A package may bring a newer libstdc++ than the compiler's.
  target_link_directories(RocksDB::RocksDB INTERFACE "${rocksdb_library_dir}")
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
