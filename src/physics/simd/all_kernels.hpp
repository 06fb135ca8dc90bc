#pragma once

#include "physics/simd/contact_kernels.hpp"

namespace dewdrop::physics {
namespace {  // NOLINT(cert-dcl59-cpp)

/// One round of XPBD, which with short substeps is all that is needed.
inline void solve_spring(const SpringBatch& batch, Slice at, Particle* particles, float compliance_scale,
                         bool pull_only) {
    const float least_stretch = pull_only ? 0 : -1e30f;
    const auto first_of = [&](uint32_t lane) { return &particles[batch.first[lane]].x; };
    const auto second_of = [&](uint32_t lane) { return &particles[batch.second[lane]].x; };
    const Wide4 first = at.gather(first_of);
    const Wide4 second = at.gather(second_of);
    const Wide3 span = second.vector - first.vector;
    const Wide length = wide_sqrt(span.dot(span) + 1e-20f);
    const Wide give = first.w + second.w + at(batch.compliance) * compliance_scale;
    const Wide3 pull = span * (wide_max(length - at(batch.rest_length), splat(least_stretch)) / (length * give));
    // The pin of a tether never moves, and is shared by batches that other threads may have.
    if (!pull_only) at.scatter(first_of, {first.vector + pull * first.w, first.w});
    at.scatter(second_of, {second.vector - pull * second.w, second.w});
}

inline Kernels compiled_kernels() {
    return {
        [](ContactBatch* batches, uint32_t count, float softness_scale) {
            for_each_slice(batches, count,
                           [=](ContactBatch& batch, Slice at) { prepare_contact(batch, at, softness_scale); });
        },
        [](ContactBatch* batches, uint32_t count, const ContactPass& pass) {
            for_each_slice(batches, count, [=](ContactBatch& batch, Slice at) { warm_contact(batch, at, pass); });
        },
        [](ContactBatch* batches, uint32_t count, const ContactPass& pass) {
            for_each_slice(batches, count, [=](ContactBatch& batch, Slice at) { solve_contact(batch, at, pass); });
        },
        [](ContactBatch& measured, Twist* travel, const ContactTimes& times, ContactYield& yield) {
            for_each_slice(&measured, 1,
                           [&](ContactBatch& batch, Slice at) { measure_contact(batch, at, travel, times, yield); });
        },
        [](const SpringBatch* batches, uint32_t count, Particle* particles, float substep, bool pull_only) {
            const float scale = 1 / (substep * substep);
            for_each_slice(batches, count, [=](const SpringBatch& batch, Slice at) {
                solve_spring(batch, at, particles, scale, pull_only);
            });
        },
    };
}

}  // namespace
}  // namespace dewdrop::physics
