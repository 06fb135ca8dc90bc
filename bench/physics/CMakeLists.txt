include(scenes/Scenes.cmake)
dewdrop_benchmark(physics dewdrop_physics_scenes)
