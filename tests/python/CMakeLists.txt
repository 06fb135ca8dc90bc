# All in one process, which compiles each kernel once.
add_test(NAME python.Package
         COMMAND ${Python_EXECUTABLE} -m pytest -ra -o cache_dir=${CMAKE_CURRENT_BINARY_DIR} ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(python.Package PROPERTIES TIMEOUT 600 COST 60 ENVIRONMENT
    "GALLIVM_PERF=nopt;PYTHONPATH=${PROJECT_BINARY_DIR}/python;PYTHONPYCACHEPREFIX=${CMAKE_CURRENT_BINARY_DIR}/bytecode;DEWDROP_STAND_IN_CUDA=$<TARGET_FILE:stand_in_cuda>")
