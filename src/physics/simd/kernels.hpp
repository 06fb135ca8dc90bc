#pragma once

#include <cstdint>

// The inner loops of the solvers, and the plain data that they work on. A batch holds eight constraints that share no
// moving body, field by field. The kernels are built once for SSE2 and once for AVX2, and both do the same IEEE
// operations in each lane, so they give the same bits. Nothing here may include inline code from elsewhere, or the
// linker could pick its AVX2 copy for the whole program.
namespace dewdrop::physics {

constexpr uint32_t kLanes = 8;

struct alignas(32) Lanes {
    float lane[kLanes];
};

/// A linear and an angular vector, each padded to four floats.
struct alignas(32) Twist {
    float linear[4];
    float angular[4];
};

/// Eight manifolds between bodies a and b. Each has up to four points that push along the normal, and one friction
/// constraint at its centre with two directions of sliding and one of twisting.
struct ContactBatch {
    struct Side {
        uint32_t row[kLanes];      ///< Index of the body's Twist.
        Lanes inverse_mass[3];     ///< Along each axis.
        Lanes inverse_inertia[6];  ///< xx, xy, xz, yy, yz, zz.
        Lanes arm[3];              ///< From the centre of mass to the manifold's centre.
    };

    // Filled by the caller.
    Side b;
    Lanes normal[3];
    Lanes tangent[3];
    Lanes lever[4][2];  ///< The torque of a unit impulse at each point, about the tangent and the bitangent.
    Lanes bias[4];      ///< The speed at which each point may approach.
    Lanes max_push;     ///< The highest speed at which a point may be asked to part.
    Lanes friction;
    Lanes twist_radius;  ///< How far from the centre the load is expected to be.
    Lanes impulse[7];    ///< At the points, then along the tangent, along the bitangent and about the normal.

    // Filled by `prepare`. The caller leaves in `point_mass` 1 for each point that exists, and in the first four of
    // `block` 1 for each that is expected to bear load.
    Lanes point_mass[4];
    Lanes block[10];       ///< The inverse of `response` over the points expected to bear load.
    Lanes response[10];    ///< The speed at one point from a unit impulse at another; a lower triangle, row by row.
    Lanes softness;        ///< Speed of yielding per unit of impulse.
    Lanes coupling[3][3];  ///< Each friction speed from a unit push, and from a unit torque about each tangent.
    Lanes slide_mass[3];   ///< A symmetric 2x2 matrix.
    Lanes slip_mass;       ///< Alike in all directions, so that friction opposes the slip.
    Lanes twist_coupling[2];
    Lanes twist_mass;
    Side a;

    Lanes saved_impulse[7];  ///< As the step began.
    Lanes impact;            ///< The total impulse with which the step began to stop an approach.
};

struct ContactPass {
    Twist* rows;
    bool moves_a;    ///< False if in these batches a is never dynamic.
    float softness;  ///< 1 to use the batches' softness, 0 for none.
};

/// How far the points of each manifold yield, in metres.
struct ContactYield {
    Lanes sink;   ///< The most that any moved into the other body during the substeps.
    Lanes depth;  ///< The deepest that any is after them.
    Lanes give;   ///< The most that any would in the end, under the load that it bore before and after them.
};

struct ContactTimes {
    float substep;
    float step;
    float recovery;
};

/// A cloth's particle: a position and an inverse mass.
struct alignas(16) Particle {
    float x, y, z, inverse_mass;
};

/// Eight springs between particles.
struct SpringBatch {
    uint32_t first[kLanes];
    uint32_t second[kLanes];
    Lanes rest_length;
    Lanes compliance;  ///< m/N.
};

struct Kernels {
    /// `softness_scale` times a manifold's largest response is its softness.
    void (*prepare_contacts)(ContactBatch* batches, uint32_t count, float softness_scale);
    /// Puts the saved impulses back, noting the change in `impact`, and applies them to the rows.
    void (*warm_contacts)(ContactBatch* batches, uint32_t count, const ContactPass& pass);
    void (*solve_contacts)(ContactBatch* batches, uint32_t count, const ContactPass& pass);
    /// `travel` holds the sum of each row's velocities over the substeps.
    void (*measure_contacts)(ContactBatch& batch, Twist* travel, const ContactTimes& times, ContactYield& yield);
    void (*solve_springs)(const SpringBatch* batches, uint32_t count, Particle* particles, float substep,
                          bool pull_only);
};

Kernels sse2_kernels();
Kernels avx2_kernels();

}  // namespace dewdrop::physics
