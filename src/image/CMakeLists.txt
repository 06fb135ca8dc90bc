dewdrop_layer(image USES core shading gpu LINKS ${CMAKE_DL_LIBS})
target_compile_options(dewdrop_image PRIVATE -fopenmp-simd)
