find_package(GTest REQUIRED)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(dewdrop_test_support STATIC ${support_sources})
target_include_directories(dewdrop_test_support PUBLIC .)
target_compile_definitions(dewdrop_test_support PRIVATE DEWDROP_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(dewdrop_test_support PUBLIC dewdrop_core fmt::fmt TBB::tbb GTest::gmock GTest::gtest_main)
dewdrop_compile_options(dewdrop_test_support)

# dewdrop_tests(NAME library...) makes the program NAME_tests from every .cpp below the current folder.
function(dewdrop_tests name)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
    list(FILTER sources EXCLUDE REGEX "^worker/")
    add_executable(${name}_tests ${sources})
    target_link_libraries(${name}_tests PRIVATE ${ARGN} dewdrop_test_support)
    dewdrop_compile_options(${name}_tests)
    # The work under test is in the libraries, and test bodies compile several times faster unoptimised.
    target_compile_options(${name}_tests PRIVATE -Og)
    # The pictures are small, so lavapipe would spend longer optimising kernels than running them.
    gtest_discover_tests(${name}_tests TEST_PREFIX ${name}. DISCOVERY_MODE PRE_TEST
                         PROPERTIES TIMEOUT 300 ENVIRONMENT GALLIVM_PERF=nopt)
endfunction()

include(GoogleTest)
dewdrop_add_folders(tests ${DEWDROP_LAYERS} ${DEWDROP_CLIENTS} library)
if(DEWDROP_PYTHON)
    add_subdirectory(python)
endif()
