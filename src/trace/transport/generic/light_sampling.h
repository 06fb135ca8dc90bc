// Point lights, and the tree that chooses among lights. See shading/real.h for how this file is included.

struct PointLight {
    PunctualLight source;
    Uint1 casts_shadows;
    Uint1 shape;  ///< In LightsView::shapes, or kNone if it has no size.
};

/// Bounds on some lights, for guessing how much they give to a point. Siblings are at 2k + 1 and 2k + 2.
struct LightNode {
    Real3 center;
    Real1 radius;
    Real3 axis;
    Real1 cosine_limit;  ///< No light leaves at a wider angle to the axis.
    Real1 intensity;
    Real1 range;
    Uint1 parent;
    Uint1 first_child;  ///< 0 in a leaf, which holds one triangle or point light.
    Uint1 triangle;     ///< kNone for a point light,
    Uint1 index;        ///< whose index this is; otherwise the triangle's instance.
};

/// A point that light is wanted for. Its normal is zero if it takes light from both sides.
struct Receiver {
    Real3 position;
    Real3 normal;
};

struct LightSample {
    Real3 direction;
    Real1 distance;  ///< How far a shadow ray must be clear; 0 if the light casts no shadows.
    Real3 weight;    ///< What arrives, over the density of this choice. Zero if there is nothing.
    Real1 density;   ///< Per steradian; 0 for a light that no ray can hit.
};

/// A guess at the irradiance from a node's lights that is zero only where they give none.
SHARED_FUNCTION Real1 light_importance(IN(LightNode) node, IN(Receiver) receiver) {
    Real3 toward = node.center - receiver.position;
    Real1 distance_squared = max(dot(toward, toward), 1e-30f);
    Real1 gap = sqrt(distance_squared);
    Real1 facing = pick(dot(receiver.normal, receiver.normal) == 0.0f, gap,
                        min(max(dot(receiver.normal, toward) + node.radius, 0.0f), gap));
    Real1 within_cone =
        node.radius * (1.0f + abs(node.cosine_limit)) - dot(node.axis, toward) - node.cosine_limit * gap;
    Real1 shining = pick(gap - node.radius < node.range, min(max(within_cone, 0.0f), gap), splat(0.0f));
    return node.intensity * (facing * shining / distance_squared) / max(distance_squared, square(node.radius));
}

/// The share of samples that go to the tree's lights rather than to distant ones. The guesses know nothing of shadows,
/// so neither kind is ever starved.
SHARED_FUNCTION Real1 share_of_tree(IN(LightNode) root, IN(Receiver) receiver, float distant_irradiance) {
    const float kLeastShare = 0.125f;
    const float kMostShare = 0.75f;
    if (distant_irradiance == 0.0f) return splat(1.0f);
    Real1 local = light_importance(root, receiver);
    return pick(local == 0.0f, splat(0.0f), clamp(local / (local + distant_irradiance), kLeastShare, kMostShare));
}

SHARED_FUNCTION Real1 share_of_first(IN(LightNode) first, IN(LightNode) second, IN(Receiver) receiver) {
    Real1 own = light_importance(first, receiver);
    Real1 total = own + light_importance(second, receiver);
    return pick(total > 0.0f, own / total, splat(0.5f));
}

SHARED_FUNCTION LightSample sample_point_light(IN(PointLight) light, Real3 position) {
    Real3 toward = light.source.position - position;
    Real1 gap = max(length(toward), 1e-12f);
    toward = toward * (1.0f / gap);
    LightSample result = {toward, pick(light.casts_shadows != 0U, gap * kShortOfLight, splat(0.0f)),
                          light.source.intensity * attenuation(light.source, toward, gap * gap), splat(0.0f)};
    return result;
}

/// For a point chosen evenly on a triangle that emits a radiance of 1. `offset` leads there from the receiver.
SHARED_FUNCTION LightSample sample_on_triangle(Real3 offset, Real3 front, Real1 area, Bool1 is_double_sided) {
    Real1 gap = max(length(offset), 1e-18f);
    Real3 toward = offset * (1.0f / gap);
    Real1 cosine = -dot(front, toward);
    Real1 solid_angle = area * pick(is_double_sided, abs(cosine), max(cosine, 0.0f)) / square(gap);
    LightSample result = {toward, gap * kShortOfLight, Real3(solid_angle),
                          pick(solid_angle > 0.0f, 1.0f / solid_angle, splat(0.0f))};
    return result;
}
