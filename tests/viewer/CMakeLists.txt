if(NOT TARGET dewdrop_viewer)
    return()
endif()

find_package(glfw3 REQUIRED)
find_package(X11 REQUIRED)

dewdrop_tests(viewer dewdrop_viewer dewdrop_engine X11::X11 glfw)
target_compile_definitions(viewer_tests PRIVATE DEWDROP_COMMAND="$<TARGET_FILE:dewdrop>" DEWDROP_GAME="$<TARGET_FILE:bonfire>")
add_dependencies(viewer_tests dewdrop bonfire)
