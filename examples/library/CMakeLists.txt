# A project of its own. Against an installed Dewdrop:
#
#     cmake -B build && cmake --build build
#
# Add -DDEWDROP_GIT=URL to the first command to fetch Dewdrop and build it along with these programs.
cmake_minimum_required(VERSION 3.25)
project(DewdropExamples LANGUAGES CXX)

if(DEWDROP_GIT)
    include(FetchContent)
    FetchContent_Declare(Dewdrop GIT_REPOSITORY ${DEWDROP_GIT} GIT_TAG origin/HEAD)
    FetchContent_MakeAvailable(Dewdrop)
else()
    find_package(Dewdrop REQUIRED)
endif()

foreach(name render_model moving_objects physics_alone cast_rays dataset)
    add_executable(${name} ${name}.cpp)
    target_link_libraries(${name} PRIVATE Dewdrop::dewdrop)
endforeach()
