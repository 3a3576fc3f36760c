# Embeds in rocksbench_releases all that ROCKSBENCH_DRIVER_ONLY needs, so that the program can add a
# release wherever it is installed, and always builds a driver that matches it.
set(patterns CMakeLists.txt *.cmake *.cc *.h *.table)
set(globs "")
foreach(folder IN ITEMS cmake src/base src/records src/os src/driver bench/micro)
  list(TRANSFORM patterns PREPEND ${PROJECT_SOURCE_DIR}/${folder}/ OUTPUT_VARIABLE in_folder)
  list(APPEND globs ${in_folder})
endforeach()
file(GLOB_RECURSE driver_sources CONFIGURE_DEPENDS ${globs})
list(APPEND driver_sources ${PROJECT_SOURCE_DIR}/CMakeLists.txt)

set(archive ${CMAKE_CURRENT_BINARY_DIR}/driver.tar.xz)
add_custom_command(OUTPUT ${archive} DEPENDS ${driver_sources}
  COMMAND ${CMAKE_COMMAND} -E tar cJf ${archive} --mtime=2000-01-01 -- ${driver_sources}
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} COMMENT "Packing the driver's sources" VERBATIM)
rocksbench_embed(rocksbench_releases DriverSourceFiles ${archive})

set(ROCKSBENCH_DRIVER_PACKAGES
  "ninja-build, libboost-dev, libfmt-dev, libgflags-dev, nlohmann-json3-dev"
  CACHE INTERNAL "The Debian packages that those sources need")
target_compile_definitions(rocksbench_releases PRIVATE
  OLDEST_RELEASE="${ROCKSDB_OLDEST_VERSION}" DRIVER_PACKAGES="${ROCKSBENCH_DRIVER_PACKAGES}")
