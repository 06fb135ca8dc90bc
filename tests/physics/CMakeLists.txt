include(${PROJECT_SOURCE_DIR}/bench/physics/scenes/Scenes.cmake)
dewdrop_tests(physics dewdrop_physics_scenes)
