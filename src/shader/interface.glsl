// What a material's own code sees. Its names are these without "dewdrop_".

struct dewdrop_Vertex {
    vec3 position;
    vec3 normal;
    vec4 extra;
};

struct dewdrop_Surface {
    vec3 position;
    vec3 normal;
    vec4 extra;
    vec3 color;
    float alpha;
    float metallic;
    float roughness;
    float specular;
    vec3 emission;
    float occlusion;
    float subsurface;
    vec3 reflectance;
    float clearcoat;
    float clearcoat_roughness;
    vec3 clearcoat_normal;
    vec3 sheen_color;
    float sheen_roughness;
    float anisotropy;
    vec3 anisotropy_direction;
    float iridescence;
    float iridescence_ior;
    float iridescence_thickness;
    float dispersion;
    float diffuse_transmission;
    vec3 diffuse_transmission_color;
};

struct dewdrop_sampler2D {
    uint index;
};

// The renderer defines these. A material that is only being checked gets empty ones.
// clang-format off
#ifdef DEWDROP_CHECK
#define DEWDROP_PROVIDED(Type) { Type none; return none; }
#else
#define DEWDROP_PROVIDED(Type) ;
#endif
vec4 dewdrop_parameter(uint index) DEWDROP_PROVIDED(vec4)
float dewdrop_input(uint offset, bool blends) DEWDROP_PROVIDED(float)
mat4 dewdrop_world() DEWDROP_PROVIDED(mat4)
mat4 dewdrop_view() DEWDROP_PROVIDED(mat4)
mat4 dewdrop_projection() DEWDROP_PROVIDED(mat4)
vec3 dewdrop_camera_position() DEWDROP_PROVIDED(vec3)
float dewdrop_time() DEWDROP_PROVIDED(float)
int dewdrop_instance_id() DEWDROP_PROVIDED(int)
mat4 dewdrop_joint(uint index) DEWDROP_PROVIDED(mat4)
vec4 dewdrop_textureGrad(dewdrop_sampler2D image, vec2 uv, vec2 dx, vec2 dy) DEWDROP_PROVIDED(vec4)
vec4 dewdrop_textureLod(dewdrop_sampler2D image, vec2 uv, float level) DEWDROP_PROVIDED(vec4)
vec4 dewdrop_texelFetch(dewdrop_sampler2D image, ivec2 texel, int level) DEWDROP_PROVIDED(vec4)
ivec2 dewdrop_textureSize(dewdrop_sampler2D image, int level) DEWDROP_PROVIDED(ivec2)
// Moves the inputs to the point of a run, and gives the surface there.
dewdrop_Surface dewdrop_surface_for(uint run, dewdrop_Surface center) DEWDROP_PROVIDED(dewdrop_Surface)

// A compute shader has no neighbouring pixels to take differences with. So a surface function that needs them is
// first run a pixel to the right and a pixel down, to note the values. Compilers drop the rest of those two runs.
const uint dewdrop_kRunRight = 0u;
// clang-format on
const uint dewdrop_kRunDown = 1u;
const uint dewdrop_kRunCenter = 2u;
const uint dewdrop_kRunAlone = 3u;  // Every slope is zero.
const uint dewdrop_kMostSlopes = 16u;
// Of all loops in one run. Three runs stay under the 65,535 at which lavapipe stops a thread.
const uint dewdrop_kMostTurns = 16384u;

uint dewdrop_run;
uint dewdrop_slope_count;
vec4 dewdrop_neighbors[2][dewdrop_kMostSlopes];
uint dewdrop_turns;
bool dewdrop_discarded;

void dewdrop_start(uint run) {
    dewdrop_run = run;
    dewdrop_slope_count = 0u;
    dewdrop_turns = 0u;
    dewdrop_discarded = false;
}

bool dewdrop_may_loop() {
    return ++dewdrop_turns <= dewdrop_kMostTurns;
}

void dewdrop_mark_cut_loops(inout dewdrop_Surface surface) {
    if (dewdrop_turns <= dewdrop_kMostTurns) return;
    surface.color = vec3(0);
    surface.emission = vec3(1, 0, 1);
}

mat2x4 dewdrop_slopes(vec4 value) {
    const uint call = dewdrop_slope_count++;
    if (call >= dewdrop_kMostSlopes || dewdrop_run == dewdrop_kRunAlone) return mat2x4(0);
    if (dewdrop_run == dewdrop_kRunCenter)
        return mat2x4(dewdrop_neighbors[0][call] - value, dewdrop_neighbors[1][call] - value);
    dewdrop_neighbors[dewdrop_run][call] = value;
    return mat2x4(0);
}

// clang-format off
#define DEWDROP_DERIVATIVES(Type, widened)                                       \
    Type dewdrop_dFdx(Type value) { return Type(dewdrop_slopes(widened)[0]); }   \
    Type dewdrop_dFdy(Type value) { return Type(dewdrop_slopes(widened)[1]); }   \
    Type dewdrop_fwidth(Type value) {                                            \
        const mat2x4 slopes = dewdrop_slopes(widened);                           \
        return Type(abs(slopes[0]) + abs(slopes[1]));                            \
    }
DEWDROP_DERIVATIVES(float, vec4(value, 0, 0, 0))
DEWDROP_DERIVATIVES(vec2, vec4(value, 0, 0))
DEWDROP_DERIVATIVES(vec3, vec4(value, 0))
DEWDROP_DERIVATIVES(vec4, value)

vec4 dewdrop_texture(dewdrop_sampler2D image, vec2 uv, float bias) {
    // clang-format on
    const mat2x4 slopes = dewdrop_slopes(vec4(uv, 0, 0)) * exp2(bias);
    return dewdrop_textureGrad(image, uv, slopes[0].xy, slopes[1].xy);
}

vec4 dewdrop_texture(dewdrop_sampler2D image, vec2 uv) {
    return dewdrop_texture(image, uv, 0);
}
