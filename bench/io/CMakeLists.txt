find_package(assimp REQUIRED)

dewdrop_benchmark(io dewdrop_io assimp::assimp)
