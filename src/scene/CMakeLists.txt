find_package(meshoptimizer REQUIRED)

dewdrop_layer(scene USES core LINKS meshoptimizer::meshoptimizer)
