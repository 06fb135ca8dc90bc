include(scenes/Scenes.cmake)
dewdrop_benchmark(physics dewdrop_physics_scenes dewdrop_io)
target_compile_definitions(physics_bench PRIVATE DEWDROP_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
