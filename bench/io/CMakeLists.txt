find_package(assimp REQUIRED)

dewdrop_benchmark(io dewdrop_io dewdrop_sim dewdrop_render assimp::assimp)
target_compile_definitions(io_bench PRIVATE DEWDROP_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
