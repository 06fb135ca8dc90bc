// From a triangle's id and a pixel to the attributes there, with their exact derivatives.
#ifndef DEWDROP_RENDER_HIT_GLSL
#define DEWDROP_RENDER_HIT_GLSL

#include "render/geometry/meshlet.glsl"
#include "render/geometry/shaded_hit.glsl"
#include "render/terrain/layers.glsl"

struct PlacedTriangle {
    Draw draw;
    Instance instance;
    uint copy;
    uint meshlet;
    uvec3 vertices;     // Into the mesh's positions.
    uint index;         // Into the mesh's triangles and corners.
    vec3 origin;        // Its first corner, relative to the view's origin.
    vec3 edges[2];      // From there to the other two.
    float error;        // Metres by which its level of detail may differ from the full mesh.
    mat3 mesh_corners;  // In the mesh's space.
    mat3 skinnings[3];  // What the joints do to directions at each corner, if it is posed.
#ifdef SHADER_MATERIALS
    vec3 world_origin;
    mat3 world_normals;  // These two are what the vertex function gave at each corner.
    mat3x4 extras;
#endif
};

#ifdef SHADER_MATERIALS
void displace_corners(inout PlacedTriangle triangle, inout mat3 corners) {
    triangle.extras = mat3x4(0);
    Posture posture = posture_of(triangle.draw, triangle.copy);
    [[dont_unroll]] for (int turn = 0; turn < 3 && is_displaced(triangle.draw); ++turn) {
        // Rotating the corners keeps them in registers, with one copy of the vertex function.
        const dewdrop_Vertex vertex =
            displace(triangle.draw, triangle.instance, posture, triangle.copy, triangle.vertices.x, corners[0],
                     mat3x4(transpose(triangle.skinnings[0])), kMomentNow);
        corners = mat3(corners[1], corners[2], vertex.position);
        triangle.world_normals = mat3(triangle.world_normals[1], triangle.world_normals[2], vertex.normal);
        triangle.extras = mat3x4(triangle.extras[1], triangle.extras[2], vertex.extra);
        triangle.vertices = triangle.vertices.yzx;
        triangle.skinnings = mat3[3](triangle.skinnings[1], triangle.skinnings[2], triangle.skinnings[0]);
    }
    triangle.world_origin = world_position(triangle.instance, corners[0]);
}
#endif

PlacedTriangle place_triangle(Geometry geometry, View view, uint64_t id) {
    const TriangleName name = name_of_id(geometry, id);
    PlacedTriangle triangle;
    triangle.draw = geometry.draws.at[name.draw];
    triangle.copy = name.copy;
    triangle.meshlet = name.meshlet;
    triangle.instance = instance_of(triangle.draw, name.copy, view);

    GpuMesh mesh = triangle.draw.mesh;
    const MeshletSpan span = span_of(triangle.draw, name.meshlet);
    triangle.index = span.first_triangle + name.triangle;
    triangle.vertices = span.first_vertex + triangle_vertices(triangle.draw, triangle.index);
    if (!is_terrain(triangle.draw))
        triangle.error = mesh.meshlets.at[name.meshlet].error * abs(triangle.instance.scale);
    mat3 corners;
    if (is_terrain(triangle.draw)) {
        const Patch square = patch_of(triangle.draw.terrain, name.copy, name.meshlet);
        [[unroll]] for (int corner = 0; corner < 3; ++corner) corners[corner] =
            patch_vertex(triangle.draw.terrain, view, square, triangle.vertices[corner]);
        triangle.error = patch_error(triangle.draw.terrain, view, square, corners[0]);
    } else if (is_posed(triangle.draw)) {
        Posture posture = posture_of(triangle.draw, name.copy);
        triangle.error *= posture.frames.stretch;
        [[unroll]] for (int corner = 0; corner < 3; ++corner) {
            const mat3x4 skinning = skinning_of_vertex(posture, mesh, name.meshlet, triangle.vertices[corner]);
            corners[corner] = posed_position(posture, mesh, triangle.vertices[corner], skinning);
            triangle.skinnings[corner] = mat3(transpose(skinning));
        }
    } else {
        corners = mat3(mesh.positions.at[triangle.vertices.x], mesh.positions.at[triangle.vertices.y],
                       mesh.positions.at[triangle.vertices.z]);
    }
#ifdef SHADER_MATERIALS
    displace_corners(triangle, corners);
#endif
    triangle.mesh_corners = corners;
    triangle.origin = triangle.instance.linear * corners[0] + relative_position(triangle.instance, view);
    triangle.edges[0] = triangle.instance.linear * (corners[1] - corners[0]);
    triangle.edges[1] = triangle.instance.linear * (corners[2] - corners[0]);
    return triangle;
}

// Out of the front face.
vec3 face_normal(PlacedTriangle triangle) {
    return direction_or(cross(triangle.edges[0], triangle.edges[1]), vec3(0, 1, 0)) * sign(triangle.instance.scale);
}

struct Barycentrics {
    vec3 weights;
    vec3 dx;  // Change per pixel.
    vec3 dy;
};

