# A project of its own too. Against an installed Dewdrop, with GLFW and Vulkan's headers:
#
#     cmake -B build && cmake --build build
cmake_minimum_required(VERSION 3.25)
project(Bonfire LANGUAGES CXX)

if(NOT TARGET Dewdrop::dewdrop)
    find_package(Dewdrop REQUIRED)
endif()
find_package(glfw3 REQUIRED)

add_executable(bonfire bonfire.cpp)
target_link_libraries(bonfire PRIVATE Dewdrop::dewdrop glfw)
