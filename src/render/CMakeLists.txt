dewdrop_layer(render USES scene shader gpu shading image gpu_scene trace)

# A software driver simplifies every shader each time a process starts, even with its cache warm. So they are simplified
# here, and those that every frame needs are also built without poses, terrain and finishes.
dewdrop_shaders(dewdrop_render -Os)
foreach(path raster/cull_instances raster/cull_meshlets raster/small_triangles occlusion/occlusion_points
        surfaces/materials)
    cmake_path(GET path FILENAME name)
    dewdrop_shader(dewdrop_render ${name}_rigid.comp ${CMAKE_CURRENT_SOURCE_DIR}/${path}.comp.glsl -Os -DRIGID_ONLY)
endforeach()
dewdrop_shader(dewdrop_render lighting_contacts.comp ${CMAKE_CURRENT_SOURCE_DIR}/surfaces/lighting.comp.glsl -Os
    -DWITH_CONTACT_RAYS)

# Kernels are compiled again at run time around a scene's shader materials.
file(GLOB_RECURSE glsl RELATIVE ${PROJECT_SOURCE_DIR}/src CONFIGURE_DEPENDS *.glsl *.h
    ../accel/gpu/tree_format.h ../trace/gpu/gather.h ../trace/gpu/cells.h ../image/*.h)
dewdrop_glsl_text(dewdrop_render kernel_text ${glsl})
set_source_files_properties(shaders/kernel_text.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
