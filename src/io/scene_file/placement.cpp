#include <random>

#include <glm/gtc/constants.hpp>

#include "io/scene_file/sections.hpp"
#include "scene/terrain/terrain.hpp"

namespace dewdrop::scene_file {
namespace {

constexpr Range kScatteredCopies{1, 1 << 24};
/// For each copy, before the rules are taken to leave no room.
constexpr size_t kScatterTries = 200;
constexpr double kMaxGridCopies = 10'000'000;

glm::dvec3 read_grid_count(const Value& grid) {
    const glm::dvec3 count = grid["count"].whole(grid["count"].vector<3>({1}));
    const double total = count.x * count.y * count.z;
    if (total > kMaxGridCopies) grid["count"].fail("{} copies are over the limit of {}", total, kMaxGridCopies);
    return count;
}

std::vector<Transform> read_grid(const Value& grid) {
    const glm::dvec3 spacing = grid["spacing"].vector_or_number<3>();
    const glm::dvec3 count = read_grid_count(grid);
    std::vector<Transform> copies;
    copies.reserve(static_cast<size_t>(count.x * count.y * count.z));
    for (int y = 0; y < count.y; ++y) {
        for (int z = 0; z < count.z; ++z) {
            for (int x = 0; x < count.x; ++x) copies.push_back({glm::dvec3(x, y, z) * spacing});
        }
    }
    return copies;
}

/// Copies at random places around `center`, at its height.
std::vector<Transform> read_scatter(const Value& table, const Scene& scene, const glm::dvec3& center) {
    const size_t count = table["count"].integer(kScatteredCopies);
    const glm::dvec2 area =
        table["area"] || !scene.terrain ? table["area"].vector_or_number<2>(kPositive) : scene.terrain->size;
    const glm::dvec2 scale = table["scale"] ? table["scale"].vector_or_number<2>(kPositive) : glm::dvec2(1);
    const Band height = read_band(table["height"], {}, 0), slope = read_band(table["slope"], {0, 90}, 0);
    uint64_t seed = 0;
    table["seed"].read(seed, kNotNegative);
    if (!scene.terrain && (table["height"] || table["slope"])) table.fail("height and slope need a [terrain]");

    const auto suits = [&](const glm::dvec3& place) {
        if (!scene.terrain) return true;
        const double level = height_at(*scene.terrain, place.x, place.z);
        const double steepness = glm::degrees(std::acos(std::min(normal_at(*scene.terrain, place.x, place.z).y, 1.0f)));
        return level >= height.low && level <= height.high && steepness >= slope.low && steepness <= slope.high;
    };
    std::mt19937_64 random(seed);
    const auto unit = [&] { return double(random() >> 11) * 0x1p-53; };
    std::vector<Transform> copies;
    for (size_t tries = 0; copies.size() < count; ++tries) {
        if (tries > kScatterTries * (copies.size() + 50))
            table.fail("hardly any of the area has that height and slope; widen them");
        const glm::dvec3 place = center + glm::dvec3{(unit() - 0.5) * area.x, 0, (unit() - 0.5) * area.y};
        if (!suits(place)) continue;
        copies.push_back({place, glm::angleAxis(glm::two_pi<double>() * unit(), glm::dvec3(0, 1, 0)),
                          glm::dvec3(glm::mix(scale.x, scale.y, unit()))});
    }
    return copies;
}

}  // namespace

std::optional<Attachment> read_attachment(const Value& table) {
    if (!table) return std::nullopt;
    Attachment attachment{table["object"].text()};
    table["joint"].read(attachment.joint);
    return attachment;
}

Transform read_transform(const Value& table) {
    Transform transform;
    table["position"].read(transform.position);
    table["rotation"].read(transform.rotation);
    if (const Value scale = table["scale"]) {
        transform.scale = scale.vector_or_number<3>();
        if (glm::any(glm::equal(transform.scale, glm::dvec3(0)))) scale.fail("a scale of 0 leaves nothing to see");
    }
    return transform;
}

bool read_on_terrain(const Value& table, const Scene& scene, bool by_default) {
    bool on_terrain = by_default && scene.terrain;
    table["on_terrain"].read(on_terrain);
    if (on_terrain && !scene.terrain) table["on_terrain"].fail("the scene has no [terrain]");
    return on_terrain;
}

void raise_to_terrain(const Value& table, const Scene& scene, glm::dvec3& position) {
    if (read_on_terrain(table, scene, false)) position.y += height_at(*scene.terrain, position.x, position.z);
}

size_t count_copies(const Value& table) {
    if (const Value scatter = table["scatter"]) return scatter["count"].integer(kScatteredCopies);
    const glm::dvec3 count = table["grid"] ? read_grid_count(table["grid"]) : glm::dvec3(1);
    return static_cast<size_t>(count.x * count.y * count.z);
}

std::vector<Transform> read_copies(const Value& table, const Scene& scene, glm::dvec3& position) {
    const Value grid = table["grid"], scatter = table["scatter"];
    std::vector<Transform> copies;
    if (grid && scatter) scatter.fail("give a grid or a scatter, not both");
    if (grid) copies = read_grid(grid);
    if (scatter) {
        copies = read_scatter(scatter, scene, {position.x, 0, position.z});
        position.x = position.z = 0;
    }
    if (!read_on_terrain(table, scene, bool(scatter))) return copies;
    if (copies.empty()) position.y += height_at(*scene.terrain, position.x, position.z);
    for (Transform& copy : copies)
        copy.position.y += height_at(*scene.terrain, position.x + copy.position.x, position.z + copy.position.z);
    return copies;
}

}  // namespace dewdrop::scene_file
