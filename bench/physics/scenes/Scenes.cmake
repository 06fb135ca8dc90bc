# The scenes and the bridge to Bullet that the tests and the benchmarks share. Whichever comes first makes the target.
if(NOT TARGET dewdrop_physics_scenes)
    find_package(Bullet REQUIRED)
    add_library(dewdrop_physics_scenes STATIC ${CMAKE_CURRENT_LIST_DIR}/scenes.cpp ${CMAKE_CURRENT_LIST_DIR}/bullet.cpp)
    target_include_directories(dewdrop_physics_scenes PUBLIC ${CMAKE_CURRENT_LIST_DIR})
    target_include_directories(dewdrop_physics_scenes SYSTEM PRIVATE ${BULLET_INCLUDE_DIRS})
    target_link_libraries(dewdrop_physics_scenes PUBLIC dewdrop_physics PRIVATE ${BULLET_LIBRARIES})
    dewdrop_compile_options(dewdrop_physics_scenes)
endif()
