// Lights with no size, as glTF's KHR_lights_punctual has them. See real.h for how this file is included.

struct PunctualLight {
    Real3 position;
    Real1 inverse_range_squared;  ///< 0 if it has no range.
    Real3 direction;              ///< The way that the light travels; zero for a point light.
    Real1 cone_scale;             ///< 0 if it is not a spot.
    Real3 intensity;
    Real1 cone_offset;
};

/// Brings a light smoothly to nothing at its range.
SHARED_FUNCTION Real1 range_fade(IN(PunctualLight) light, Real1 distance_squared) {
    Real1 reached = distance_squared * light.inverse_range_squared;
    return max(1.0f - reached * reached, 0.0f);
}

/// Rises evenly with the cosine from 0 at a spot's outer angle to 1 at its inner one.
SHARED_FUNCTION Real1 cone_ramp(IN(PunctualLight) light, Real3 to_light) {
    return clamp(light.cone_offset - dot(light.direction, to_light) * light.cone_scale, 0.0f, 1.0f);
}

SHARED_FUNCTION Real1 cone_fade(IN(PunctualLight) light, Real3 to_light) {
    Real1 ramp = cone_ramp(light, to_light);
    return ramp * ramp;
}

/// The irradiance that a point or spot light gives to a surface that faces it, over its intensity.
SHARED_FUNCTION Real1 attenuation(IN(PunctualLight) light, Real3 to_light, Real1 distance_squared) {
    return cone_fade(light, to_light) * range_fade(light, distance_squared) / distance_squared;
}
