find_package(meshoptimizer REQUIRED)
find_package(OpenEXR REQUIRED)

dewdrop_tests(io dewdrop_io meshoptimizer::meshoptimizer OpenEXR::OpenEXR PkgConfig::dewdrop_codecs)
