# glslang's package names these two without looking for them.
find_package(Threads REQUIRED)
find_package(SPIRV-Tools-opt REQUIRED)
find_package(glslang CONFIG REQUIRED)

dewdrop_layer(shader USES core LINKS glslang::glslang glslang::SPIRV glslang::glslang-default-resource-limits)
dewdrop_glsl_text(dewdrop_shader interface_text shader/interface.glsl)
# glslang is built without the type information that this check needs.
target_compile_options(dewdrop_shader PRIVATE -fno-sanitize=vptr)
