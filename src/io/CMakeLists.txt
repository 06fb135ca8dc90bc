find_package(assimp REQUIRED)
find_package(draco REQUIRED)
find_package(meshoptimizer REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(OpenEXR REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(pugixml REQUIRED)
find_package(ZLIB REQUIRED)
pkg_check_modules(dewdrop_codecs REQUIRED IMPORTED_TARGET GLOBAL libturbojpeg libwebp spng stb)
pkg_check_modules(dewdrop_xxhash REQUIRED libxxhash>=0.8)  # Only its header is used.
pkg_check_modules(dewdrop_toml REQUIRED IMPORTED_TARGET GLOBAL tomlplusplus)

dewdrop_layer(io USES scene shader LINKS
    draco::draco meshoptimizer::meshoptimizer nlohmann_json::nlohmann_json OpenEXR::OpenEXR
    PkgConfig::dewdrop_codecs PkgConfig::dewdrop_toml pugixml::pugixml)
target_include_directories(dewdrop_io SYSTEM PRIVATE ${dewdrop_xxhash_INCLUDE_DIRS})

dewdrop_worker(assimp FOR dewdrop_io SOURCES assimp/worker/*.cpp add_node.cpp
    LINKS dewdrop_scene assimp::assimp pugixml::pugixml ZLIB::ZLIB)
