dewdrop_layer(trace USES scene gpu shading)
dewdrop_shaders(dewdrop_trace)
target_compile_options(dewdrop_trace PRIVATE -fopenmp-simd)

# The kernels are compiled once for each instruction set, and rely on inlining in every kind of build.
set_source_files_properties(accel/kernels/sse2.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS -O2)
set_source_files_properties(accel/kernels/avx2.cpp cpu/wide/advance.cpp PROPERTIES
    SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS "-O2;-mavx2;-mfma;-mbmi;-mbmi2;-mpopcnt;-fno-tree-vectorize")
