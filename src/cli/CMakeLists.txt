find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

# The whole engine behind its public headers, which is all that the command and other programs can see.
add_library(dewdrop_engine INTERFACE)
add_library(Dewdrop::Dewdrop ALIAS dewdrop_engine)
target_include_directories(dewdrop_engine INTERFACE ${PROJECT_SOURCE_DIR}/include)
target_compile_features(dewdrop_engine INTERFACE cxx_std_20)
target_link_libraries(dewdrop_engine INTERFACE glm::glm)
foreach(layer IN LISTS DEWDROP_LAYERS)
    if(TARGET dewdrop_${layer})
        target_link_libraries(dewdrop_engine INTERFACE $<LINK_ONLY:dewdrop_${layer}>)
    endif()
endforeach()

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(dewdrop ${sources})
target_link_libraries(dewdrop PRIVATE dewdrop_engine CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json TBB::tbb)
target_compile_definitions(dewdrop PRIVATE DEWDROP_VERSION="${PROJECT_VERSION}")
dewdrop_compile_options(dewdrop)
# Nothing here is hot, and CLI11 and the JSON library compile in half the time unoptimised.
target_compile_options(dewdrop PRIVATE -Og)
