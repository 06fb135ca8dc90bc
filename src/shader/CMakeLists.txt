# glslang's package names these two without looking for them.
find_package(Threads REQUIRED)
find_package(SPIRV-Tools-opt REQUIRED)
find_package(glslang CONFIG REQUIRED)

dewdrop_layer(shader USES core)
dewdrop_glsl_text(dewdrop_shader interface_text shader/interface.glsl)
target_compile_definitions(dewdrop_shader PRIVATE DEWDROP_GLSLANG_VERSION="${glslang_VERSION}")
target_include_directories(dewdrop_shader SYSTEM PRIVATE
    $<TARGET_PROPERTY:glslang::SPIRV,INTERFACE_INCLUDE_DIRECTORIES>)  # For the numbers of SPIR-V's instructions.

dewdrop_worker(glslang FOR dewdrop_shader SOURCES worker/*.cpp
    LINKS glslang::glslang glslang::SPIRV glslang::glslang-default-resource-limits)
# glslang is built without the type information that this check needs.
target_compile_options(dewdrop_glslang_worker PRIVATE -fno-sanitize=vptr)
