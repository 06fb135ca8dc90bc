// A material as version 1 has them, with every name that it offers. Never change this file.
in vec3 POSITION;
in vec3 NORMAL;
in vec4 TANGENT;
in vec2 TEXCOORD_0;

uniform mat4 world, view, projection, world_view_projection, joint_matrices[];
uniform vec3 camera_position;
uniform float time;
uniform int instance_id;

uniform bool glows = false;
uniform int steps = 1;
uniform float gain = 1;
uniform vec2 rise = vec2(0);
uniform vec3 glow_color = vec3(1);
uniform vec4 weights = vec4(1);
uniform sampler2D picture;
uniform dataSampler2D numbers;

const float max_displacement = 2;

void vertex(inout Vertex v) {
    v.position = (world * joint_matrices[0] * vec4(POSITION, 1)).xyz + vec3(rise * time, instance_id);
    v.normal = NORMAL;
    v.extra = weights * abs(TANGENT.w);
}

void surface(inout Surface s) {
    const vec4 clip = projection * view * vec4(s.position, 1);
    if (clip.w < 0 || dot(camera_position - s.position, s.normal) < 0 || world_view_projection[2][3] == 0) discard;
    const vec4 white = texture(picture, TEXCOORD_0) * textureLod(numbers, TEXCOORD_0, 0) *
                       textureGrad(picture, TEXCOORD_0, dFdx(TEXCOORD_0), dFdy(TEXCOORD_0)) *
                       texelFetch(numbers, textureSize(numbers, 0) - 1, 0) * (1 + fwidth(gain));
    s.color = vec3(0);
    s.alpha = s.roughness = s.occlusion = 1;
    s.metallic = s.specular = s.subsurface = 0;
    s.emission = glows ? glow_color * gain * steps * s.extra.rgb * white.rgb : vec3(0);
}
