#include <span>

#include <glm/gtc/constants.hpp>

#include "scene/mesh/mesh_editing.hpp"
#include "scene/walker/skeleton.hpp"

namespace dewdrop::walker {
namespace {

constexpr uint32_t kRingVertices = 14;

// Greys, so that a tint gives the figure its colour.
constexpr float kPale = 0.8f;
constexpr float kTrousers = 0.2f;
constexpr float kShoes = 0.04f;

/// A level ellipse around a limb.
struct Ring {
    float y;
    float half_width;
    float half_depth;
    float z;
    /// A whole number is that joint of the limb's chain; a fraction blends it with the next.
    float joint;
    float shade = kPale;
};

// Each list runs from the bottom up, and its first and last rings are points.
// clang-format off
constexpr Ring kTrunkRings[] = {
    {0.815f, 0, 0, 0, 0, kTrousers},          {0.835f, 0.080f, 0.060f, 0, 0, kTrousers},
    {0.880f, 0.145f, 0.098f, -0.008f, 0, kTrousers}, {0.940f, 0.168f, 0.110f, -0.008f, 0, kTrousers},
    {1.000f, 0.158f, 0.104f, 0, 0, kTrousers}, {1.002f, 0.166f, 0.112f, 0, 0},
    {1.100f, 0.146f, 0.102f, 0.004f, 0.4f},   {1.200f, 0.156f, 0.110f, 0.008f, 0.85f},
    {1.300f, 0.176f, 0.118f, 0.010f, 1},      {1.380f, 0.190f, 0.106f, 0.004f, 1},
    {1.435f, 0.180f, 0.082f, -0.004f, 1},     {1.470f, 0.105f, 0.062f, -0.008f, 1},
    {1.495f, 0.048f, 0.048f, -0.006f, 1.4f},  {1.530f, 0.044f, 0.046f, 0, 1.9f},
    {1.540f, 0.052f, 0.068f, 0.018f, 2},      {1.580f, 0.070f, 0.088f, 0.016f, 2},
    {1.630f, 0.080f, 0.098f, 0.008f, 2},      {1.680f, 0.078f, 0.095f, 0.004f, 2},
    {1.720f, 0.058f, 0.072f, 0, 2},           {1.742f, 0.030f, 0.038f, 0, 2},
    {1.750f, 0, 0, 0, 2},
};
constexpr Ring kArmRings[] = {
    {0.725f, 0, 0, 0, 2},             {0.740f, 0.014f, 0.026f, 0, 2},   {0.790f, 0.022f, 0.044f, 0.002f, 2},
    {0.840f, 0.023f, 0.040f, 0.002f, 2}, {0.880f, 0.022f, 0.027f, 0, 1.5f}, {0.930f, 0.027f, 0.030f, 0, 1},
    {1.050f, 0.039f, 0.042f, 0, 1},   {1.100f, 0.038f, 0.040f, 0, 0.8f}, {1.130f, 0.037f, 0.039f, 0, 0.5f},
    {1.160f, 0.039f, 0.042f, 0, 0.2f}, {1.260f, 0.045f, 0.051f, 0, 0},  {1.380f, 0.053f, 0.057f, 0, 0},
    {1.425f, 0.046f, 0.050f, 0, 0},   {1.452f, 0.026f, 0.030f, 0, 0},   {1.460f, 0, 0, 0, 0},
};
constexpr Ring kLegRings[] = {
    {0.000f, 0, 0, 0.045f, 2, kShoes},              {0.000f, 0.044f, 0.118f, 0.045f, 2, kShoes},
    {0.015f, 0.050f, 0.126f, 0.045f, 2, kShoes},    {0.045f, 0.047f, 0.112f, 0.036f, 2, kShoes},
    {0.075f, 0.040f, 0.062f, 0.006f, 1.8f, kShoes}, {0.100f, 0.036f, 0.042f, 0, 1.3f, kShoes},
    {0.102f, 0.042f, 0.048f, 0, 1.3f, kTrousers},   {0.200f, 0.043f, 0.047f, -0.002f, 1, kTrousers},
    {0.360f, 0.056f, 0.062f, -0.010f, 1, kTrousers}, {0.450f, 0.052f, 0.056f, 0, 0.85f, kTrousers},
    {0.500f, 0.054f, 0.058f, 0.004f, 0.5f, kTrousers}, {0.550f, 0.058f, 0.062f, 0.004f, 0.15f, kTrousers},
    {0.700f, 0.074f, 0.080f, 0.004f, 0, kTrousers}, {0.850f, 0.083f, 0.090f, 0, 0, kTrousers},
    {0.920f, 0.078f, 0.084f, 0, 0, kTrousers},      {0.970f, 0.048f, 0.054f, 0, 0, kTrousers},
    {0.985f, 0, 0, 0, 0, kTrousers},
};
// clang-format on

/// Appends a closed surface through the rings, skinned to the three joints from `first_joint` on.
void add_limb(Mesh& mesh, std::span<const Ring> rings, float x, uint32_t first_joint) {
    uint32_t below = 0;
    for (const Ring& ring : rings) {
        const bool is_bottom = &ring == &rings.front(), is_top = &ring == &rings.back();
        const auto here = static_cast<uint32_t>(mesh.positions.size());
        const auto joint = static_cast<uint32_t>(std::min(ring.joint, 1.0f));
        const float blend = ring.joint - static_cast<float>(joint);
        for (uint32_t i = 0; i < (is_bottom || is_top ? 1 : kRingVertices); ++i) {
            const float angle = glm::two_pi<float>() * static_cast<float>(i) / kRingVertices;
            mesh.positions.emplace_back(x + ring.half_width * std::sin(angle), ring.y,
                                        ring.z + ring.half_depth * std::cos(angle));
            mesh.colors.emplace_back(glm::vec3(ring.shade), 1);
            mesh.influences.insert(mesh.influences.end(),
                                   {{first_joint + joint, 1 - blend}, {first_joint + joint + 1, blend}});
        }
        const bool is_above_bottom = &ring == &rings[1];
        for (uint32_t i = 0; i < kRingVertices && !is_bottom; ++i) {
            const uint32_t next = (i + 1) % kRingVertices;
            const uint32_t above_left = is_top ? here : here + i, below_right = is_above_bottom ? below : below + next;
            if (!is_above_bottom) mesh.indices.insert(mesh.indices.end(), {below + i, below_right, above_left});
            if (!is_top) mesh.indices.insert(mesh.indices.end(), {below_right, here + next, above_left});
        }
        below = here;
    }
}

}  // namespace

Mesh make_body() {
    Mesh mesh{.influences_per_vertex = 2};
    add_limb(mesh, kTrunkRings, 0, hips);
    for (const Side& side : kSides) {
        add_limb(mesh, kArmRings, side.sign * kArmX, arm + side.offset);
        add_limb(mesh, kLegRings, side.sign * kLegX, thigh + side.offset);
    }
    mesh.normals = smooth_normals(mesh);
    return mesh;
}

}  // namespace dewdrop::walker
