dewdrop_layer(batch USES scene sim gpu shading image accel gpu_scene render)
dewdrop_shaders(dewdrop_batch -Os)

# Kernels are compiled again at run time around a scene's shader materials.
file(GLOB_RECURSE glsl RELATIVE ${PROJECT_SOURCE_DIR}/src CONFIGURE_DEPENDS *.glsl *.h ../trace/transport/generic/random.h)
dewdrop_glsl_text(dewdrop_batch batch_kernel_text ${glsl})
