if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "Build type" FORCE)
  # Line tables are all that perf and backtraces need, and they compile much faster than -g.
  set(CMAKE_CXX_FLAGS_RELWITHDEBINFO "-O2 -g1 -DNDEBUG" CACHE STRING "" FORCE)
endif()

if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
  message(FATAL_ERROR "${CMAKE_CXX_COMPILER} is GCC ${CMAKE_CXX_COMPILER_VERSION}. "
    "Name GCC 16 or later in CXX, and configure with --fresh.")
endif()

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)  # There are none, and the scan reads every file twice.
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_UNITY_BUILD ${ROCKSBENCH_UNITY})
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)

# Designated initialisers leave fields out on purpose.
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers -fno-omit-frame-pointer)
if(ROCKSBENCH_WERROR)
  add_compile_options(-Werror)
endif()
if(ROCKSBENCH_SANITIZE)
  add_compile_options($<$<NOT:$<CONFIG:Debug>>:-O1>
    -fsanitize=${ROCKSBENCH_SANITIZE} -fno-sanitize-recover=all)
  add_link_options(-fsanitize=${ROCKSBENCH_SANITIZE})
endif()
