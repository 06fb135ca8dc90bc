// An index holds the place of a visible meshlet in its queue, and a vertex of that meshlet.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "render/raster/stage.glsl"

layout(location = 0) flat out uvec2 id_of_first_primitive;
layout(location = 1) flat out uvec3 target;  // The view with its flag for holes, its first texel and its width.

out gl_PerVertex {
    invariant vec4 gl_Position;
    float gl_ClipDistance[2];
};

void main() {
    const uint entry = uint(gl_VertexIndex) / kMeshletVertices;
    const VisibleMeshlet visible = ConstVisibleMeshlets(parameters.meshlets).at[entry];
    View view = parameters.views.at[visible.view];
    Draw draw = parameters.geometry.draws.at[visible.draw];
    const Instance instance = instance_of(draw, visible.copy, view);
    const uint vertex = span_of(draw, visible.meshlet).first_vertex + uint(gl_VertexIndex) % kMeshletVertices;
    const vec4 screen = transform_point(mesh_to_screen(view.to_screen, instance, relative_position(instance, view)),
                                        vertex_position(draw, view, visible.copy, visible.meshlet, vertex));

    // Views of every size share the top left corner of one viewport.
    gl_Position = vec4(screen.xy * 2 / parameters.viewport - screen.w, screen.zw);
    const vec2 inside = mix(view.size * screen.w - screen.xy, vec2(1), equal(view.size, parameters.viewport));
    gl_ClipDistance[0] = inside.x;
    gl_ClipDistance[1] = inside.y;

    id_of_first_primitive = unpackUint2x32(first_id_of_meshlet(draw, visible.copy, visible.meshlet) -
                                           ConstUints(parameters.hardware_starts).at[entry]);
    target = uvec3(visible.view | (has_holes(draw) ? kViewFlag : 0u), view.first_texel, view.size.x);
}
