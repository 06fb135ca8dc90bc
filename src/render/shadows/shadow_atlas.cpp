#include "render/shadows/shadow_atlas.hpp"

#include <algorithm>
#include <bit>

#include "core/fail.hpp"

namespace dewdrop::render {
namespace {

constexpr size_t kMostLocalCasters = 256;
constexpr size_t kMostDirectionalCasters = 8;
/// Point and spot lights together get as many texels as this many cascades, or as many of the default size.
constexpr double kLocalBudget = 4;
constexpr uint32_t kDefaultCascadeSize = 2048;
constexpr uint32_t kSmallestFace = 64;
/// Texels by which a caster's level of detail may differ from the full mesh.
constexpr double kCasterError = 1;

bool is_directional(const Light& light) {
    return light.type == LightType::directional;
}

bool are_same(const Receivers& one, const Receivers& other) {
    return std::ranges::equal(one.sides, other.sides) && one.finer_center == other.finer_center &&
           one.finer_half_side == other.finer_half_side && one.finer_depth == other.finer_depth;
}

uint32_t cascade_size(const RenderOptions& options) {
    if (options.shadow_size > 0) return options.shadow_size;
    return std::clamp(std::bit_ceil(std::max(options.width, options.height)), kDefaultCascadeSize / 2,
                      kDefaultCascadeSize);
}

/// Of a cube's faces. A spot's single map is twice as wide.
uint32_t face_size(std::span<const Light> lights, const std::vector<size_t>& casters, uint32_t cascade) {
    double faces = 0;
    for (const size_t index : casters) faces += is_directional(lights[index]) ? 0 : needs_cube(lights[index]) ? 6 : 4;
    const double affordable = std::max(cascade, kDefaultCascadeSize) * std::sqrt(kLocalBudget / std::max(faces, 1.0));
    return std::clamp(std::bit_floor(uint32_t(affordable)), kSmallestFace, cascade / 2);
}

}  // namespace

void ShadowAtlas::invalidate(std::span<const Bounds> changes) {
    changes_.insert(changes_.end(), changes.begin(), changes.end());
}

bool ShadowAtlas::is_disturbed(const Lens& lens) const {
    return has_all_changed_ || std::ranges::any_of(changes_, [&](const Bounds& box) { return lens.may_see(box); });
}

std::vector<MapRange> ShadowAtlas::plan(std::span<const Light> lights, const std::vector<bool>& in_view,
                                        const CascadeTarget& target, const RenderOptions& options) {
    const std::vector<size_t> casters =
        options.shadows && !target.scene.empty() ? choose_casters(lights) : std::vector<size_t>();
    const uint32_t cascade = cascade_size(options);
    const uint32_t face = face_size(lights, casters, cascade);

    std::vector<MapRange> ranges(lights.size());
    std::vector<Map> maps;
    uint64_t texels = 0;
    for (const size_t index : casters) {
        const Light& light = lights[index];
        const std::vector<Lens> lenses =
            is_directional(light)
                ? cascade_lenses(light.direction, target, cascade,
                                 options.shadow_cascades > 0 ? options.shadow_cascades : kMostCascades)
                : local_light_lenses(light, target.scene, needs_cube(light) ? face : 2 * face);
        ranges[index] = {uint32_t(maps.size()), uint32_t(lenses.size())};
        for (Lens lens : lenses) {
            lens.detail_error = options.detail_error > 0 ? kCasterError : 0;
            Map map{lens, uint32_t(texels), in_view[index]};
            // A soft shadow also looks for casters beside what the camera sees.
            if (is_directional(light) && light.angle == 0 && options.culling && !target.is_all_around)
                map.receivers =
                    receivers_of(lens, maps.size() > ranges[index].first ? &maps.back().lens : nullptr, target);
            maps.push_back(map);
            texels += uint64_t{lens.size.x} * lens.size.y;
        }
    }
    if (texels > UINT32_MAX) fail("the shadow maps would have {} texels, which is too many; lower shadow_size", texels);
    if (texels * sizeof(float) > texels_.size()) maps_.clear();
    device_.reserve(texels_, texels * sizeof(float));
    adopt(std::move(maps), target.camera.position);
    return ranges;
}

std::vector<size_t> ShadowAtlas::choose_casters(std::span<const Light> lights) {
    // Cascades go last: their number changes as the camera moves, which would shift the maps behind them.
    std::vector<size_t> local;
    std::vector<size_t> directional;
    for (size_t index = 0; index < lights.size(); ++index) {
        if (lights[index].shadows) (is_directional(lights[index]) ? directional : local).push_back(index);
    }
    if ((local.size() > kMostLocalCasters || directional.size() > kMostDirectionalCasters) &&
        !std::exchange(has_warned_, true)) {
        warn(on_warning_,
             "only the first {} point and spot lights and the first {} directional lights cast shadows; set shadows = "
             "false on those that need none",
             kMostLocalCasters, kMostDirectionalCasters);
    }
    local.resize(std::min(local.size(), kMostLocalCasters));
    local.insert(local.end(), directional.begin(),
                 directional.begin() + std::min(directional.size(), kMostDirectionalCasters));
    return local;
}

void ShadowAtlas::adopt(std::vector<Map> maps, const glm::dvec3& origin) {
    stale_.clear();
    std::vector<ShadowMap> records;
    std::vector<Receivers> receivers;
    for (size_t index = 0; index < maps.size(); ++index) {
        Map& map = maps[index];
        const Lens& lens = map.lens;
        if (!is_disturbed(lens)) {
            const Map* old = index < maps_.size() ? &maps_[index] : nullptr;
            map.drawn = old && old->drawn && old->lens == lens && old->first_texel == map.first_texel &&
                        (!old->receivers || (map.receivers && are_same(*old->receivers, *map.receivers)));
            map.receivers = map.drawn ? old->receivers : std::nullopt;
        }
        receivers.push_back(map.receivers.value_or(Receivers()));
        if (map.in_view && !map.drawn) stale_.push_back(index);
        records.push_back({lens.position - origin, float(lens.focal_length), lens.axes[0], float(lens.near),
                           -lens.axes[1], float(lens.depth_range), map.first_texel, lens.size.x});
    }
    maps_ = std::move(maps);
    changes_.clear();
    has_all_changed_ = false;
    records_ = device_.upload(records);
    receivers_ = device_.upload(receivers);
}

void ShadowAtlas::draw(gpu::Commands& commands, MeshletRasterizer& rasterizer, const SceneSummary& scene) const {
    std::vector<View> views;
    std::vector<std::pair<uint64_t, uint64_t>> runs;  // Of neighbouring maps, which are cleared together.
    for (const size_t index : stale_) {
        const Map& map = maps_[index];
        views.push_back(map.lens.view(map.lens.position));
        views.back().first_texel = map.first_texel;
        if (map.receivers) views.back().receivers = receivers_.address() + index * sizeof(Receivers);
        if (runs.empty() || runs.back().second != map.first_texel) runs.emplace_back(map.first_texel, map.first_texel);
        runs.back().second += uint64_t{map.lens.size.x} * map.lens.size.y;
    }
    for (const auto& [start, end] : runs)
        commands.fill(texels_, 0, start * sizeof(float), (end - start) * sizeof(float));
    rasterizer.draw(commands, {.target = kTargetShadow, .views = views, .texels = texels_.address()},
                    scene.by_raster(true));
    commands.end_section("shadows");
}

void ShadowAtlas::mark_drawn() {
    for (const size_t index : std::exchange(stale_, {})) maps_[index].drawn = true;
}

void ShadowAtlas::attach(LightSet& lights) const {
    lights.shadow_maps = records_.address();
    lights.shadow_texels = texels_.address();
}

}  // namespace dewdrop::render
