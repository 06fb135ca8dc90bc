// What a pixel shows of the point or line that is nearest in it.
#ifndef DEWDROP_RENDER_POINT_HIT_GLSL
#define DEWDROP_RENDER_POINT_HIT_GLSL

#include "render/points/stroke.glsl"
#include "render/resampling/pixel_hit.glsl"

// A place on a primitive's centre line.
struct CenterPoint {
    Primitive primitive;
    float share;
    vec3 position;
    float radius;  // Metres.
};

bool shows_primitive(uint64_t word) {
    return uint(word) != 0u;
}

CenterPoint center_point_at(uint64_t word, uvec2 pixel) {
    const Primitive primitive = primitive_of(uint(word) - 1u);
    const mat2x3 ends = ends_of(primitive, placement_now(primitive));
    const Stroke stroke = stroke_of(primitive, ends);
    const float along = nearest_on(stroke, pixel), share = share_at(stroke, along);
    const vec3 position = mix(ends[0], ends[1], share);
    const float pixels = mix(stroke.radii.x, stroke.radii.y, along);
    return CenterPoint(primitive, share, position,
                       pixels * metres_per_pixel(parameters.view, distance_ahead_of(parameters.view, position)));
}

// In pixels, since the frame before.
vec2 motion_of(CenterPoint center) {
    const mat2x3 before = ends_of(center.primitive, placement_before(center.primitive));
    return motion_between(center.position, mix(before[0], before[1], center.share));
}

bool is_unlit(CenterPoint center) {
    return !IS_SET(SOURCE_OF(center.primitive).draw.mesh.normals) ||
           (SOURCE_OF(center.primitive).draw.flags & kMaterialUnlit) != 0u;
}

// On the viewer's side, since those of a scan point either way.
vec3 normal_at(CenterPoint center, vec3 to_viewer) {
    GpuMesh mesh = SOURCE_OF(center.primitive).draw.mesh;
    if (!IS_SET(mesh.normals)) return to_viewer;
    Placement placement = placement_now(center.primitive);
    mat3 normals = vertex_directions(mesh.normals, center.primitive.vertices.xyy);
    for (int end = 0; end < 2 && kSceneHasPoses; ++end) {
        const uint vertex = center.primitive.vertices[end];
        normals[end] = posed_normal(placement.posture, mesh, vertex, normals[end],
                                    mat3(transpose(skinning_of(center.primitive, placement.posture, vertex))));
    }
    const mat3 linear = placement.instance.linear / placement.instance.scale;
    const vec3 normal = direction_or(cofactors_of(linear) * mix(normals[0], normals[1], center.share), to_viewer);
    return dot(normal, to_viewer) < 0 ? -normal : normal;
}

Hit hit_at(CenterPoint center, uvec2 pixel) {
    SurfacePoint point = uvs_and_color_of(center.primitive, center.share);
    point.normal = normal_at(center, direction_to_viewer(pixel));
    MaterialAddress material = SOURCE_OF(center.primitive).draw.material;
    Surface surface = evaluate_material(material, point);
    if (is_unlit(center)) {
        // As glTF asks: the sum of the colour and the emission.
        surface.emission += surface.color;
        surface.color = surface.reflectance = vec3(0);
        surface.metallic = surface.specular = 0;
        surface.finish = no_finish(surface.normal);
    }
    const float ahead = distance_ahead_of(parameters.view, center.position);
    return Hit(surface, point_along(pixel_ray(parameters.view, pixel + 0.5), ahead), point.normal, center.radius,
               false);
}

#endif
