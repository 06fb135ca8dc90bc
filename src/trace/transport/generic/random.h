// Hashes, and choices by chance. See shading/real.h for how this file is included.

/// Chris Wellons's lowbias32.
SHARED_FUNCTION Uint1 hash_bits(Uint1 bits) {
    bits = (bits ^ (bits >> 16U)) * 0x7feb352dU;
    bits = (bits ^ (bits >> 15U)) * 0x846ca68bU;
    return bits ^ (bits >> 16U);
}

SHARED_FUNCTION Uint1 hash_pair(Uint1 first, Uint1 second) {
    return hash_bits(first + second * 0x9e3779b9U);
}

/// One sample of a sequence that belongs to a pixel, a vertex or a pass of photons.
struct Sampler {
    Uint1 seed;
    Uint1 reversed_index;
};

/// A number that is as good as independent for each `key`, and the same whenever it is asked for.
SHARED_FUNCTION Uint1 sample_key(Sampler source, Uint1 key) {
    return hash_pair(hash_bits(source.seed ^ source.reversed_index), key);
}

/// Chooses between a share of the unit interval and the rest, and stretches what is left of `u` back over it.
SHARED_FUNCTION Bool1 choose_first(INOUT(Real1) u, Real1 share) {
    Bool1 first = u < share;
    u = min(pick(first, u, u - share) / pick(first, share, 1.0f - share), kJustUnderOne);
    return first;
}

/// The weight that MIS gives by the power heuristic to the strategy whose density is `own`, which is above 0.
SHARED_FUNCTION Real1 power_heuristic(Real1 own, Real1 other) {
    return 1.0f / (1.0f + square(other / own));
}
