find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)

# Test code is not what is measured, and it compiles several times faster unoptimised.
add_compile_options(-O0 -g0)

rocksbench_precompile(test HEADERS <gmock/gmock.h> <rapidcheck.h> LIBRARIES GTest::gmock rapidcheck)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cc)
add_library(test_support STATIC ${support_sources})
rocksbench_use_headers(test_support test)
target_include_directories(test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(test_support PUBLIC rocksbench_records GTest::gmock rapidcheck)
target_compile_definitions(test_support PRIVATE
  SOURCE_DIR="${PROJECT_SOURCE_DIR}" BIN_DIR="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")

include(GoogleTest)

# Makes NAME_test from the current folder's *_test.cc. Its tests are named NAME.Suite.Test.
function(rocksbench_tests name)
  file(GLOB sources CONFIGURE_DEPENDS *_test.cc)
  add_executable(${name}_test ${sources})
  set_target_properties(${name}_test PROPERTIES NEEDS_RTTI ON
    RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  target_link_libraries(${name}_test PRIVATE test_support GTest::gmock_main ${ARGN})
  rocksbench_use_headers(${name}_test test)
  gtest_discover_tests(${name}_test TEST_PREFIX ${name}. DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES
    PROPERTIES TIMEOUT 600 ENVIRONMENT "RC_PARAMS=seed=1")
endfunction()

file(GLOB folders CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */CMakeLists.txt)
list(TRANSFORM folders REPLACE "/CMakeLists.txt" "")
if(ROCKSBENCH_DRIVER_ONLY)
  list(FILTER folders INCLUDE REGEX "^(driver|workloads)$")
endif()
foreach(folder IN LISTS folders)
  add_subdirectory(${folder})
endforeach()
