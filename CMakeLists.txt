cmake_minimum_required(VERSION 3.25)
project(Dewdrop VERSION 0.1.0 DESCRIPTION "A compute-first 3D engine" LANGUAGES C CXX)

option(DEWDROP_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(DEWDROP_BENCHMARKS "Build the benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(DEWDROP_FUZZERS "Build the fuzzer, which needs Clang" OFF)
option(DEWDROP_WERROR "Treat compiler warnings as errors" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

include(cmake/Layers.cmake)
include(cmake/Shaders.cmake)

find_package(fmt REQUIRED)
find_package(glm REQUIRED)
find_package(TBB REQUIRED)

# From the bottom up: a layer may use only those before it.
set(DEWDROP_LAYERS core scene shader io physics sim gpu shading render trace cli viewer)
foreach(layer IN LISTS DEWDROP_LAYERS)
    if(EXISTS ${PROJECT_SOURCE_DIR}/src/${layer}/CMakeLists.txt)
        add_subdirectory(src/${layer})
    endif()
endforeach()

if(DEWDROP_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
if(DEWDROP_FUZZERS)
    add_subdirectory(tests/fuzz)
endif()
if(DEWDROP_BENCHMARKS)
    add_subdirectory(bench)
endif()
