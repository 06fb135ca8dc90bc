option(DEWDROP_VIEWER "Build the viewer, which needs GLFW and Dear ImGui" ${PROJECT_IS_TOP_LEVEL})
if(NOT DEWDROP_VIEWER)
    return()
endif()

find_package(glfw3 REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(imgui REQUIRED IMPORTED_TARGET imgui)

# All but main(), so that tests can link it. Of the engine it sees only the public headers.
dewdrop_layer(viewer LINKS dewdrop_engine glfw PkgConfig::imgui ${CMAKE_DL_LIBS})
get_target_property(sources dewdrop_viewer SOURCES)
list(FILTER sources EXCLUDE REGEX "^main\\.cpp$")
set_target_properties(dewdrop_viewer PROPERTIES SOURCES "${sources}")

target_compile_definitions(dewdrop_viewer PRIVATE GLFW_INCLUDE_NONE GLFW_INCLUDE_VULKAN)

# Little here is hot, and it compiles much faster so.
target_compile_options(dewdrop_viewer PRIVATE -O1)

add_executable(dewdrop-view main.cpp)
target_link_libraries(dewdrop-view PRIVATE dewdrop_viewer)
dewdrop_compile_options(dewdrop-view)
add_dependencies(dewdrop dewdrop-view)

# The example game needs GLFW too.
add_subdirectory(${PROJECT_SOURCE_DIR}/examples/game ${PROJECT_BINARY_DIR}/examples/game)
dewdrop_compile_options(bonfire)
target_compile_options(bonfire PRIVATE -O1)
