dewdrop_layer(gpu_scene USES scene shader gpu shading accel)
dewdrop_shaders(dewdrop_gpu_scene -Os)

# Kernels are compiled again at run time around a scene's shader materials.
file(GLOB_RECURSE glsl RELATIVE ${PROJECT_SOURCE_DIR}/src CONFIGURE_DEPENDS
     *.glsl *.h ../accel/*.glsl ../accel/*.h ../gpu/*.h ../shading/*.glsl ../shading/*.h ../scene/*.h)
dewdrop_glsl_text(dewdrop_gpu_scene shared_kernel_text ${glsl})
set_source_files_properties(shaders/kernel_text.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
