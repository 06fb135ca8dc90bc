// From a ray's hit to its triangle in the world, and the surface there.
#ifndef DEWDROP_BATCH_TRIANGLE_GLSL
#define DEWDROP_BATCH_TRIANGLE_GLSL

#include "batch/rays/kernel.glsl"
#include "gpu_scene/rays/hit_point.glsl"
#ifdef SHADER_MATERIALS
#include "gpu_scene/shaders/surface_function.glsl"
#endif

struct BodyTriangle {
    HitTriangle attributes;  // Its instance takes the part to the world.
    uint body;
    uint shape_part;
    BodyPart own;
    mat3 corners;
    vec3 position;
    vec3 front;
    float area;
    float clearance;  // Metres off its plane that are beyond all rounding.
};

RayInstances instances_in(uint64_t all_slots) {
    const uint64_t instance_bytes = 64ul;
    return RayInstances(all_slots + instance_bytes * (this_slot * parameters.scene.body_count));
}

mat4x3 map_of(const vec4 rows[3]) {
    return transpose(mat3x4(rows[0], rows[1], rows[2]));
}

// `place` is the weights of the second and third vertices.
BodyTriangle triangle_of(uint body, uvec4 entry, vec2 place) {
    const RayInstance placed = instances_in(parameters.placed.instances).at[body];
    const uint shape_part = parameters.scene.bodies.at[body].first_shape_part + entry.w;
    ShapePart part = parameters.scene.shape_parts.at[shape_part];
    const mat3x4 rows = transpose(map_of(placed.to_world) * mat4(map_of(part.to_shape)));
    const RayInstance instance =
        RayInstance(vec4[3](rows[0], rows[1], rows[2]), 0u, 0u, 0u, placed.is_mirrored ^ part.is_mirrored);
    BodyTriangle triangle;
    triangle.attributes =
        HitTriangle(instance, part.mesh, 0u, entry.xyz, entry.xyz, vec3(1 - place.x - place.y, place));
    triangle.body = body;
    triangle.shape_part = shape_part;
    triangle.own = parameters.scene.body_parts.at[parameters.scene.bodies.at[body].first_body_part + entry.w];
    triangle.corners = world_corners(triangle.attributes);

    const mat2x3 edges = mat2x3(triangle.corners[1] - triangle.corners[0], triangle.corners[2] - triangle.corners[0]);
    const vec3 across = cross(edges[0], edges[1]);
    triangle.position = triangle.corners[0] + edges * place;
    triangle.front = direction_or(across, vec3(0, 1, 0)) * (instance.is_mirrored != 0u ? -1 : 1);
    triangle.area = 0.5 * length(across);
    // Rays meet the shape's own copy of the triangle, which was rounded on another way to the world.
    const vec3 reach = abs(triangle.corners[0]) + abs(edges[0]) + abs(edges[1]) + abs(map_of(placed.to_world)[3]) +
                       abs(map_of(instance.to_world)[3]);
    triangle.clearance = exp2(-20.0) * dot(abs(triangle.front), reach) + exp2(-22.0) * max_of(reach);
    return triangle;
}

// Moves its point to where a ray crosses it.
void cross_triangle(inout BodyTriangle triangle, vec3 origin, vec3 direction) {
    const mat2x3 edges = mat2x3(triangle.corners[1] - triangle.corners[0], triangle.corners[2] - triangle.corners[0]);
    const mat2x3 gradient = mat2x3(cross(direction, edges[1]), cross(edges[0], direction));
    const float volume = dot(edges[0], gradient[0]);
    // Starting from the ray's nearest point to the triangle keeps the products small.
    vec3 offset = origin - triangle.corners[0];
    offset -= direction * dot(offset, direction);
    vec2 place = abs(volume) > 1e-30 ? max(offset * gradient / volume, 0) : vec2(0);
    place /= max(place.x + place.y, 1);
    triangle.attributes.weights = vec3(1 - place.x - place.y, place);
    triangle.position = triangle.corners[0] + edges * place;
}

BodyTriangle triangle_of(const RayHit hit) {
    const uint level = instances_in(parameters.placed.instances).at[hit.instance].batch;
    return triangle_of(hit.instance, parameters.scene.levels.at[level].triangles.at[hit.triangle], vec2(hit.u, hit.v));
}

