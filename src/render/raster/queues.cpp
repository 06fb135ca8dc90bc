#include "render/raster/queues.hpp"

#include <algorithm>

#include "core/fail.hpp"

namespace dewdrop::render {
namespace {

static_assert(sizeof(LargeTriangle) % 16 == 0 && sizeof(View) % 16 == 0);

constexpr uint32_t kFirstCapacity = 1 << 16;
constexpr double kBudgetBytes = 96e6;
/// What a queue's counter has bits for, with room to count past it.
constexpr uint32_t kMostEntries = 1 << 27;
/// A hardware index holds a meshlet's place above the number of a vertex.
constexpr uint32_t kMostMeshlets = UINT32_MAX / kMeshletVertices;

void refuse_over(uint64_t count, uint64_t limit, const char* contents) {
    if (count <= limit) return;
    fail("a frame has {} {} to draw, over the limit of {}. Raise detail_error, or show less of the scene", count,
         contents, limit);
}

}  // namespace

Queues::Queues(gpu::Device& device)
    : device_(device),
      ranges_{"copies of meshes", sizeof(MeshletRange), kMostEntries, true},
      meshlets_{"meshlets", sizeof(VisibleMeshlet), kMostMeshlets},
      large_triangles_{"large triangles", sizeof(LargeTriangle), kMostEntries, true},
      layers_{"see-through fragments", sizeof(Layer), kMostItems},
      hardware_{Queue{"one-sided triangles", sizeof(uvec3), UINT32_MAX / 3},
                Queue{"two-sided triangles", sizeof(uvec3), UINT32_MAX / 3}} {
    for (Queue* queue : {&ranges_, &meshlets_, &large_triangles_, &layers_, &hardware_[0], &hardware_[1]})
        fit(*queue, kFirstCapacity);
}

void Queues::attach(RasterParameters& parameters, bool for_hardware) {
    if (for_hardware) device_.reserve(hardware_starts_, sizeof(uint32_t) * meshlets_.capacity);
    parameters.ranges = ranges_.entries.address();
    parameters.range_starts = ranges_.starts.address();
    parameters.range_capacity = ranges_.capacity;
    parameters.meshlets = meshlets_.entries.address();
    parameters.hardware_starts = hardware_starts_.address();
    parameters.meshlet_capacity = meshlets_.capacity;
    parameters.large_triangles = large_triangles_.entries.address();
    parameters.large_starts = large_triangles_.starts.address();
    parameters.large_capacity = large_triangles_.capacity;
    parameters.layers = layers_.entries.address();
    parameters.layer_capacity = layers_.capacity;
    for (int list = 0; list < 2; ++list) {
        parameters.hardware_indices[list] = hardware_[list].entries.address();
        parameters.hardware_capacity[list] = hardware_[list].capacity;
    }
}

double Queues::share_of_budget(const RasterCounters& counters) const {
    const auto share = [](const Queue& queue, uint64_t entries) {
        return entries > queue.capacity ? entries * queue.entry_bytes / kBudgetBytes : 0;
    };
    return std::max(
        {share(ranges_, counters.ranges >> kItemBits), share(meshlets_, counters.meshlets),
         share(large_triangles_, counters.large_triangles >> kItemBits),
         share(hardware_[0], counters.hardware_triangles[0]), share(hardware_[1], counters.hardware_triangles[1]),
         double(counters.ranges & kItemMask) / kMostItems, double(counters.large_triangles & kItemMask) / kMostItems});
}

bool fit_in_queues(const RasterCounters& counters, const RasterParameters& parameters) {
    return (counters.ranges & kItemMask) <= kMostItems && (counters.large_triangles & kItemMask) <= kMostItems &&
           counters.ranges >> kItemBits <= parameters.range_capacity &&
           counters.meshlets <= parameters.meshlet_capacity &&
           counters.large_triangles >> kItemBits <= parameters.large_capacity &&
           counters.layers <= parameters.layer_capacity &&
           counters.hardware_triangles[0] <= parameters.hardware_capacity[0] &&
           counters.hardware_triangles[1] <= parameters.hardware_capacity[1];
}

void Queues::make_room(const RasterCounters& counters) {
    refuse_over(counters.ranges & kItemMask, kMostItems, "candidate meshlets");
    refuse_over(counters.large_triangles & kItemMask, kMostItems, "tiles of triangles");
    fit(ranges_, counters.ranges >> kItemBits);
    fit(meshlets_, counters.meshlets);
    fit(large_triangles_, counters.large_triangles >> kItemBits);
    fit(layers_, counters.layers);
    fit(hardware_[0], counters.hardware_triangles[0]);
    fit(hardware_[1], counters.hardware_triangles[1]);
}

void Queues::fit(Queue& queue, uint64_t entries) {
    if (entries <= queue.capacity) return;
    refuse_over(entries, queue.most_entries, queue.contents);
    // With some to spare, so that a moving camera does not overflow it again in the next frame.
    const uint64_t capacity = std::min<uint64_t>(entries + entries / 3, queue.most_entries);
    queue.capacity = 0;
    device_.reserve(queue.entries, capacity * queue.entry_bytes);
    if (queue.has_starts) device_.reserve(queue.starts, capacity * sizeof(uint32_t));
    queue.capacity = capacity;
}

}  // namespace dewdrop::render
