# It is found before the real loader, whose name ends in .1, by a program with this folder in LD_LIBRARY_PATH.
find_package(Vulkan 1.3 REQUIRED)
add_library(faulty_vulkan MODULE faulty_vulkan.cpp)
set_target_properties(faulty_vulkan PROPERTIES OUTPUT_NAME vulkan LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(faulty_vulkan PRIVATE Vulkan::Headers ${CMAKE_DL_LIBS})
dewdrop_compile_options(faulty_vulkan)
