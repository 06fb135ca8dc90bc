dewdrop_layer(trace USES scene shader gpu shading image accel gpu_scene)
dewdrop_shaders(dewdrop_trace -Os)
target_compile_options(dewdrop_trace PRIVATE -fopenmp-simd)
set_source_files_properties(cpu/wide/advance.cpp PROPERTIES
    SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS "${DEWDROP_AVX2}")

# Kernels are compiled again at run time around a scene's shader materials.
file(GLOB_RECURSE glsl RELATIVE ${PROJECT_SOURCE_DIR}/src CONFIGURE_DEPENDS *.glsl *.h)
dewdrop_glsl_text(dewdrop_trace trace_kernel_text ${glsl})
set_source_files_properties(gpu/kernel_text.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
