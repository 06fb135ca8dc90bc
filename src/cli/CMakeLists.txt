find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(dewdrop ${sources})
target_link_libraries(dewdrop PRIVATE
    Dewdrop::dewdrop dewdrop_core CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json TBB::tbb)
dewdrop_compile_options(dewdrop)
# Nothing here is hot, and CLI11 and the JSON library compile in half the time unoptimised.
target_compile_options(dewdrop PRIVATE -Og)
# They also take far longer to read than these files, so they are read once for all of them.
set_target_properties(dewdrop PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
