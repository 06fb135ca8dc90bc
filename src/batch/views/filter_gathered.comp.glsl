// One step of an edge-avoiding a-trous filter over the gathered light. No tap leaves its view.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "batch/views/gather_sites.glsl"

void main() {
    Pixel pixel;
    if (!find_view(pixel) || !pixel.is_in_picture) return;
    const GatherSite own = load_site(pixel.index);
    if (!own.exists) {
        parameters.images.filtered.at[pixel.index] = uvec4(0);
        return;
    }
    const CameraModel camera = this_camera();
    const int step = int(parameters.filter_step);
    const float tolerance = kPlaneTolerance * step * pixel_size_at(camera, distance(own.position, camera.position));
    const float blurs = min(specular_spread(own, camera) / step, 1);

    vec4 diffuse = vec4(0), specular = vec4(0);
    [[unroll]] for (int tap = 0; tap < 9; ++tap) {
        const ivec2 offset = ivec2(tap % 3, tap / 3) - 1;
        if (any(greaterThanEqual(uvec2(ivec2(pixel.place) + offset * step), parameters.size))) continue;
        const uint index = pixel.index + (offset.y * int(parameters.size.x) + offset.x) * step;
        const GatherSite other = load_site(index);
        if (!other.exists) continue;
        const float off_plane = abs(dot(other.position - own.position, own.face_normal)) / max(tolerance, 1e-30);
        const float weight = (2 - abs(offset.x)) * (2 - abs(offset.y)) * max(1 - 0.5 * off_plane, 0) *
                             pow(max(dot(own.normal, other.normal), 1e-3), 8);
        const uvec4 light = parameters.images.gathered.at[index];
        diffuse += weight * vec4(unpack_light(light.xy), 1);
        if (other.roughness < kRoughestTraced) {
            const float likeness = offset == ivec2(0) ? 1 : blurs * specular_likeness(own, other);
            specular += weight * likeness * vec4(unpack_light(light.zw), 1);
        }
    }
    parameters.images.filtered.at[pixel.index] =
        uvec4(pack_light(diffuse.rgb / diffuse.w), pack_light(specular.rgb / max(specular.w, 1e-9)));
}
