dewdrop_layer(physics USES core)

# One copy of the kernels is built for AVX2 and chosen at run time.
set_source_files_properties(simd/kernels_avx2.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS -mavx2)
# The kernels keep short fixed loops in registers only if those are unrolled, and the geometry is made of small calls.
target_compile_options(dewdrop_physics PRIVATE $<$<OR:$<CONFIG:Release>,$<CONFIG:>>:-O3>)
# In a batch of sources, GCC would reach its limit of inlining before it came to glm's arithmetic.
target_compile_definitions(dewdrop_physics PRIVATE $<$<OR:$<CONFIG:Release>,$<CONFIG:>>:GLM_FORCE_INLINE>)
# GCC 12 drops the rounding from double to float and back when it packs such code, and builds would then disagree.
target_compile_options(dewdrop_physics PRIVATE -fno-tree-slp-vectorize)