// Intersects the pixel's ray with the triangle's plane, which holds even where the triangle passes behind the eye.
Barycentrics barycentrics_at(PlacedTriangle triangle, View view, vec2 pixel) {
    const Ray ray = pixel_ray(view, pixel);
    const vec3 to_first = cross(ray.direction, triangle.edges[1]);
    const vec3 to_second = cross(triangle.edges[0], ray.direction);
    const float determinant = dot(triangle.edges[0], to_first);
    if (abs(determinant) < 1e-30) return Barycentrics(vec3(1.0 / 3), vec3(0), vec3(0));

    // Takes any offset in space to the offset in barycentrics that looks the same along the ray.
    const mat2x3 gradient = mat2x3(to_first, to_second) / determinant;
    // The rasteriser rounds vertices, so the centre of a covered pixel can lie just outside.
    vec2 place = max((ray.origin - triangle.origin) * gradient, 0);
    place /= max(place.x + place.y, 1);

    const vec3 point = triangle.origin + place.x * triangle.edges[0] + place.y * triangle.edges[1];
    const float spread = is_parallel(view) ? 1 : dot(point - view.eye, view.forward);
    const vec2 dx = view.right * spread * gradient;
    const vec2 dy = view.down * spread * gradient;
    return Barycentrics(vec3(1 - place.x - place.y, place), vec3(-dx.x - dx.y, dx), vec3(-dy.x - dy.y, dy));
}

vec3 position_at(PlacedTriangle triangle, vec3 weights) {
    return triangle.origin + weights.y * triangle.edges[0] + weights.z * triangle.edges[1];
}

vec4 vertex_uvs(GpuMesh mesh, uint vertex) {
    vec4 uvs = vec4(0);
    if (IS_SET(mesh.first_uvs)) uvs.xy = mesh.first_uvs.at[vertex];
    if (IS_SET(mesh.second_uvs)) uvs.zw = mesh.second_uvs.at[vertex];
    return uvs;
}

vec4 vertex_color(GpuMesh mesh, uint vertex) {
    const uvec2 halves = mesh.colors.at[vertex];
    return vec4(unpackHalf2x16(halves.x), unpackHalf2x16(halves.y));
}

// Texture coordinates and colour: all that a material's alpha depends on. `footprint` is the filter's width in pixels.
SurfacePoint uvs_and_color_at(GpuMesh mesh, uvec3 corners, Barycentrics at, float footprint) {
    const mat3x4 uvs = mat3x4(vertex_uvs(mesh, corners.x), vertex_uvs(mesh, corners.y), vertex_uvs(mesh, corners.z));
    const mat2x4 uv_edges = mat2x4(uvs[1] - uvs[0], uvs[2] - uvs[0]);
    SurfacePoint point;
    point.uvs = uvs[0] + uv_edges * at.weights.yz;
    point.uvs_dx = uv_edges * at.dx.yz * footprint;
    point.uvs_dy = uv_edges * at.dy.yz * footprint;
    point.color = vec4(1);
    if (IS_SET(mesh.colors)) {
        point.color =
            mat3x4(vertex_color(mesh, corners.x), vertex_color(mesh, corners.y), vertex_color(mesh, corners.z)) *
            at.weights;
    }
    point.normal = vec3(0);
    point.tangent = vec4(0);
    return point;
}

mat3 vertex_directions(ConstUints packed, uvec3 corners) {
    return mat3(decode_octahedral(unpackSnorm2x16(packed.at[corners.x])),
                decode_octahedral(unpackSnorm2x16(packed.at[corners.y])),
                decode_octahedral(unpackSnorm2x16(packed.at[corners.z])));
}

mat3 corner_normals(PlacedTriangle triangle, uvec3 corners) {
    GpuMesh mesh = triangle.draw.mesh;
    mat3 normals = vertex_directions(mesh.normals, corners);
    if (!is_posed(triangle.draw)) return normals;
    Posture posture = posture_of(triangle.draw, triangle.copy);
    [[unroll]] for (int corner = 0; corner < 3; ++corner) {
        normals[corner] = posed_normal(posture, mesh, corners[corner], normals[corner], triangle.skinnings[corner]);
    }
    return normals;
}

// In the mesh's space, with the bitangent's sign.
vec4 tangent_at(PlacedTriangle triangle, uvec3 corners, vec3 weights) {
    GpuMesh mesh = triangle.draw.mesh;
    mat3 tangents = vertex_directions(mesh.tangents, corners);
    float handedness = (mesh.tangents.at[corners.x] & 1u) != 0u ? -1 : 1;
    if (is_posed(triangle.draw)) {
        Posture posture = posture_of(triangle.draw, triangle.copy);
        [[unroll]] for (int corner = 0; corner < 3; ++corner) {
            tangents[corner] = direction_or(triangle.skinnings[corner] * morphed(tangents[corner], posture, mesh,
                                                                                 mesh.morph_tangents, corners[corner]),
                                            tangents[corner]);
        }
        if (determinant(triangle.skinnings[0]) < 0) handedness = -handedness;
    }
    return vec4(tangents * weights, handedness);
}

