dewdrop_tests(batch dewdrop_batch dewdrop_trace dewdrop_io ${CMAKE_DL_LIBS})

add_subdirectory(../stand_in_cuda stand_in_cuda)
add_dependencies(batch_tests stand_in_cuda)
target_compile_definitions(batch_tests PRIVATE DEWDROP_STAND_IN_CUDA="$<TARGET_FILE:stand_in_cuda>")
