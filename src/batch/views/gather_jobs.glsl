// The paths that a square of a view needs. With one sample, the filter spreads each over many pixels anyway, so sites
// that are alike within a block of 2x2 share one.
#ifndef DEWDROP_BATCH_GATHER_JOBS_GLSL
#define DEWDROP_BATCH_GATHER_JOBS_GLSL

#include "batch/views/gather_sites.glsl"

layout(constant_id = 3) const uint kGatherSide = 8u;

const float kLeastSharedCosine = 0.9;

layout(buffer_reference, scalar, buffer_reference_align = 4) coherent buffer CoherentJobs {
    uint at[];
};

shared uint job_count;
shared uint jobs_taken;
Tile tile;

// A job is the number of a block, above a bit for the lobe and one for each pixel that it is for. There are at most two
// for each pixel. They wait in the filter's idle image, since that much shared memory would slow the rays.
CoherentJobs jobs() {
    // The squares of a row follow one another.
    const uint first_pixel = index_of(uvec2(0, tile.corner.y)) + tile.corner.x * tile.size.y;
    return CoherentJobs(uint64_t(parameters.images.filtered) + 8ul * first_pixel);
}

uvec2 pixel_in_block(uint block, uint corner) {
    const uint columns = kGatherSide / 2u;
    return tile.corner + 2u * uvec2(block % columns, block / columns) + uvec2(corner & 1u, corner >> 1);
}

uvec2 pixel_of_job(uint job) {
    return pixel_in_block(job >> 5, findLSB(job));
}

uint lobe_of_job(uint job) {
    return job >> 4 & 1u;
}

bool is_shared_job(uint job) {
    return bitCount(job & 15u) > 1;
}

void finish_job(uint job, vec3 radiance) {
    const uvec2 light = pack_light(radiance);
    [[unroll]] for (uint corner = 0u; corner < 4u; ++corner) {
        if ((job >> corner & 1u) == 0u) continue;
        Uvec2s(parameters.images.gathered).at[2u * index_of(pixel_in_block(job >> 5, corner)) + lobe_of_job(job)] =
            light;
    }
}

bool can_share(const GatherSite own, const GatherSite other, uint lobe) {
    const CameraModel camera = this_camera();
    const float cosine = dot(own.normal, other.normal),
                off_plane = abs(dot(other.position - own.position, own.face_normal));
    return parameters.sample_count == 1u && cosine > kLeastSharedCosine &&
           off_plane < kPlaneTolerance * pixel_size_at(camera, distance(own.position, camera.position)) &&
           (lobe == 0u || (specular_spread(own, camera) >= 2 && specular_likeness(own, other) > 0));
}

void list_block(uint block, uint lobe) {
    const uint job = block << 5 | lobe << 4;
    uint needless = 0u, left = 0u;
    [[unroll]] for (uint corner = 0u; corner < 4u; ++corner) {
        const uvec2 pixel = pixel_in_block(block, corner);
        if (any(greaterThanEqual(pixel, parameters.size))) continue;
        const GatherSite own = load_site(index_of(pixel));
        const bool needs_path = own.exists && (lobe == 0u || own.specular_weight != vec3(0));
        left |= uint(needs_path) << corner;
        needless |= uint(!needs_path) << corner;
    }
    finish_job(job | needless, vec3(0));
    while (left != 0u) {
        const GatherSite own = load_site(index_of(pixel_of_job(job | left)));
        uint served = left & -left;
        for (uint others = left ^ served; others != 0u; others &= others - 1u) {
            if (can_share(own, load_site(index_of(pixel_of_job(job | others))), lobe)) served |= others & -others;
        }
        jobs().at[atomicAdd(job_count, 1u)] = job | served;
        left ^= served;
    }
}

// Enters this group's view, if it has one.
bool list_jobs() {
    if (!find_tile(kGatherSide, tile)) return false;
    job_count = jobs_taken = 0u;
    barrier();
    const uint blocks = kGatherSide * kGatherSide / 4u;
    for (uint number = gl_LocalInvocationIndex; number < 2u * blocks; number += gl_WorkGroupSize.x)
        list_block(number % blocks, number / blocks);
    memoryBarrierBuffer();
    barrier();
    return true;
}

bool take_job(out uint job) {
    const uint number = atomicAdd(jobs_taken, 1u);
    job = number < job_count ? jobs().at[number] : 0u;
    return number < job_count;
}

#endif
