find_package(meshoptimizer REQUIRED)

dewdrop_tests(io dewdrop_io meshoptimizer::meshoptimizer PkgConfig::dewdrop_codecs)
