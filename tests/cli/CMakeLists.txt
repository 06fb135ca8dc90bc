find_package(nlohmann_json REQUIRED)

dewdrop_tests(cli dewdrop_io nlohmann_json::nlohmann_json)
target_compile_definitions(cli_tests PRIVATE DEWDROP_COMMAND="$<TARGET_FILE:dewdrop>")
add_dependencies(cli_tests dewdrop)

add_subdirectory(../faults ../faults)
add_dependencies(cli_tests faulty_vulkan)
target_compile_definitions(cli_tests PRIVATE DEWDROP_FAULTY_VULKAN="$<TARGET_FILE_DIR:faulty_vulkan>")
