#include "render/particles/particle_pass.hpp"

#include <bit>
#include <numeric>
#include <utility>

#include "add_splats.comp.hpp"
#include "bin_particles.comp.hpp"
#include "blend_particles.comp.hpp"
#include "core/fail.hpp"
#include "splat_particles.comp.hpp"

namespace dewdrop::render {
namespace {

/// For the brightest colour. It leaves room for a million such particles in a pixel.
constexpr float kSplatSteps = 4096;
constexpr uint32_t kFewestEntries = 1 << 14;
constexpr uint32_t kMostParticleEntries = 200'000'000;
/// Particles nearer than the farthest by more than this many halvings are not told apart in distance.
constexpr float kSortedOctaves = 16;

void select_group(ParticleSet& set, const EmitterGroup& group) {
    set.emitters = group.records.address();
    set.emitter_count = group.emitter_count;
}

}  // namespace

ParticlePass::ParticlePass(gpu::Device& device)
    : device_(device),
      scanner_(device),
      sorter_(device),
      counters_(device.allocate(sizeof(ParticleCounters))),
      counters_on_host_(device.allocate(sizeof(ParticleCounters), gpu::Memory::host)) {
    sorter_.reserve(kFewestEntries);
}

void ParticlePass::draw(gpu::Commands& commands, FrameData frame, const EmitterList& emitters,
                        const GpuHeights& ground) {
    has_drawn_ = emitters.splatted().particle_count + emitters.sorted().particle_count > 0;
    if (!has_drawn_) return;
    device_.write(counters_, std::array<std::byte, sizeof(ParticleCounters)>{});
    frame.particles = {.counters = counters_.address(), .ground = ground};
    if (emitters.splatted().particle_count > 0) splat(commands, frame, emitters.splatted());
    if (emitters.sorted().particle_count > 0) sort_and_blend(commands, frame, emitters.sorted());
    commands.copy(counters_, counters_on_host_, sizeof(ParticleCounters));
}

void ParticlePass::splat(gpu::Commands& commands, FrameData& frame, const EmitterGroup& group) {
    ParticleSet& set = frame.particles;
    select_group(set, group);
    set.sums = reserve_pixels<uvec4>(device_, sums_, frame.view.size);
    set.steps_per_radiance = kSplatSteps / std::max(group.brightest, 1e-20f);
    commands.fill(sums_, 0);
    commands.barrier();
    commands.dispatch({spirv::splat_particles_comp}, frame,
                      gpu::in_rows(gpu::groups_for(group.particle_count, kSplatGroupSize)));
    commands.barrier();
    for_each_pixel(commands, {spirv::add_splats_comp}, frame, frame.view.size);
    commands.end_section("particles_splat");
}

void ParticlePass::sort_and_blend(gpu::Commands& commands, FrameData& frame, const EmitterGroup& group) {
    const uint32_t subgroup = device_.subgroup_size();
    const uvec2 tiles = gpu::groups_for(frame.view.size, kParticleTile);
    ParticleSet& set = frame.particles;
    select_group(set, group);
    set.distance_bits = std::min<uint32_t>(32 - std::bit_width(tiles.x * tiles.y), std::numeric_limits<float>::digits);
    set.distance_scale = vec2(1, kSortedOctaves - std::log2(group.farthest)) / kSortedOctaves;
    set.entry_counts = scanner_.table(gpu::groups_for(group.particle_count, subgroup * kScanRows));
    set.entries = sorter_.entries().address();
    set.capacity = sorter_.capacity();

    const auto bin = [&](bool writes_entries) {
        commands.dispatch({spirv::bin_particles_comp, {0, writes_entries, 0, subgroup}}, frame,
                          gpu::in_rows(kScanRows * set.entry_counts.row_length));
        commands.barrier();
    };
    bin(false);
    scanner_.scan(commands, set.entry_counts);
    bin(true);
    sorter_.sort(commands, counters_.address() + offsetof(ParticleCounters, entries));
    commands.end_section("particles_sort");
    commands.dispatch({spirv::blend_particles_comp}, frame, {tiles, 1});
    commands.barrier();
    commands.end_section("particles_blend");
}

ParticleTotals ParticlePass::finish() {
    if (!std::exchange(has_drawn_, false)) return {};
    const ParticleCounters& counters = counters_on_host_.mapped<const ParticleCounters>()[0];
    const ParticleTotals totals{counters.entries <= sorter_.capacity(),
                                std::reduce(std::begin(counters.alive), std::end(counters.alive), uint64_t{0})};
    if (counters.entries > kMostParticleEntries) {
        fail("sorted particles cover over {} tiles of {}x{} pixels in all; make them fewer or smaller",
             kMostParticleEntries, kParticleTile, kParticleTile);
    }
    if (!totals.complete) sorter_.reserve(counters.entries + counters.entries / 8);
    return totals;
}

}  // namespace dewdrop::render
