#include "render/particles/particle_pass.hpp"

#include <bit>
#include <numeric>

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
    : device_(device), scanner_(device), sorter_(device), counters_(device.allocate(sizeof(ParticleCounters))) {
    sorter_.reserve(kFewestEntries);
}

ParticleReport ParticlePass::draw(gpu::Commands& commands, FrameData frame, const EmitterList& emitters,
                                  const GpuHeights& ground) {
    if (emitters.splatted().particle_count + emitters.sorted().particle_count == 0) return {};
    device_.write(counters_, std::array<std::byte, sizeof(ParticleCounters)>{});
    frame.particles = {.counters = counters_.address(), .ground = ground};
    if (emitters.splatted().particle_count > 0) splat(commands, frame, emitters.splatted());
    if (emitters.sorted().particle_count > 0) sort_and_blend(commands, frame, emitters.sorted());
    ParticleReport report{device_.allocate(sizeof(ParticleCounters), gpu::Memory::host), sorter_.capacity()};
    commands.copy(counters_, report.counters, sizeof(ParticleCounters));
    return report;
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

bool ParticleReport::is_complete() const {
    return !counters || counters.mapped<const ParticleCounters>()[0].entries <= capacity;
}

uint64_t ParticleReport::alive() const {
    if (!counters) return 0;
    const auto& counts = counters.mapped<const ParticleCounters>()[0].alive;
    return std::reduce(std::begin(counts), std::end(counts), uint64_t{0});
}

void ParticlePass::make_room(const ParticleReport& report) {
    if (report.is_complete()) return;
    const ParticleCounters& counters = report.counters.mapped<const ParticleCounters>()[0];
    if (counters.entries > kMostParticleEntries) {
        fail("sorted particles cover over {} tiles of {}x{} pixels in all; make them fewer or smaller",
             kMostParticleEntries, kParticleTile, kParticleTile);
    }
    sorter_.reserve(counters.entries + counters.entries / 8);
}

}  // namespace dewdrop::render