Hit evaluate_terrain_hit(PlacedTriangle triangle, Barycentrics at, float footprint) {
    const mat2x3 edges = mat2x3(triangle.edges[0], triangle.edges[1]) * footprint;
    const vec3 position = position_at(triangle, at.weights);
    const vec3 world = triangle.instance.position_high + (triangle.instance.position_low + position);
    return Hit(terrain_surface(triangle.draw.terrain, GroundPoint(world, edges * at.dx.yz, edges * at.dy.yz, vec3(0))),
               position, face_normal(triangle), triangle.error, false);
}

#ifdef SHADER_MATERIALS
#include "render/shaders/surface.glsl"
#endif

Hit evaluate_mesh_hit(PlacedTriangle triangle, Barycentrics at, vec3 to_viewer, float footprint) {
    GpuMesh mesh = triangle.draw.mesh;
    const uvec3 corners = mesh.corners.at[triangle.index];
    const mat3 linear = triangle.instance.linear / triangle.instance.scale;  // Never mirrors.
    const float mirror = sign(triangle.instance.scale);

    Hit hit;
    hit.position = position_at(triangle, at.weights);
    hit.face_normal = face_normal(triangle);
    hit.error = triangle.error;
    SurfacePoint point = uvs_and_color_at(mesh, corners, at, footprint);
    if (kSceneHasPoses && IS_SET(triangle.draw.crowd))
        point.color.rgb *= triangle.draw.crowd.at[0].characters.at[triangle.copy].tint;
    point.normal = hit.face_normal;
    float normal_variance = 0;
    if (IS_SET(mesh.normals)) {
        mat3 normals = corner_normals(triangle, corners);
        point.normal = direction_or(cofactors_of(linear) * (normals * at.weights) * mirror, hit.face_normal);
#ifdef SHADER_MATERIALS
        if (is_displaced(triangle.draw)) {
            normals = triangle.world_normals;
            point.normal = direction_or(normals * at.weights, hit.face_normal);
        }
#endif
        // The last levels keep so little of the shape that their normals are chance, and far copies would all be dark
        // or bright together. They are shaded as a rounded lump.
        const float lumpiness =
            smoothstep(0.04, 0.12, triangle.error / (abs(triangle.instance.scale) * length(mesh.extent)));
        if (lumpiness > 0) {
            const vec3 outward = (triangle.mesh_corners * at.weights - mesh.center) / max(mesh.extent, 1e-20);
            const vec3 rounded = direction_or(cofactors_of(linear) * outward * mirror, hit.face_normal);
            point.normal = direction_or(mix(point.normal, rounded, lumpiness), hit.face_normal);
        }
        // A coarse triangle takes its normals from the fine ones that it replaces, which may have faced any way.
        const float least_agreement = 0.3;
        const float shortfall = least_agreement - dot(point.normal, hit.face_normal);
        if (triangle.error > 0 && lumpiness < 1 && shortfall > 0)
            point.normal = normalize(point.normal + 2 * shortfall * hit.face_normal);
        const vec3 dx = normals * at.dx * footprint;
        const vec3 dy = normals * at.dy * footprint;
        normal_variance = (dot(dx, dx) + dot(dy, dy)) / 12;
    }
    const bool is_finished = kSceneHasFinishes && (triangle.draw.flags & kMaterialFinished) != 0u;
    if ((has_map(triangle.draw.flags, kNormalMap) || is_finished) && IS_SET(mesh.tangents)) {
        const vec4 tangent = tangent_at(triangle, corners, at.weights);
        point.tangent = vec4(linear * tangent.xyz, tangent.w) * mirror;
    }

    hit.surface = evaluate_material(triangle.draw.material, point);
    if (IS_SET(mesh.access)) {
        const vec3 access = vec3(mesh.access.at[corners.x], mesh.access.at[corners.y], mesh.access.at[corners.z]);
        hit.surface.occlusion *= dot(access, at.weights);
    }
    hit.from_behind = (triangle.draw.flags & kMaterialDoubleSided) != 0u && dot(hit.face_normal, to_viewer) < 0;
    if (hit.from_behind) {
        hit.face_normal = -hit.face_normal;
        hit.surface.normal = -hit.surface.normal;
        hit.surface.finish.coat_normal = -hit.surface.finish.coat_normal;
    }
#ifdef SHADER_MATERIALS
    if (triangle.draw.shader != 0u)
        apply_surface_function(hit, triangle, corners, at, footprint, material_color(triangle.draw.material, point).a);
#endif

    hit.surface.roughness = with_curvature(hit.surface.roughness, normal_variance);
    hit.surface.finish.coat_roughness = with_curvature(hit.surface.finish.coat_roughness, normal_variance);
    return hit;
}

Hit evaluate_hit(PlacedTriangle triangle, Barycentrics at, vec3 to_viewer, float footprint) {
    if (is_terrain(triangle.draw)) return evaluate_terrain_hit(triangle, at, footprint);
    return evaluate_mesh_hit(triangle, at, to_viewer, footprint);
}

#endif
