// Burns holes with glowing edges into any model, and closes them again. Its shadow gets the same holes.

in vec3 POSITION;
uniform float time;

uniform float period = 4;     // Seconds.
uniform float frequency = 9;  // Of the holes, for each unit of the mesh.
uniform vec3 edge_color = vec3(9, 2.2, 0.3);

// Waves that bend one another, from about 0 to 1.
float pattern(vec3 point) {
    for (float scale = 1; scale < 8; scale *= 2.1) point += 0.6 * sin(scale * point.yzx + scale) / scale;
    return 0.5 + dot(sin(point), vec3(1)) / 6;
}

void surface(inout Surface s) {
    float burnt = 0.5 - 0.5 * cos(radians(360) * time / period);
    float left = pattern(frequency * POSITION) - (1.1 * burnt - 0.1);
    if (left < 0) discard;
    s.color *= smoothstep(0.02, 0.1, left);
    s.emission += edge_color * (1 - smoothstep(0, 0.03, left));
}
