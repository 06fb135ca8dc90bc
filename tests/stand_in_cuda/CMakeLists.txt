# Once a test has opened it, it is what the name of CUDA's driver stands for.
find_package(Vulkan 1.3 REQUIRED)
add_library(stand_in_cuda SHARED stand_in_cuda.cpp)
set_target_properties(stand_in_cuda PROPERTIES OUTPUT_NAME cuda SOVERSION 1 LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_include_directories(stand_in_cuda SYSTEM PRIVATE ${DEWDROP_CUDA_HEADERS})
target_link_libraries(stand_in_cuda PRIVATE Vulkan::Vulkan)
dewdrop_compile_options(stand_in_cuda)
