find_package(GTest REQUIRED)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(dewdrop_test_support STATIC ${support_sources})
target_include_directories(dewdrop_test_support PUBLIC .)
target_compile_definitions(dewdrop_test_support PRIVATE DEWDROP_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(dewdrop_test_support PUBLIC dewdrop_core fmt::fmt TBB::tbb GTest::gmock GTest::gtest_main)
dewdrop_compile_options(dewdrop_test_support)

# dewdrop_tests(NAME [TOGETHER] library...) makes the program NAME_tests from every .cpp below the current folder.
#
# Each test has a process of its own. With TOGETHER, `ctest -C Together -LE alone` runs them all in one, where they share
# a device and the kernels that it has compiled.
function(dewdrop_tests name)
    cmake_parse_arguments(PARSE_ARGV 1 arg TOGETHER "" "")
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
    list(FILTER sources EXCLUDE REGEX "^worker/")
    add_executable(${name}_tests ${sources})
    target_link_libraries(${name}_tests PRIVATE ${arg_UNPARSED_ARGUMENTS} dewdrop_test_support)
    dewdrop_compile_options(${name}_tests)
    # The work under test is in the libraries, and test bodies compile several times faster unoptimised.
    target_compile_options(${name}_tests PRIVATE -Og)
    # The pictures are small, so lavapipe would spend longer optimising kernels than running them.
    set(properties ENVIRONMENT GALLIVM_PERF=nopt)
    if(arg_TOGETHER)
        add_test(NAME ${name}.together COMMAND ${name}_tests CONFIGURATIONS Together)
        # The cost makes it start first.
        set_tests_properties(${name}.together PROPERTIES ${properties} TIMEOUT 1200 COST 1000)
        list(APPEND properties LABELS alone)
    endif()
    gtest_discover_tests(${name}_tests TEST_PREFIX ${name}. DISCOVERY_MODE PRE_TEST PROPERTIES ${properties} TIMEOUT 300)
endfunction()

include(GoogleTest)
dewdrop_add_folders(tests ${DEWDROP_LAYERS} ${DEWDROP_CLIENTS} library)
if(DEWDROP_PYTHON)
    add_subdirectory(python)
endif()
