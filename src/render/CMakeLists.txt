dewdrop_layer(render USES scene gpu shading)

# A software driver simplifies every shader each time a process starts, even with its cache warm. So they are simplified
# here, and those that every frame needs are also built without poses and terrain: see kernel_for().
dewdrop_shaders(dewdrop_render -Os)
foreach(path raster/cull_instances raster/cull_clusters raster/small_triangles occlusion/occlusion_points
        surfaces/materials)
    cmake_path(GET path FILENAME name)
    dewdrop_shader(dewdrop_render ${name}_rigid.comp ${CMAKE_CURRENT_SOURCE_DIR}/${path}.comp.glsl -Os -DRIGID_ONLY)
endforeach()
