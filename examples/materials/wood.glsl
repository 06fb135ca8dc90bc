// Procedural wood: rings around the mesh's Y axis. It can also be cut into planks, with a frame, as on a crate.

in vec3 POSITION;
in vec2 TEXCOORD_0;
uniform int instance_id;

uniform vec3 light_color = vec3(0.48, 0.27, 0.11);
uniform vec3 dark_color = vec3(0.2, 0.085, 0.03);
uniform float rings = 30;  // For each metre.
uniform int planks = 0;    // Across each face.

float hash(vec3 cell) {
    uvec3 bits = uvec3(ivec3(cell)) * uvec3(0x9e3779b9u, 0x85ebca6bu, 0xc2b2ae35u);
    uint mixed = bits.x ^ bits.y ^ bits.z;
    return float((mixed ^ mixed >> 15) * 0x2c1b3c6du >> 8) / (1 << 24);
}

float noise(vec3 point) {
    vec3 cell = floor(point), t = smoothstep(0, 1, point - cell);
    vec2 e = vec2(0, 1);
    vec4 near = vec4(hash(cell), hash(cell + e.yxx), hash(cell + e.xyx), hash(cell + e.yyx));
    vec4 far = vec4(hash(cell + e.xxy), hash(cell + e.yxy), hash(cell + e.xyy), hash(cell + e.yyy));
    vec4 face = mix(near, far, t.z);
    return mix(mix(face.x, face.y, t.x), mix(face.z, face.w, t.x), t.y);
}

void surface(inout Surface s) {
    vec3 point = POSITION;
    float board = instance_id, groove = 0;
    if (planks > 0) {
        const float frame_width = 0.13;
        vec2 uv = TEXCOORD_0, inside = 0.5 - frame_width - abs(uv - 0.5);
        bool is_frame = min(inside.x, inside.y) < 0;
        if (inside.y < 0) uv = uv.yx;
        board += is_frame ? 20 + round(uv.x) : floor(uv.x * planks);
        point = vec3(0.5 * uv, 0.15);
        float to_gap =
            min(abs(min(inside.x, inside.y)), is_frame ? 1 : (0.5 - abs(fract(uv.x * planks) - 0.5)) / planks);
        groove = max(1 - smoothstep(0.004, 0.014, to_gap), is_frame ? 0 : 0.3);
    }
    point += vec3(0.1, 0, 0.2) * hash(vec3(board)) + vec3(0, 3 * board, 0);

    float ring = rings * (length(point.xz) + 0.05 * noise(point * vec3(7, 1.5, 7)));
    // Rings that are finer than a pixel fade to their mean.
    float late_wood = mix(pow(fract(ring), 3), 0.25, smoothstep(0.2, 0.8, fwidth(ring)));
    float fibre = noise(point * vec3(160, 5, 160));
    s.color = mix(light_color, dark_color, 0.75 * late_wood + 0.25 * fibre) * (0.8 + 0.4 * hash(vec3(board, 1, 2)));
    s.color *= 1 - 0.85 * groove;
    s.roughness = mix(s.roughness, 1, 0.3 * late_wood + 0.7 * groove);
    s.metallic = 0;
}
