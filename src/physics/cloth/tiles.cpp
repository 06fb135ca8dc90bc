#include <numeric>

#include "physics/cloth/weave.hpp"

namespace dewdrop::physics {

namespace {

void split_into_tiles(const Weave& weave, std::span<uint32_t> particles, std::vector<Tile>& tiles) {
    constexpr size_t kMaxTileParticles = 16;
    if (particles.size() <= kMaxTileParticles) {
        std::ranges::sort(particles);
        tiles.push_back({{particles.begin(), particles.end()}, {}, {}});
        return;
    }
    Aabb box;
    for (const uint32_t particle : particles) box.include(weave.rest_positions[particle]);
    const int axis = largest_axis(box.half_size());
    const size_t half = particles.size() / 2;
    std::ranges::nth_element(particles, particles.begin() + static_cast<ptrdiff_t>(half), {}, [&](uint32_t particle) {
        return std::pair(weave.rest_positions[particle][axis], particle);
    });
    split_into_tiles(weave, particles.first(half), tiles);
    split_into_tiles(weave, particles.subspan(half), tiles);
}

std::vector<uint8_t> own_edges_of(std::span<const glm::uvec3> triangles) {
    std::vector<std::pair<uint64_t, uint32_t>> edges;  // Its ends, and its number, at three for each triangle.
    edges.reserve(3 * triangles.size());
    for (uint32_t side = 0; side < 3 * triangles.size(); ++side) {
        const auto [low, high] = std::minmax(triangles[side / 3][side % 3], triangles[side / 3][(side + 1) % 3]);
        edges.emplace_back(uint64_t{low} << 32 | high, side);
    }
    std::ranges::sort(edges);
    std::vector<uint8_t> own(triangles.size());
    for (size_t index = 0; index < edges.size(); ++index) {
        const auto [ends, side] = edges[index];
        if (index == 0 || ends != edges[index - 1].first) own[side / 3] |= 1 << side % 3;
    }
    return own;
}

}  // namespace

// In the order of their first particles, so that a thread's tiles are near its springs in memory.
std::vector<Tile> make_tiles(const Weave& weave) {
    std::vector<uint32_t> particles(weave.size());
    std::iota(particles.begin(), particles.end(), 0);
    std::vector<Tile> tiles;
    split_into_tiles(weave, particles, tiles);
    std::ranges::sort(tiles, {}, [](const Tile& tile) { return tile.particles[0]; });

    std::vector<uint32_t> tile_of(weave.size());
    for (uint32_t tile = 0; tile < tiles.size(); ++tile) {
        for (const uint32_t particle : tiles[tile].particles) tile_of[particle] = tile;
    }
    const std::vector<uint8_t> own_edges = own_edges_of(weave.triangles);
    for (size_t index = 0; index < weave.triangles.size(); ++index) {
        const glm::uvec3& corners = weave.triangles[index];
        tiles[tile_of[std::min({corners.x, corners.y, corners.z})]].facets.push_back({corners, own_edges[index]});
    }
    for (Tile& tile : tiles) {
        tile.corners = tile.particles;
        for (const Tile::Facet& facet : tile.facets)
            tile.corners.insert(tile.corners.end(), {facet.corners.x, facet.corners.y, facet.corners.z});
        std::ranges::sort(tile.corners);
        tile.corners.erase(std::unique(tile.corners.begin(), tile.corners.end()), tile.corners.end());
        tile.corners.shrink_to_fit();
    }
    return tiles;
}

}  // namespace dewdrop::physics
