dewdrop_layer(accel USES gpu)
dewdrop_shaders(dewdrop_accel -Os)
target_compile_options(dewdrop_accel PRIVATE -fopenmp-simd)

# The kernels are compiled once for each instruction set, and rely on inlining in every kind of build.
set_source_files_properties(kernels/sse2.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS -O2)
set_source_files_properties(kernels/avx2.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS "${DEWDROP_AVX2}")
