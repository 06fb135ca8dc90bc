// Grass in the wind, for models/grass.obj. Gusts roll across the field, and the shadows move with the blades.

in vec3 POSITION;
uniform mat4 world;
uniform float time;

uniform vec2 wind = vec2(0.12, 0);  // Metres along X and Z that a gust moves a tip.
uniform vec3 trodden = vec3(0);     // The X, Z and radius of a patch that lies flat.
uniform vec3 root_color = vec3(0.07, 0.1, 0.035);
uniform vec3 tip_color = vec3(0.26, 0.36, 0.09);
uniform vec3 dry_color = vec3(0.55, 0.45, 0.18);

const float tallest_blade = 0.4;
const float max_displacement = 0.6;

// Smooth patches a few metres wide, from 0 to 1.
float patches(vec2 place) {
    return 0.5 + 0.25 * (sin(place.x + 2 * sin(0.6 * place.y)) + sin(0.8 * place.y + 2 * sin(0.45 * place.x)));
}

void vertex(inout Vertex v) {
    float up = POSITION.y / tallest_blade, height = v.position.y - world[3].y;
    float standing = smoothstep(0.7 * trodden.z, 1.3 * trodden.z + 0.001, distance(v.position.xz, trodden.xy));
    float gust = patches(0.7 * v.position.xz - 18 * wind * time) + 0.2 * sin(5 * time + 9 * v.position.x);
    v.extra.xy = vec2(up, patches(0.9 * v.position.zx));
    v.position.xz += wind * gust * up * up * standing;
    v.position.y -= 1.02 * height * (1 - standing * mix(0.55, 1, v.extra.y));
}

void surface(inout Surface s) {
    s.color = mix(root_color, mix(tip_color, dry_color, smoothstep(0.45, 1, s.extra.y)), s.extra.x);
    s.normal = normalize(s.normal + vec3(0, 0.8, 0));
    s.occlusion = mix(0.6, 1, s.extra.x);
    s.metallic = 0;
    s.subsurface = 0.7;
}