MaterialAddress material_of(BodyTriangle triangle) {
    return MaterialAddress(parameters.scene.materials.at[triangle.own.material].textured);
}

// How the weights of the vertices change as a ray along `direction` is moved by each of two offsets.
mat2x3 weight_steps(BodyTriangle triangle, vec3 direction, mat2x3 offsets) {
    const vec3 first = triangle.corners[1] - triangle.corners[0], second = triangle.corners[2] - triangle.corners[0];
    const mat2x3 gradient = mat2x3(cross(direction, second), cross(first, direction));
    const float volume = dot(first, gradient[0]), scale = abs(volume) > 1e-30 ? 1 / volume : 0;
    const vec2 dx = offsets[0] * gradient * scale, dy = offsets[1] * gradient * scale;
    return mat2x3(vec3(-dx.x - dx.y, dx), vec3(-dy.x - dy.y, dy));
}

vec4 uv_step(HitTriangle attributes, vec3 weight_step) {
    const vec4 start = surface_point(attributes).uvs;
    attributes.weights += weight_step;
    return surface_point(attributes).uvs - start;
}

// The texture that the world has in place of a material's own, read as that one would be.
vec3 chosen_texel(uint choice, MaterialAddress own, SurfacePoint point) {
    const GpuMap map = own.at[0].maps[kColorMap];
    const bool is_mapped = has_map(own.at[0].flags, kColorMap), first = !is_mapped || map.uv_set == 0u;
    const mat3x2 transform = is_mapped ? map.transform : mat3x2(1);
    return textureGrad(textures[nonuniformEXT(parameters.scene.textures.at[choice])],
                       transform * vec3(first ? point.uvs.xy : point.uvs.zw, 1),
                       mat2(transform) * (first ? point.uvs_dx.xy : point.uvs_dx.zw),
                       mat2(transform) * (first ? point.uvs_dy.xy : point.uvs_dy.zw))
        .rgb;
}

#ifdef SHADER_MATERIALS
void run_shader(BodyTriangle triangle, mat2x3 steps, float side, float alpha, inout Surface surface) {
    HitTriangle attributes = triangle.attributes;
    const mat4x3 to_world = map_of(attributes.instance.to_world);
    Posture at_rest;
    at_rest.frames.joint_count = 0u;
    start_site(BindingAddress(triangle.own.binding), mat3(to_world), parameters.scene.origin + to_world[3], at_rest, 0u,
               this_view, attributes.vertices);
    site.binding.moments = Moments(parameters.placed.moments);
    site.center_weights = attributes.weights;
    site.weight_steps = steps;
    site.position_steps = triangle.corners * steps;
    site.extra_steps = mat2x4(0);
    surface.normal *= side;
    change_surface(triangle.own.shader, material_of(triangle), parameters.scene.origin + triangle.position, vec4(0),
                   alpha, surface);
    surface.normal *= side;
}
#endif

// `normal` is the smooth one, out of the front. `steps` is the size of the texture filter, and `side` is -1 from
// behind.
Surface surface_of(BodyTriangle triangle, vec3 normal, mat2x3 steps, float side) {
    SurfacePoint point = surface_point(triangle.attributes);
    point.normal = normal;
    point.uvs_dx = uv_step(triangle.attributes, steps[0]);
    point.uvs_dy = uv_step(triangle.attributes, steps[1]);
    point.color.rgb *= vector_in(kColors, triangle.own.material);
    MaterialAddress material = material_of(triangle);
    const float choice = (kFeatures & kFeatureChosenTextures) != 0u ? float_in(kTextures, triangle.own.material) : -1;
    if (choice >= 0) {
        point.color.rgb *= chosen_texel(uint(choice), material, point);
        material = MaterialAddress(parameters.scene.materials.at[triangle.own.material].bare);
    }
    Surface surface = evaluate_material(material, point);
#ifdef SHADER_MATERIALS
    if (triangle.own.shader != 0u) run_shader(triangle, steps, side, material_color(material, point).a, surface);
#endif
    return surface;
}

#endif
